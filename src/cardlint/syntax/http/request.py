"""Reads one request of a .http file: its request line, headers and body."""

import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from cardlint.model.document import Span
from cardlint.syntax.http.variables import DEFINITION, REFERENCE
from cardlint.syntax.lines import REST_OF_LINE, line_pattern
from cardlint.syntax.offsets import Pieces

# A line without its indentation, its line break, and then any blank lines.
_LINE = rf"(\S{REST_OF_LINE})(?:\r\n|\r|\n)?(\s*[\r\n])?"
_REQUEST_LINE = re.compile(
    r"(?i)(?:(?P<method>GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|GRPC)\s++|(?=https?://|\{\{))(?P<url>\S.*)"
)
_HEADER = re.compile(r"(?P<name>[\w!$%&'*+.^`|~-]++)\s*+:\s*+(?P<value>.*)")
_NOT_CONTENT = re.compile(rf"#|//|{DEFINITION}")
_AFTER_BODY = re.compile(r">>?!?\s|<>\s|HTTP/[0-9]|\?\?\s")  # A script, a saved response or an assertion.
_HTTP_VERSION = r"(?:^|\s)HTTP/[0-9.]+(?: \(Prior Knowledge\))?$"

Fill = Callable[[str, int], str]
"""Puts in the values that a text's variables have at an offset."""


Line = tuple[str, int, bool]
"""A line's text, its offset, and whether a blank line comes before it."""


class Field(NamedTuple):
    """The method or the URL, with its variables filled in."""

    value: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(start=self.start, end=self.end, value_start=self.start, value_end=self.end)


class Header(NamedTuple):
    name: str
    value: str
    """It has its variables filled in."""
    written: re.Match[str]

    @property
    def span(self) -> Span:
        return Span(*self.written.span("name"), *self.written.span("value"))


class Body(NamedTuple):
    text: str
    start: int
    end: int
    offsets: Pieces
    unquoted_unknowns: list[tuple[int, int]]
    """The ranges of `text` where an unresolved variable stands outside a string, and so might be any JSON text."""

    @property
    def span(self) -> Span:
        return Span(start=self.start, end=self.start + 1, value_start=self.start, value_end=self.end)


class Request(NamedTuple):
    method: Field
    url: Field
    headers: list[Header]
    body: Body


def find_request_line(text: str, *, start: int, end: int) -> int | None:
    """The offset of the first line between two offsets that starts a request."""
    in_script = False
    for line, offset, _ in _content_lines(text, start=start, end=end):
        if in_script or line.startswith("< {%"):
            in_script = not line.endswith("%}")
        elif _REQUEST_LINE.match(line):
            return offset
    return None


def read_request(text: str, *, start: int, end: int, fill: Fill) -> Request:
    """The request whose request line is at `start`."""
    lines = _content_lines(text, start=start, end=end)
    first_line, _, _ = next(lines)
    first = _REQUEST_LINE.match(first_line)
    assert first is not None
    url = _without_version(first["url"])
    url_start, url_end = start + first.start("url"), start + first.start("url") + len(url)
    headers: list[Header] = []
    body_lines: Iterator[Line] = iter(())
    for line, offset, follows_blank in lines:
        if not follows_blank and (header := _HEADER.match(text, offset, offset + len(line))):
            headers.append(Header(header["name"], fill(header["value"], offset), header))
        elif not follows_blank and not headers and _continues_url(line):
            url += _without_version(line)
            url_end = offset + len(line)
        else:
            # People leave out the blank line before the body.
            body_lines = chain([(line, offset, follows_blank)], lines)
            break
    method = Field((first["method"] or "GET").upper(), start, start + len(first["method"] or first["url"]))
    filled_url = Field(fill(url, start), url_start, url_end)
    return Request(method, filled_url, headers, _read_body(body_lines, fill=fill, request_start=start))


def _content_lines(text: str, *, start: int, end: int) -> Iterator[Line]:
    """The lines that are not blank, comments or definitions of variables."""
    follows_blank = False
    for match in line_pattern(_LINE, text[start:end]).finditer(text, start, end):
        line, blank = match.groups()
        if line[0] not in "#/@" or not _NOT_CONTENT.match(line):
            yield line.rstrip(), match.start(), follows_blank
            follows_blank = False
        follows_blank = follows_blank or bool(blank)


def _without_version(text: str) -> str:
    return re.sub(_HTTP_VERSION, "", text).rstrip() if "HTTP/" in text else text.rstrip()


def _continues_url(text: str) -> bool:
    """JetBrains' tools let a URL go on over the next lines, and the REST Client lets its query."""
    return not text.startswith(("{", "[", "<", ">", "??")) or re.match(rf"{REFERENCE}[/?&]", text) is not None


def _read_body(lines: Iterator[Line], *, fill: Fill, request_start: int) -> Body:
    text = io.StringIO()
    offsets = Pieces()
    start = end = request_start
    unquoted_unknowns = []
    for line, offset, _ in lines:
        if _AFTER_BODY.match(line):
            break
        if text.tell() == 0:
            start = offset
        end = offset + len(line)
        if "{{" not in line:
            offsets.add(own_start=text.tell(), source_start=offset)
            text.write(line + "\n")
            continue
        for piece in _pieces(line, offset=offset, fill=fill):
            offsets.add(own_start=text.tell(), source_start=piece.start)
            if piece.has_unquoted_unknown:
                unquoted_unknowns.append((text.tell(), text.tell() + len(piece.text)))
            text.write(piece.text)
    offsets.add(own_start=text.tell(), source_start=end)
    return Body(text.getvalue(), start=start, end=end, offsets=offsets, unquoted_unknowns=unquoted_unknowns)


class _Piece(NamedTuple):
    text: str
    start: int
    has_unquoted_unknown: bool = False


def _pieces(line: str, *, offset: int, fill: Fill) -> Iterator[_Piece]:
    """A line of a body, split around its variables."""
    position = 0
    in_string = False
    for reference in re.finditer(REFERENCE, line):
        before = line[position : reference.start()]
        yield _Piece(text=before, start=offset + position)
        in_string = _with_unknowns_as_json(before, in_string=in_string).ends_in_string
        value = _with_unknowns_as_json(fill(reference[0], offset), in_string=in_string)
        yield _Piece(value.text, start=offset + reference.start(), has_unquoted_unknown=value.has_unquoted_unknown)
        in_string, position = value.ends_in_string, reference.end()
    yield _Piece(text=line[position:] + "\n", start=offset + position)


class _JsonFragment(NamedTuple):
    text: str
    ends_in_string: bool
    has_unquoted_unknown: bool


def _with_unknowns_as_json(text: str, *, in_string: bool) -> _JsonFragment:
    """Makes each unresolved `{{name}}` a JSON string, or a valid part of the string that it stands in."""
    has_unquoted_unknown = False

    def rewrite(token: re.Match[str]) -> str:
        nonlocal in_string, has_unquoted_unknown
        if token["name"] is None:
            if token[0] == '"':
                in_string = not in_string
            return token[0]
        quoted = json.dumps(token[0], ensure_ascii=False)
        if in_string:
            return quoted[1:-1]
        has_unquoted_unknown = True
        return quoted

    rewritten = re.sub(rf'{REFERENCE}|\\.|"', rewrite, text)
    return _JsonFragment(text=rewritten, ends_in_string=in_string, has_unquoted_unknown=has_unquoted_unknown)
