"""Builders for recorded calls, and a way to check them against a card with no files."""

import json

from cardlint.model.document import ReadOptions
from cardlint.readers.read import read
from cardlint.rules.card.check import check_card_document
from cardlint.rules.settings import CardChoices, NamedCard, NearestCard, RuleSettings
from cardlint.rules.traffic.check import check_traffic
from kit import URL, call, card, entry, message, result, rpc, task

REST = f"{URL}/rest"
GRPC = "tides.example.com:443"
HOOK = "https://client.example.com/hook"
INTERFACES = [
    entry("GRPC", url=GRPC),
    entry(),
    entry("HTTP+JSON", url=REST),
    entry(version="0.3"),
    entry("HTTP+JSON", version="0.3", url=REST),
    entry("GRPC", version="0.3", url=GRPC),
]
CAPABILITIES = {"streaming": True, "pushNotifications": True, "extendedAgentCard": True}
AGENT = card({"supportedInterfaces": INTERFACES, "capabilities": CAPABILITIES})

GET_TASK = rpc("GetTask", {"id": "t-1"})
STREAM = rpc("SendStreamingMessage")
SUBSCRIBE = rpc("SubscribeToTask", {"id": "t-1"})
OLD_MESSAGE = {"kind": "message", "messageId": "m", "role": "user", "parts": [{"kind": "text", "text": "a"}]}
PROTO_MESSAGE = {"messageId": "m", "role": "ROLE_USER", "content": [{"text": "a"}]}


def send(changes=None, **more):
    return rpc(params={"message": message(changes), **more})


def reply(changes=None):
    return {"message": message({"role": "ROLE_AGENT", "contextId": "c-1", **(changes or {})})}


def at(second, state="COMPLETED", **more):
    """A task whose status has a timestamp."""
    return task(state, **more) | {
        "status": {"state": f"TASK_STATE_{state}", "timestamp": f"2026-05-04T09:00:{second:02}Z"}
    }


def artifact(artifact_id="a", text="6:10"):
    return {"artifactId": artifact_id, "parts": [{"text": text}]}


def chunk(text="6:10", **more):
    return {"artifactUpdate": {"taskId": "t-1", "contextId": "c-1", "artifact": artifact(text=text), **more}}


def page(*tasks):
    return result({"tasks": list(tasks), "nextPageToken": "", "pageSize": 50, "totalSize": len(tasks)})


def answered(exchange, status, body=None, headers=None):
    response = {"status": status, "headers": headers or {}}
    return exchange | {"response": response if body is None else response | {"body": body}}


def streamed(*events, body=STREAM, content_type="text/event-stream"):
    """An event that is already a JSON-RPC response stays as it is."""
    events = [event if "jsonrpc" in event else result(event) for event in events]
    return call(body) | {"response": {"status": 200, "headers": {"Content-Type": content_type}, "events": events}}


def rest(method, path, body=None, reply=None, status=200):
    return call(body, reply, f"{REST}{path}", method, status)


def old_rest(method, path, body=None, reply=None, status=200):
    return call(body, reply, f"{REST}/v1{path}", method, status, headers={})


def old_rpc(method, parameters, reply=None):
    return call(rpc(method, parameters), reply, headers={})


def old_task(state="completed"):
    return {"kind": "task", "id": "t-1", "contextId": "c-1", "status": {"state": state}}


def old_update(state, *, final=False):
    return {"kind": "status-update", "taskId": "t-1", "contextId": "c-1", "status": {"state": state}, "final": final}


def rest_error(code, reason=None, **more):
    info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason, "domain": "a2a-protocol.org"}
    return {"error": {"code": code, "message": "No", **({"details": [info]} if reason else {}), **more}}


def grpc(method, sent, **response):
    return {"binding": "GRPC", "request": {"method": method, "url": GRPC, "body": sent}, "response": response}


def fetch(served, origin="https://tides.example.com", headers=None):
    sound = {"Content-Type": "application/json", "Cache-Control": "max-age=60", "ETag": "1"}
    request = {"method": "GET", "url": f"{origin}/.well-known/agent-card.json"}
    return {"request": request, "response": {"status": 200, "headers": headers or sound, "body": served}}


def document(name, content):
    data = (content if isinstance(content, str) else json.dumps(content)).encode()
    documents = read(name, data, ReadOptions()).documents
    return documents[0] if documents else None


def findings(fixture, agent=AGENT, name="f.json", **settings):
    """The findings of a fixture that lies beside one card. None when the file is not taken for traffic."""
    traffic = document(name, fixture)
    if traffic is None:
        return None
    near = NamedCard(check_card_document(document("agent-card.json", agent), RuleSettings()).card, "the card")
    cards = CardChoices(in_repository=lambda: [near], nearest=lambda: NearestCard(near))
    return check_traffic(traffic, cards, RuleSettings(**settings)).findings


def found(fixture, agent=AGENT, name="f.json", **settings):
    """Every finding, notes too, as "rule path"."""
    return sorted(
        f"{finding.rule.id} /{'/'.join(map(str, finding.path))}"
        for finding in findings(fixture, agent, name, **settings)
    )
