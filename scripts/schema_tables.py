"""Reads a2a-sdk's types into tables of fields, which cardlint.spec.table describes. generate_schemas.py writes them."""

import enum
import types
import typing
from typing import Any

from a2a.compat.v0_3 import types as models
from a2a.types import a2a_pb2
from google.api import field_behavior_pb2
from pydantic import BaseModel, RootModel

Table = dict[str, dict[str, Any]]

PROTOBUF_TYPES = {"Struct": "object", "Value": "any", "Timestamp": "timestamp"}
PYTHON_TYPES = {str: "string", bool: "boolean", int: "integer"}
ROOT_MODELS = (
    models.AgentCard,
    models.Task,
    models.TaskStatusUpdateEvent,
    models.TaskArtifactUpdateEvent,
    models.MessageSendParams,
    models.TaskQueryParams,
    models.TaskIdParams,
    models.TaskPushNotificationConfig,
    models.GetTaskPushNotificationConfigParams,
    models.ListTaskPushNotificationConfigParams,
    models.DeleteTaskPushNotificationConfigParams,
)


def empty_table() -> Table:
    return {part: {} for part in ("fields", "required", "mayBeEmpty", "optional", "oneofs", "enums", "unions")}


def table_from_proto() -> Table:
    """The table of 1.x, from the protobuf descriptors."""
    table = empty_table()
    for name, message in sorted(a2a_pb2.DESCRIPTOR.message_types_by_name.items()):
        table["fields"][name] = {field.json_name: kind_of_field(field) for field in message.fields}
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


def kind_of_field(field: Any) -> str:
    message = field.message_type
    if message and message.GetOptions().map_entry:
        return kind_of_field(message.fields_by_name["value"]) + "{}"
    scalars = {
        field.TYPE_STRING: "string",
        field.TYPE_BOOL: "boolean",
        field.TYPE_INT32: "integer",
        field.TYPE_BYTES: "bytes",
    }
    named_type = message or field.enum_type
    kind = PROTOBUF_TYPES.get(named_type.name, named_type.name) if named_type else scalars[field.type]
    return kind + "[]" if field.is_repeated else kind


def table_from_models() -> Table:
    """The table of 0.3, from the pydantic models."""
    table = empty_table()
    for model in ROOT_MODELS:
        add_type(model, table)
    table["required"]["AgentCard"].append("protocolVersion")  # As in the published 0.3.0 schema.
    for name, required in table["required"].items():  # 0.3 lets a required list or map be empty.
        if containers := [key for key in required if table["fields"][name][key].endswith(("[]", "{}"))]:
            table["mayBeEmpty"][name] = containers
    table["mayBeEmpty"]["TextPart"] = ["text"]
    return table


def add_type(annotation: Any, table: Table) -> str:
    """Adds the models and enums in a pydantic annotation to the table, and returns the annotation's kind."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        members = [argument for argument in arguments if argument is not type(None)]
        return add_type(members[0], table) if len(members) == 1 else add_file_type(members, table)
    if origin is list:
        return add_type(arguments[0], table) + "[]"
    if origin is dict:
        return "object" if arguments[1] is Any else add_type(arguments[1], table) + "{}"
    if origin is typing.Literal:
        name = f"Kind.{arguments[0]}"
        table["enums"][name] = list(arguments)
        return name
    if annotation in PYTHON_TYPES:
        return PYTHON_TYPES[annotation]
    name = annotation.__name__
    if issubclass(annotation, enum.Enum):
        table["enums"][name] = [member.value for member in annotation]
    elif issubclass(annotation, RootModel):
        add_union(annotation, table)
    elif issubclass(annotation, BaseModel) and name not in table["fields"]:
        fields = {field.alias or key: field for key, field in annotation.model_fields.items()}
        table["fields"][name] = {key: add_type(field.annotation, table) for key, field in fields.items()}
        table["required"][name] = [key for key, field in fields.items() if field.is_required()]
    return name


def add_union(model: Any, table: Table) -> None:
    members = typing.get_args(model.model_fields["root"].annotation)
    key = "kind" if "kind" in members[0].model_fields else "type"
    by_tag = {member.model_fields[key].default: add_type(member, table) for member in members}
    table["unions"][model.__name__] = {"key": key, "members": by_tag}


def add_file_type(members: list[Any], table: Table) -> str:
    """FileWithBytes | FileWithUri is the one union without a tag. It becomes a message with a oneof."""
    fields: dict[str, str] = {}
    one_of = []
    for name in [add_type(member, table) for member in members]:
        fields |= table["fields"].pop(name)
        one_of += table["required"].pop(name)
    table["fields"]["File"] = fields
    table["oneofs"]["File"] = one_of
    return "File"
