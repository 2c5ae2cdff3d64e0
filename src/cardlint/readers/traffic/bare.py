"""Fixtures that keep bodies alone: one object, a stream's events, or a log of JSON-RPC messages."""

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import MISSING, Json, Node
from cardlint.readers.traffic import objects
from cardlint.readers.traffic.calls import is_rpc_request, is_rpc_response


def read_bare(root: Node, is_stream: bool) -> list[Exchange]:
    if not isinstance(root.value, list):
        return [_alone(root)]
    items = root.items()
    if any(is_rpc_request(item.value) for item in items):
        return _conversation(items)
    if is_stream or _is_stream([item.value for item in items if item.value is not MISSING]):
        return [Exchange(None, Side(root.path, events=items))]
    return [_alone(item) for item in items if item.value is not MISSING]


def _alone(node: Node) -> Exchange:
    value = node.value
    definition = objects.definition_of(value)
    is_sent = definition == "SendMessageRequest" or (definition == "Message" and objects.inner_role(value) != "agent")
    side = Side(node.path, body=node)
    return Exchange(side) if is_sent or is_rpc_request(value) else Exchange(None, side)


def _is_stream(values: list[Json]) -> bool:
    """Events are one stream. Tasks or messages side by side, or replies to several requests, are only a list."""
    ids = {repr(value.get("id")) for value in values if is_rpc_response(value)}
    results = [value.get("result") if is_rpc_response(value) else value for value in values]
    if any(map(_is_update, results)):
        return True
    return len(ids) <= 1 and bool(results) and all(map(objects.wrapper_key, results))


def _is_update(value: Json) -> bool:
    """Wrapped as in 1.0, or bare as in 0.3."""
    return (objects.wrapper_key(value) or objects.definition_of(value) or "").endswith(("Update", "UpdateEvent"))


def _conversation(items: list[Node]) -> list[Exchange]:
    """Gives each response to the latest request with its id; one with an unknown id, to the last request."""
    calls: list[tuple[Node | None, list[Node]]] = []
    by_id: dict[str, list[Node]] = {}
    for item in items:
        if is_rpc_request(item.value):
            calls.append((item, []))
            by_id[repr(item.value.get("id"))] = calls[-1][1]
        elif is_rpc_response(item.value):
            if not calls:
                calls.append((None, []))
            by_id.get(repr(item.value.get("id")), calls[-1][1]).append(item)
    exchanges = []
    for request, replies in calls:
        response = Side(replies[0].path, body=replies[0]) if replies else None
        if len(replies) > 1:
            response = Side(replies[0].path, events=replies)
        exchanges.append(Exchange(Side(request.path, body=request) if request else None, response))
    return exchanges
