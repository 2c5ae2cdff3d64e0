"""Lists whose items are made when they are asked for, so that a long recording is never in memory as values."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from cardlint.model.values import Node

LARGE_TEXT = 1024 * 1024
"""Parsed JSON takes about ten times the memory of its text. A text longer than this is parsed item by item."""

Source = TypeVar("Source")
Item = TypeVar("Item")


class LazyList(list[Item]):
    """A read-only list that makes an item from its index at each access, and remembers only the last few.

    It is a `list` so that paths lead through it as through any JSON array. Code written in C, such as `json.dumps`,
    sees an empty list, so give such code the items and never the whole.
    """

    def __init__(self, length: int, make_item: Callable[[int], Item]) -> None:
        super().__init__()
        self._indexes = range(length)
        self._make_item = lru_cache(maxsize=2)(make_item)

    def __len__(self) -> int:
        return len(self._indexes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            indexes = self._indexes[index]
            return LazyList(len(indexes), lambda position: self._make_item(indexes[position]))
        return self._make_item(self._indexes[index])

    def __iter__(self) -> Iterator[Item]:
        return map(self._make_item, self._indexes)

    def __reversed__(self) -> Iterator[Item]:
        return map(self._make_item, reversed(self._indexes))

    def __contains__(self, value: object) -> bool:
        return any(item == value for item in self)

    def __eq__(self, other: object) -> bool:
        return list(iter(self)) == other

    def __ne__(self, other: object) -> bool:
        return not self == other


def mapped(sources: Sequence[Source], make_item: Callable[[Source], Item], *, like: Sequence[Any]) -> list[Item]:
    """An item for each source: made on demand if `like` is a LazyList, and at once if it is not."""
    if isinstance(like, LazyList):
        return LazyList(len(sources), lambda index: make_item(sources[index]))
    return [make_item(source) for source in sources]


def item_nodes(array: Node) -> list[Node]:
    """What `Node.items` gives, except that a lazy array stays lazy."""
    if not isinstance(array.value, LazyList):
        return array.items()
    values, path = array
    return LazyList(len(values), lambda index: Node(values[index], (*path, index)))
