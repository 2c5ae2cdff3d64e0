"""cardlint's own exchange file: one {request, response}, or an array of them."""

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import MISSING, Json, Node
from cardlint.model.wording import closest, fold, listed, quote
from cardlint.readers.traffic.recording import Layout
from cardlint.readers.traffic.sides import SideReader, if_text
from cardlint.spec import terms
from cardlint.syntax.lazy import item_nodes

_EXCHANGE_KEYS = ("request", "response", "binding")
_REQUEST_KEYS = ("method", "url", "headers", "body", "binding")
_RESPONSE_KEYS = ("status", "headers", "body", "events")

# What other tools call the same things.
_SYNONYMS = {
    "req": "request",
    "res": "response",
    "resp": "response",
    "reply": "response",
    "uri": "url",
    "json": "body",
    "data": "body",
    "payload": "body",
    "code": "status",
    "statuscode": "status",
    "stream": "events",
}

_WIREMOCK_KEYS = {
    "request": {"urlPath", "urlPattern", "urlPathPattern", "urlPathTemplate", "bodyPatterns", "queryParameters"},
    "response": {"jsonBody", "bodyFileName", "base64Body", "fault", "proxyBaseUrl", "transformers"},
}
_WIREMOCK_MATCHERS = {"equalTo", "contains", "matches", "doesNotMatch", "absent"}


def is_exchange(value: Json) -> bool:
    """Whether a value has a request, under that key or a misspelling of it."""
    if not isinstance(value, dict):
        return False
    if "request" in value:
        return isinstance(value["request"], dict) or isinstance(value.get("response"), dict)
    return any(_looks_like_request(member) and closest(key, ("request",)) for key, member in value.items())


def _looks_like_request(value: Json) -> bool:
    return isinstance(value, dict) and ("method" in value or "url" in value)


def is_wiremock_stub(value: Json) -> bool:
    """A stub has a `request` and a `response` too, but it holds patterns to match and records no call."""
    if not isinstance(value, dict) or not isinstance(value.get("request"), dict):
        return False
    if any(isinstance(value.get(side), dict) and keys & value[side].keys() for side, keys in _WIREMOCK_KEYS.items()):
        return True
    headers = Node(value["request"], ()).get("headers").members()
    if any(isinstance(header.value, dict) and _WIREMOCK_MATCHERS & header.value.keys() for _, header in headers):
        return True
    return "scenarioName" in value or ("uuid" in value and "id" in value)


def _read_entry(entry: Node, reader: SideReader) -> Exchange | None:
    if entry.value is MISSING:
        return None
    members = _members(entry, _EXCHANGE_KEYS, reader)
    sent, received = members["request"], members["response"]
    if not isinstance(sent.value, dict):
        reader.refuse(sent.path, 'An exchange needs a "request" object, with method, url, headers and body.')
        return None
    binding = _binding(members["binding"], reader) or _binding(sent.get("binding"), reader)
    return Exchange(_read_request(sent, reader), _read_response(received, reader), binding)


def _binding(stated: Node, reader: SideReader) -> str:
    if stated.value is None:
        return ""
    binding = terms.binding(stated.value)
    if binding not in terms.BINDINGS:
        reader.refuse(stated.path, f"The binding must be {listed(terms.BINDINGS)}.")
        return ""
    return binding


def _read_request(node: Node, reader: SideReader) -> Side:
    if _is_json_rpc(node.value):
        return Side(node.path, body=node)
    members = _members(node, _REQUEST_KEYS, reader)
    for key in ("method", "url"):
        if not isinstance(members[key].value, str | None):
            reader.refuse(members[key].path, f"{quote(key)} must be a string.")
    request = Side(node.path, method=if_text(members["method"]), url=if_text(members["url"]))
    return reader.with_body(reader.with_headers(request, members["headers"]), members["body"])


def _read_response(node: Node, reader: SideReader) -> Side | None:
    if isinstance(node.value, list):
        return Side(node.path, events=item_nodes(node))
    if not isinstance(node.value, dict):
        if node.value is not None:
            reader.refuse(node.path, "A response is an object, with status, headers, and body or events.")
        return None
    if _is_json_rpc(node.value):
        return Side(node.path, body=node)
    members = _members(node, _RESPONSE_KEYS, reader)
    status, body, events = members["status"], members["body"], members["events"]
    response = Side(node.path, status=None if status.value is None else status)
    response = reader.with_headers(response, members["headers"])
    if "error" in node.value and body.value is None:
        return response._replace(body=node)
    if isinstance(events.value, list):
        if body.value is not None:
            reader.refuse(events.path, 'A response has "body" or "events", not both. Keep one.')
        return response._replace(events=item_nodes(events))
    if events.value is not None:
        reader.refuse(events.path, '"events" must be an array.')
    return reader.with_body(response, body)


def _is_json_rpc(side: Json) -> bool:
    """Whether a request or a response is a JSON-RPC message itself, with no HTTP around it."""
    return "jsonrpc" in side or "params" in side or "result" in side or side.keys() == {"id", "error"}


def _members(node: Node, keys: tuple[str, ...], reader: SideReader) -> dict[str, Node]:
    """The member for each key. A misspelt key is reported, and then read as the one that was meant.

    Any other key is the user's own, such as a name or a comment.
    """
    members = {key: node.get(key) for key in keys}
    if not isinstance(node.value, dict) or node.value.keys() <= members.keys():
        return members
    for key, member in node.members():
        meant = None if key in keys else _meant(key, keys)
        if meant and meant not in node.value and not _is_remark(key, member.value, meant=meant):
            reader.refuse(member.path, f"An exchange file has no key {quote(key)}. Write {quote(meant)}.")
            members[meant] = member
    return members


def _meant(key: str, keys: tuple[str, ...]) -> str | None:
    synonym = _SYNONYMS.get(fold(key))
    return synonym if synonym in keys else closest(key, keys)


def _is_remark(key: str, value: Json, *, meant: str) -> bool:
    """`"stream": true` and `"responseTime": 12` say something about a call, and are no part of it."""
    holds_container = meant in ("request", "response", "headers", "events")
    return (holds_container and not isinstance(value, dict | list)) or (key == "code" and isinstance(value, str))


LAYOUT = Layout(entries=(), read_entry=_read_entry, is_only_for_a2a=True)
