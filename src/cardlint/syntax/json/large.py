"""Parses a large JSON text so that its long arrays stay as text, and each item is parsed when it is asked for."""

import re
from array import array
from collections.abc import Collection

from cardlint.model.values import MAX_DEPTH, Json, Object, Path
from cardlint.syntax.json.parse import CHECKING_DECODER, PLAIN_DECODER, STRICT_DECODER, Parsed, is_deeper_than, parse
from cardlint.syntax.lazy import LARGE_TEXT, LazyList

_SPACE = r"[ \t\r\n]*+"
_LARGE_ITEM = LARGE_TEXT // 4
_MOSTLY = 0.9

ANY_ITEM = -1
"""In a lazy path, this stands for each item of a lazy array that is large itself."""


def parse_large(text: str, *, lazy_paths: Collection[Path]) -> Parsed:
    """What `parse` gives, except that an array at one of the paths is a LazyList."""
    scanner = _Scanner(text, lazy_paths)
    try:
        value = scanner.value(path=())
        if scanner.take() == "":
            return Parsed(value, [])
    except (ValueError, RecursionError):
        pass
    # The text has an error, which the ordinary parser can explain.
    return parse(text)


class _Scanner:
    """Walks the containers on the way to the lazy arrays, and leaves all else to the standard library's parser."""

    def __init__(self, text: str, lazy_paths: Collection[Path]) -> None:
        self._text = text
        self._lazy_paths = lazy_paths
        self._match_space = re.compile(_SPACE).match
        self._offset = 0
        self._lazy_length = 0
        """How much of the text so far is in lazy arrays."""

    def value(self, path: Path) -> Json:
        first = self._peek()
        if first == "[" and path in self._lazy_paths:
            start = self._offset
            items = self._lazy_array(path)
            self._lazy_length += self._offset - start
            return items
        if first == "{" and self._leads_to_lazy_array(path):
            return self._object(path)
        return self._whole_value(depth=len(path))

    def _leads_to_lazy_array(self, path: Path) -> bool:
        return any(lazy_path[: len(path)] == path for lazy_path in self._lazy_paths)

    def take(self) -> str:
        """The next character that is not white space, or nothing at the end of the text."""
        character = self._peek()
        self._offset += 1
        return character

    def _peek(self) -> str:
        self._offset = self._match_space(self._text, self._offset).end()  # type: ignore[union-attr]
        return self._text[self._offset : self._offset + 1]

    def _whole_value(self, *, depth: int) -> Json:
        self._peek()
        start = self._offset
        value, self._offset = STRICT_DECODER.raw_decode(self._text, start)
        if self._could_be_deep(start, depth=depth) and is_deeper_than(value, MAX_DEPTH - depth):
            raise ValueError
        return value

    def _could_be_deep(self, start: int, *, depth: int) -> bool:
        """For the value that has just been passed."""
        if self._offset - start <= 2 * (MAX_DEPTH - depth):
            return False
        brackets = self._text.count("[", start, self._offset) + self._text.count("{", start, self._offset)
        return brackets > MAX_DEPTH - depth

    def _has_member(self, *, closer: str, is_first: bool) -> bool:
        """Passes the bracket or the comma before a member, or else the bracket that closes the container."""
        if is_first:
            self.take()
        if self._peek() == closer:
            self.take()
            return False
        if not is_first and self.take() != ",":
            raise ValueError
        return True

    def _object(self, path: Path) -> Object:
        members: Object = {}
        while self._has_member(closer="}", is_first=not members):
            key = self._whole_value(depth=0)
            if not isinstance(key, str) or key in members or self.take() != ":":
                raise ValueError
            members[key] = self.value((*path, key))
        return members

    def _lazy_array(self, path: Path) -> list[Json]:
        starts = array("q")
        large_items: dict[int, Json] = {}
        while self._has_member(closer="]", is_first=not starts):
            self._peek()
            start = self._offset
            _, self._offset = CHECKING_DECODER.raw_decode(self._text, start)
            if self._offset - start > _LARGE_ITEM and self._leads_to_lazy_array((*path, ANY_ITEM)):
                self._offset = start
                lazy_before = self._lazy_length
                item = self.value((*path, ANY_ITEM))
                # An item that is large for another reason takes too much memory to keep.
                if self._lazy_length - lazy_before > (self._offset - start) * _MOSTLY:
                    large_items[len(starts)] = item
            elif self._could_be_deep(start, depth=len(path) + 1):
                self._offset = start
                self._whole_value(depth=len(path) + 1)
            starts.append(start)

        def item_at(index: int) -> Json:
            return (
                large_items[index] if index in large_items else PLAIN_DECODER.raw_decode(self._text, starts[index])[0]
            )

        return LazyList(len(starts), item_at)
