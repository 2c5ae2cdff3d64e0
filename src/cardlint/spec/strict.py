"""A quick yes or no from one of our own schemas. jsonschema-rs gives it in microseconds."""

from functools import cache

import jsonschema_rs

from cardlint.model.values import Json, Object
from cardlint.spec.table import CURRENT, read_schema


def fits_strict_schema(value: Json, definition: str) -> bool:
    """Whether a 1.0 value has the right keys, types and required fields, so that its shape needs no other check."""
    return fits(value, f"a2a-{CURRENT}.strict.json", definition)


def fits(value: Json, file_name: str, definition: str) -> bool:
    """Whether a value is sure to fit a definition in a file of schemas/."""
    try:
        return _validator(file_name, definition).is_valid(value)
    except ValueError:  # Rust cannot read an unknown value, or a string with a lone surrogate.
        return False


@cache
def _validator(file_name: str, definition: str) -> jsonschema_rs.Validator:
    schema = {**_schema(file_name), "$ref": f"#/$defs/{definition}"}
    return jsonschema_rs.validator_for(schema, validate_formats=True)


@cache
def _schema(file_name: str) -> Object:
    return read_schema(file_name)
