"""The shape of any A2A object: the bundle at the right pointer, then the required table."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.values import MISSING, Json, Object, Path
from cardlint.model.wording import closest, fold, listed, quote, type_name
from cardlint.rules.shape import keys
from cardlint.spec.bundle import Bundle, SchemaError, pinned, strict
from cardlint.spec.table import CURRENT, Table, table

WRONG_TYPE = Rule(id="wrong-type", level="error", layer="schema", section="§4")
SCHEMA_VIOLATION = Rule(id="schema-violation", level="error", layer="schema", section="§4")
MISSING_FIELD = Rule(id="missing-field", level="error", layer="spec", section="§5.7")
EMPTY_FIELD = Rule(id="empty-field", level="error", layer="spec", section="§5.7")
EMPTY_SCOPES = Rule(id="empty-scopes", level="warning", layer="spec", section="§4.5.8")
ONE_OF = Rule(id="one-of", level="error", layer="spec", section="§4")
ENUM_NAME = Rule(id="enum-name", level="error", layer="spec", section="§5.5")
TIMESTAMP = Rule(id="timestamp", level="error", layer="spec", section="§5.6.1")

_SAMPLES = {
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
_OLD_SAMPLES = {
    "protocolVersion": '"0.3.0"',
    "parts": '[{"kind": "text", "text": "…"}]',
    "status": '{"state": "working"}',
}
_WORDS = {list: "an array", dict: "an object", bool: "true or false", int: "an integer", str: "a string"}


class Inspection(NamedTuple):
    """`view` keeps the known keys whose values have the right type, so that later rules can trust it."""

    view: Object
    findings: list[Finding]


def inspect(value: Json, definition: str, bundle: Bundle | None = None, version: str = CURRENT) -> Inspection:
    """Checks a value whose keys are respelt. The bundle decides which keys are unknown."""
    inspector = _Inspector(table(version))
    view = inspector.visit(value, definition, ())
    findings, unknown = inspector.findings, inspector.unknown
    explained = {finding.path for finding in findings}
    if version != CURRENT:
        findings += unknown.values()
    for error in (bundle or pinned(version)).errors(value, definition):
        if error.path in unknown and error.keyword == "additionalProperties":
            findings.append(unknown[error.path])
        elif error.path not in explained and (bundle or error.keyword not in ("required", "oneOf")):
            findings.append(_violation(error))
    return Inspection({} if view is MISSING else view, findings)


def _violation(error: SchemaError) -> Finding:
    if error.keyword == "additionalProperties":
        return keys.UNKNOWN_KEY.at(error.path, f"The bundle has no key {quote(error.path[-1])} here. Remove it.")
    if error.keyword == "required":
        return MISSING_FIELD.at(error.path, f"The bundle requires {quote(error.path[-1])}. Add it.")
    if error.keyword == "pattern" and error.path[-1:] == ("raw",):
        return SCHEMA_VIOLATION.at(
            error.path, '"raw" is not base64. Encode it with A-Z, a-z, 0-9, + and /, on one line.'
        )
    if error.keyword == "anyOf" and '"integer"' in quote(error.wanted, 1000):
        return WRONG_TYPE.at(error.path, f"{_label(error.path)} must be a whole number that fits in 32 bits.")
    message = f"{_label(error.path)} must meet the bundle's {quote(error.keyword)}: {quote(error.wanted)}."
    return SCHEMA_VIOLATION.at(error.path, message)


def _label(path: Path) -> str:
    if len(path) > 1 and isinstance(path[-1], int):
        return f"Each item of {quote(path[-2])}"
    return quote(path[-1]) if path else "This value"


class _Inspector:
    def __init__(self, fields: Table) -> None:
        self.table = fields
        self.is_old = fields.is_old
        self.findings: list[Finding] = []
        self.unknown: dict[Path, Finding] = {}

    def visit(self, value: Json, kind: str, path: Path) -> Json:
        """The view of a value, or MISSING."""
        if kind == "string" and type(value) is str:
            return value
        if path and kind in self.table.fields and not self.is_old and strict().passes(value, kind):
            return value
        if kind in self.table.enums:
            return self.enum(value, self.table.enums[kind], path)
        types = self.table.json_types(kind)
        if kind != "any" and type(value) not in types:
            self.findings.append(_wrong_type(value, types[0], path))
            return MISSING
        if kind.endswith("[]"):
            return [self.item(item, kind[:-2], (*path, index)) for index, item in enumerate(value)]
        if kind.endswith("{}"):
            return {key: self.item(item, kind[:-2], (*path, key)) for key, item in value.items()}
        if kind in self.table.unions:
            return self.union(value, kind, path)
        if kind in self.table.fields:
            return self.message(value, kind, path)
        if kind == "timestamp":
            self.timestamp(value, path)
        return value

    def item(self, value: Json, kind: str, path: Path) -> Json:
        view = self.visit(value, kind, path)
        return self.table.json_types(kind)[0]() if view is MISSING else view

    def union(self, value: Object, kind: str, path: Path) -> Json:
        key, tags = self.table.unions[kind]["key"], listed(map(quote, self.table.unions[kind]["members"]))
        if member := self.table.member(kind, value):
            return self.message(value, member, path)
        rule = ENUM_NAME if key in value else MISSING_FIELD
        self.findings.append(rule.at((*path, key), f'In 0.3, a {kind} has a "{key}" of {tags}.'))
        return MISSING

    def message(self, value: Object, kind: str, path: Path) -> Object:
        fields, required = self.table.fields[kind], self.table.required.get(kind, ())
        view, meant = {}, set()
        for key, item in value.items():
            if key not in fields:
                self.unknown[(*path, key)] = keys.unknown_key((*path, key), kind, value, self.table)
                meant.add("raw" if key == "file" else keys.meant_key(key, kind, value, self.table))
            elif item is None and fields[key] != "any":
                if key not in required and not self.is_old:
                    at = (*path, key)
                    self.findings.append(WRONG_TYPE.at(at, f'"{key}" is null. Leave it out.', Edit("remove", at)))
            elif (seen := self.visit(item, fields[key], (*path, key))) is not MISSING:
                view[key] = seen
        for key in required:
            if value.get(key) is None:
                if key not in meant or self.is_old:
                    state = "is null" if key in value else "is missing"
                    message = f'"{key}" {state}, and {kind} requires it. Write {self.sample(kind, key)}.'
                    self.findings.append(MISSING_FIELD.at((*path, key), message))
            elif key in view and key not in self.table.may_be_empty.get(kind, ()):
                self.filled(value[key], kind, key, path)
        if members := self.table.oneofs.get(kind):
            present = [key for key in members if key in value and (value[key] is not None or fields[key] == "any")]
            if len(present) > 1 or not (present or meant.intersection(members)):
                found = listed(map(quote, present), "and") or "none"
                message = f"{kind} takes exactly one of {listed(map(quote, members))}, and this has {found}."
                self.findings.append(ONE_OF.at(path, message + _ONE_OF_ADVICE.get(kind, "") * bool(present)))
        return view

    def sample(self, kind: str, key: str) -> str:
        member = self.table.fields[kind][key]
        if member in self.table.enums:
            return f'"{key}" as {listed(map(quote, _choices(self.table.enums[member])))}'
        plain = {list: '["…"]', dict: "{…}", bool: "false", int: "0", str: '"…"'}[self.table.json_types(member)[0]]
        return f'"{key}": ' + (_SAMPLES | _OLD_SAMPLES if self.is_old else _SAMPLES).get(key, plain)

    def filled(self, value: Json, kind: str, key: str, parent: Path) -> None:
        path, member = (*parent, key), self.table.fields[kind][key]
        if member == "string{}" and not value:
            message = '"scopes" is empty, which the SDK\'s required-field check refuses. List the scopes of this flow.'
            self.findings.append(EMPTY_SCOPES.at(path, message))
        elif value == [] or (member == "string" and not value.strip()) or value in _UNSPECIFIED:
            state = "is empty" if value == [] else "is blank" if member == "string" else "is unspecified"
            message = f'"{key}" {state}, and {kind} requires a value. Write {self.sample(kind, key)}.'
            self.findings.append(EMPTY_FIELD.at(path, message))
        elif member == "string[]":
            blanks = (index for index, item in enumerate(value) if isinstance(item, str) and not item.strip())
            message = f'This item of "{key}" is blank. Fill it in, or remove it.'
            self.findings += [EMPTY_FIELD.at((*path, index), message) for index in blanks]

    def enum(self, value: Json, names: list[str], path: Path) -> Json:
        if value in names:
            return value
        choices = _choices(names)
        meant = (
            next((name for name in choices if _bare(name) == _bare(value)), None) if isinstance(value, str) else None
        )
        if type(value) is int and 0 < value < len(names) and not self.is_old:
            meant = names[value]
        if meant:
            message = f'{_label(path)} takes the name "{meant}", not {quote(value)}.'
            self.findings.append(ENUM_NAME.at(path, message, Edit("set", path, meant)))
            return meant
        near = closest(_bare(value), tuple(map(_bare, choices))) if isinstance(value, str) else None
        wanted = listed(quote(name) for name in choices if near in (None, _bare(name)))
        self.findings.append(ENUM_NAME.at(path, f"{_label(path)} cannot be {quote(value)}. Write {wanted}."))
        return MISSING

    def timestamp(self, value: str, path: Path) -> None:
        moment = instant(value)
        if moment and re.fullmatch(r"[1-9]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?Z", value):
            return
        right = moment.isoformat().replace("+00:00", "Z") if moment else "YYYY-MM-DDThh:mm:ssZ"
        self.findings.append(TIMESTAMP.at(path, f'{quote(value)} is not a UTC timestamp with a Z. Write "{right}".'))


_UNSPECIFIED = ("TASK_STATE_UNSPECIFIED", "ROLE_UNSPECIFIED")
_ONE_OF_ADVICE = {
    "Part": " Make each a part of its own.",
    "OAuthFlows": " Declare one scheme for each flow.",
    "SecurityScheme": " Declare each under a name of its own.",
}


def instant(value: Json) -> datetime | None:
    """A timestamp in UTC, if it parses and names its zone."""
    try:
        moment = datetime.fromisoformat(value)
        return moment.astimezone(UTC) if moment.tzinfo else None
    except (TypeError, ValueError, OverflowError):
        return None


def _choices(names: list[str]) -> list[str]:
    return [name for name in names if name not in _UNSPECIFIED]


def _bare(name: str) -> str:
    return fold(name).removeprefix("taskstate").removeprefix("role").replace("cancelled", "canceled")


def _wrong_type(value: Json, wanted: type, path: Path) -> Finding:
    advice = ""
    if wanted is bool and isinstance(value, str) and value.lower() in ("true", "false"):
        advice = f" Write {value.lower()}, without quotes."
    elif wanted is str and isinstance(value, int | float):
        advice = " Put it in quotes."
    elif wanted is list and value is not None:
        advice = " Put its items between [ and ]."
    return WRONG_TYPE.at(path, f"{_label(path)} must be {_WORDS[wanted]}, not {type_name(value)}.{advice}")
