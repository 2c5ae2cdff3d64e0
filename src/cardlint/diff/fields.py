"""One place in a card, as it was and as it is, and what can be said about values that may be unknown.

The same expression is the same value. Known text that changes around the same unknown is a change. Any other question
about an unknown value raises Undecided.
"""

from collections.abc import Hashable
from typing import NamedTuple

from cardlint.model.unknown import OpenObject, Undecided, Unknown, member, unknown_paths
from cardlint.model.values import Json, Node, Path


class Field(NamedTuple):
    """A value of the old card beside its counterpart in the new one. An absent value is None."""

    old: Json
    new: Json
    old_path: Path = ()
    new_path: Path = ()

    @classmethod
    def of(cls, old: Node, new: Node) -> "Field":
        return cls(old=old.value, new=new.value, old_path=old.path, new_path=new.path)

    def get(self, key: str) -> "Field":
        return Field(
            old=member(self.old, key),
            new=member(self.new, key),
            old_path=(*self.old_path, key),
            new_path=(*self.new_path, key),
        )

    @property
    def old_items(self) -> list[Node]:
        return items(self.old, self.old_path)

    @property
    def new_items(self) -> list[Node]:
        return items(self.new, self.new_path)

    @property
    def is_same(self) -> bool:
        return frozen(self.old) == frozen(self.new)

    def differs(self) -> bool:
        """Raises Undecided where that depends on an unknown value."""
        return differs(self.old, self.new)


def items(value: Json, path: Path) -> list[Node]:
    """The items of a list. A list that is unknown as a whole has one unknown item."""
    return [Node(value, path)] if isinstance(value, Unknown) else Node(value, path).items()


def text_of(value: Json) -> str | Unknown:
    """A string that may be absent or unknown."""
    return value if isinstance(value, str | Unknown) else ""


def is_blank(value: Json) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_any_number_of_items(item: Json) -> bool:
    """An unknown item with known text around it is one string. Any other may be no item at all, or many."""
    return isinstance(item, Unknown) and len(item.parts) == len(item.holes)


def has_unknown(value: Json) -> bool:
    return next(unknown_paths(value), None) is not None


def expressions(value: Json) -> tuple[str, ...]:
    """The unknown expressions in one string. A known value has none."""
    return tuple(hole.expression for hole in value.holes) if isinstance(value, Unknown) else ()


def frozen(value: Json) -> Hashable:
    """A value in a form that can be compared and hashed, whatever is unknown in it."""
    if isinstance(value, Unknown):
        return Unknown, value.text
    if isinstance(value, dict):
        rest = value.rest if isinstance(value, OpenObject) else None
        return dict, rest, frozenset((key, frozen(child)) for key, child in value.items())
    if isinstance(value, list | tuple):
        return list, tuple(frozen(item) for item in value)
    # Python holds true equal to 1, and JSON does not.
    return isinstance(value, bool), value


def differs(old: Json, new: Json) -> bool:
    """Whether two values differ. Raises Undecided where that depends on an unknown value."""
    if frozen(old) == frozen(new):
        return False
    if not has_unknown(old) and not has_unknown(new):
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return _any_differs([(member(old, key), member(new, key)) for key in {**old, **new}])
    if isinstance(old, list) and isinstance(new, list) and any(map(is_any_number_of_items, [*old, *new])):
        raise Undecided
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return _any_differs(list(zip(old, new, strict=True)))
    if expressions(old) != expressions(new):
        raise Undecided
    return True


def _any_differs(pairs: list[tuple[Json, Json]]) -> bool:
    """One certain difference settles it, whatever else is unknown."""
    for before, after in pairs:
        try:
            if differs(before, after):
                return True
        except Undecided:
            continue
    raise Undecided


def as_written(value: Json) -> Json:
    """Plain JSON, with each unknown value as the file spells it."""
    if isinstance(value, Unknown):
        return value.written
    if isinstance(value, dict):
        return {key: as_written(child) for key, child in value.items()}
    if isinstance(value, list):
        return [as_written(item) for item in value]
    return value
