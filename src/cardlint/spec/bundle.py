"""Applies a schema bundle at one of its definitions.

jsonschema-rs clears what is valid, in microseconds. jsonschema, which takes longer to import than a clean run
takes in all, reads only the objects that fail, and its errors are the verdict.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import jsonschema_rs

from cardlint.model.values import Json, Object, Path, UsageError
from cardlint.model.wording import fold, quote
from cardlint.spec.table import CURRENT, read_schema

if TYPE_CHECKING:
    from jsonschema.exceptions import ValidationError
    from jsonschema.protocols import Validator
    from referencing import Registry, Resource

_URI = "urn:cardlint:bundle"

Steps = dict[int, dict[Any, None]]


class SchemaError(NamedTuple):
    """`wanted` is the keyword's value in the schema."""

    path: Path
    keyword: str
    wanted: Json


class Gate:
    """Says quickly whether a value fits a definition of one of our own schemas."""

    def __init__(self, file_name: str, formats: bool = False) -> None:
        self.schema = read_schema(file_name)
        self._formats = formats
        self._validators: dict[str, jsonschema_rs.Validator] = {}

    def _validator(self, definition: str) -> jsonschema_rs.Validator:
        schema = {**self.schema, "$ref": f"#/$defs/{definition}"}
        self._validators[definition] = jsonschema_rs.validator_for(schema, validate_formats=self._formats)
        return self._validators[definition]

    def passes(self, value: Json, definition: str) -> bool:
        try:
            return (self._validators.get(definition) or self._validator(definition)).is_valid(value)
        except ValueError:  # A lone surrogate, which Rust's strings cannot hold.
            return False

    def failing_steps(self, value: Json, definition: str) -> Steps | None:
        """For each container on the way to an error, by its `id`, the keys or indexes that lead there."""
        steps: Steps = {}
        try:
            for error in self._validators[definition].iter_errors(value):
                node = value
                for step in error.instance_path:
                    key = step if isinstance(node, list) else str(step)
                    steps.setdefault(id(node), {})[key] = None
                    node = node[key]
        except (ValueError, LookupError):
            return None
        return steps


@cache
def strict() -> Gate:
    """What passes here needs no other check of its shape."""
    return Gate(f"a2a-{CURRENT}.strict.json", formats=True)


class Bundle:
    """A bundle in either published layout: `$defs/AgentCard`, or `definitions/Agent Card` with file-name `$ref`s."""

    def __init__(self, name: str, schema: Object, gate: Gate | None = None) -> None:
        self.name = name
        self._schema = schema
        self._gate = gate
        self._section = "$defs" if "$defs" in schema else "definitions"
        definitions = schema.get(self._section)
        self._keys: dict[str, str] = {fold(key): key for key in definitions} if isinstance(definitions, dict) else {}
        self._validators: dict[str, Validator] = {}
        self._failing: Steps | None = None  # For the value in hand. None has jsonschema read all of it.

    def key(self, definition: str) -> str:
        if fold(definition) not in self._keys:
            raise UsageError(f"{self.name} has no {definition} under $defs or definitions. Give a whole A2A bundle.")
        return self._keys[fold(definition)]

    def errors(self, value: Json, definition: str) -> list[SchemaError]:
        if self._gate and self._gate.passes(value, definition):
            return []
        from referencing.exceptions import Unresolvable

        if definition not in self._validators:
            self._validators[definition] = self._validator(definition)
        self._failing = self._gate.failing_steps(value, definition) if self._gate else None
        try:
            found = [one for error in self._validators[definition].iter_errors(value) for one in _split(error)]
        except Unresolvable as error:
            raise UsageError(f"{self.name} refers to {quote(error.ref)}, which it does not hold.") from None
        except RecursionError:
            raise UsageError(f"{self.name} has a $ref that leads back to itself.") from None
        return list({error[:2]: error for error in found}.values())

    def _validator(self, definition: str) -> "Validator":
        from jsonschema import Draft202012Validator, validators

        schema = self._schema[self._section][self.key(definition)]
        if not self._gate:
            start = {"$ref": f"{_URI}#/{self._section}/{self.key(definition)}"}
            return Draft202012Validator(start, registry=self._registry())
        every = Draft202012Validator.VALIDATORS

        def properties(validator: Any, members: Object, instance: Json, parent: Json) -> Any:
            # An object with no `type` is the `if` of a 0.3 union, which must see its tag whether it fails or not.
            if self._failing is not None and "type" in parent:
                members = {key: members[key] for key in self._failing.get(id(instance), ()) if key in members}
            return every["properties"](validator, members, instance, parent)

        def items(validator: Any, item: Json, instance: Json, parent: Json) -> Any:
            if self._failing is None:
                return every["items"](validator, item, instance, parent)
            return (
                e for i in self._failing.get(id(instance), ()) for e in validator.descend(instance[i], item, path=i)
            )

        gated = validators.extend(Draft202012Validator, {"properties": properties, "items": items})  # type: ignore[no-untyped-call]
        validator: Validator = gated({**schema, "$defs": self._schema["$defs"]}, registry=self._registry())
        return validator

    def _registry(self) -> "Registry[Any]":
        """Resolves `$ref`s inside the bundle alone: nothing is ever fetched."""
        from referencing import Registry
        from referencing.jsonschema import DRAFT202012

        def by_file_name(uri: str) -> "Resource[Any]":
            name = fold(uri.removesuffix(".json").removesuffix(".jsonschema").rpartition(".")[2])
            return DRAFT202012.create_resource(self._schema[self._section][self._keys[name]])

        registry: Registry[Any] = Registry(retrieve=by_file_name)  # type: ignore[call-arg]
        whole: Registry[Any] = registry.with_resource(_URI, DRAFT202012.create_resource(self._schema))
        return whole


def _split(error: "ValidationError") -> Iterator[SchemaError]:
    """jsonschema puts extra and missing keys on their object. Here each gets a path of its own."""
    path, keyword = tuple(error.absolute_path), str(error.validator or "not")
    schema: Json = error.schema
    value: Json = error.instance
    if keyword == "additionalProperties":
        known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
        keys = [key for key in value if key not in known and not any(re.search(p, key) for p in patterns)]
    elif keyword == "required":
        keys = [key for key in schema["required"] if key not in value]
    else:
        yield SchemaError(path, keyword, error.validator_value)
        return
    yield from (SchemaError((*path, key), keyword, None) for key in keys)


@cache
def pinned(version: str = CURRENT) -> Bundle:
    gate = Gate(f"a2a-{version}.json")
    return Bundle(f"a2a {version}", gate.schema, gate)


def own_bundle(name: str, schema: Json) -> Bundle:
    """A user's bundle, refused at once if it could not check a card."""
    import jsonschema

    bundle = Bundle(name, schema if isinstance(schema, dict) else {})
    bundle.key("AgentCard")
    try:
        jsonschema.Draft202012Validator.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise UsageError(f"{name} is not a valid JSON Schema at {quote(error.json_path)}.") from None
    return bundle
