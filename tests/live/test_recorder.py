"""cardlint.testing.Recorder, around the official server. No request here leaves the process."""

import asyncio
import json

import httpx
import pytest
from starlette.applications import Starlette
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.testclient import TestClient

from cardlint import UsageError
from cardlint.testing import Recorder
from kit import API_KEY, PASSWORD, entry, message, requires, result, rpc, task, update
from live_agent import LOGIN, PRODUCTION, Agent, agent_card

VERSION = {"A2A-Version": "1.0"}
WELL_KNOWN = "/.well-known/agent-card.json"
STREAM = rpc("SendStreamingMessage")


def found(outcome):
    return [finding.rule for finding in outcome.findings if finding.level != "note"]


def notes(outcome):
    return [finding.rule for finding in outcome.findings if finding.level == "note"]


def client_of(recorder, **headers):
    return TestClient(recorder, headers=VERSION | headers)


def scripted(reply, served=None):
    """An app that gives one reply to every call, and serves a card if it has one."""
    routes = [Route("/rpc", reply, methods=["POST"])]
    if served:
        routes.append(Route(WELL_KNOWN, JSONResponse(served)))
    return Starlette(routes=routes)


def saved_by(recorder, project):
    recorder.save(project.folder / "calls.json")
    return json.loads(project.read("calls.json"))


def test_the_official_server_passes_under_starlettes_client(project):
    recorder = Recorder(Agent(agent_card()))
    with client_of(recorder) as client:
        done = client.post("/rpc", json=rpc()).json()["result"]["task"]
        client.post("/rpc", json=STREAM)
        client.post("/rest/message:stream", json={"message": message()})
        client.get(f"/rest/tasks/{done['id']}?historyLength=1")
        client.get("/rest/tasks/nothing")
    assert recorder.check().findings == []
    entries = saved_by(recorder, project)
    assert [len(one["response"].get("events", ())) for one in entries] == [0, 0, 5, 5, 0, 0]
    assert project.findings("check", "calls.json") == []


@pytest.mark.parametrize("base_url", ["http://test", "http://anything:8000", PRODUCTION])
def test_the_official_server_passes_under_httpx(base_url):
    recorder = Recorder(Agent(agent_card()))

    async def async_test():
        transport = httpx.ASGITransport(recorder)
        async with httpx.AsyncClient(transport=transport, base_url=base_url, headers=VERSION) as client:
            await client.get(WELL_KNOWN)
            await client.post("/rpc", json=STREAM)
            await client.post("/rest/message:send", json={"message": message()})
        return recorder.check()

    assert asyncio.run(async_test()).findings == []


def test_a_card_may_name_the_test_clients_host():
    recorder = Recorder(Agent(agent_card(entry(url="http://testserver/rpc"))))
    client_of(recorder).post("/rpc", json=rpc())
    assert recorder.check().findings == []


def test_the_apps_own_card_judges_the_calls():
    recorder = Recorder(Agent(agent_card(capabilities={}), actual=agent_card()))
    client_of(recorder).post("/rpc", json=STREAM)
    outcome = recorder.check()
    assert (bool(outcome), found(outcome)) == (False, ["undeclared-capability"])
    assert "streaming" in repr(outcome)
    assert found(recorder.check(card=agent_card())) == []


def test_each_agent_of_an_app_meets_its_own_card():
    def mounted(name, streaming):
        own = agent_card(entry(url=f"{PRODUCTION}/{name}/rpc"), capabilities={"streaming": streaming})
        return Mount(f"/{name}", Agent(own, actual=agent_card()))

    recorder = Recorder(Starlette(routes=[mounted("sea", True), mounted("moon", False)]))
    for name in ("sea", "moon", "sea"):
        client_of(recorder).post(f"/{name}/rpc", json=STREAM)
    findings = recorder.check().findings
    assert [(finding.rule, finding.path[:3]) for finding in findings] == [("undeclared-capability", "/3/")]


def test_with_no_card_a_note_says_what_was_not_checked():
    recorder = Recorder(scripted(JSONResponse(result({"task": task()}))))
    client_of(recorder).post("/rpc", json=rpc())
    assert (found(recorder.check()), notes(recorder.check())) == ([], ["not-checked"])


@pytest.mark.parametrize(
    "stream",
    [
        "".join(f"data: {json.dumps(result(one))}\n\n" for one in ({"task": task()}, update("WORKING"))),
        f"data: {json.dumps(result({'task': task()}))}\n",
        f"data: {json.dumps(result({'task': task()}))}\n\ndata: {{\n\n",
    ],
    ids=["leaves a terminal state", "never ends its event", "is not JSON"],
)
def test_a_faulty_stream_fails(stream):
    recorder = Recorder(scripted(Response(stream, media_type="text/event-stream"), agent_card()))
    client_of(recorder).post("/rpc", json=STREAM)
    assert len(found(recorder.check())) == 1
    assert not recorder.check()


def test_a_call_is_recorded_although_the_app_never_reads_it():
    recorder = Recorder(Agent(agent_card(), rpc="/elsewhere", rest=None))
    client_of(recorder).post("/rpc", json=rpc())
    assert found(recorder.check()) == ["interface-not-served"]


def test_an_event_is_passed_on_before_the_next_is_made():
    async def run():
        has_arrived = asyncio.Event()

        async def events():
            yield f"data: {json.dumps(result({'task': task('WORKING')}))}\n\n"
            await has_arrived.wait()
            yield f"data: {json.dumps(result(update('COMPLETED')))}\n\n"

        recorder = Recorder(scripted(StreamingResponse(events(), media_type="text/event-stream"), agent_card()))

        async def watching(scope, receive, send):
            async def note(sent):
                if sent.get("body"):
                    has_arrived.set()
                await send(sent)

            await recorder(scope, receive, note)

        async with httpx.AsyncClient(transport=httpx.ASGITransport(watching), headers=VERSION) as client:
            await asyncio.wait_for(client.post("http://test/rpc", json=STREAM), 30)
        return recorder.check()

    assert found(asyncio.run(run())) == []


def test_a_compressed_reply_is_unpacked(project):
    recorder = Recorder(GZipMiddleware(Agent(agent_card()), minimum_size=1))
    assert client_of(recorder).post("/rpc", json=rpc()).headers["content-encoding"] == "gzip"
    assert "task" in saved_by(recorder, project)[1]["response"]["body"]["result"]


def test_no_credential_is_saved(project):
    in_query = {"apiKeySecurityScheme": {"location": "query", "name": "pin"}}
    schemes = {"securitySchemes": LOGIN["securitySchemes"] | {"key": API_KEY, "pin": in_query}}
    served = agent_card(**schemes, securityRequirements=[requires(login=[])], capabilities={"pushNotifications": True})
    recorder = Recorder(Agent(served, guards="/rest"))
    client = client_of(recorder, Authorization=f"Bearer {PASSWORD}", Cookie="id=crumb", **{"X-Tide-Pass": "opens"})
    push = {"taskPushNotificationConfig": {"url": "https://hooks.example.com/tides", "token": "knock"}}
    client.post("/rpc?pin=qwzx", json=rpc(params={"message": message(), "configuration": push}))
    client.get("/rest/tasks/nothing", headers={"Authorization": f"Bearer {PASSWORD[::-1]}"})
    assert found(recorder.check()) == []
    content = json.dumps(saved_by(recorder, project))
    assert [word for word in (PASSWORD, PASSWORD[::-1], "crumb", "opens", "knock", "qwzx") if word in content] == []
    assert project.found("check", "calls.json") == []


def test_other_requests_are_left_out(project):
    recorder = Recorder(Agent(agent_card()))
    client = client_of(recorder)
    plain = TestClient(recorder)
    plain.get("/health")
    plain.post("/upload", content=b"\xff\x00")
    with pytest.raises(UsageError, match="No A2A call"):
        recorder.check()
    client.post("/rpc", json=rpc())
    urls = [one["request"]["url"] for one in saved_by(recorder, project)]
    assert urls == [f"http://localhost{WELL_KNOWN}", "http://localhost/rpc"]


def test_an_unused_recorder_does_not_pass():
    with pytest.raises(UsageError, match="No A2A call"):
        Recorder(Agent(agent_card())).check()


def test_save_replaces_only_an_exchange_file(project):
    recorder = Recorder(Agent(agent_card()))
    client_of(recorder).post("/rpc", json=rpc())
    assert saved_by(recorder, project) == saved_by(recorder, project)
    project.write({"card.json": agent_card()})
    with pytest.raises(UsageError, match="not replaced"):
        recorder.save(project.folder / "card.json")


def test_an_app_that_answers_every_path_has_no_card():
    recorder = Recorder(JSONResponse(result({"task": task()})))
    client_of(recorder).post("/rpc", json=rpc())
    assert (found(recorder.check()), notes(recorder.check())) == ([], ["not-checked"])


def test_cache_headers_are_judged_only_if_the_test_fetched_the_card():
    recorder = Recorder(scripted(JSONResponse(result({"task": task()})), agent_card()))
    client_of(recorder).post("/rpc", json=rpc())
    assert recorder.check().findings == []
    client_of(recorder).get(WELL_KNOWN)
    assert notes(recorder.check()) == ["card-caching"]
