"""Positions in JSON text, found only when asked for."""

import json
import re
from json.decoder import scanstring  # type: ignore[attr-defined]

from cardlint.model.document import Span
from cardlint.model.values import Path
from cardlint.syntax.offsets import OffsetMap, Pieces
from cardlint.syntax.recent import RecentResults

_GAP = re.compile(r"[ \t\r\n]*+[,:]?[ \t\r\n]*+")
_ESCAPE = r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\."
_REMEMBERED_CONTAINERS = 256

# This decoder keeps no object that it reads, so passing over a large value takes little memory.
_skip_value = json.JSONDecoder(object_pairs_hook=len).scan_once  # type: ignore[attr-defined]


class JsonText:
    """Valid JSON text, in which paths can be found."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._scans: RecentResults[int, dict[str | int, Span]] = RecentResults(_REMEMBERED_CONTAINERS)
        end = len(text)
        while text[end - 1] in " \t\r\n":
            end -= 1
        self._root = self._without_key(self._after_gap(0), end)

    def locate(self, path: Path) -> Span:
        """Where a path is, or else its nearest existing parent."""
        span = self._root
        for step in path:
            child = self.children(span.value_start).get(step)
            if child is None:
                return span._replace(exact=False)
            span = child
        return span

    def children(self, container: int) -> dict[str | int, Span]:
        """The members or items of the value at an offset. Of duplicate keys the last counts, as it does in a parse."""
        return self._scans.get(container, self._scan_children)

    def _scan_children(self, container: int) -> dict[str | int, Span]:
        text = self.text
        children: dict[str | int, Span] = {}
        if text[container] not in "{[":
            return children
        is_object = text[container] == "{"
        start = self._after_gap(container + 1)
        while text[start] not in "}]":
            if is_object:
                key, key_end = scanstring(text, start + 1)
                value_start = self._after_gap(key_end)
                value_end = _skip_value(text, value_start)[1]
                children[key] = Span(start, key_end, value_start, value_end)
            else:
                value_end = _skip_value(text, start)[1]
                children[len(children)] = self._without_key(start, value_end)
            start = self._after_gap(value_end)
        return children

    def _after_gap(self, offset: int) -> int:
        """The offset after white space and one comma or colon."""
        return _GAP.match(self.text, offset).end()  # type: ignore[union-attr]

    def _without_key(self, start: int, end: int) -> Span:
        """With no key to mark, a finding marks a whole scalar, or the bracket that opens a container."""
        marked_end = start + 1 if self.text[start] in "{[" else end
        return Span(start=start, end=marked_end, value_start=start, value_end=end)


def inside_string(text: str, quote: int) -> OffsetMap:
    """Maps offsets in the decoded value of the JSON string at `quote` to offsets in the text."""
    pieces = Pieces()
    shift = quote + 1
    pieces.add(own_start=0, source_start=shift)
    for escape in re.compile(_ESCAPE).finditer(text, quote, scanstring(text, quote + 1)[1]):
        shift += len(escape[0]) - 1
        pieces.add(own_start=escape.end() - shift, source_start=escape.end())
    return pieces
