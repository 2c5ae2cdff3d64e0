"""The generated tables of fields, one for each protocol version.

A type is a scalar's name ("string", "boolean", "integer", "bytes", "timestamp", "object", "any"), or that of a
message, enum or union. A suffix of "[]" makes it a list, and "{}" a map with the user's own keys.
"""

import json
import os
from functools import cache, cached_property

from cardlint.model.values import Json, Object
from cardlint.model.wording import fold

CURRENT, OLD = "1.0.1", "0.3"

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_SCALARS: dict[str, tuple[type, ...]] = {"boolean": (bool,), "integer": (int, float, str), "object": (dict,)}


def read_schema(name: str) -> Object:
    """A file of schemas/. A wheel carries that folder inside the package; a checkout has it at the top."""
    folder = os.path.join(_PACKAGE, "schemas")
    if not os.path.isdir(folder):
        folder = os.path.join(_PACKAGE, os.pardir, os.pardir, "schemas")
    with open(os.path.join(folder, name), "rb") as file:
        schema: Object = json.load(file)
    return schema


class Table:
    def __init__(self, content: Object) -> None:
        self.fields: dict[str, dict[str, str]] = content["fields"]
        self.required: dict[str, list[str]] = content["required"]
        self.may_be_empty: dict[str, list[str]] = content["mayBeEmpty"]
        self.optional: dict[str, list[str]] = content["optional"]
        self.oneofs: dict[str, list[str]] = content["oneofs"]
        self.enums: dict[str, list[str]] = content["enums"]
        self.unions: dict[str, Object] = content["unions"]
        self.is_old = bool(self.unions)

    @cached_property
    def spellings(self) -> dict[str, dict[str, str]]:
        """For each message, its keys by their folded form."""
        return {name: {fold(key): key for key in fields} for name, fields in self.fields.items()}

    def json_types(self, kind: str) -> tuple[type, ...]:
        if kind.endswith("[]"):
            return (list,)
        if kind.endswith("{}") or kind in self.fields or kind in self.unions:
            return (dict,)
        return (object,) if kind == "any" else _SCALARS.get(kind, (str,))

    def member(self, union: str, value: Object) -> str | None:
        """Which message of a 0.3 union a value is: by its tag, or for an untagged part by its content."""
        key, members = self.unions[union]["key"], self.unions[union]["members"]
        tag: Json = value.get(key) or next((name for name in members if key == "kind" and name in value), None)
        return members.get(tag) if isinstance(tag, str) else None


@cache
def table(version: str = CURRENT) -> Table:
    return Table(read_schema(f"a2a-{version}.required.json"))


@cache
def any_card_table() -> Table:
    """The keys of a card of either version, for reading one whose version is not known yet."""
    content = read_schema(f"a2a-{CURRENT}.required.json")
    old, fields = table(OLD), content["fields"]
    for name in ("AgentCard", "AgentCapabilities", "AgentInterface", "AgentSkill"):
        fields[name] = old.fields[name] | fields[name]
    for flat in old.unions["SecurityScheme"]["members"].values():
        fields["SecurityScheme"] |= old.fields[flat]
    return Table(content)
