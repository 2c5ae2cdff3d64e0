"""Text that holds one JSON value after another, as JSON Lines and Server-Sent Events do."""

import re
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardlint.model.document import ReadError, Span, Splice
from cardlint.model.findings import Edit
from cardlint.model.progress import report_progress
from cardlint.model.values import MISSING, Json, Path
from cardlint.syntax.json.errors import EXTRA_TEXT
from cardlint.syntax.json.locate import JsonText, inside_string
from cardlint.syntax.json.parse import PLAIN_DECODER, is_surely_right, parse
from cardlint.syntax.lazy import LARGE_TEXT, LazyList
from cardlint.syntax.limits import MOST_STREAM_ERRORS
from cardlint.syntax.lines import REST_OF_LINE, line_pattern
from cardlint.syntax.offsets import OffsetMap, Pieces, shifted
from cardlint.syntax.recent import RecentResults

_PROGRESS_STEP = 1000


class Records:
    """Where each value of a stream is: in one or more ranges of the text, which are joined by line breaks."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = array("I")
        self._ends = array("I")
        self._boundaries = array("I", [0])

    def __len__(self) -> int:
        return len(self._boundaries) - 1

    def add(self, ranges: Iterable[tuple[int, int]]) -> None:
        for start, end in ranges:
            self._starts.append(start)
            self._ends.append(end)
        self._boundaries.append(len(self._starts))

    def ranges(self, index: int) -> Iterator[tuple[int, int]]:
        first, last = self._boundaries[index], self._boundaries[index + 1]
        return zip(self._starts[first:last], self._ends[first:last], strict=True)

    def content(self, index: int) -> str:
        first = self._boundaries[index]
        if self._boundaries[index + 1] == first + 1:
            return self.text[self._starts[first] : self._ends[first]]
        return "\n".join([self.text[start:end] for start, end in self.ranges(index)])

    def offsets(self, index: int) -> OffsetMap:
        pieces = Pieces()
        length = 0
        for start, end in self.ranges(index):
            pieces.add(own_start=length, source_start=start)
            length += end - start + 1
        return pieces


class StreamSyntax:
    """A stream as an array of its values. One that does not parse is MISSING."""

    is_code = False

    def __init__(self, records: Records, value: list[Json]) -> None:
        self.text = records.text
        self.value = value
        self._records = records
        self._sources: RecentResults[int, tuple[JsonText, OffsetMap]] = RecentResults(8)

    def _read_source(self, index: int) -> tuple[JsonText, OffsetMap]:
        return JsonText(self._records.content(index)), self._records.offsets(index)

    def locate(self, path: Path) -> Span:
        index = path[0] if path else None
        if not isinstance(index, int) or index >= len(self._records):
            return self._start_of(0)._replace(exact=not path)
        if self.value[index] is MISSING:
            return self._start_of(index)
        source, to_text = self._sources.get(index, self._read_source)
        return shifted(source.locate(path[1:]), to_text)

    def _start_of(self, index: int) -> Span:
        start, end = next(self._records.ranges(index)) if self._records else (0, 0)
        return Span(start=start, end=start, value_start=start, value_end=end, exact=False)

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        return None

    def string_offsets(self, path: Path) -> OffsetMap:
        return inside_string(self.text, self.locate(path).value_start)


class Stream(NamedTuple):
    syntax: StreamSyntax
    errors: list[ReadError]


def parse_records(records: Records) -> Stream:
    is_large = len(records.text) > LARGE_TEXT
    values = []
    is_broken = bytearray(len(records))
    errors: list[ReadError] = []
    for index in range(len(records)):
        if is_large and index % _PROGRESS_STEP == _PROGRESS_STEP - 1:
            report_progress(index, len(records))
        content = records.content(index)
        if is_large and is_surely_right(content):
            continue
        parsed = parse(content)
        is_broken[index] = parsed.value is MISSING
        if not is_large:
            values.append(parsed.value)
        if parsed.errors and len(errors) < MOST_STREAM_ERRORS:
            to_text = records.offsets(index)
            for error in parsed.errors:
                message = _explained(error.message, content)
                errors.append(
                    ReadError(error.kind, message, offset=to_text(error.offset or 0), path=(index, *error.path))
                )

    def parse_again(index: int) -> Json:
        return MISSING if is_broken[index] else PLAIN_DECODER.raw_decode(records.content(index).lstrip())[0]

    if is_large:
        values = LazyList(len(records), parse_again)
    return Stream(syntax=StreamSyntax(records, values), errors=errors)


def _explained(message: str, content: str) -> str:
    if message != EXTRA_TEXT:
        return message
    if "\n" in content:
        return "Two values share one event. Put a blank line between events."
    return "Text follows the end of the JSON value. Remove it, or give it a line of its own."


def parse_json_lines(text: str) -> Stream:
    records = Records(text)
    # Only CR and LF end a line, since a JSON string may hold Unicode's other line breaks.
    for line in line_pattern(rf"\S{REST_OF_LINE}", text).finditer(text):
        records.add([line.span()])
    first_is_broken = len(records) > 1 and parse(records.content(0)).value is MISSING
    if first_is_broken and parse(text).value is not MISSING:
        message = "This is one JSON value over several lines. Keep each value on one line, or rename the file to .json."
        error = ReadError(kind="layout", message=message, offset=0)
        return Stream(syntax=StreamSyntax(Records(text), value=[]), errors=[error])
    return parse_records(records)


def looks_like_json_lines(text: str) -> bool:
    """Whether the first line is a whole JSON object, and the next one starts another."""
    start = re.match(r"\ufeff?\s*+(\{[^\r\n]*+)\s++\{", text)
    return start is not None and parse(start[1]).value is not MISSING
