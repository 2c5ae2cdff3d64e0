"""Pairs the items of an old and a new list by what identifies them."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

Item = TypeVar("Item")


class Matching(NamedTuple, Generic[Item]):
    pairs: list[tuple[Item, Item]]
    removed: list[Item]
    added: list[Item]


def match(olds: Iterable[Item], news: Iterable[Item], *, by: Iterable[Callable[[Item], Hashable]]) -> Matching[Item]:
    """Tries each identity in turn on the items that are still unpaired. An identity of None matches nothing."""
    pairs: list[tuple[Item, Item]] = []
    removed = list(olds)
    added = dict(enumerate(news))
    for identity in by:
        if not removed or not added:
            break
        waiting: dict[Hashable, deque[int]] = {}
        for index, new in added.items():
            waiting.setdefault(identity(new), deque()).append(index)
        waiting.pop(None, None)
        unpaired = []
        for old in removed:
            if candidates := waiting.get(identity(old)):
                pairs.append((old, added.pop(candidates.popleft())))
            else:
                unpaired.append(old)
        removed = unpaired
    return Matching(pairs=pairs, removed=removed, added=list(added.values()))
