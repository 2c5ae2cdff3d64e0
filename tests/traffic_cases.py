"""Fixtures by subject, with all the findings that each must give against the card AGENT."""

from kit import GONE, URL, call, card, changed, message, refusal, result, rpc, task, update
from traffic_kit import (
    GET_TASK,
    HOOK,
    OLD_MESSAGE,
    PROTO_MESSAGE,
    REST,
    STREAM,
    SUBSCRIBE,
    answered,
    artifact,
    at,
    chunk,
    fetch,
    grpc,
    old_rest,
    old_rpc,
    old_task,
    old_update,
    page,
    reply,
    rest,
    rest_error,
    send,
    streamed,
)

SENT = {"message": message()}
WORKING = {"task": task("WORKING")}
DONE = update("COMPLETED")
RESULT = "/response/body/result"
CODE = "/response/body/error/code"
IN_MESSAGE = "/request/body/params/message"
CONFIG = {"id": "p", "taskId": "t-1", "url": HOOK}


def config_call(verb, reply=None, **parameters):
    name = "ListTaskPushNotificationConfigs" if verb == "List" else f"{verb}TaskPushNotificationConfig"
    usual = {"Create": CONFIG, "List": {"taskId": "t-1"}}.get(verb, {"taskId": "t-1", "id": "p"})
    return call(rpc(name, usual | parameters), reply)


def timed(second, state):
    return changed(update(state), {"statusUpdate/status": at(second, state)["status"]})


def push(body, status=204):
    return answered(call(body, url=HOOK, headers={}), status)


def with_headers(body, reply=None, **headers):
    return call(body, reply, headers={"A2A-Version": "1.0"} | {k.replace("_", "-"): v for k, v in headers.items()})


def listing(parameters, *tasks):
    return call(rpc("ListTasks", parameters), page(*tasks))


def turns(count):
    return [message({"messageId": f"m-{number}"}) for number in range(count)]


CREATED = config_call("Create", result(CONFIG))
DELETED = config_call("Delete", result(None))
FINISHED = call(GET_TASK, result(task()))
NOT_FOUND = call(GET_TASK, refusal(-32001))
NO_ROUTE = {"detail": "Not Found"}

SHAPE = {
    "a wrapped task": ({"task": task()},),
    "an artifact": (artifact(),),
    "free-form metadata": (message({"metadata": {"snake_case": {"kind": None}}}),),
    "an empty list": (listing({}),),
    "an empty chunk": (streamed(WORKING, chunk(""), DONE),),
    "gRPC": (grpc("SendMessage", SENT, body={"task": task()}),),
    "subscribing with GET": (rest("GET", "/tasks/1:subscribe"),),
    "subscribing with POST": (rest("POST", "/tasks/1:subscribe"),),
    "two contents": (message({"parts/0/url": "https://a.example"}), "one-of /parts/0"),
    "no parts": (message({"parts": []}), "empty-field /parts"),
    "a leftover kind": (message({"kind": "message"}), "unknown-key /kind"),
    "an enum as a number": (
        grpc("SendMessage", {"message": message({"role": 1})}),
        "enum-name /request/body/message/role",
    ),
    "no wrapper": (call(rpc(), result(task())), f"reply-shape {RESULT}"),
    "a wrapper too many": (call(GET_TASK, result({"task": task()})), f"reply-shape {RESULT}"),
    "an envelope over REST": (
        rest("POST", "/message:send", SENT, result({"task": task()})),
        "reply-shape /response/body",
    ),
    "no nextPageToken": (
        changed(listing({}), {"response/body/result/nextPageToken": GONE}),
        f"missing-field {RESULT}/nextPageToken",
    ),
    "a page size of 0": (rest("GET", "/tasks?pageSize=0"), "value-range /request/url"),
    "a wrong state in a query": (rest("GET", "/tasks?status=TASK_STATE_DONE"), "enum-name /request/url"),
    "a card as a message": (rpc(params={"message": card()}), "card-as-message /params/message"),
    "a reply to another id": (call(GET_TASK, result(task()) | {"id": 8}), "reply-id /response/body/id"),
    "a GET with a body": (rest("GET", "/tasks/1", {"historyLength": 1}), "body-on-get /request/body"),
    "a GET with an empty body": (rest("GET", "/tasks/1", {}),),
    "the path and the body name two tasks": (
        rest("POST", "/tasks/1:cancel", {"id": "2"}),
        "task-identity /request/body/id",
    ),
    "the path and the body name one task": (rest("POST", "/tasks/1:cancel", {"id": "1"}),),
}

NAMES = {
    "JSON-RPC by GET": (call(rpc(), method="GET"), "unknown-operation /request/method"),
    "a verb that no operation has": (
        rest("PUT", "/tasks/1/pushNotificationConfigs/p"),
        "unknown-operation /request/method",
    ),
    "a path that sends nothing": (rest("POST", "/messages", SENT), "unknown-operation /request/url"),
    "a typo in a path": (rest("GET", "/task/t-1"), "unknown-operation /request/url"),
    "a typo in a path, beside 0.3 calls": (
        [old_rest("GET", "/tasks/1:subscribe"), old_rest("GET", "/task/1")],
        "unknown-operation /1/request/url",
    ),
    "a typo in an action": (rest("GET", "/tasks/t-1:subscibe"), "unknown-operation /request/url"),
    "a task id with a colon": (rest("GET", "/tasks/north:42"),),
    "a health check with our header": (rest("GET", "/health", reply={"ok": True}), "not-checked /request/url"),
    "a method in the wrong case": (rpc("getTask", {"id": "t-1"}), "unknown-operation /method"),
    "a method of 0.1": (
        rpc("tasks/send", {"id": "t", "sessionId": "s", "message": OLD_MESSAGE}),
        "unknown-operation /method",
    ),
    "an unknown method beside 0.3 calls": (
        [old_rpc("tasks/get", {"id": "1"}), old_rpc("tides/get", {})],
        "unknown-operation /1/request/body/method",
    ),
    "a batch": (call([rpc(), GET_TASK]), "jsonrpc-envelope /request/body"),
    "no envelope": ([call(GET_TASK), call(SENT)], "jsonrpc-envelope /1/request/body"),
    "an endpoint under .well-known": (
        call(rpc(), url="https://tides.example.com/.well-known/a2a"),
        "wrong-url /request/url",
    ),
    "a preflight": ([{"request": {"method": "OPTIONS", "url": f"{REST}/message:send"}}, call(rpc())],),
    "an event under another name": (
        [WORKING, {"taskStatusUpdate": DONE["statusUpdate"]}],
        "reply-shape /1/taskStatusUpdate",
    ),
    "events after a request": (
        [STREAM, WORKING, DONE, update("WORKING")],
        "terminal-state /3/statusUpdate/status/state",
    ),
    "events after a REST body": ([SENT, WORKING, DONE],),
    "something else among objects": ([task(), {"note": "hello"}], "not-checked /1"),
}

REFUSAL_TESTS = {
    "no parameters": (call(rpc(params={}), refusal(-32602)),),
    "no parameters, and another error": (call(rpc(params={}), refusal(-32603)), f"missing-field {IN_MESSAGE}"),
    "an unknown method": (call(rpc("NoSuchMethod", {}), refusal(-32601)),),
    "an unknown path": (rest("GET", "/noSuchPath", reply="Not Found", status=404),),
    "a batch": (call([rpc()], refusal(-32600) | {"id": None}),),
    "a body that does not parse": (
        call('{"jsonrpc": "2.0", "method": "SendMessage", ', refusal(-32700) | {"id": None}),
    ),
    "a REST body that does not parse": (rest("POST", "/message:send", '{"message": {', rest_error(400), 400),),
    "a version that is not offered": (call(GET_TASK, refusal(-32009), headers={"A2A-Version": "9.0"}),),
    "a media type that is not offered": (call(send({"parts/0/mediaType": "image/png"}), refusal(-32005)),),
    "a finished task": ([FINISHED, call(send({"taskId": "t-1"}), refusal(-32004))],),
    "a finished task, and another error": (
        [FINISHED, call(send({"taskId": "t-1"}), refusal(-32602))],
        f"finished-task /1{IN_MESSAGE}/taskId",
    ),
}

ERRORS = {
    "a gateway's page": (call(rpc(), "<html>Bad gateway</html>", status=502),),
    "a reserved code": (call(rpc(), refusal(-32500)), f"error-code {CODE}"),
    "task not found": (rest("GET", "/tasks/1", None, rest_error(404, "TASK_NOT_FOUND"), 404),),
    "problem details": (
        rest("GET", "/tasks/1", None, {"type": "https://a.example/task-not-found", "title": "No"}, 404),
    ),
    "the status of another error": (
        rest("GET", "/tasks/1", None, rest_error(400, "TASK_NOT_FOUND"), 400),
        "error-code /response/status",
    ),
    "no ErrorInfo": (rest("GET", "/tasks/1", None, rest_error(404), 404), "error-body /response/body/error/details"),
    "no ErrorInfo over gRPC": (
        grpc("GetTask", {"id": "1"}, status="NOT_FOUND", body={"code": 5, "message": "No"}),
        "error-body /response/body/details",
    ),
    "a gRPC status alone": (grpc("GetTask", {"id": "1"}, status="NOT_FOUND"),),
    "a status name against its code": (
        rest("GET", "/tasks/1", None, rest_error(404, "TASK_NOT_FOUND", status="INTERNAL"), 404),
        "error-code /response/body/error/status",
    ),
    "a framework's error about the task": (
        rest("GET", "/tasks/1", None, {"detail": "Task not found"}, 404),
        "error-body /response/body",
    ),
}

NOT_SERVED = {
    "404": (answered(call(rpc()), 404, NO_ROUTE), "interface-not-served /response/status"),
    "404 over REST": (rest("GET", "/tasks/1", None, NO_ROUTE, 404), "interface-not-served /response/status"),
    "404 that repeats the path": (
        old_rest("GET", "/tasks/1", None, "Cannot GET /v1/tasks/1", 404) | {"binding": "HTTP+JSON"},
        "interface-not-served /response/status",
    ),
    "404 whose body is not recorded": (answered(rest("GET", "/tasks/1"), 404),),
    "404 at the wrong URL": (answered(call(rpc(), url=f"{URL}/x"), 404, NO_ROUTE), "wrong-url /request/url"),
    "a redirect that is followed": (
        [answered(call(rpc()), 307, headers={"Location": "/v2"}), call(rpc(), url="https://tides.example.com/v2")],
        "interface-not-served /0/response/status",
    ),
    "method not found": (call(rpc(), refusal(-32601)), f"interface-not-served {CODE}"),
    "unimplemented": (grpc("GetTask", {"id": "1"}, status=12), "interface-not-served /response/status"),
    "the version is refused": (call(rpc(), refusal(-32009)), f"interface-not-served {CODE}"),
    "a version that is not recorded is refused": ({"request": rpc(), "response": refusal(-32009)},),
    "listing is not supported": (call(rpc("ListTasks", {}), refusal(-32004)), f"interface-not-served {CODE}"),
    "streaming is refused": (streamed(refusal(-32004)), "capability-refused /response/events/0/error/code"),
    "push is refused": (config_call("List", refusal(-32003)), f"capability-refused {CODE}"),
    "push inside a send is refused": (
        call(send(configuration={"taskPushNotificationConfig": {"url": HOOK}}), refusal(-32003)),
        f"capability-refused {CODE}",
    ),
    "no extended card": (call(rpc("GetExtendedAgentCard", {}), refusal(-32007)), f"capability-refused {CODE}"),
    "a task that may have ended": (call(SUBSCRIBE, refusal(-32004)),),
    "a task that does not exist": ([NOT_FOUND, call(SUBSCRIBE, refusal(-32004))], f"capability-refused /1{CODE}"),
    "a task that cannot be cancelled": (call(rpc("CancelTask", {"id": "t-1"}), refusal(-32004)),),
    "the other verb for subscribing": (rest("POST", "/tasks/1:subscribe", {}, NO_ROUTE, 405),),
    "an internal error": (call(rpc(), refusal(-32603)),),
    "an extension that the card does not require": (call(rpc(), refusal(-32008)), f"required-extension {CODE}"),
    "401": (
        answered(call(rpc()), 401, headers={"WWW-Authenticate": "Bearer"}),
        "undeclared-authentication /response/status",
    ),
    "403": (answered(call(rpc()), 403),),
}

RESULTS = {
    "an early return": (call(rpc(), result(WORKING)), f"early-return {RESULT}/task/status/state"),
    "a return that was asked for": (call(send(configuration={"returnImmediately": True}), result(WORKING)),),
    "a return for input": (call(rpc(), result({"task": task("INPUT_REQUIRED")})),),
    "0.3's word for not waiting": (
        call(send(configuration={"blocking": False}), result(WORKING)),
        "unknown-key /request/body/params/configuration/blocking",
    ),
    "too much history": (
        rest("GET", "/tasks/t-1?historyLength=1", None, task(history=turns(2))),
        "history-length /response/body/history",
    ),
    "enough history": (rest("GET", "/tasks/t-1?historyLength=2", None, task(history=turns(2))),),
    "history for a length of 0": (
        call(send(configuration={"historyLength": 0}), result({"task": task(history=turns(1))})),
        f"history-length {RESULT}/task/history",
    ),
    "two artifacts with one id": (
        task(artifacts=[artifact(), artifact()]),
        "duplicate-artifact /artifacts/1/artifactId",
    ),
    "two artifacts": (task(artifacts=[artifact(), artifact("b")]),),
    "a status about another task": (
        changed(task(), {"status/message": reply({"taskId": "t-2"})["message"]}),
        "task-identity /status/message/taskId",
    ),
    "authorization with no message": (task("AUTH_REQUIRED"), "unexplained-auth-required /status/state"),
    "a direct reply": (call(rpc(), result(reply())),),
    "a reply with no context": (
        call(rpc(), result(reply({"contextId": ""}))),
        f"missing-context {RESULT}/message/contextId",
    ),
    "a reply in the user's role": (
        call(rpc(), result(reply({"role": "ROLE_USER"}))),
        f"message-role {RESULT}/message/role",
    ),
    "a request in the agent's role": (send({"role": "ROLE_AGENT"}), "message-role /params/message/role"),
    "an output that is not offered": (
        call(rpc(), result(reply({"parts/0/mediaType": "text/html"}))),
        f"unsupported-media-type {RESULT}/message/parts/0/mediaType",
    ),
    "a reply as HTML": (
        answered(call(rpc()), 200, "<html></html>", {"Content-Type": "text/html"}),
        "content-type /response/headers/Content-Type",
    ),
    "a reply as A2A's JSON": (answered(call(rpc()), 200, result(reply()), {"Content-Type": "application/a2a+json"}),),
}

LISTS = {
    "newest first": (listing({}, at(9), at(8, id="t-2"), at(8, id="t-3")),),
    "oldest first": (listing({}, at(8), at(9, id="t-2")), f"task-list {RESULT}/tasks/1/status/timestamp"),
    "artifacts that were asked for": (listing({"includeArtifacts": True}, task(artifacts=[artifact()])),),
    "artifacts that were not": (listing({}, task(artifacts=[])), f"task-list {RESULT}/tasks/0/artifacts"),
    "more than a page": (listing({"pageSize": 1}, task(), task(id="t-2")), f"task-list {RESULT}/tasks"),
    "another context": (listing({"contextId": "c-2"}, task()), f"task-list {RESULT}/tasks/0/contextId"),
    "another state": (listing({"status": "TASK_STATE_FAILED"}, task()), f"task-list {RESULT}/tasks/0/status/state"),
    "too early": (
        listing({"statusTimestampAfter": "2026-05-04T09:00:09Z"}, at(8)),
        f"task-list {RESULT}/tasks/0/status/timestamp",
    ),
    "every filter is met": (listing({"contextId": "c-1", "status": "TASK_STATE_COMPLETED", "pageSize": 1}, task()),),
}

STREAMS = {
    "a stream that asks for input": (streamed(WORKING, update("INPUT_REQUIRED")),),
    "a stream that closes with its task": (streamed(WORKING, chunk(), chunk(append=True), DONE, {"task": task()}),),
    "one message": (streamed(reply()),),
    "two messages": (streamed(reply(), reply()), "stream-order /response/events/1/result/message"),
    "an update first": (streamed(DONE), "stream-order /response/events/0/result/statusUpdate"),
    "no event": (streamed(), "stream-order /response"),
    "another task's update": (
        streamed(WORKING, update("FAILED", taskId="t-2")),
        "task-identity /response/events/1/result/statusUpdate/taskId",
    ),
    "an update after the last": (
        streamed(WORKING, DONE, DONE),
        "terminal-state /response/events/2/result/statusUpdate",
    ),
    "a chunk after the end": (
        streamed(WORKING, DONE, chunk()),
        "terminal-state /response/events/2/result/artifactUpdate",
    ),
    "appending to nothing": (
        streamed(WORKING, chunk(append=True), DONE),
        "unknown-artifact /response/events/1/result/artifactUpdate/append",
    ),
    "a chunk after the last": (
        streamed(WORKING, chunk(lastChunk=True), chunk(append=True), DONE),
        "event-order /response/events/2/result/artifactUpdate/append",
    ),
    "an artifact that is replaced": (streamed(WORKING, chunk(lastChunk=True), chunk(lastChunk=True), DONE),),
    "time runs backwards": (
        streamed(WORKING, timed(5, "WORKING"), timed(4, "COMPLETED")),
        "event-order /response/events/2/result/statusUpdate/status/timestamp",
    ),
    "it stops": (streamed(WORKING), "unfinished-stream /response/events/0/result/task"),
    "it ends in an error": (streamed(WORKING, refusal(-32603)),),
    "an excerpt": ([WORKING, update("WORKING")],),
    "another content type": (
        streamed(WORKING, DONE, content_type="application/x-ndjson"),
        "content-type /response/headers/Content-Type",
    ),
    "an error as JSON": (answered(call(SUBSCRIBE), 200, refusal(-32001), {"Content-Type": "application/json"}),),
    "a subscription to a message": (
        streamed(reply(), body=SUBSCRIBE),
        "stream-order /response/events/0/result/message",
    ),
    "a subscription to a finished task": (
        streamed({"task": task()}, body=SUBSCRIBE),
        "stream-order /response/events/0/result/task/status/state",
    ),
    "a subscription to a task that is known to have finished": (
        [call(GET_TASK, result(task())), streamed({"task": task()}, body=SUBSCRIBE)],
        "finished-task /1/request/body/params/id",
    ),
    "a late subscriber": (
        [streamed(WORKING, chunk("a"), chunk("b"), DONE), streamed(WORKING, chunk("b"), DONE, body=SUBSCRIBE)],
    ),
    "a subscriber that misses an event": (
        [streamed(WORKING, chunk("a"), chunk("b"), DONE), streamed(WORKING, chunk("a"), DONE, body=SUBSCRIBE)],
        "event-order /1/response/events/2/result/statusUpdate",
    ),
}

ACROSS_CALLS = {
    "another task than was asked for": (
        call(rpc("GetTask", {"id": "t-9"}), result(task())),
        f"task-identity {RESULT}/id",
    ),
    "a task that comes back to life": (
        [FINISHED, call(GET_TASK, result(task("WORKING")))],
        f"terminal-state /1{RESULT}/status/state",
    ),
    "a poll during a stream": ([streamed(WORKING, timed(5, "COMPLETED")), call(GET_TASK, result(at(4, "WORKING")))],),
    "a task that changes its context": (
        [FINISHED, call(GET_TASK, result(task(contextId="c-2")))],
        f"task-identity /1{RESULT}/contextId",
    ),
    "a new task with an old id": (
        [call(send({"messageId": name}), result({"task": task()})) for name in "ab"],
        f"task-identity /1{RESULT}/task/id",
    ),
    "a message in another context than its task": (
        [
            call(GET_TASK, result(task("INPUT_REQUIRED"))),
            call(send({"taskId": "t-1", "contextId": "c-2"}), result({"task": task()})),
        ],
        f"task-identity /1{IN_MESSAGE}/contextId",
    ),
    "the same message twice": ([call(rpc(), result({"task": task()}))] * 2,),
    "a message to a task that was not found": (
        [NOT_FOUND, call(send({"taskId": "t-1"}), result({"task": task()}))],
        f"task-identity /1{IN_MESSAGE}/taskId",
    ),
    "a retry at an older version": (
        [call(rpc(), refusal(-32009), headers={"A2A-Version": "1.1"}), call(rpc())],
        "version-fallback /1/request/headers/A2A-Version",
    ),
}

PUSH = {
    "a config's whole life": (
        [
            CREATED,
            config_call("Get", result(CONFIG)),
            config_call("List", result({"configs": [CONFIG]})),
            DELETED,
            DELETED,
            config_call("List", result({})),
        ],
    ),
    "another config": (config_call("Get", result(CONFIG | {"id": "q"})), f"push-config {RESULT}/id"),
    "a config that is not listed": ([CREATED, config_call("List", result({}))], f"push-config /1{RESULT}/configs"),
    "a config on the next page": ([CREATED, config_call("List", result({"nextPageToken": "2"}))],),
    "a config of a finished task": ([CREATED, FINISHED, config_call("List", result({}))],),
    "a config that survives": ([DELETED, config_call("Get", result(CONFIG))], f"push-config /1{RESULT}/id"),
    "a config that is made again": ([DELETED, CREATED, config_call("Get", result(CONFIG))],),
    "a second delete fails": ([DELETED, config_call("Delete", refusal(-32001))], f"push-config /1{CODE}"),
    "a webhook that is no URL": (config_call("Create", url="hook"), "webhook-url /request/body/params/url"),
    "a webhook over http": (config_call("Create", url="http://a.example/hook"), "unsafe-url /request/body/params/url"),
    "a private webhook": (config_call("Create", url="https://10.0.0.8/hook"), "unsafe-url /request/body/params/url"),
    "a private webhook that is refused": (config_call("Create", refusal(-32602), url="https://10.0.0.8/hook"),),
    "a webhook on loopback": (config_call("Create", url="http://localhost:8000/hook"),),
    "a file over http": (message({"parts/0": {"url": "http://a.example/a b.txt"}}), "unsafe-url /parts/0/url"),
    "a push": ([CREATED, push(DONE)],),
    "a push of a bare task": ([CREATED, push(task())], "push-payload /1/request/body"),
    "a push of something else": ([CREATED, push({"done": True})], "push-payload /1/request/body"),
    "a push that fails": ([CREATED, push(DONE, 500)], "push-not-acknowledged /1/response/status"),
}

OLD_SEND = {"message": OLD_MESSAGE}
PROTO_SEND = {"message": PROTO_MESSAGE}
OLD_CONFIG = {"taskId": "t-1", "pushNotificationConfig": {"url": HOOK}}
OLD = {
    "a send that does not block": (old_rpc("message/send", OLD_SEND, result(old_task("working"))),),
    "a 1.0 result": (old_rpc("message/send", OLD_SEND, result({"task": task()})), f"reply-shape {RESULT}"),
    "no message id": (
        old_rpc("message/send", changed(OLD_SEND, {"message/messageId": GONE})),
        f"missing-field {IN_MESSAGE}/messageId",
    ),
    "an empty text": (old_rpc("message/send", changed(OLD_SEND, {"message/parts/0/text": ""})),),
    "a stream that opens with an update": (
        [result(old_update("working")), result(old_update("completed", final=True))],
    ),
    "a stream that leaves its end": (
        [result(old_update("failed")), result(old_task("working"))],
        "terminal-state /1/result/status/state",
    ),
    "any error for a finished task": (
        [
            old_rpc("tasks/get", {"id": "t-1"}, result(old_task())),
            old_rpc("tasks/cancel", {"id": "t-1"}, refusal(-32602)),
        ],
    ),
    "a poll during a stream, with no timestamps": (
        [
            answered(old_rest("GET", "/tasks/t-1:subscribe"), 200, [DONE]),
            old_rest("GET", "/tasks/t-1", None, task("WORKING")),
        ],
    ),
    "a batch that is refused": (
        call([rpc("tasks/get", {"id": "1"})], changed(refusal(-32600), {"error/data": [{"loc": []}]}), headers={}),
    ),
    "listing is optional": ([old_rpc("tasks/get", {"id": "t-1"}), old_rpc("tasks/list", {}, refusal(-32601))],),
    "history for a length of 0": (
        old_rpc("tasks/get", {"id": "t-1", "historyLength": 0}, result(old_task() | {"history": [OLD_MESSAGE]})),
    ),
    "a push of a bare task": ([old_rpc("tasks/pushNotificationConfig/set", OLD_CONFIG), push(old_task())],),
    "ProtoJSON": (old_rest("POST", "/message:send", PROTO_SEND, {"task": task("CANCELLED")}),),
    "ProtoJSON over gRPC": (grpc("SendMessage", PROTO_SEND, body={"task": task()}),),
    "JSON-RPC's objects over REST": (old_rest("POST", "/message:send", OLD_SEND, old_task()),),
    "a wrong role in ProtoJSON": (
        old_rest("POST", "/message:send", changed(PROTO_SEND, {"message/role": "ROLE_BOT"})),
        "enum-name /request/body/message/role",
    ),
    "1.0's state in ProtoJSON": (
        old_rest("GET", "/tasks/t-1", None, task("CANCELED")),
        "enum-name /response/body/status/state",
    ),
    "a media type in ProtoJSON": (
        old_rest(
            "POST",
            "/message:send",
            changed(PROTO_SEND, {"message/content/0": {"file": {"fileWithBytes": "aGk=", "mimeType": "image/png"}}}),
        ),
        "unsupported-media-type /request/body/message/content/0/file/mimeType",
    ),
    "task not found over REST": (old_rest("GET", "/tasks/1:subscribe", None, {"message": "Task not found"}, 404),),
    "push is refused over REST": (
        old_rest("GET", "/tasks/1/pushNotificationConfigs/p", None, {"message": "No"}, 501),
        "capability-refused /response/status",
    ),
    "its prefix on a 1.0 call": (rest("POST", "/v1/message:send", SENT), "wrong-tenant /request/url"),
    "its header on a 1.0 call": (
        with_headers(rpc(), X_A2A_Extensions="urn:a"),
        "legacy-header /request/headers/X-A2A-Extensions",
    ),
}

FETCHES = {
    "a sound card": (fetch(card()),),
    "a faulty card": (
        fetch(card({"skills/0/tags": GONE})),
        "missing-field /response/body/skills/0/tags",
    ),
    "the card judges the calls after it": (
        [call(STREAM), fetch(card({"capabilities": {}})), call(STREAM)],
        "undeclared-capability /2/request/body/method",
    ),
    "a test server's card names loopback": (
        fetch(card({"supportedInterfaces/0/url": "http://localhost:1/a2a"}), "http://localhost:1"),
    ),
    "a public card names loopback": (
        fetch(card({"supportedInterfaces/0/url": "http://localhost:1/a2a"})),
        "unreachable-url /response/body/supportedInterfaces/0/url",
    ),
    "its headers": (
        fetch(card(), headers={"Content-Type": "text/plain"}),
        "card-caching /response/headers",
        "content-type /response/headers/Content-Type",
    ),
    "no card is served": (answered(fetch(None), 404, NO_ROUTE), "not-checked /response"),
    "something else is served": (fetch({"status": "ok"}), "not-a-card /response/body"),
}

GROUPS = {
    "shape": SHAPE,
    "names": NAMES,
    "refusal tests": REFUSAL_TESTS,
    "errors": ERRORS,
    "not served": NOT_SERVED,
    "results": RESULTS,
    "lists": LISTS,
    "streams": STREAMS,
    "across calls": ACROSS_CALLS,
    "push": PUSH,
    "0.3": OLD,
    "fetches": FETCHES,
}
CASES = {f"{subject}: {name}": case for subject, group in GROUPS.items() for name, case in group.items()}
"""Each is a fixture, followed by its findings as "rule path"."""
