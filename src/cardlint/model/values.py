"""JSON values, and paths into them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Json = Any
Object = dict[str, Any]
Path = tuple[str | int, ...]

MISSING: Any = object()
"""Stands for a value that is not there, where None would mean JSON's null."""
MAX_BYTES = 64 * 1024 * 1024
MAX_DEPTH = 200


class UsageError(Exception):
    """cardlint could not run as asked. The message says why, and what to do."""


class Node(NamedTuple):
    """A value, and where it stands in its document."""

    value: Json
    path: Path

    def get(self, key: str) -> "Node":
        """A member. Its value is None when it is absent, or when this is not an object."""
        return Node(self.value.get(key) if isinstance(self.value, dict) else None, (*self.path, key))

    def items(self) -> "list[Node]":
        """The items of an array. Any other value has none."""
        if not isinstance(self.value, list):
            return []
        return [Node(value, (*self.path, index)) for index, value in enumerate(self.value)]

    def members(self) -> "list[tuple[str, Node]]":
        """The members of an object. Any other value has none."""
        if not isinstance(self.value, dict):
            return []
        return [(key, self.get(key)) for key in self.value]


def pointer(path: Path) -> str:
    """A path as a JSON Pointer (RFC 6901)."""
    return "".join(["/" + str(step).replace("~", "~0").replace("/", "~1") for step in path])


def value_at(value: Json, path: Path) -> Json:
    """The value at a path, or MISSING."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step, MISSING)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return MISSING
    return value


def existing_part(value: Json, path: Path) -> Path:
    """A path, or its nearest parent that exists."""
    while path and value_at(value, path) is MISSING:
        path = path[:-1]
    return path


def same(left: Json, right: Json) -> bool:
    """JSON equality. Python's own takes true to be equal to 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return set(left) == set(right) and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def walk(node: Node) -> Iterator[Node]:
    """A node and everything under it, in document order."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        if isinstance(node.value, dict):
            stack += [member for _, member in reversed(node.members())]
        elif isinstance(node.value, list):
            stack += reversed(node.items())


class Origins:
    """Maps paths in a rewritten value back to the value that it was made from."""

    def __init__(self, earlier: "Origins | None" = None) -> None:
        """`earlier` is for a value that was itself rewritten from another."""
        self.moves: dict[Path, Path] = {}
        """Where each part that moved was before, by its new path."""
        self._earlier = earlier

    def resolve(self, path: Path) -> Path:
        if self.moves:
            path = self._before_moving(path)
        return self._earlier.resolve(path) if self._earlier else path

    def _before_moving(self, path: Path) -> Path:
        for length in range(len(path), 0, -1):
            if path[:length] in self.moves:
                return self.moves[path[:length]] + path[length:]
        return path
