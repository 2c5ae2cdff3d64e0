"""A JSON Schema's own verdict on a value, at one of its definitions.

The errors are jsonschema's. That library takes longer to import than a clean run takes in all, so it is imported only
for a user's own schema, or when a report asks why a value does not fit ours.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from cardlint.model.unknown import OpenObject, Unknown, as_plain_json, unknown_paths
from cardlint.model.values import Json, Object, Path, UsageError, value_at
from cardlint.model.wording import fold, quote
from cardlint.spec.table import CURRENT, read_schema

if TYPE_CHECKING:
    import jsonschema_rs
    from jsonschema.exceptions import ValidationError
    from jsonschema.protocols import Validator
    from referencing import Registry, Resource

_URI = "urn:cardlint:schema"


class SchemaError(NamedTuple):
    path: Path
    keyword: str
    wanted: Json = None
    """The keyword's value in the schema."""


class Schema:
    """The A2A types in either published layout: `$defs/AgentCard`, or `definitions/Agent Card`."""

    def __init__(self, name: str, content: Object) -> None:
        self.name = name
        self._content = content
        self._section = "$defs" if "$defs" in content else "definitions"
        self._validators: dict[str, Validator] = {}

    def key(self, definition: str) -> str:
        """What this schema calls a definition."""
        definitions = self._content.get(self._section)
        if isinstance(definitions, dict):
            for key in definitions:
                if fold(key) == fold(definition):
                    return str(key)
        raise UsageError(f"{self.name} has no {definition} under $defs or definitions. Give the whole A2A schema.")

    def errors(self, value: Json, definition: str) -> list[SchemaError]:
        """At most one error for each path and keyword, and none that an unknown value could make untrue."""
        from referencing.exceptions import Unresolvable

        if definition not in self._validators:
            self._validators[definition] = self._make_validator(definition)
        found: dict[tuple[Path, str], SchemaError] = {}
        try:
            for error in self._validators[definition].iter_errors(as_plain_json(value)):
                if _is_certain(error, value_at(value, tuple(error.absolute_path))):
                    found.update(((part.path, part.keyword), part) for part in _by_key(error))
        except Unresolvable as error:
            raise UsageError(f"{self.name} refers to {quote(error.ref)}, which it does not hold.") from None
        except RecursionError:
            raise UsageError(f"{self.name} has a $ref that leads back to itself.") from None
        return list(found.values())

    def _make_validator(self, definition: str) -> "Validator":
        from jsonschema import Draft202012Validator

        start = {"$ref": f"{_URI}#/{self._section}/{self.key(definition)}"}
        return Draft202012Validator(start, registry=self._registry())

    def _registry(self) -> "Registry[Any]":
        """Resolves `$ref`s inside this schema alone: nothing is ever fetched."""
        from referencing import Registry
        from referencing.jsonschema import DRAFT202012

        @cache
        def by_file_name(uri: str) -> "Resource[Any]":
            """The schema published with v1.0.1 refers to its own definitions as lf.a2a.v1.Task.jsonschema.json."""
            definition = uri.removesuffix(".json").removesuffix(".jsonschema").rpartition(".")[2]
            return DRAFT202012.create_resource(self._content[self._section][self.key(definition)])

        empty: Registry[Any] = Registry(retrieve=by_file_name)  # type: ignore[call-arg]
        registry: Registry[Any] = empty.with_resource(_URI, DRAFT202012.create_resource(self._content))
        return registry


class _PinnedSchema(Schema):
    """One of our own schemas. jsonschema reads only the objects that jsonschema-rs does not pass."""

    def __init__(self, release: str) -> None:
        super().__init__(f"a2a {release}", read_schema(f"a2a-{release}.json"))
        self._quick_validators: dict[str, jsonschema_rs.Validator] = {}

    def errors(self, value: Json, definition: str) -> list[SchemaError]:
        return [] if self._passes(value, definition) else super().errors(value, definition)

    def _passes(self, value: Json, definition: str) -> bool:
        if definition not in self._quick_validators:
            import jsonschema_rs

            start = {**self._content, "$ref": f"#/$defs/{definition}"}
            self._quick_validators[definition] = jsonschema_rs.validator_for(start, validate_formats=False)
        try:
            return self._quick_validators[definition].is_valid(value)
        except ValueError:  # Rust cannot read an unknown value, or a string with a lone surrogate.
            return False

    def _make_validator(self, definition: str) -> "Validator":
        from jsonschema import Draft202012Validator, validators

        definitions = self._content["$defs"]

        def follow_reference(validator: Any, reference: str, instance: Json, _: Json) -> Iterator["ValidationError"]:
            name = reference.removeprefix("#/$defs/")
            if not self._passes(instance, name):
                yield from validator.descend(instance, definitions[name])

        extended = validators.extend(Draft202012Validator, {"$ref": follow_reference})  # type: ignore[no-untyped-call]
        validator: Validator = extended(definitions[definition])
        return validator


def _is_certain(error: "ValidationError", value: Json) -> bool:
    """Whether an error holds whatever the unknown parts of the value turn out to be."""
    if isinstance(value, Unknown):
        return False
    if error.validator in ("type", "additionalProperties"):
        return True
    if error.validator == "required":
        return not isinstance(value, OpenObject)
    return next(unknown_paths(value), None) is None


def _by_key(error: "ValidationError") -> list[SchemaError]:
    """jsonschema puts extra and missing keys on their object. Here each gets a path of its own."""
    path = tuple(error.absolute_path)
    keyword = str(error.validator or "not")
    schema: Json = error.schema
    value: Json = error.instance
    if keyword == "additionalProperties":
        keys = [key for key in value if not _is_declared(key, schema)]
    elif keyword == "required":
        keys = [key for key in schema["required"] if key not in value]
    else:
        return [SchemaError(path=path, keyword=keyword, wanted=error.validator_value)]
    return [SchemaError(path=(*path, key), keyword=keyword) for key in keys]


def _is_declared(key: str, schema: Object) -> bool:
    if key in schema.get("properties", {}):
        return True
    return any(re.search(pattern, key) for pattern in schema.get("patternProperties", {}))


@cache
def pinned_schema(release: str = CURRENT) -> Schema:
    return _PinnedSchema(release)


def own_schema(name: str, content: Json) -> Schema:
    """A user's schema, refused at once if it could not check a card."""
    import jsonschema

    schema = Schema(name, content if isinstance(content, dict) else {})
    schema.key("AgentCard")
    try:
        jsonschema.Draft202012Validator.check_schema(content)
    except jsonschema.SchemaError as error:
        raise UsageError(f"{name} is not a valid JSON Schema at {quote(error.json_path)}.") from None
    return schema
