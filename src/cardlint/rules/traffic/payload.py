"""One A2A object of a call, checked for shape and ready for the rules that read its content."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cardlint.model.findings import Finding
from cardlint.model.values import Json, Node, Object, Path
from cardlint.rules.settings import RuleSettings
from cardlint.rules.shape import inspect as shape
from cardlint.rules.shape import keys
from cardlint.spec.bundle import SchemaError, pinned, strict
from cardlint.spec.operations import ErrorType
from cardlint.spec.spelling import respell
from cardlint.spec.table import CURRENT, OLD, table


class Payload(NamedTuple):
    """`value` is a view: only known keys, in camelCase, with values of the right type."""

    definition: str
    value: Object
    resolve: Callable[[Path], Path]
    inside: Path = ()

    def at(self, *steps: str | int) -> Path:
        """Where a member is, or would be, in the file."""
        return self.resolve(self.inside + steps)

    def member(self, definition: str, key: str) -> "Payload":
        return Payload(definition, self.value.get(key, {}), self.resolve, (*self.inside, key))

    def each(self, definition: str, key: str) -> Iterator["Payload"]:
        for index, item in enumerate(self.value.get(key, ())):
            yield Payload(definition, item, self.resolve, (*self.inside, key, index))


class Objection(NamedTuple):
    """A fault in a request, and the errors that an agent may rightly answer it with."""

    finding: Finding
    errors: tuple[ErrorType, ...] = ()


class Shapes:
    """Checks the payloads of one file, and keeps what the report says about the bundle."""

    def __init__(self, options: RuleSettings) -> None:
        self.options = options
        self.schema_errors: list[SchemaError] = []
        self.first: tuple[str, bool] | None = None

    def check(
        self, node: Node, definition: str, is_old: bool, place: Callable[[Path], Path] | None = None
    ) -> tuple[Payload, list[Finding]]:
        """`place` gives the file's path for a path in the value, where that is not simply under the node."""
        value: Json = node.value
        place = place or node.path.__add__
        self.first = self.first or (definition, is_old)
        version, own = (OLD, None) if is_old else (CURRENT, self.options.bundle)
        if not is_old and not own and strict().passes(value, definition):
            return Payload(definition, value, place), []
        if self.options.wants_schema_errors:
            errors = (own or pinned(version)).errors(value, definition)
            self.schema_errors += [error._replace(path=place(error.path)) for error in errors]
        respelt = respell(value, definition, table(version))
        view, found = shape.inspect(respelt.value, definition, own, version)

        def resolve(path: Path) -> Path:
            return place(respelt.origins.resolve(path))

        findings = [slip.moved(place) for slip in keys.check_slips(respelt.slips)]
        return Payload(definition, view, resolve), findings + [finding.moved(resolve) for finding in found]
