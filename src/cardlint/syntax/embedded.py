"""JSON inside a string of another document, as a recording keeps the body of a request."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, Protocol

from cardlint.model.document import ReadError, Span, Splice, Syntax
from cardlint.model.findings import Edit
from cardlint.model.values import MISSING, Json, Path, value_at
from cardlint.syntax.json.parse import parse
from cardlint.syntax.json.syntax import JsonSyntax
from cardlint.syntax.offsets import OffsetMap, shifted
from cardlint.syntax.recent import RecentResults
from cardlint.syntax.sse import looks_like_sse, parse_sse
from cardlint.syntax.streams import looks_like_json_lines, parse_json_lines


class HostSyntax(Syntax, Protocol):
    """A syntax whose strings may hold other documents."""

    @property
    def value(self) -> Json:
        """The document as it is written, in which an embedded one is still a string."""

    def string_offsets(self, path: Path) -> OffsetMap:
        """Maps offsets in the string at a path to offsets in the file."""


class Embedded(NamedTuple):
    """A parsed string. The value of a stream is the array of its events, and offsets are into the string."""

    form: Literal["json", "sse", "lines"]
    value: Json
    errors: list[ReadError]
    syntax: Syntax


def parse_embedded(text: str) -> Embedded | None:
    """None for text that is not meant to be JSON at all, such as a gateway's error page."""
    if not text.startswith("{"):
        if looks_like_sse(text):
            syntax, errors = parse_sse(text, must_end_with_blank_line=True)
            return Embedded(form="sse", value=syntax.value, errors=errors, syntax=syntax)
        if not re.match(r"\ufeff?\s*+[{\[]", text):
            return None
        if text.startswith("\ufeff"):
            text = " " + text[1:]  # A space in place of the byte order mark keeps every offset.
    value, errors = parse(text)
    if value is MISSING and looks_like_json_lines(text):
        syntax, errors = parse_json_lines(text)
        return Embedded(form="lines", value=syntax.value, errors=errors, syntax=syntax)
    return Embedded(form="json", value=value, errors=errors, syntax=JsonSyntax(text, value))


class EmbeddingSyntax:
    """A document in which a path that reaches a string runs on into the JSON that the string holds."""

    is_code = False

    def __init__(self, host: HostSyntax, *, is_editable: bool) -> None:
        self.text = host.text
        self._host = host
        self._is_editable = is_editable
        self._embedded: RecentResults[Path, Embedded | None] = RecentResults(8)
        self._offsets: RecentResults[Path, OffsetMap] = RecentResults(8)

    def locate(self, path: Path) -> Span:
        string_path = self._string_on(path)
        if string_path is None or string_path == path:
            return self._host.locate(path)
        embedded = self._embedded.get(string_path, self._parse_string)
        if embedded is None or embedded.value is MISSING:
            return self._host.locate(path)  # It is packed, or broken, so the string is as near as we can get.
        to_file = self._offsets.get(string_path, self._host.string_offsets)
        return shifted(embedded.syntax.locate(path[len(string_path) :]), to_file)

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        """Only the host's own values can be edited."""
        edits = list(edits)
        if not self._is_editable or any(self._reaches_embedded(edit) for edit in edits):
            return None
        return self._host.splices(edits)

    def _reaches_embedded(self, edit: Edit) -> bool:
        string_path = self._string_on(edit.path)
        if string_path is None:
            return False
        return string_path != edit.path or isinstance(edit.value, dict | list)

    def _string_on(self, path: Path) -> Path | None:
        """The first part of a path, up to the string that it leads to or through."""
        value = self._host.value
        for length, step in enumerate(path, start=1):
            value = value_at(value, (step,))
            if isinstance(value, str):
                return path[:length]
        return None

    def _parse_string(self, path: Path) -> Embedded | None:
        return parse_embedded(value_at(self._host.value, path))
