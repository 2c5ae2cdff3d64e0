"""A small cache for an object's own method."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


class RecentResults(Generic[Key, Result]):
    """The results for the keys that were used last.

    `lru_cache` around a bound method makes a reference cycle. The command runs with the garbage collector off, so
    that would keep every file in memory to the end.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: dict[Key, Result] = {}

    def get(self, key: Key, compute: Callable[[Key], Result]) -> Result:
        result = self._results.pop(key) if key in self._results else compute(key)
        self._results[key] = result
        if len(self._results) > self._size:
            del self._results[next(iter(self._results))]
        return result
