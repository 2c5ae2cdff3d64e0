"""Reads one request of a .http file: its request line, headers and body."""

import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from cardlint.model.document import Span
from cardlint.syntax.http.variables import DEFINITION, REFERENCE
from cardlint.syntax.offsets import Pieces

# A line without its indentation, its line break, and then any blank lines.
_LINE = re.compile(r"(?P<text>\S[^\r\n]*+)(?:\r\n|\r|\n)?(?P<blank>\s*[\r\n])?")
_REQUEST_LINE = re.compile(
    r"(?i)(?:(?P<method>GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|GRPC)\s++|(?=https?://|\{\{))(?P<url>\S.*)"
)
_HEADER = re.compile(r"(?P<name>[\w!$%&'*+.^`|~-]++)\s*+:\s*+(?P<value>.*)")
_NOT_CONTENT = re.compile(rf"#|//|{DEFINITION}")
_AFTER_BODY = re.compile(r">>?!?\s|<>\s|HTTP/[0-9]|\?\?\s")  # A script, a saved response or an assertion.
_HTTP_VERSION = r"(?:^|\s)HTTP/[0-9.]+(?: \(Prior Knowledge\))?$"

Fill = Callable[[str, int], str]
"""Puts in the values that a text's variables have at an offset."""


class Line(NamedTuple):
    text: str
    start: int
    follows_blank: bool


class Field(NamedTuple):
    """A part of a request, with its variables filled in."""

    value: str
    span: Span


class Body(NamedTuple):
    text: str
    span: Span
    offsets: Pieces
    unquoted_unknowns: list[tuple[int, int]]
    """The ranges of `text` where an unresolved variable stands outside a string, and so might be any JSON text."""


class Request(NamedTuple):
    method: Field
    url: Field
    headers: list[tuple[str, Field]]
    body: Body


def find_request_line(text: str, *, start: int, end: int) -> int | None:
    """The offset of the first line between two offsets that starts a request."""
    in_script = False
    for line in _content_lines(text, start=start, end=end):
        if in_script or line.text.startswith("< {%"):
            in_script = not line.text.endswith("%}")
        elif _REQUEST_LINE.match(line.text):
            return line.start
    return None


def read_request(text: str, *, start: int, end: int, fill: Fill) -> Request:
    """The request whose request line is at `start`."""
    lines = _content_lines(text, start=start, end=end)
    first = _REQUEST_LINE.match(next(lines).text)
    assert first is not None
    url = _without_version(first["url"])
    url_start, url_end = start + first.start("url"), start + first.start("url") + len(url)
    headers: list[tuple[str, Field]] = []
    body_lines: Iterator[Line] = iter(())
    for line in lines:
        if line.follows_blank:
            body_lines = chain([line], lines)
            break
        if header := _HEADER.match(line.text):
            span = Span(
                start=line.start,
                end=line.start + header.end("name"),
                value_start=line.start + header.start("value"),
                value_end=line.start + header.end("value"),
            )
            headers.append((header["name"], Field(value=fill(header["value"], line.start), span=span)))
        elif not headers and _continues_url(line.text):
            url += _without_version(line.text)
            url_end = line.start + len(line.text)
        else:
            body_lines = chain([line], lines)  # People leave out the blank line before the body.
            break
    method_end = start + len(first["method"] or first["url"])
    return Request(
        method=Field(value=(first["method"] or "GET").upper(), span=_span(start, method_end)),
        url=Field(value=fill(url, start), span=_span(url_start, url_end)),
        headers=headers,
        body=_read_body(body_lines, fill=fill, request_start=start),
    )


def _span(start: int, end: int) -> Span:
    return Span(start=start, end=end, value_start=start, value_end=end)


def _content_lines(text: str, *, start: int, end: int) -> Iterator[Line]:
    """The lines that are not blank, comments or definitions of variables."""
    follows_blank = False
    for match in _LINE.finditer(text, start, end):
        line, blank = match.groups()
        if not _NOT_CONTENT.match(line):
            yield Line(line.rstrip(), match.start(), follows_blank)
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
    for line in lines:
        if _AFTER_BODY.match(line.text):
            break
        if text.tell() == 0:
            start = line.start
        end = line.start + len(line.text)
        for piece in _pieces(line, fill):
            offsets.add(own_start=text.tell(), source_start=piece.start)
            if piece.has_unquoted_unknown:
                unquoted_unknowns.append((text.tell(), text.tell() + len(piece.text)))
            text.write(piece.text)
    offsets.add(own_start=text.tell(), source_start=end)
    return Body(
        text=text.getvalue(),
        span=Span(start=start, end=start + 1, value_start=start, value_end=end),
        offsets=offsets,
        unquoted_unknowns=unquoted_unknowns,
    )


class _Piece(NamedTuple):
    text: str
    start: int
    has_unquoted_unknown: bool = False


def _pieces(line: Line, fill: Fill) -> Iterator[_Piece]:
    """A line of a body, split around its variables."""
    position = 0
    in_string = False
    for reference in re.finditer(REFERENCE, line.text):
        before = line.text[position : reference.start()]
        yield _Piece(text=before, start=line.start + position)
        in_string = _with_unknowns_as_json(before, in_string=in_string).ends_in_string
        value = _with_unknowns_as_json(fill(reference[0], line.start), in_string=in_string)
        yield _Piece(value.text, start=line.start + reference.start(), has_unquoted_unknown=value.has_unquoted_unknown)
        in_string, position = value.ends_in_string, reference.end()
    yield _Piece(text=line.text[position:] + "\n", start=line.start + position)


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
