"""JSON values, and paths into them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Json = Any
Object = dict[str, Any]
Path = tuple[str | int, ...]

MISSING: Any = object()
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
        """The items of an array; none for any other value."""
        values = self.value if isinstance(self.value, list) else ()
        return [Node(value, (*self.path, index)) for index, value in enumerate(values)]

    def members(self) -> "list[tuple[str, Node]]":
        """The members of an object; none for any other value."""
        return [(key, self.get(key)) for key in self.value] if isinstance(self.value, dict) else []


def pointer(path: Path) -> str:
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


def same(left: Json, right: Json) -> bool:
    """JSON equality. Python's own holds true equal to 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def walk(node: Node) -> Iterator[Node]:
    """A node and everything under it, in document order."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        value, path = node
        if isinstance(value, dict):
            stack.extend([Node(value[key], (*path, key)) for key in reversed(value)])
        elif isinstance(value, list):
            stack.extend(reversed(node.items()))


class Origins:
    """Maps paths in a rewritten value back to the value that it was made from."""

    def __init__(self, earlier: "Origins | None" = None) -> None:
        self.moves: dict[Path, Path] = {}
        self._earlier = earlier

    def resolve(self, path: Path) -> Path:
        for length in range(len(path), 0, -1) if self.moves else ():
            if path[:length] in self.moves:
                path = self.moves[path[:length]] + path[length:]
                break
        return self._earlier.resolve(path) if self._earlier else path
