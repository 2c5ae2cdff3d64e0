"""The syntax of a file that could not be read at all."""

from collections.abc import Iterable
from typing import NamedTuple

from cardlint.model.document import Span, Splice
from cardlint.model.findings import Edit
from cardlint.model.values import Path


class PlainText(NamedTuple):
    """Text with no structure: every path is at its start, and nothing can be edited."""

    text: str = ""
    is_code: bool = False

    def locate(self, path: Path) -> Span:
        return Span(start=0, end=0, value_start=0, value_end=0, exact=False)

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        return None
