"""Positions in JSON text, found only when asked for."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from json.decoder import scanstring  # type: ignore[attr-defined]
from typing import NamedTuple

from cardlint.model.values import Path

_GAP = re.compile(r"[ \t\r\n]*+[,:]?[ \t\r\n]*+").match
_SCAN = json.JSONDecoder().scan_once  # type: ignore[attr-defined]


class Span(NamedTuple):
    """`start` to `end` is what a finding marks: a member's key, else the value. The value starts at `value`."""

    start: int
    end: int
    value: int
    exact: bool = True


Locator = Callable[[Path], Span]
OffsetMap = Callable[[int], int]


class JsonText:
    """Valid JSON text. A container is scanned as far as a question needs, and never twice."""

    def __init__(self, text: str, has_duplicates: bool = False) -> None:
        self.text = text
        self._has_duplicates = has_duplicates
        self._scans: dict[int, tuple[dict[str | int, Span], Iterator[tuple[str | int, Span]]]] = {}

    def _skip_gap(self, offset: int) -> int:
        """Past white space and one comma or colon."""
        return _GAP(self.text, offset).end()  # type: ignore[union-attr]

    def value_end(self, offset: int) -> int:
        return int(_SCAN(self.text, offset)[1])

    def _unnamed(self, offset: int) -> Span:
        return Span(offset, offset + 1 if self.text[offset] in "{[" else self.value_end(offset), offset)

    def children(self, container: int) -> Iterator[tuple[str | int, Span]]:
        """The members or items of the value at an offset."""
        text, skip, index = self.text, self._skip_gap, 0
        opener = text[container]
        at = skip(container + 1) if opener in "{[" else 0
        while at and text[at] not in "}]":
            if opener == "{":
                key, end = scanstring(text, at + 1)
                span = Span(at, end, skip(end))
            else:
                key, span, index = index, self._unnamed(at), index + 1
            yield key, span
            at = skip(_SCAN(text, span.value)[1])

    def _child(self, container: int, step: str | int) -> Span | None:
        if container not in self._scans:
            self._scans[container] = {}, self.children(container)
        known, rest = self._scans[container]
        # Of duplicate keys the last one counts, as it does in the parsed value.
        while (step not in known or self._has_duplicates) and (child := next(rest, None)):
            known[child[0]] = child[1]
        return known.get(step)

    def locate(self, path: Path) -> Span:
        """Where a path is, or else its nearest existing parent."""
        span = self._unnamed(self._skip_gap(0))
        for step in path:
            child = self._child(span.value, step)
            if child is None:
                return span._replace(exact=False)
            span = child
        return span


def stitched(joints: list[tuple[int, int]]) -> OffsetMap:
    """Maps offsets in a text made of pieces. Each joint is a piece's (own offset, offset in the source)."""

    def to_source(offset: int) -> int:
        index = bisect_right(joints, offset, key=lambda joint: joint[0]) - 1
        own, source = joints[index]
        limit = joints[index + 1][1] if index + 1 < len(joints) else source + offset
        return min(source + offset - own, max(limit, source))

    return to_source


def inside_string(text: str, quote: int) -> OffsetMap:
    """Maps offsets in the decoded value of the JSON string at `quote` to offsets in its source."""
    joints, lost = [(0, quote + 1)], quote + 1
    escapes = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|(?-i:\\u....)|\\.")
    for escape in escapes.finditer(text, quote, scanstring(text, quote + 1)[1]):
        lost += len(escape[0]) - 1
        joints.append((escape.end() - lost, escape.end()))
    return stitched(joints)


def shifted(span: Span, to_source: OffsetMap) -> Span:
    return Span(to_source(span.start), to_source(span.end), to_source(span.value), span.exact)


class Lines:
    """Turns offsets into lines and columns, both counted from 1."""

    def __init__(self, text: str) -> None:
        if "\r" in text:
            text = text.replace("\r\n", " \n").replace("\r", "\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n")[:-1])]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1
