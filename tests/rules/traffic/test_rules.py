"""Each rule where it fires, and where it stops."""

import json

import pytest
from a2a.compat.v0_3 import a2a_v0_3_pb2

from cardlint.spec.old_proto import old_proto_table
from kit import BEARER, URL, call, card, entry, message, old_card, refusal, result, rpc, task
from traffic_cases import CASES, with_headers
from traffic_kit import GET_TASK, REST, STREAM, answered, fetch, findings, found, old_rest, rest, send

EXTENSION = {"capabilities/extensions": [{"uri": "urn:units"}]}
REQUIRED = {"capabilities/extensions": [{"uri": "urn:units", "required": True}]}
LOGIN = {"securitySchemes": {"login": BEARER}}
NORTH = {"supportedInterfaces": [entry("HTTP+JSON", url=REST, tenant="north"), entry(tenant="north")]}
SENT = {"message": message()}
EXTENDED = card({"capabilities": {"extendedAgentCard": True}, "skills/0/inputModes": ["image/png"], **LOGIN})
PICTURE = call(send({"parts/0/mediaType": "image/png"}))


@pytest.mark.parametrize("name", CASES)
def test_a_fixture_gives_its_findings_and_no_others(name):
    fixture, *expected = CASES[name]
    assert found(fixture) == expected


@pytest.mark.parametrize(
    ("changes", "fixture", "expected"),
    [
        ({"capabilities": {}}, call(STREAM, refusal(-32004)), []),
        ({"capabilities": {}}, call(STREAM, refusal(-32601)), ["undeclared-capability /request/body/method"]),
        (EXTENSION, with_headers(rpc(), A2A_Extensions="urn:units"), []),
        (EXTENSION, with_headers(rpc(), A2A_Extensions="urn:units", X_A2A_Extensions="urn:units"), []),
        (EXTENSION, with_headers(rpc("units/list", {}), result({"units": []}), A2A_Extensions="urn:units"), []),
        (EXTENSION, with_headers(rpc("units/list", {})), ["unknown-operation /request/body/method"]),
        (
            EXTENSION,
            with_headers(rpc("getTask", {"id": "1"}), A2A_Extensions="urn:units"),
            ["unknown-operation /request/body/method"],
        ),
        (
            REQUIRED,
            with_headers(rpc(), X_A2A_Extensions="urn:units"),
            ["legacy-header /request/headers/X-A2A-Extensions"],
        ),
        (
            REQUIRED,
            with_headers(rpc(), A2A_Extensions="urn:other"),
            ["required-extension /request/headers/A2A-Extensions"],
        ),
        (REQUIRED, call(rpc(), refusal(-32008)), []),
        (REQUIRED, rpc(), []),
        (LOGIN, answered(call(rpc()), 401, headers={"WWW-Authenticate": "Bearer"}), []),
        (LOGIN, answered(call(rpc()), 401), ["missing-challenge /response/status"]),
        (LOGIN, call(rpc(), result({"task": task()})), []),
        (NORTH, rest("POST", "/north/message:send", SENT), []),
        (NORTH, rest("POST", "/message:send", SENT | {"tenant": "north"}), []),
        (NORTH, rest("POST", "/message:send", SENT), ["wrong-tenant /request/body/tenant"]),
        (NORTH, rest("POST", "/south/message:send", SENT), ["wrong-tenant /request/url"]),
        (NORTH, call(GET_TASK), ["wrong-tenant /request/body/params/tenant"]),
        ({}, call(rpc(), url="http://localhost:9999/a2a"), []),
        ({}, call(rpc(), url="http://testserver/rpc"), ["wrong-url /request/url"]),
        ({}, call(rpc(), url="https://tides.example.com/a2a?A2A-Version=1.0", headers={}), []),
        ({}, call(rpc(), headers={}), ["version-header /request/headers/A2A-Version"]),
        (
            {"supportedInterfaces": [entry("HTTP+JSON", url=f"{REST}/v1")]},
            {"request": {"method": "GET", "url": f"{REST}/v1/tasks/1:subscribe"}},
            [],
        ),
        (
            {"capabilities": {"extendedAgentCard": True}},
            [PICTURE, call(rpc("GetExtendedAgentCard", {}), result(EXTENDED)), PICTURE],
            ["unsupported-media-type /0/request/body/params/message/parts/0/mediaType"],
        ),
    ],
)
def test_a_call_against_another_card(changes, fixture, expected):
    assert found(fixture, card(changes)) == expected


def test_a_1_0_body_at_a_0_3_path_is_told_what_0_3_calls_its_parts():
    agent = old_card({"url": REST, "preferredTransport": "HTTP+JSON"})
    (finding,) = findings(old_rest("POST", "/message:send", SENT), agent, checks_as_0_3=True)
    assert (finding.rule.id, finding.level, '"content"' in finding.message) == ("unknown-key", "error", True)


def test_a_card_that_is_fetched_again_is_reported_once():
    assert found([fetch(card({"skills/0/tags": []}))] * 2) == ["empty-field /0/response/body/skills/0/tags"]


def test_a_refusal_may_be_in_a_body_that_cannot_be_unpacked():
    sent = {"method": "POST", "url": URL, "postData": {"text": json.dumps(STREAM)}}
    headers = [{"name": "Content-Encoding", "value": "compress"}]
    received = {"status": 200, "headers": headers, "content": {"encoding": "base64", "text": "H52Q/w=="}}
    recording = {"log": {"entries": [{"request": sent, "response": received}]}}
    assert [one.rule.id for one in findings(recording, card({"capabilities": {}}), "f.har")] == ["not-checked"]


def test_an_internal_host_may_be_a_webhook():
    fixture = rpc("CreateTaskPushNotificationConfig", {"taskId": "t", "url": "http://a.svc.cluster.local/hook"})
    assert (len(found(fixture)), found(fixture, internal_hosts=["*.cluster.local"])) == (1, [])


@pytest.mark.parametrize(
    "content",
    [
        rpc("tools/list", {}),
        rpc("tasks/list", {}),
        rpc("tasks/get", {"taskId": "1"}),
        rpc("getTask", {"task_id": 1}),
        [rpc("eth_call", []), rpc("eth_chainId", [])],
        call(None, {"id": 1, "title": "Buy milk"}, "https://todo.example.com/tasks/1", "GET", headers={}),
        {"role": "user", "parts": [{"text": "Hello"}]},
    ],
)
def test_other_protocols_are_not_ours(content):
    assert findings(content) is None


def test_a_large_task_is_recognised(project):
    history = [message({"messageId": f"m-{number}", "parts/0/text": "tide " * 200}) for number in range(1200)]
    large = {"metadata": {"log": "ebb " * 200_000}, "history": history, **task("DONE"), "artifacts": []}
    assert project.write({"large.json": large}).found() == ["enum-name /status/state"]


def test_the_table_of_0_3_protojson_has_the_fields_of_the_sdk():
    messages = a2a_v0_3_pb2.DESCRIPTOR.message_types_by_name
    fields = old_proto_table().fields
    for name in fields.keys() & messages.keys():
        assert {field.json_name for field in messages[name].fields} <= fields[name].keys(), name
    for name, values in old_proto_table().enums.items():
        assert values == [value.name for value in a2a_v0_3_pb2.DESCRIPTOR.enum_types_by_name[name].values]
