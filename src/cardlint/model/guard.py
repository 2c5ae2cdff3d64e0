"""Containers that raise Undecided when a check reads an unknown value from them.

Checks get a guarded copy of a document that has unknown values, so no check has to test for one. A document with
none is passed as it is.
"""

from collections.abc import Iterator
from typing import Any

from cardlint.model.unknown import OpenObject, Undecided, Unknown
from cardlint.model.values import MISSING, Json


def _known(value: Json) -> Json:
    if isinstance(value, Unknown):
        raise Undecided
    return value


class GuardedObject(dict[str, Any]):
    def __getitem__(self, key: str) -> Json:
        if key not in self:
            raise KeyError(key)
        return _known(super().__getitem__(key))

    def __contains__(self, key: object) -> bool:
        """An unknown member may turn out to be absent, as `None` and `undefined` are."""
        return _known(super().get(key, MISSING)) is not MISSING  # type: ignore[call-overload]

    def get(self, key: str, default: Json = None, /) -> Json:
        return self[key] if key in self else default  # noqa: SIM401

    def items(self) -> Iterator[tuple[str, Json]]:  # type: ignore[override]
        return ((key, self[key]) for key in self)

    def values(self) -> Iterator[Json]:  # type: ignore[override]
        return (self[key] for key in self)


class GuardedOpenObject(GuardedObject, OpenObject):
    """Asking for a member that it lacks, or for all of its members, is undecided too."""

    def __contains__(self, key: object) -> bool:
        if not super().__contains__(key):
            raise Undecided
        return True

    def __iter__(self) -> Iterator[str]:
        yield from dict.keys(self)
        raise Undecided

    def keys(self) -> Iterator[str]:  # type: ignore[override]
        return iter(self)

    def __bool__(self) -> bool:
        if not dict.__len__(self):
            raise Undecided
        return True

    def __len__(self) -> int:
        raise Undecided

    def __eq__(self, other: object) -> bool:
        raise Undecided

    __ne__ = __eq__


class GuardedList(list[Any]):
    """A list with an unknown item, which stands for any number of items."""

    def __getitem__(self, index: Any) -> Json:
        return _known(super().__getitem__(index))

    def __iter__(self) -> Iterator[Json]:
        return (_known(item) for item in super().__iter__())

    def __contains__(self, value: object) -> bool:
        if not any(item == value for _, item in known_items(self)):
            raise Undecided
        return True

    def __bool__(self) -> bool:
        if not known_items(self):
            raise Undecided
        return True

    def __len__(self) -> int:
        raise Undecided

    def __eq__(self, other: object) -> bool:
        raise Undecided

    __ne__ = __eq__


def guarded(value: Json) -> Json:
    """A copy of a value from which no unknown value can be read."""
    if isinstance(value, dict):
        members = {key: guarded(member) for key, member in dict.items(value)}
        if isinstance(value, OpenObject):
            return GuardedOpenObject(members, rest=value.rest)
        if any(isinstance(member, Unknown) for member in members.values()):
            return GuardedObject(members)
        return members
    if isinstance(value, list):
        items = [guarded(item) for item in list.__iter__(value)]
        return GuardedList(items) if any(isinstance(item, Unknown) for item in items) else items
    return value


def peek(container: Json, key: str) -> Json:
    """A member as it is, even if it is an Unknown. None where it is absent, or the container is not an object."""
    return dict.get(container, key) if isinstance(container, dict) else None


def known_items(value: Json) -> list[tuple[int, Json]]:
    """The items that can be read, each with its index. A value that is not a list has none."""
    if not isinstance(value, list):
        return []
    return [(index, item) for index, item in enumerate(list.__iter__(value)) if not isinstance(item, Unknown)]


def known_members(value: Json) -> list[tuple[str, Json]]:
    """The members that can be read. A value that is not an object has none."""
    if not isinstance(value, dict):
        return []
    return [(key, member) for key, member in dict.items(value) if not isinstance(member, Unknown)]
