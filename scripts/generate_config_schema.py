"""Writes the JSON Schema of .cardlint.toml, for editors, from the definition that parses the config."""

import json
from pathlib import Path
from typing import Any

from cardlint.config.keys import CONFIG, Key

FILE = Path(__file__).resolve().parent.parent / "schemas/cardlint.schema.json"
JSON_TYPES = {"string": "string", "boolean": "boolean", "list": "array", "map": "object", "table": "object"}


def schema_of(key: Key) -> dict[str, Any]:
    schema: dict[str, Any] = {"description": key.description} if key.description else {}
    schema["type"] = JSON_TYPES[key.kind]
    if key.choices:
        schema["enum"] = list(key.choices())
    elif key.is_required and key.kind == "string":
        schema["pattern"] = r"\S"
    if key.is_required and key.kind == "list":
        schema["minItems"] = 1
    if key.names:
        schema["propertyNames"] = {"enum": list(key.names())}
    if key.item:
        schema["items" if key.kind == "list" else "additionalProperties"] = schema_of(key.item)
    if key.keys:
        schema["properties"] = {name: schema_of(member) for name, member in key.keys.items()}
        schema["additionalProperties"] = False
        if required := [name for name, member in key.keys.items() if member.is_required]:
            schema["required"] = required
    return schema


def schema_text() -> str:
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "cardlint"}
    return json.dumps(header | schema_of(CONFIG), indent=2) + "\n"


if __name__ == "__main__":
    FILE.write_text(schema_text(), encoding="utf-8", newline="\n")
