"""Reads `${NAME}`, `{{name}}` and `__NAME__` in a JSON or YAML card as unknown values, or fills them from [vars]."""

from collections.abc import Mapping

from cardlint.model.document import Document, ReadOptions, Syntax
from cardlint.model.unknown import Unknown, filled, unknown_paths, with_placeholders
from cardlint.model.values import Json, Path

_MARKS = ("${", "{{", "__")
_FREE_TEXT_KEYS = frozenset({"description", "examples", "scopes", "params", "signatures"})
"""Under these keys a text may show a placeholder as it would any other word, as in "The weather in {{city}}"."""
_BOOLEANS = {"true": True, "false": False}


def with_unknowns(document: Document, options: ReadOptions) -> Document:
    """The card with each placeholder filled or unknown. A card that has none is returned as it is."""
    if options.keeps_placeholders or not _may_have_placeholder(document.syntax.text):
        return document
    value = _Reader(document.syntax, options.variables).read(document.value, ())
    return document._replace(value=value, unknown=list(unknown_paths(value)))


def _may_have_placeholder(text: str) -> bool:
    """Python finds one character many times quicker than two, and most cards have no $ or _ at all."""
    return any(mark[0] in text and mark in text for mark in _MARKS)


class _Reader:
    def __init__(self, syntax: Syntax, variables: Mapping[str, str]) -> None:
        self._syntax = syntax
        self._variables = variables

    def read(self, value: Json, path: Path) -> Json:
        if isinstance(value, dict):
            return {key: self.read(member, (*path, key)) for key, member in value.items()}
        if isinstance(value, list):
            return [self.read(item, (*path, index)) for index, item in enumerate(value)]
        if isinstance(value, str) and isinstance(template := with_placeholders(value), Unknown):
            return self._fill(template, path)
        return value

    def _fill(self, template: Unknown, path: Path) -> Json:
        result = filled(template, self._variables)
        if isinstance(result, Unknown):
            is_prose = len(template.parts) > 1 and not _FREE_TEXT_KEYS.isdisjoint(path)
            return result.written if is_prose else result
        if result in _BOOLEANS and self._is_unquoted(path):
            return _BOOLEANS[result]
        return result

    def _is_unquoted(self, path: Path) -> bool:
        """YAML's `streaming: ${STREAMING}` is a boolean once it is rendered."""
        start = self._syntax.locate(path).value_start
        return self._syntax.text.startswith(_MARKS, start)
