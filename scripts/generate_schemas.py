"""Writes the A2A files in schemas/ from a2a-sdk's types. They hold names and types, none of upstream's prose.

Each protocol version is first reduced to a table (see cardlint.spec.table), and each schema is written from a table.
"""

import json
from pathlib import Path
from typing import Any, Literal

from cardlint.spec.table import CURRENT, OLD
from schema_tables import Table, table_from_models, table_from_proto

SCHEMAS = Path(__file__).resolve().parent.parent / "schemas"
JSON_SCHEMA_DRAFT = "https://json-schema.org/draft/2020-12/schema"
INT32 = {"type": "integer", "minimum": -(2**31), "maximum": 2**31 - 1}
UTC_TIMESTAMP = r"^[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?Z$"

Schema = dict[str, Any]
Style = Literal["published", "strict", "old"]
"""How much a schema allows: as much as the one that A2A publishes, only what cardlint passes, or what 0.3 does."""

SCALARS: dict[str, Schema] = {
    "string": {"type": "string"},
    "boolean": {"type": "boolean"},
    "integer": {"anyOf": [INT32, {"type": "string", "pattern": "^-?[0-9]+$"}]},
    "bytes": {"type": "string", "pattern": "^[A-Za-z0-9+/]*={0,2}$"},
    "timestamp": {"type": "string", "format": "date-time"},
    "object": {"type": "object"},
    "any": {},
}


def field_schema(kind: str, table: Table, style: Style, *, must_be_filled: bool = False) -> Schema:
    """The schema of one kind of value. `must_be_filled` asks for a value that is neither blank nor empty."""
    if kind.endswith("[]"):
        schema = {"type": "array", "items": field_schema(kind[:-2], table, style, must_be_filled=must_be_filled)}
        return {**schema, "minItems": 1} if must_be_filled else schema
    if kind.endswith("{}"):
        schema = {"type": "object", "additionalProperties": field_schema(kind[:-2], table, style)}
        return {**schema, "minProperties": 1} if must_be_filled else schema
    if kind in table["enums"]:
        names = table["enums"][kind]
        if style == "published":
            return {"anyOf": [{"enum": names}, INT32]}
        return {"enum": [name for name in names if not name.endswith("_UNSPECIFIED")]}
    if kind == "timestamp" and style == "strict":
        return {**SCALARS[kind], "pattern": UTC_TIMESTAMP}
    if kind == "string" and must_be_filled:
        return {**SCALARS[kind], "pattern": r"\S"}
    return SCALARS.get(kind, reference(kind))


def reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def snake_case(key: str) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in key)


def message_schema(name: str, table: Table, style: Style) -> Schema:
    required = table["required"].get(name, [])
    filled = set(required) - set(table["mayBeEmpty"].get(name, [])) if style == "strict" else set()
    properties = {
        key: field_schema(kind, table, style, must_be_filled=key in filled)
        for key, kind in table["fields"][name].items()
    }
    schema: Schema = {"type": "object", "properties": properties}
    if style == "old":  # 0.3 allows unknown keys, and null for an optional field.
        for key in properties.keys() - set(required):
            properties[key] = {"if": {"type": "null"}, "else": properties[key]}
    else:
        schema["additionalProperties"] = False
    if style == "published":  # It also takes snake_case, and requires nothing.
        properties |= {snake_case(key): value for key, value in properties.items()}
        return schema
    if required:
        schema["required"] = required
    if name in table["oneofs"]:
        schema["oneOf"] = [{"required": [member]} for member in table["oneofs"][name]]
    return schema


def union_schema(name: str, table: Table) -> Schema:
    """A tagged union as if/then, so that an error lands inside the member that was meant."""
    key, members = table["unions"][name]["key"], table["unions"][name]["members"]
    is_tag_optional = key == "kind"  # A part's content also says what it is.
    branches = []
    for tag, member in members.items():
        condition: Schema = {"required": [key], "properties": {key: {"const": tag}}}
        if is_tag_optional:
            condition = {"anyOf": [condition, {"required": table["required"][member], "not": {"required": [key]}}]}
        branches.append({"if": condition, "then": reference(member)})
    schema = {"type": "object", "properties": {key: {"enum": list(members)}}, "allOf": branches}
    return schema if is_tag_optional else {**schema, "required": [key]}


def whole_schema(table: Table, *, title: str, style: Style) -> Schema:
    """Only the strict schema, which is for editors, says that its root is a card."""
    definitions = {name: message_schema(name, table, style) for name in table["fields"]}
    definitions |= {name: union_schema(name, table) for name in table["unions"]}
    root = reference("AgentCard") if style == "strict" else {}
    return {"$schema": JSON_SCHEMA_DRAFT, "title": title, **root, "$defs": dict(sorted(definitions.items()))}


def generate() -> dict[str, str]:
    """The text of each generated file, by name."""
    current, old = table_from_proto(), table_from_models()
    files = {
        f"a2a-{CURRENT}.json": whole_schema(current, title=f"A2A {CURRENT}", style="published"),
        f"a2a-{CURRENT}.required.json": current,
        f"a2a-{CURRENT}.strict.json": whole_schema(current, title=f"A2A {CURRENT} Agent Card, strict", style="strict"),
        f"a2a-{OLD}.json": whole_schema(old, title=f"A2A {OLD}", style="old"),
        f"a2a-{OLD}.required.json": old,
    }
    return {name: json.dumps(content, indent=2) + "\n" for name, content in files.items()}


if __name__ == "__main__":
    for file_name, text in generate().items():
        (SCHEMAS / file_name).write_text(text, encoding="utf-8", newline="\n")
