"""Where the parts of a card are in its source file."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cardlint.model.document import Span, Splice
from cardlint.model.findings import Edit
from cardlint.model.values import Json, Path
from cardlint.syntax.code.tree import Constant, Expression

_STRING = r"""([rRuUfF@$]{0,2}(\"{3}|'{3}|["'`]))[^\n]*\2"""
_NEEDS_ESCAPE = r"""["'`\\{}$\x00-\x1f\u2028\u2029]"""


class Place(NamedTuple):
    """The code for one path: what a finding marks, and the value."""

    mark: Expression
    value: Expression


class CodeSyntax:
    """The Syntax of one card in a program. `source` is `text` in UTF-8, which the places' offsets are into."""

    is_code = True

    def __init__(self, text: str, source: bytes, places: Mapping[Path, Place]) -> None:
        self.text = text
        self._source = source
        self._places = places

    def locate(self, path: Path) -> Span:
        nearest = path
        while nearest not in self._places:
            nearest = nearest[:-1]
        mark, value = self._places[nearest]
        start = self._offset(mark.start)
        # An item or a whole card may fill many lines, of which the first is marked.
        first_line = self.text[start : self._offset(mark.end)].partition("\n")[0].rstrip()
        value_start, value_end = self._offset(value.start), self._offset(value.end)
        return Span(start, start + len(first_line), value_start, value_end, exact=nearest == path)

    def _offset(self, byte_offset: int) -> int:
        if len(self.text) == len(self._source):
            return byte_offset
        return len(self._source[:byte_offset].decode(errors="ignore"))

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        splices = set()
        for edit in edits:
            if edit.action != "set" or not self._is_own_literal(edit.path):
                return None
            span = self.locate(edit.path)
            text = _respelt(self.text[span.value_start : span.value_end], edit.value)
            if text is None:
                return None
            splices.add(Splice(span.value_start, span.value_end, text))
        return sorted(splices)

    def _is_own_literal(self, path: Path) -> bool:
        """Whether a value is a literal inside the card, and not a constant that other code may use."""
        if path not in self._places:
            return False
        card, value = self._places[()].value, self._places[path].value
        return isinstance(value, Constant) and card.start <= value.start < value.end <= card.end


def _respelt(literal: str, value: Json) -> str | None:
    """A literal with another value, in the same style."""
    if isinstance(value, bool) and literal.lower() in ("true", "false"):
        return str(value) if literal.istitle() else str(value).lower()
    quoted = re.fullmatch(_STRING, literal)
    if quoted is None or not isinstance(value, str) or re.search(_NEEDS_ESCAPE, value):
        return None
    return quoted[1] + value + quoted[2]
