"""Answers whose status, body or earlier calls allow more than one reading."""

import pytest

from kit import BEARER, URL, call, card, entry, message, refusal, result, rpc, task, update
from traffic_cases import CODE, CONFIG, DONE, RESULT, SENT, WORKING, config_call, with_headers
from traffic_kit import (
    GET_TASK,
    OLD_MESSAGE,
    STREAM,
    SUBSCRIBE,
    answered,
    findings,
    found,
    grpc,
    old_rest,
    old_rpc,
    old_task,
    old_update,
    reply,
    rest,
    rest_error,
    send,
    streamed,
)

FETCHED = call(GET_TASK, result(task()))
CHALLENGE = {"WWW-Authenticate": "Bearer"}
NOT_FOUND = {"type": "https://a2a-protocol.org/errors/task-not-found", "title": "Task Not Found"}
OLD_STREAM = old_rpc("message/stream", {"message": OLD_MESSAGE})


def sent(changes=None, **answer):
    return call(send(changes), result({"task": task(**answer)}))


CASES = {
    "a 401 with a JSON-RPC body": (
        answered(call(rpc()), 401, refusal(-32001), CHALLENGE),
        "undeclared-authentication /response/status",
    ),
    "a stream where there is no JSON-RPC endpoint": (
        answered(call(STREAM), 404),
        "interface-not-served /response/status",
    ),
    "a stream where POST is not allowed": (answered(call(STREAM), 405), "interface-not-served /response/status"),
    "a stream whose path takes no POST": (
        answered(rest("POST", "/message:stream", SENT), 405),
        "capability-refused /response/status",
    ),
    "a subscription with the other verb": (answered(rest("POST", "/tasks/t-1:subscribe"), 405),),
    "0.3's SDK has no DELETE": (answered(old_rest("DELETE", "/tasks/t-1/pushNotificationConfigs/p"), 405),),
    "problem details": (rest("GET", "/tasks/t-1", reply=NOT_FOUND, status=404),),
    "problem details with another status": (
        rest("GET", "/tasks/t-1", reply=NOT_FOUND, status=400),
        "error-code /response/status",
    ),
    "a conflict that names no error": (
        rest("POST", "/tasks/t-1:cancel", reply=rest_error(409), status=409),
        "error-body /response/body/error/details",
    ),
    "a gRPC error in a gateway's JSON": (
        grpc("GetTask", {"id": "t-1"}, body=rest_error(404, "TASK_NOT_FOUND", status="NOT_FOUND")),
    ),
    "a send that is answered with a stream": (streamed(WORKING, DONE, body=rpc()), "reply-shape /response"),
    "an event that A2A does not have": (
        streamed(WORKING, {"progress": {"percent": 3}}, DONE),
        "reply-shape /response/events/1/result/progress",
    ),
    "a subscription that opens with a Message with no context": (
        streamed(reply({"contextId": ""}), body=SUBSCRIBE),
        "stream-order /response/events/0/result/message",
    ),
    "two streams that end differently": (
        [streamed(WORKING, DONE), streamed(WORKING, update("FAILED"), body=SUBSCRIBE)],
        "event-order /1/response/events/1/result/statusUpdate",
    ),
    "a reply with no request and no context": (
        result(reply({"contextId": ""})),
        "missing-context /result/message/contextId",
    ),
    "a bare Message may be anyone's": (reply({"contextId": ""})["message"],),
    "a bare config": (CONFIG,),
    "a bare config whose webhook is no URL": (CONFIG | {"url": "hook"}, "webhook-url /url"),
    "a reply repeats a webhook that is no URL": (
        config_call("Create", result(CONFIG | {"url": "hook"}), url="hook"),
        "webhook-url /request/body/params/url",
    ),
    "a new task with the id of one that was fetched": ([FETCHED, sent()], f"task-identity /1{RESULT}/task/id"),
    "a message that the fetched task already holds": ([FETCHED, sent(history=[message()])],),
    "the same message starts a task in another context": (
        [sent(), sent(contextId="c-2")],
        f"task-identity /1{RESULT}/task/id",
    ),
    "the same message after a 0.3 stream that opens with an update": (
        [
            OLD_STREAM | {"response": {"status": 200, "events": [result(old_update("completed", final=True))]}},
            old_rpc("message/send", {"message": OLD_MESSAGE}, result(old_task())),
        ],
    ),
    "a message to a finished task starts another": (
        [FETCHED, sent({"taskId": "t-1"}, id="t-2")],
        "finished-task /1/request/body/params/message/taskId",
    ),
    "a message to a missing task starts another": (
        [call(GET_TASK, refusal(-32001)), sent({"taskId": "t-1"}, id="t-2")],
        "task-identity /1/request/body/params/message/taskId",
    ),
    "the agent goes by the path and not the body": (
        rest("POST", "/tasks/t-1:cancel", {"id": "t-2"}, task("CANCELED")),
        "task-identity /request/body/id",
    ),
    "a config that was fetched is not listed": (
        [config_call("Get", result(CONFIG)), config_call("List", result({"configs": []}))],
        f"push-config /1{RESULT}/configs",
    ),
    "a second delete crashes": (
        [config_call("Delete", result({})), config_call("Delete", refusal(-32603))],
        f"push-config /1{CODE}",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_one_mistake_gives_one_finding(name):
    fixture, *expected = CASES[name]
    assert found(fixture) == expected


def test_a_401_with_a_jsonrpc_body_needs_a_challenge():
    agent = card({"securitySchemes": {"login": BEARER}})
    assert found(answered(call(rpc()), 401, refusal(-32000)), agent) == ["missing-challenge /response/status"]
    assert found(answered(call(rpc()), 401, refusal(-32000), CHALLENGE), agent) == []


def test_two_agents_of_one_host_may_use_the_same_task_id():
    calls = [
        call(send({"messageId": name}), result({"task": task()}), f"{URL.replace('tides', 'hub')}/{name}")
        for name in "ab"
    ]
    assert found(calls) == ["not-checked /0/request/body/method"]


def test_a_path_that_any_service_may_have_is_a_call_under_a2a():
    agent = card({"supportedInterfaces": [entry("HTTP+JSON")]})
    assert found(f"GET {URL}/tasks/t-1\n", agent, "ask.http") == ["version-header /0/headers/A2A-Version"]
    assert findings("GET https://tides.example.com/api/tasks/t-1\n", agent, "ask.http") is None


def test_a_method_that_mcp_has_too_is_a_call_at_a2a():
    assert found(old_rpc("tasks/list", {}, refusal(-32601))) == []
    assert findings(call(rpc("tasks/list", {}), url="https://tides.example.com/mcp", headers={})) is None
    assert findings(call(rpc("tools/list", {}), headers={})) is None


def test_a_refused_0_3_call_is_named_by_its_own_method():
    (finding,) = findings(old_rpc("tasks/get", {"id": "t-1"}, refusal(-32601)))
    assert "answers tasks/get with MethodNotFoundError" in finding.message


@pytest.mark.parametrize(
    "fixture",
    [
        with_headers(rpc(), result({"task": task()}), X_A2A_Extensions="urn:units"),
        old_rpc("tasks/get", {"id": "t-1"}, result(old_task())),
    ],
)
def test_a_finding_that_predicts_no_refusal_does_not_say_that_the_call_succeeds(fixture):
    (finding,) = findings(fixture, card())
    assert "succeeds" not in finding.message
