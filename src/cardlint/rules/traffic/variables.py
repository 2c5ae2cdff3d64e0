"""Turns the `{{variables}}` that a fixture leaves unresolved into unknown values.

A check that reads one is abandoned, as it is for a placeholder in a card. Only double braces count here: `${x}` and
`__X__` are ordinary text in traffic, and so is whatever a part's `text` holds.
"""

from collections.abc import Iterator

from cardlint.model.guard import guarded
from cardlint.model.traffic import Side
from cardlint.model.unknown import Undecided, Unknown, unknown_paths, with_placeholders
from cardlint.model.values import Json, Node, Path
from cardlint.readers.traffic.call import Call

MARK = "{{"


def with_variables(value: Json) -> Json:
    """A copy of a value with an Unknown for each string that holds a variable."""
    if isinstance(value, str):
        return with_placeholders(value) if MARK in value else value
    if isinstance(value, list):
        return [with_variables(item) for item in value]
    if isinstance(value, dict):
        return {key: member if key == "text" else with_variables(member) for key, member in value.items()}
    return value


def known(value: Json) -> Json:
    """A value that a check is about to judge. Reading a variable from it, or its being one, abandons that check."""
    converted = with_variables(value)
    if isinstance(converted, Unknown):
        raise Undecided
    return guarded(converted)


def has_unknown(value: Json) -> bool:
    return next(unknown_paths(with_variables(value)), None) is not None


def may_have_variables(call: Call) -> bool:
    """A quick look at a call. A stream is not searched, since that would parse a long one again."""
    for side in (call.request, call.response):
        if side is None:
            continue
        if side.events is not None:
            return True
        for node in (side.body, side.method, side.url, side.status):
            if node and _has_mark(node.value):
                return True
        if side.headers and any(MARK in node.value for _, node in side.headers):
            return True
    # A URL may have its braces percent-encoded.
    return MARK in repr(call.url_parameters) or (call.version is not None and MARK in call.version.value)


def _has_mark(value: Json) -> bool:
    if isinstance(value, str):
        return MARK in value
    if isinstance(value, dict):
        return any(map(_has_mark, value.values()))
    return isinstance(value, list) and any(map(_has_mark, value))


def sides_that_are_a_variable(call: Call) -> Iterator[Path]:
    """A body that is one variable starts with a brace, but it is not JSON that fails to parse."""
    for side in (call.request, call.response):
        body = side.body.value if side and side.body else None
        if side and isinstance(body, str) and body.startswith(MARK) and isinstance(with_variables(body), Unknown):
            yield side.path


def call_with_variables(call: Call) -> Call:
    """Converts all but the bodies. Those are converted one payload at a time, as they are read."""
    return call._replace(
        request=_side_with_variables(call.request),
        response=_side_with_variables(call.response),
        name=with_variables(call.name),
        base=with_variables(call.base),
        url_parameters=tuple((key, with_variables(value)) for key, value in call.url_parameters),
        version=_node_with_variables(call.version),
    )


def _node_with_variables(node: Node | None) -> Node | None:
    return Node(with_variables(node.value), node.path) if node else None


def _side_with_variables(side: Side | None) -> Side | None:
    if side is None:
        return None
    if side.headers:
        side = side._replace(headers=[(name, Node(with_variables(value), at)) for name, (value, at) in side.headers])
    return side._replace(
        method=_node_with_variables(side.method),
        url=_node_with_variables(side.url),
        status=_node_with_variables(side.status),
    )
