"""The `@name = value` variables of a .http file."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardlint.model.document import Span
from cardlint.syntax.limits import SizeBudget
from cardlint.syntax.lines import lines_starting_with

REFERENCE = r"\{\{[ \t]*+(?P<name>[^{}\r\n]{1,200})\}\}"
DEFINITION = r"@(?P<name>[^\s=]++)[ \t]*+=[ \t]*+(?P<value>[^\r\n]*+)"
_REFERENCE = re.compile(REFERENCE)

# A variable that passes one of these, by repeating or naming others, is left unresolved.
_LONGEST_VALUE = 100_000
_DEEPEST_REFERENCE = 20


class Definition(NamedTuple):
    name: str
    value: str
    span: Span


def find_definitions(text: str) -> list[Definition]:
    definitions = []
    for line in lines_starting_with("@", text):
        if match := re.compile(DEFINITION).match(text, line):
            span = Span(*match.span("name"), *match.span("value"))
            definitions.append(Definition(name=match["name"], value=match["value"].strip(), span=span))
    return definitions


class Variables:
    """A variable may be used above its definition, and a later definition holds from there on."""

    def __init__(self, definitions: Sequence[Definition], *, fallbacks: Mapping[str, str]) -> None:
        """`fallbacks` give the values of variables that the file does not define."""
        self._fallbacks = fallbacks
        self._by_name: dict[str, list[Definition]] = {}
        self._redefinitions: list[int] = []
        for definition in definitions:
            if definition.name in self._by_name:
                self._redefinitions.append(definition.span.start)
            self._by_name.setdefault(definition.name, []).append(definition)
        # Values stay the same from one redefinition to the next, so they are remembered for one such section.
        self._section = 0
        self._resolved: dict[str, str | None] = {}

    def fill(self, text: str, *, at: int, budget: SizeBudget) -> str:
        """The text with each variable's value as it is at an offset. An unresolved one stays as `{{name}}`."""
        section = bisect_right(self._redefinitions, at)
        if section != self._section:
            self._section, self._resolved = section, {}
        return self._fill(text, at=at, budget=budget, depth=0)

    def _fill(self, text: str, *, at: int, budget: SizeBudget, depth: int) -> str:
        def replace(reference: re.Match[str]) -> str:
            value = self._value_of(reference["name"].strip(), at=at, budget=budget, depth=depth)
            budget.spend(len(reference[0]) + len(value or ""))
            return reference[0] if value is None else value

        return _REFERENCE.sub(replace, text)

    def _value_of(self, name: str, *, at: int, budget: SizeBudget, depth: int) -> str | None:
        if name not in self._by_name:
            return self._fallbacks.get(name)
        if name not in self._resolved and depth < _DEEPEST_REFERENCE:
            definitions = self._by_name[name]
            latest = bisect_right(definitions, at, key=lambda definition: definition.span.start) - 1
            self._resolved[name] = None  # A variable that names itself stays unresolved.
            value = self._fill(definitions[max(latest, 0)].value, at=at, budget=budget, depth=depth + 1)
            if len(value) <= _LONGEST_VALUE:
                self._resolved[name] = value
        return self._resolved.get(name)
