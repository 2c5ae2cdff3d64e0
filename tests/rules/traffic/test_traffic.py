"""Calls against their card: shape, refusals, pairing and the choice of interface."""

import base64
import json

import jsonschema
import pytest

from kit import (
    API_KEY,
    CARD,
    GONE,
    PASSWORD,
    ROOT,
    URL,
    call,
    card,
    changed,
    entry,
    message,
    refusal,
    result,
    rpc,
    skill,
    task,
    update,
)

REST, GRPC = f"{URL}/rest", "tides.example.com:443"
INTERFACES = [entry("GRPC", url=GRPC), entry(), entry("HTTP+JSON", url=REST, tenant="north"), entry(version="0.3")]
AGENT = card({"supportedInterfaces": INTERFACES})
SEND = {"message": message()}
OLD = {"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "a"}]}
PUSH = rpc("CreateTaskPushNotificationConfig", {"taskId": "t-1", "url": "https://hooks.example.com"})
CHUNK = {"taskId": "t-1", "contextId": "c-1", "artifact": {"artifactId": "a", "parts": [{"text": "a"}]}}


def stream(*events):
    return {"request": rpc("SendStreamingMessage"), "response": [result(event) for event in events]}


def status(code, reason):
    info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason, "domain": "a2a-protocol.org"}
    return {"error": {"code": code, "message": "No", "details": [info]}}


def grpc(method, sent, **response):
    return {"binding": "GRPC", "request": {"method": method, "url": GRPC, "body": sent}, "response": response}


def old_call(method, params, *results):
    response = [result(one) for one in results] if method == "message/stream" else result(results[0])
    return {"request": rpc(method, params), "response": response}


OLD_TASK = {"kind": "task", "id": "t-1", "contextId": "c-1", "status": {"state": "working"}}
OLD_END = {
    "kind": "status-update",
    "taskId": "t-1",
    "contextId": "c-1",
    "status": {"state": "completed"},
    "final": True,
}
RIGHT = [
    old_call("message/send", {"message": OLD}, OLD_TASK),
    old_call("message/stream", {"message": OLD}, OLD_TASK, OLD_END),
    {"task": task()},
    {"tasks": [task()], "nextPageToken": "", "pageSize": 1, "totalSize": 1},
    CHUNK["artifact"],
    *(task(state) for state in ("SUBMITTED", "FAILED", "REJECTED", "INPUT_REQUIRED", "AUTH_REQUIRED", "CANCELED")),
    message({"metadata": {"snake_case": {"kind": None}}}),
    call(rpc("ListTasks", {}), result({"tasks": [], "nextPageToken": "", "pageSize": 50, "totalSize": 0})),
    call(PUSH, refusal(-32003)),
    call(rpc(params={}), refusal(-32602)),
    call(rpc("message/send", {"message": OLD}), headers={}),
    call(SEND, {"task": task()}, f"{REST}/north/message:send"),
    call(SEND | {"tenant": "north"}, {"task": task()}, f"{REST}/message:send"),
    call(None, status(404, "TASK_NOT_FOUND"), f"{REST}/north/tasks/1", "GET", 404),
    call(None, None, f"{REST}/north/tasks/1:subscribe", "GET"),
    call(None, None, f"{REST}/north/tasks/1:subscribe", "POST"),
    call(rpc(), url="http://localhost:9999/a2a"),
    call(rpc(), url=f"{URL}?A2A-Version=1.0", headers={}),
    call(rpc(), "<html>Bad gateway</html>", status=502),
    grpc("SendMessage", SEND, body={"task": task()}),
    stream({"task": task("WORKING")}, update("INPUT_REQUIRED")),
    stream({"task": task("WORKING")}, update("AUTH_REQUIRED"), update("COMPLETED"), {"task": task()}),
    stream({"message": message({"role": "ROLE_AGENT"})}),
]
WRONG = [
    (old_call("message/send", {"message": OLD}, {"task": task()}), "reply-shape /response/result"),
    (
        old_call("message/stream", {"message": OLD}, OLD_TASK, OLD_END, OLD_TASK),
        "terminal-state /response/2/result/status/state",
    ),
    (call(rpc("GetTask", {"id": "t-1"}), result({"task": task()})), "reply-shape /response/body/result"),
    (call(rpc("GetTask", {"id": "t-9"}), result(task())), "task-identity /response/body/result/id"),
    (call(rpc(), refusal(-32500)), "error-code /response/body/error/code"),
    (call(rpc(), method="GET"), "unknown-operation /request/method"),
    (call(SEND, None, f"{REST}/north/messages"), "unknown-operation /request/url"),
    (stream(*[{"message": message({"role": "ROLE_AGENT"})}] * 2), "stream-order /response/1/result/message"),
    (message({"parts/0/url": "https://a.example"}), "one-of /parts/0"),
    (message({"parts": []}), "empty-field /parts"),
    (message({"kind": "message"}), "unknown-key /kind"),
    (call(rpc(), result(task())), "reply-shape /response/body/result"),
    (
        call(rpc("ListTasks", {}), result({"tasks": [], "pageSize": 1, "totalSize": 0})),
        "missing-field /response/body/result/nextPageToken",
    ),
    (call(PUSH, refusal(-32004)), "undeclared-capability /request/body/method"),
    (call(rpc("tasks/send")), "unknown-operation /request/body/method"),
    (
        call(rpc("message/send", {"message": changed(OLD, {"messageId": GONE})}), headers={}),
        "missing-field /request/body/params/message/messageId",
    ),
    (call(SEND, None, f"{REST}/message:send"), "wrong-tenant /request/body/tenant"),
    (call(SEND, None, f"{REST}/south/message:send"), "wrong-tenant /request/url"),
    (call(None, status(400, "TASK_NOT_FOUND"), f"{REST}/north/tasks/1", "GET", 400), "error-code /response/status"),
    (call(None, None, f"{REST}/north/tasks?pageSize=0", "GET"), "value-range /request/url"),
    ({"request": {"method": "GET", "url": f"{REST}/north/tasks?status=TASK_STATE_DONE"}}, "enum-name /request/url"),
    (call(SEND, result({"task": task()}), f"{REST}/north/message:send"), "reply-shape /response/body"),
    (call(rpc(), url=REST), "wrong-url /request/url"),
    (grpc("SendMessage", {"message": message({"role": 1})}), "enum-name /request/body/message/role"),
    (stream(update("WORKING")), "stream-order /response/0/result/statusUpdate"),
    (
        stream({"task": task("WORKING")}, update("FAILED", taskId="t-2")),
        "task-identity /response/1/result/statusUpdate/taskId",
    ),
    (
        stream({"task": task("WORKING")}, {"artifactUpdate": CHUNK | {"append": True}}),
        "unknown-artifact /response/1/result/artifactUpdate/append",
    ),
    (
        [call(rpc("GetTask", {"id": "t-1"}), result(task(state))) for state in ("FAILED", "WORKING")],
        "terminal-state /1/response/body/result/status/state",
    ),
]


@pytest.mark.parametrize("content", RIGHT)
def test_right_traffic_gets_no_finding(project, content):
    report = project.write({CARD: AGENT, "f.json": content}).report()
    assert [one["findings"] for one in report["reports"]] == [[], []]


@pytest.mark.parametrize(("content", "expected"), WRONG)
def test_one_mistake_gives_one_finding(project, content, expected):
    assert project.write({CARD: AGENT, "f.json": content}).found() == [expected]


@pytest.mark.parametrize(
    ("value", "is_secret"),
    [
        (f"Bearer {PASSWORD}", True),
        ("Basic " + base64.b64encode(f"ops:{PASSWORD}".encode()).decode(), True),
        ("Basic " + base64.b64encode(b"user:password").decode(), False),
        *((f"Bearer {word}", False) for word in ("test-token", "{{token}}", "${TOKEN}", "<your-token-1>", "REDACTED")),
    ],
)
def test_a_credential_is_told_from_a_stand_in_and_reported_once(project, value, is_secret):
    source = (
        f"@auth_token = {value}\n"
        + f"POST {URL}\nA2A-Version: 1.0\nAuthorization: {{{{auth_token}}}}\n\n{json.dumps(rpc())}\n###\n" * 2
    )
    assert project.write({CARD: AGENT, "f.http": source}).found() == ["secret /0/auth_token"] * is_secret


def test_the_exchange_schema_takes_what_the_reader_takes():
    validator = jsonschema.Draft202012Validator(json.loads((ROOT / "schemas/exchange.schema.json").read_bytes()))
    exchanges = [one for one in RIGHT if "request" in one]
    assert all(map(validator.is_valid, [*exchanges, exchanges]))
    assert not any(map(validator.is_valid, [{}, {"request": 1}, call(rpc()) | {"response": {"events": {}}}]))


def test_a_legal_card_and_a_forbidden_call_are_two_results(project):
    project.write({CARD: card({"capabilities": {}}), "f.json": rpc("SendStreamingMessage")})
    own, fixture = project.report()["reports"]
    assert (own["next"], fixture["next"], fixture["schemaPass"]) == ("none", "hold-call", True)
    assert fixture["capability"] == {"streaming": False, "clientWillStream": True, "ok": False}
    assert all(word in fixture["findings"][0]["message"] for word in (CARD, "UnsupportedOperationError"))


def test_a_fixture_takes_the_option_then_the_config_then_the_nearest_card(project):
    def paired(*options):
        return project.report("check", "a/tests/f.json", *options)["reports"][0].get("card")

    project.write({"a/one.json": card(), "b/two.json": card(), "c/three.json": card(), "a/tests/f.json": rpc()})
    assert paired() == "a/one.json"
    project.write({"a/other.json": card()})
    assert (paired(), [one["rule"] for one in project.findings()]) == (None, ["not-checked"])
    project.write({".cardlint.toml": '[[files]]\npaths = ["a/tests/"]\ncard = "b/two.json"'})
    assert (paired(), paired("--card", "c/three.json")) == ("b/two.json", "c/three.json")


def test_a_call_to_another_host_is_judged_only_when_the_card_is_named(project):
    project.write({CARD: card(), "f.json": call(rpc(), url="https://other.example.org/a2a")})
    assert (project.found(), project.found("check", "--card", CARD)) == ([], ["wrong-url /request/url"])


def test_the_config_may_name_the_skill_of_a_fixture(project):
    agent = card({"skills/+": skill("chart", inputModes=["image/*"])})
    project.write({CARD: agent, "f.json": message({"parts/0": {"raw": "aGk=", "mediaType": "Image/PNG; q=1"}})})
    assert project.found() == []
    project.write({".cardlint.toml": '[[files]]\npaths = ["f.json"]\nskill = "high"'})
    assert project.found() == ["unsupported-media-type /parts/0/mediaType"]


def test_evidence_has_both_sides_and_no_credential_or_content(project, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    fixture = call(rpc(), headers={"A2A-Version": "1.0", "X-Tide-Pass": PASSWORD})
    project.write({CARD: changed(AGENT, {"securitySchemes": {"k": API_KEY}}), "f.json": fixture})
    (row,) = project.report("check", "f.json", "--client", "JSONRPC@1.0")["reports"][0]["exchanges"]
    assert (row["checkedAt"], row["selected"], row["hold"]) == ("1970-01-02T00:00:00Z", {"index": 1, **entry()}, None)
    assert (row["observed"], row["headers"]["x-tide-pass"]) == (entry(), "***")
    assert project.found() == ["secret /request/headers/X-Tide-Pass"]
    table = project.run("check", "--format", "markdown", "--client", "JSONRPC@1.0", "--client", "GRPC@1.0").out
    assert "| | Binding | `GRPC` | `JSONRPC` |" in table
    assert PASSWORD not in table
    assert "Next tide" not in table


@pytest.mark.parametrize(
    ("options", "index"),
    [
        ("--client JSONRPC@1.0 --client GRPC@1.0", 0),
        ("--client JSONRPC@0.3", 3),
        ("--client HTTP+JSON@1.0.1 --needs streaming", 2),
        ("--client web", 1),
        ("--client GRPC@0.3", None),
        ("--client JSONRPC@1.0 --needs pushNotifications", None),
    ],
)
def test_select(project, options, index):
    project.write({CARD: AGENT, ".cardlint.toml": '[clients.web]\nsupports = ["JSONRPC@1.0"]'})
    code, out, _ = project.run("select", CARD, "--format", "json", *options.split())
    answer = json.loads(out)
    assert (code, answer["selected"]) == ((1, None) if index is None else (0, {"index": index, **INTERFACES[index]}))
    assert bool(answer["hold"]) == (index is None)
