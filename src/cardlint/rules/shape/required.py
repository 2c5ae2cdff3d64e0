"""Required fields that are missing or empty, and objects that must have exactly one of several keys."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from cardlint.model.findings import Finding, Rule
from cardlint.model.unknown import OpenObject, Unknown
from cardlint.model.values import Json, Object, Path
from cardlint.model.wording import listed, quote
from cardlint.rules.shape.values import enum_choices
from cardlint.spec.table import UNSPECIFIED, Table

MISSING_FIELD = Rule(id="missing-field", level="error", layer="spec", section="§5.7")
EMPTY_FIELD = Rule(id="empty-field", level="error", layer="spec", section="§5.7")
EMPTY_SCOPES = Rule(id="empty-scopes", level="warning", layer="spec", section="§4.5.8")
ONE_OF = Rule(id="one-of", level="error", layer="spec", section="§4")

_EXAMPLES = {
    "supportedInterfaces": '[{"url": "https://…", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]',
    "skills": '[{"id": "…", "name": "…", "description": "…", "tags": ["…"]}]',
    "capabilities": "{}",
    "defaultInputModes": '["text/plain"]',
    "defaultOutputModes": '["text/plain"]',
    "protocolBinding": '"JSONRPC"',
    "protocolVersion": '"1.0", or the A2A version that the server speaks',
    "location": '"header"',
    "scheme": '"Bearer"',
    "scopes": '{"read": "What this scope allows"}',
    "parts": '[{"text": "…"}]',
    "status": '{"state": "TASK_STATE_WORKING"}',
    "nextPageToken": '""',
}
_OLD_EXAMPLES = {
    **_EXAMPLES,
    "protocolVersion": '"0.3.0"',
    "parts": '[{"kind": "text", "text": "…"}]',
    "status": '{"state": "working"}',
}
_EXAMPLES_BY_TYPE = {list: '["…"]', dict: "{…}", bool: "false", int: "0", str: '"…"'}
_ADVICE_FOR_SEVERAL = {
    "Part": "Make each a part of its own.",
    "OAuthFlows": "Declare one scheme for each flow.",
    "SecurityScheme": "Declare each under a name of its own.",
}


class Message(NamedTuple):
    """An object, and the protocol's type that it should be."""

    value: Object
    kind: str
    path: Path
    table: Table


def check_missing(message: Message, *, mistyped: Container[str | None]) -> Iterator[Finding]:
    """`mistyped` are the absent keys that an unknown key is a typo for."""
    value, kind, path, table = message
    for key in table.required.get(kind, ()):
        if value.get(key) is not None or (isinstance(value, OpenObject) and key not in value):
            continue
        if key in mistyped and not table.is_old:  # The typo is the one error. In 0.3 a typo is only a warning.
            continue
        state = "is null" if key in value else "is missing"
        yield MISSING_FIELD.at(
            (*path, key), f'"{key}" {state}, and {kind} requires it. Write {_example(message, key)}.'
        )


def check_not_empty(message: Message, key: str) -> Iterator[Finding]:
    """For a required member of the right type."""
    if key in message.table.may_be_empty.get(message.kind, ()):
        return
    member = message.value[key]
    kind = message.table.fields[message.kind][key]
    path = (*message.path, key)
    if state := _empty_state(member, kind):
        advice = _example(message, key)
        yield EMPTY_FIELD.at(path, f'"{key}" {state}, and {message.kind} requires a value. Write {advice}.')
    elif kind == "string{}" and type(member) is dict and not member:
        yield EMPTY_SCOPES.at(
            path, '"scopes" is empty, so the SDK\'s check of required fields refuses it. List the scopes of this flow.'
        )
    elif kind == "string[]" and isinstance(member, list):
        for index, item in enumerate(member):
            if isinstance(item, str) and not item.strip():
                yield EMPTY_FIELD.at((*path, index), f'This item of "{key}" is blank. Fill it in, or remove it.')


def _empty_state(member: Json, kind: str) -> str | None:
    if isinstance(member, list):
        return None if member else "is empty"
    if not isinstance(member, str):
        return None
    if kind == "string":
        return None if member.strip() else "is blank"
    return "is unspecified" if member in UNSPECIFIED else None


def _example(message: Message, key: str) -> str:
    table = message.table
    kind = table.fields[message.kind][key]
    if kind in table.enums:
        return f'"{key}" as {listed(map(quote, enum_choices(table.enums[kind])))}'
    examples = _OLD_EXAMPLES if table.is_old else _EXAMPLES
    return f'"{key}": {examples.get(key) or _EXAMPLES_BY_TYPE[table.json_types(kind)[0]]}'


def check_one_of(message: Message, *, mistyped: Container[str | None]) -> Iterator[Finding]:
    value, kind, path, table = message
    choices = table.oneofs[kind]
    present = [key for key in choices if key in value and (value[key] is not None or table.fields[kind][key] == "any")]
    # An unknown member may turn out to be absent, so it is never one too many.
    certain = [key for key in present if not isinstance(value[key], Unknown)]
    if len(certain) > 1:
        found = f"{listed(map(quote, certain), 'and')}. {_ADVICE_FOR_SEVERAL.get(kind, 'Keep one.')}"
    elif present or isinstance(value, OpenObject) or any(key in mistyped for key in choices):
        return
    else:
        found = "none."
    yield ONE_OF.at(path, f"{kind} takes exactly one of {listed(map(quote, choices))}, and this has {found}")
