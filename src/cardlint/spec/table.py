"""The generated tables of fields, one for each release of the schemas.

A field's kind is a scalar's name ("string", "boolean", "integer", "bytes", "timestamp", "object", "any"), or that of
a message, enum or union. A suffix of "[]" makes it a list, and "{}" a map with the user's own keys.
"""

import json
import os
from functools import cache, cached_property

from cardlint.model.values import Object
from cardlint.model.wording import fold
from cardlint.spec.versions import newest

CURRENT = newest("1.x").schema
OLD = newest("0.x").schema
UNSPECIFIED = ("TASK_STATE_UNSPECIFIED", "ROLE_UNSPECIFIED")
"""The enum names that stand for no value."""

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_SCALAR_TYPES: dict[str, tuple[type, ...]] = {
    "boolean": (bool,),
    "integer": (int, float, str),  # ProtoJSON also reads 2.0 and "2".
    "object": (dict,),
    "any": (object,),
}


def read_schema(name: str) -> Object:
    """A file of schemas/. A wheel carries that folder inside the package; a checkout has it at the top."""
    folder = os.path.join(_PACKAGE, "schemas")
    if not os.path.isdir(folder):
        folder = os.path.join(_PACKAGE, os.pardir, os.pardir, "schemas")
    with open(os.path.join(folder, name), "rb") as file:
        schema: Object = json.load(file)
    return schema


class Table:
    """What the protocol says about the fields of each message. Every attribute is keyed by a type's name."""

    def __init__(self, content: Object) -> None:
        self.fields: dict[str, dict[str, str]] = content["fields"]
        """The kind of each key."""
        self.required: dict[str, list[str]] = content["required"]
        self.may_be_empty: dict[str, list[str]] = content["mayBeEmpty"]
        """The required keys whose value may be empty."""
        self.optional: dict[str, list[str]] = content["optional"]
        """The keys that the proto marks `optional`, for which a default value differs from an absent one."""
        self.oneofs: dict[str, list[str]] = content["oneofs"]
        """The keys of which exactly one must be present."""
        self.enums: dict[str, list[str]] = content["enums"]
        self.unions: dict[str, Object] = content["unions"]
        """0.3 only: the `key` that holds a value's tag, and the message that each tag means, under `members`."""
        self.is_old = bool(self.unions)

    @cached_property
    def spellings(self) -> dict[str, dict[str, str]]:
        """For each message, its keys by their folded form."""
        return {name: {fold(key): key for key in fields} for name, fields in self.fields.items()}

    def json_types(self, kind: str) -> tuple[type, ...]:
        """The Python types that a value of this kind may have, the usual one first."""
        if kind.endswith("[]"):
            return (list,)
        if kind.endswith("{}") or kind in self.fields or kind in self.unions:
            return (dict,)
        return _SCALAR_TYPES.get(kind, (str,))

    def has_type(self, value: object, kind: str) -> bool:
        """Whether a value has the JSON type of this kind. Python takes true for an integer, and JSON does not."""
        if isinstance(value, bool):
            return kind in ("boolean", "any")
        return isinstance(value, self.json_types(kind))

    def member(self, union: str, value: Object) -> str | None:
        """Which message of a 0.3 union a value is: by its tag, or for a part with no tag by its content."""
        key = self.unions[union]["key"]
        members: dict[str, str] = self.unions[union]["members"]
        tag = value.get(key)
        if key == "kind" and key not in value:
            tag = next((name for name in members if name in value), None)
        return members.get(tag) if isinstance(tag, str) else None


@cache
def table(version: str = CURRENT) -> Table:
    return Table(read_schema(f"a2a-{version}.required.json"))


@cache
def any_card_table() -> Table:
    """The keys of a card of either dialect, for reading one whose version is not known yet."""
    content = read_schema(f"a2a-{CURRENT}.required.json")
    fields = content["fields"]
    old = table(OLD)
    for name in ("AgentCard", "AgentCapabilities", "AgentInterface", "AgentSkill"):
        fields[name] = old.fields[name] | fields[name]
    for flat_scheme in old.unions["SecurityScheme"]["members"].values():
        fields["SecurityScheme"] |= old.fields[flat_scheme]
    content["enums"] |= old.enums
    return Table(content)
