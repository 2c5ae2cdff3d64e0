"""Fixtures that keep bodies alone: one object, a stream's events, or a log of requests and what answered them."""

from array import array
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import MISSING, Json, Node
from cardlint.readers.traffic import objects
from cardlint.readers.traffic.signs import SAMPLE_SIZE
from cardlint.syntax.lazy import LazyList, item_nodes, mapped

_SIGNS_OF_A_REQUEST = ('"method"', '"params"', "\\u006", "\\u007")
"""The keys of a JSON-RPC request, or an escape for a letter of one. A search for these saves parsing every value."""


def read_bare(root: Node, *, text: str, is_stream: bool) -> list[Exchange]:
    """`is_stream` says that the file's format is a stream's, whatever its values are."""
    if not isinstance(root.value, list):
        return [_alone(root)]
    items = item_nodes(root)
    values = root.value[:SAMPLE_SIZE] if is_stream else root.value
    if any(sign in text for sign in _SIGNS_OF_A_REQUEST) and any(map(objects.is_rpc_request, values)):
        return _read_log(items)
    sample = list(root.value[:SAMPLE_SIZE])
    if not is_stream and len(sample) > 1 and objects.definition_of(sample[0]) == "SendMessageRequest":
        return _read_log(items)
    if is_stream or _are_events(sample):
        return [Exchange(request=None, response=Side(root.path, events=items))]
    indexes = [index for index, value in enumerate(root.value) if value is not MISSING]
    return mapped(indexes, lambda index: _alone(items[index]), like=items)


def _is_request(value: Json) -> bool:
    definition = objects.definition_of(value)
    is_from_client = definition == "Message" and objects.role_of(value) != "agent"
    return is_from_client or definition == "SendMessageRequest" or objects.is_rpc_request(value)


def _alone(node: Node) -> Exchange:
    side = Side(node.path, body=node)
    return Exchange(request=side) if _is_request(node.value) else Exchange(request=None, response=side)


def _are_events(values: Sequence[Json]) -> bool:
    """Events are one stream. Tasks or messages side by side, or replies to several requests, are only a list."""
    results = [objects.without_envelope(value) for value in values if value is not MISSING]
    if any(map(_is_update, results)):
        return True
    reply_ids = {repr(value.get("id")) for value in values if objects.is_rpc_response(value)}
    return len(reply_ids) <= 1 and bool(results) and objects.wrapper_key(results[0]) is not None


def _is_update(value: Json) -> bool:
    """Bare as in 0.3, or under one key as in 1.0, even if that key is the wrong one."""
    if isinstance(value, dict) and len(value) == 1:
        (inner,) = value.values()
        wrapped = objects.WRAPPERS.get(objects.wrapper_key(value) or "")
        return wrapped in objects.UPDATES or objects.definition_of(inner) in objects.UPDATES
    return objects.definition_of(value) in objects.UPDATES


class _Group(NamedTuple):
    """The indexes of the items that make one exchange."""

    request: int | None
    replies: list[int]


def _read_log(items: Sequence[Node]) -> list[Exchange]:
    """A JSON-RPC response goes to the latest request with its id, or else to the last request.

    A run of values with no envelope is a reply of its own, since a client may log its events unwrapped.
    """
    groups: list[_Group] = []
    by_id: dict[str, _Group] = {}
    last_call: _Group | None = None
    bare_run: _Group | None = None
    for index, (value, _) in enumerate(items):
        if objects.is_rpc_request(value):
            last_call = by_id[repr(value.get("id"))] = _Group(request=index, replies=[])
            groups.append(last_call)
            bare_run = None
        elif objects.is_rpc_response(value):
            if last_call is None:
                last_call = _Group(request=None, replies=[])
                groups.append(last_call)
            by_id.get(repr(value.get("id")), last_call).replies.append(index)
        elif _is_request(value):
            groups.append(_Group(request=index, replies=[]))
            bare_run = None
        elif value is MISSING:
            if groups:
                groups[-1].replies.append(index)
        elif bare_run and (_is_update(value) or _are_events([items[bare_run.replies[0]].value])):
            bare_run.replies.append(index)
        else:
            bare_run = _Group(request=None, replies=[index])
            groups.append(bare_run)
    packed = _packed(groups)
    return mapped(range(len(packed)), lambda index: _exchange(packed[index], items), like=items)


def _packed(groups: list[_Group]) -> Sequence[_Group]:
    """The same groups in a tenth of the memory, since a log of short calls has very many."""
    requests = array("i", [-1 if group.request is None else group.request for group in groups])
    replies = array("I", chain.from_iterable(group.replies for group in groups))
    starts = array("I", accumulate((len(group.replies) for group in groups), initial=0))

    def group_at(index: int) -> _Group:
        request = None if requests[index] < 0 else requests[index]
        return _Group(request=request, replies=replies[starts[index] : starts[index + 1]].tolist())

    return LazyList(len(groups), group_at)


def _exchange(group: _Group, items: Sequence[Node]) -> Exchange:
    request = None
    if group.request is not None:
        node = items[group.request]
        request = Side(node.path, body=node)
    if not group.replies:
        return Exchange(request)
    first = items[group.replies[0]]
    is_one_reply = len(group.replies) == 1 and not (request is None and _is_update(first.value))
    if is_one_reply:
        return Exchange(request, Side(first.path, body=first))
    return Exchange(request, Side(first.path, events=mapped(group.replies, items.__getitem__, like=items)))
