"""Parses a large JSON text so that its long arrays stay as text, and each item is parsed when it is asked for."""

import re
from array import array
from collections.abc import Collection

from cardlint.model.values import MAX_DEPTH, Json, Object, Path
from cardlint.syntax.json.parse import PLAIN_DECODER, STRICT_DECODER, Parsed, is_deeper_than, parse
from cardlint.syntax.lazy import LazyList

_SPACE = r"[ \t\r\n]*+"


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

    def value(self, path: Path) -> Json:
        first = self._peek()
        if first == "[" and path in self._lazy_paths:
            return self._lazy_array(path)
        if first == "{" and any(lazy_path[: len(path)] == path for lazy_path in self._lazy_paths):
            return self._object(path)
        return self._whole_value(depth=len(path))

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
        levels_left = MAX_DEPTH - depth
        brackets = self._text.count("[", start, self._offset) + self._text.count("{", start, self._offset)
        if brackets > levels_left and is_deeper_than(value, levels_left):
            raise ValueError
        return value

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
        while self._has_member(closer="]", is_first=not starts):
            self._peek()
            starts.append(self._offset)
            self._whole_value(depth=len(path) + 1)
        return LazyList(len(starts), lambda index: PLAIN_DECODER.raw_decode(self._text, starts[index])[0])
