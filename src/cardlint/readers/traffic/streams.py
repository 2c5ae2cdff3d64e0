"""Text that holds one JSON value after another: Server-Sent Events and JSON Lines."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from cardlint.model.document import ReadError
from cardlint.model.values import Json, Path
from cardlint.syntax.json.locate import JsonText, Locator, Span, shifted, stitched
from cardlint.syntax.json.parse import parse

Piece = tuple[tuple[int, int], ...]  # The ranges of text that, joined by line breaks, are one value.


class Embedded(NamedTuple):
    """Parsed text. In a list of events, one that does not parse is MISSING."""

    value: Json
    faults: list[ReadError]
    locate: Locator


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line and its offset. Only CR and LF end a line: JSON strings may hold Unicode's other breaks."""
    for match in re.finditer(r"([^\r\n]*+)(?:\r\n?|\n|\Z)", text):
        yield match.start(), match[1]


def read_json(text: str) -> Embedded:
    value, faults = parse(text)
    return Embedded(value, faults, JsonText(text, bool(faults)).locate)


def read_lines(text: str) -> Embedded:
    found = _events(text, (((start, start + len(line)),) for start, line in lines(text) if line.strip()), [])
    if found.faults and not parse(text).faults:
        message = "This is one JSON value over several lines. Keep each value on one line, or rename the file to .json."
        return found._replace(value=[], faults=[ReadError("layout", message, 0)])
    return found


def looks_like_sse(text: str) -> bool:
    return re.match(r"\s*+(?:data|event|id|retry)?:", text) is not None


def read_sse(text: str) -> Embedded:
    pieces: list[Piece] = []
    ranges: list[tuple[int, int]] = []
    faults = []
    for start, line in [*lines(text), (len(text), "")]:
        if line.startswith("data:"):
            ranges.append((start + len("data:"), start + len(line)))
        elif not line.strip():
            # Some servers close with OpenAI's sentinel, or keep the connection open with empty data.
            if any(text[begin:end].strip() not in ("", "[DONE]") for begin, end in ranges):
                pieces.append(tuple(ranges))
            ranges = []
        elif line.lstrip().startswith(("{", "data:")):
            message = 'SSE clients ignore this line. Start each line of an event with "data: ", with no indentation.'
            faults.append(ReadError("layout", message, start))
    return _events(text, pieces, faults)


def _events(text: str, found: Iterable[Piece], faults: list[ReadError]) -> Embedded:
    pieces = list(found)

    def content(index: int) -> str:
        return "\n".join([text[start:end] for start, end in pieces[index]])

    @lru_cache(maxsize=8)
    def joints(index: int) -> list[tuple[int, int]]:
        pairs, own = [], 0
        for start, end in pieces[index]:
            pairs.append((own, start))
            own += end - start + 1
        return pairs

    @lru_cache(maxsize=8)
    def source(index: int) -> JsonText:
        return JsonText(content(index), has_duplicates=bool(faults))

    def locate(path: Path) -> Span:
        index = path[0] if path else None
        if not isinstance(index, int) or index in unparsed:
            start = pieces[index if isinstance(index, int) else 0][0][0] if pieces else 0
            return Span(start, start, start, exact=not path)
        return shifted(source(index).locate(path[1:]), stitched(joints(index)))

    values, unparsed = [], set()
    for index in range(len(pieces)):
        value, problems = parse(content(index))
        values.append(value)
        for fault in problems:
            message = fault.message
            if fault.kind != "duplicate":
                unparsed.add(index)
            if len(pieces[index]) > 1 and message.startswith("Text follows"):
                message = "Two values share one event. Put a blank line between events."
            faults.append(
                ReadError(fault.kind, message, stitched(joints(index))(fault.offset or 0), (index, *fault.path))
            )
    return Embedded(values, faults, locate)
