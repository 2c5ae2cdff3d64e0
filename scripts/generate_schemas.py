"""Writes the A2A files in schemas/ from a2a-sdk's types. They hold names and types, none of upstream's prose.

Each protocol version is first reduced to a table (see cardlint.spec.table); the schemas are renderings of it.
"""

import enum
import json
import types
import typing
from pathlib import Path
from typing import Any

from a2a.compat.v0_3 import types as old
from a2a.types import a2a_pb2
from google.api import field_behavior_pb2
from pydantic import BaseModel, RootModel

SCHEMAS = Path(__file__).resolve().parent.parent / "schemas"
DIALECT = "https://json-schema.org/draft/2020-12/schema"
INT32 = {"type": "integer", "minimum": -(2**31), "maximum": 2**31 - 1}
UTC = r"^[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]{1,9})?Z$"
WELL_KNOWN = {"Struct": "object", "Value": "any", "Timestamp": "timestamp"}
SCALARS: dict[str, dict[str, Any]] = {
    "string": {"type": "string"},
    "boolean": {"type": "boolean"},
    "integer": {"anyOf": [INT32, {"type": "string", "pattern": "^-?[0-9]+$"}]},
    "bytes": {"type": "string", "pattern": "^[A-Za-z0-9+/]*={0,2}$"},
    "timestamp": {"type": "string", "format": "date-time"},
    "object": {"type": "object"},
    "any": {},
}
OLD_ROOTS = """AgentCard Task TaskStatusUpdateEvent TaskArtifactUpdateEvent MessageSendParams TaskQueryParams
    TaskIdParams TaskPushNotificationConfig GetTaskPushNotificationConfigParams ListTaskPushNotificationConfigParams
    DeleteTaskPushNotificationConfigParams"""

Table = dict[str, dict[str, Any]]


def empty_table() -> Table:
    return {part: {} for part in ("fields", "required", "mayBeEmpty", "optional", "oneofs", "enums", "unions")}


def proto_type(field: Any) -> str:
    message = field.message_type
    if message and message.GetOptions().map_entry:
        return proto_type(message.fields_by_name["value"]) + "{}"
    scalars = {
        field.TYPE_STRING: "string",
        field.TYPE_BOOL: "boolean",
        field.TYPE_INT32: "integer",
        field.TYPE_BYTES: "bytes",
    }
    named = message or field.enum_type
    name = WELL_KNOWN.get(named.name, named.name) if named else scalars[field.type]
    return name + "[]" if field.is_repeated else name


def current_table() -> Table:
    table = empty_table()
    for name, message in sorted(a2a_pb2.DESCRIPTOR.message_types_by_name.items()):
        table["fields"][name] = {field.json_name: proto_type(field) for field in message.fields}
        for field in message.fields:
            if field_behavior_pb2.REQUIRED in field.GetOptions().Extensions[field_behavior_pb2.field_behavior]:
                table["required"].setdefault(name, []).append(field.json_name)
            if field.containing_oneof:
                # protoc writes the `optional` keyword as a oneof of one, named after the field.
                part = "optional" if field.containing_oneof.name == f"_{field.name}" else "oneofs"
                table[part].setdefault(name, []).append(field.json_name)
    for name, choices in sorted(a2a_pb2.DESCRIPTOR.enum_types_by_name.items()):
        table["enums"][name] = [value.name for value in choices.values]
    table["mayBeEmpty"] = {"ListTasksResponse": ["tasks", "nextPageToken"]}  # §3.1.4
    return table


def old_type(annotation: Any, table: Table) -> str:
    """The table's name for a pydantic annotation. Models met on the way are added to the table."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        members = [argument for argument in arguments if argument is not type(None)]
        return old_type(members[0], table) if len(members) == 1 else old_file(members, table)
    if origin is list:
        return old_type(arguments[0], table) + "[]"
    if origin is dict:
        return "object" if arguments[1] is Any else old_type(arguments[1], table) + "{}"
    if origin is typing.Literal:
        name = f"Kind.{arguments[0]}"
        table["enums"][name] = list(arguments)
        return name
    if annotation in (str, bool, int):
        return {str: "string", bool: "boolean", int: "integer"}[annotation]
    name = annotation.__name__
    if issubclass(annotation, enum.Enum):
        table["enums"][name] = [member.value for member in annotation]
    elif issubclass(annotation, RootModel):
        members = typing.get_args(annotation.model_fields["root"].annotation)
        key = "kind" if "kind" in members[0].model_fields else "type"
        table["unions"][name] = {
            "key": key,
            "members": {m.model_fields[key].default: old_type(m, table) for m in members},
        }
    elif issubclass(annotation, BaseModel) and name not in table["fields"]:
        fields = {field.alias or key: field for key, field in annotation.model_fields.items()}
        table["fields"][name] = {key: old_type(field.annotation, table) for key, field in fields.items()}
        table["required"][name] = [key for key, field in fields.items() if field.is_required()]
    return name


def old_file(members: list[Any], table: Table) -> str:
    """FileWithBytes | FileWithUri, the one union without a tag, as a message with a oneof."""
    names = [old_type(member, table) for member in members]
    table["fields"]["File"] = {key: kind for name in names for key, kind in table["fields"].pop(name).items()}
    table["oneofs"]["File"] = [key for name in names for key in table["required"].pop(name)]
    return "File"


def old_table() -> Table:
    table = empty_table()
    for name in OLD_ROOTS.split():
        old_type(getattr(old, name), table)
    table["required"]["AgentCard"].append("protocolVersion")  # As in the published 0.3.0 schema.
    for name, required in table["required"].items():  # 0.3 lets a required list or map be empty.
        if containers := [key for key in required if table["fields"][name][key].endswith(("[]", "{}"))]:
            table["mayBeEmpty"][name] = containers
    table["mayBeEmpty"]["TextPart"] = ["text"]
    return table


def schema_of(kind: str, table: Table, style: str, filled: bool = False) -> dict[str, Any]:
    """The schema of one type. `filled` asks for a value that is neither blank nor empty."""
    if kind.endswith("[]"):
        items = schema_of(kind[:-2], table, style, filled)
        return {"type": "array", "items": items, **({"minItems": 1} if filled else {})}
    if kind.endswith("{}"):
        values = schema_of(kind[:-2], table, style)
        return {"type": "object", "additionalProperties": values, **({"minProperties": 1} if filled else {})}
    if kind in table["enums"]:
        names = table["enums"][kind]
        if style == "bundle":
            return {"anyOf": [{"enum": names}, INT32]}
        return {"enum": [name for name in names if not name.endswith("_UNSPECIFIED")]}
    if kind == "timestamp" and style == "strict":
        return {**SCALARS[kind], "pattern": UTC}
    if kind == "string" and filled:
        return {**SCALARS[kind], "pattern": r"\S"}
    return SCALARS.get(kind, {"$ref": f"#/$defs/{kind}"})


def snake(key: str) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in key)


def definition(name: str, table: Table, style: str) -> dict[str, Any]:
    """One message. "bundle" is as lax as the published one, "strict" adds the required table, "old" is 0.3."""
    required = table["required"].get(name, [])
    filled = set(required) - set(table["mayBeEmpty"].get(name, [])) if style == "strict" else set()
    properties = {key: schema_of(kind, table, style, key in filled) for key, kind in table["fields"][name].items()}
    if style == "old":
        for key in properties.keys() - set(required):
            properties[key] = {"if": {"type": "null"}, "else": properties[key]}
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if style != "old":
        schema["additionalProperties"] = False
    if style == "bundle":
        properties |= {snake(key): value for key, value in properties.items()}
        return schema
    if required:
        schema["required"] = required
    if name in table["oneofs"]:
        schema["oneOf"] = [{"required": [member]} for member in table["oneofs"][name]]
    return schema


def union(entry: dict[str, Any], table: Table) -> dict[str, Any]:
    """A tagged union as if/then, so that an error lands inside the member that was meant."""
    key, branches = entry["key"], []
    for tag, member in entry["members"].items():
        tagged = {"required": [key], "properties": {key: {"const": tag}}}
        implied = {"required": table["required"][member], "not": {"required": [key]}}
        branches.append(
            {"if": {"anyOf": [tagged, implied]} if key == "kind" else tagged, "then": {"$ref": f"#/$defs/{member}"}}
        )
    schema = {"type": "object", "properties": {key: {"enum": list(entry["members"])}}, "allOf": branches}
    return schema if key == "kind" else {**schema, "required": [key]}


def bundle(title: str, table: Table, style: str, **root: str) -> dict[str, Any]:
    definitions = {name: definition(name, table, style) for name in table["fields"]}
    definitions |= {name: union(entry, table) for name, entry in table["unions"].items()}
    return {"$schema": DIALECT, "title": title, **root, "$defs": dict(sorted(definitions.items()))}


def generate() -> dict[str, str]:
    """The text of each generated file, by name."""
    current, previous = current_table(), old_table()
    files = {
        "a2a-1.0.1.json": bundle("A2A 1.0.1", current, "bundle"),
        "a2a-1.0.1.required.json": current,
        "a2a-1.0.1.strict.json": bundle(
            "A2A 1.0.1 Agent Card, strict", current, "strict", **{"$ref": "#/$defs/AgentCard"}
        ),
        "a2a-0.3.json": bundle("A2A 0.3", previous, "old"),
        "a2a-0.3.required.json": previous,
    }
    return {name: json.dumps(content, indent=2) + "\n" for name, content in files.items()}


if __name__ == "__main__":
    for file_name, text in generate().items():
        (SCHEMAS / file_name).write_text(text, encoding="utf-8", newline="\n")
