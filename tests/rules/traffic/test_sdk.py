"""Real traffic: the official client against the official server, recorded and then damaged."""

from functools import cache

import pytest
import vcr
from starlette.testclient import TestClient

from cardlint.spec.operations import BY_NAME
from kit import CARD, entry, position, rpc, text
from sdk_agent import PATHS, application, card_of, exchange_of, record, running
from traffic_kit import OLD_MESSAGE, PROTO_MESSAGE, found


@pytest.fixture(scope="module")
def origin():
    with running() as address:
        yield address


recorded = cache(record)
each_binding = pytest.mark.parametrize("binding", PATHS)


@each_binding
@pytest.mark.parametrize("agent", ["full", "plain", "strict"])
def test_right_calls_and_prescribed_refusals_get_no_finding(project, origin, agent, binding):
    calls = recorded(origin, agent, binding)
    report = project.write({CARD: card_of(agent), "calls.json": calls}).report("check", "calls.json")["reports"][0]
    assert (report["findings"], len(report["exchanges"])) == ([], len(calls))
    if agent == "full":
        assert {row["operation"] for row in report["exchanges"]} == set(BY_NAME)


@each_binding
def test_the_sdk_departs_from_the_specification_with_its_default_settings(project, origin, binding):
    """Unless it is told to validate, it serves calls that §3.3.4 and §3.1.1 say an agent must refuse."""
    project.write({CARD: card_of("default"), "calls.json": recorded(origin, "default", binding)})
    findings = project.findings()
    assert [finding["rule"] for finding in findings] == ["required-extension", "unsupported-media-type"]
    assert all("succeeds instead" in finding["message"] for finding in findings)


@each_binding
def test_a_cassette_that_vcr_records(project, origin, binding):
    with vcr.use_cassette(str(project.folder / "calls.yaml"), record_mode="all"):
        count = len(record(origin, "full", binding))
    report = project.write({CARD: card_of("full")}).report("check", "calls.yaml")["reports"][0]
    assert (report["findings"], len(report["exchanges"])) == ([], count)

    source = project.read("calls.yaml")
    for right, wrong, rule in [("ROLE_USER", "USER", "enum-name"), ("artifactId", "artifact_id", "camel-case")]:
        (finding,) = project.write({"calls.yaml": source.replace(right, wrong, 1)}).findings()
        assert (finding["rule"], finding["line"]) == (rule, position(source, right)[0])


def test_what_the_sdk_answers_to_0_3_clients_gets_no_finding():
    agent = card_of("full")
    agent["supportedInterfaces"] += [
        entry(one["protocolBinding"], "0.3", one["url"]) for one in agent["supportedInterfaces"]
    ]
    with TestClient(application(speaks_0_3=True)) as client:
        task = client.post("/full/rpc", json=rpc("message/send", {"message": OLD_MESSAGE}))
        task_id = task.json()["result"]["id"]
        responses = [
            task,
            client.post("/full/rpc", json=rpc("message/stream", {"message": OLD_MESSAGE})),
            client.post("/full/rpc", json=rpc("tasks/cancel", {"id": task_id})),
            client.post("/full/rpc", json=rpc("tasks/list", {})),
            client.post("/full/rest/v1/message:send", json={"message": PROTO_MESSAGE}),
            client.post("/full/rest/v1/message:stream", json={"message": PROTO_MESSAGE}),
            client.get(f"/full/rest/v1/tasks/{task_id}?historyLength=1"),
            client.get("/full/rest/v1/tasks/nothing"),
        ]
    assert [response.status_code for response in responses] == [200] * 7 + [404]
    assert found([exchange_of(response) for response in responses], agent) == []


FAULTS = [
    ('"role": "ROLE_USER"', '"role": "user"', "enum-name"),
    ('"role": "ROLE_AGENT"', '"role": 2', "enum-name"),
    ('"messageId": "m-work"', '"message_id": "m-work"', "camel-case"),
    ('"messageId": "m-work"', '"messageId": ""', "empty-field"),
    ('"lastChunk": true', '"lastChunk": "yes"', "wrong-type"),
    ('"lastChunk": true', '"final": true', "unknown-key"),
    ('"state": "TASK_STATE_REJECTED"', '"state": "TASK_STATE_DENIED"', "enum-name"),
    ('Z"\n', '+09:00"\n', "timestamp"),
    ('"a2a-version": "1.0"', '"a2a-version": ""', "version-header"),
    ('"a2a-version": "1.0"', '"a2a-version": "1.0.1"', "patch-version"),
    ("/full/", "/other/", "wrong-url"),
    ('"domain": "a2a-protocol.org"', '"domain": "example.com"', "error-body"),
    ('"text": "At noon', '"mediaType": "image/png", "text": "At noon', "unsupported-media-type"),
]
RPC_FAULTS = [
    ('"jsonrpc": "2.0"', '"jsonrpc": "1.0"', "jsonrpc-envelope"),
    ('"method": "GetTask"', '"method": "getTask"', "unknown-operation"),
    ('"code": -32001', '"code": -32003', "error-code"),
]
REST_FAULTS = [
    ('"method": "DELETE"', '"method": "PUT"', "unknown-operation"),
    ('"code": 404', '"code": 400', "error-code"),
]


@pytest.mark.parametrize(
    ("binding", "right", "wrong", "rule"),
    [("JSONRPC", *fault) for fault in FAULTS + RPC_FAULTS] + [("HTTP+JSON", *fault) for fault in FAULTS + REST_FAULTS],
)
def test_one_fault_is_one_finding_at_its_line(project, origin, binding, right, wrong, rule):
    source = text(recorded(origin, "full", binding))
    project.write({CARD: card_of("full"), "calls.json": source.replace(right, wrong, 1)})
    assert [(one["rule"], one["line"]) for one in project.findings()] == [(rule, position(source, right)[0])]


@each_binding
@pytest.mark.parametrize(("flag", "uses"), [("streaming", 5), ("pushNotifications", 4), ("extendedAgentCard", 1)])
def test_a_flag_turned_off_fails_each_call_that_succeeded_with_it(project, origin, binding, flag, uses):
    weaker = card_of("full")
    del weaker["capabilities"][flag]
    findings = project.write({CARD: weaker, "calls.json": recorded(origin, "full", binding)}).findings()
    assert [finding["rule"] for finding in findings] == ["undeclared-capability"] * uses
