"""Server-Sent Events, read as the WHATWG standard tells clients to read them.

A line that was meant as data and that clients would ignore is reported, and then read as data all the same, so that
one mistake does not also look like a missing event.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.document import ReadError
from cardlint.model.wording import fold
from cardlint.syntax.limits import MOST_STREAM_ERRORS
from cardlint.syntax.lines import REST_OF_LINE, line_pattern
from cardlint.syntax.streams import Records, Stream, parse_records

# A line with something on it, its line break, and then any blank lines.
_LINE = rf"([^\r\n\ufeff]{REST_OF_LINE})(?:\r\n|\r|\n)?(\s*[\r\n])?"
_FIELD = re.compile(r"[ \t]*+(?P<name>[A-Za-z][\w-]*+)[ \t]*+(?::|$)")

_OTHER_FIELDS = ("event", "id", "retry")
_KEEP_ALIVE_NAMES = ("ping", "pong", "keepalive", "heartbeat", "noop")
_NO_CONTENT = ("", "[DONE]")  # Some servers keep the connection open with empty data, or close as OpenAI's API does.

_IGNORED_LINE = 'SSE clients ignore this line. Start each line of data with "data: ", in lower case and not indented.'
_NEVER_ENDED = "This event has no blank line after it, so SSE clients drop it. End every event with a blank line."


class _Event(NamedTuple):
    name: str
    data: list[tuple[int, int]]
    ignored_line: int | None
    """The offset of the first line of data that clients would ignore."""
    is_ended: bool


def looks_like_sse(text: str) -> bool:
    return re.match(r"(?i)\ufeff?\s*+(?:data|event|id|retry)? ?:", text) is not None


def parse_sse(text: str, *, must_end_with_blank_line: bool) -> Stream:
    """The events that carry something. Editors trim the last blank line of a file, but not of a recorded body."""
    records = Records(text)
    errors: list[ReadError] = []
    unended = None
    for event in _events(text):
        if not _has_content(text, event) or (event.name and fold(event.name) in _KEEP_ALIVE_NAMES):
            continue
        if event.ignored_line is not None and len(errors) < MOST_STREAM_ERRORS:
            errors.append(ReadError("layout", _IGNORED_LINE, offset=event.ignored_line, path=(len(records),)))
        elif must_end_with_blank_line and not event.is_ended:
            unended = ReadError("layout", _NEVER_ENDED, offset=event.data[-1][0], path=(len(records),))
        records.add(event.data)
    stream = parse_records(records)
    # An event that was cut off has its own error, which says more.
    if unended and not any(error.path == unended.path for error in stream.errors):
        errors.append(unended)
    return stream._replace(errors=errors + stream.errors)


def _has_content(text: str, event: _Event) -> bool:
    for start, end in event.data:  # noqa: SIM110 (`any` is three times slower, and this runs for every event)
        if text[start:end].strip() not in _NO_CONTENT:
            return True
    return False


def _events(text: str) -> Iterator[_Event]:
    name = ""
    data: list[tuple[int, int]] = []
    ignored_line = None
    for match in line_pattern(_LINE, text).finditer(text):
        line, blank = match.groups()
        start, end = match.span(1)
        if line.startswith("data:"):
            data.append((start + len("data:"), end))
        elif line.startswith("event:"):
            name = line.removeprefix("event:").strip()
        elif (data_start := _ignored_data_start(line, follows_data=bool(data))) is not None:
            data.append((start + data_start, end))
            if ignored_line is None:
                ignored_line = start
        if blank:
            yield _Event(name, data, ignored_line, is_ended=True)
            name, data, ignored_line = "", [], None
    yield _Event(name, data, ignored_line, is_ended=False)


def _ignored_data_start(line: str, *, follows_data: bool) -> int | None:
    """For a line that is no `data` field and was meant as one: where its data starts."""
    content = line.strip()
    if not content or content.startswith(":"):
        return None
    field = _FIELD.match(line)
    if field is None:
        if missing_colon := re.match(r"(?i)\s*+data[ =]", line):
            return missing_colon.end()
        return 0 if follows_data or content.startswith("{") else None
    name, value = field["name"].lower(), line[field.end() :].strip()
    if value and name not in _OTHER_FIELDS and (name == "data" or value.startswith("{")):
        return field.end()
    return None
