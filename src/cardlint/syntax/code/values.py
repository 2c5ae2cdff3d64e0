"""The values of expressions. Each knows the code that it was written in."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from cardlint.model.unknown import Unknown, joined
from cardlint.model.values import Json
from cardlint.syntax.code.tree import Expression

MAX_TEXT_LENGTH = 100_000
MAX_TEXT_PARTS = 100


class Scalar(NamedTuple):
    """A string, number, boolean or null, or MISSING for JavaScript's `undefined`."""

    place: Expression
    value: Json


class Unread(NamedTuple):
    """A value that cannot be read. `guess` is one that it may have: a default, or what it was before a change."""

    place: Expression
    unknown: Unknown
    guess: "Value | None" = None


class ListValue(NamedTuple):
    """An Unread item stands for any number of items."""

    place: Expression
    items: "Sequence[Value]"


class Field(NamedTuple):
    key: Expression
    value: "Value"


class ObjectValue(NamedTuple):
    place: Expression
    fields: Mapping[str, Field] = MappingProxyType({})
    type: str = ""
    """The dotted path of its type. It is empty for a plain object or map."""
    arguments: "Sequence[Value]" = ()
    """What its constructor is given by position."""
    rest: str | None = None
    """The name of the code that may add members, if there is any."""


Value = Scalar | Unread | ListValue | ObjectValue


def likely(value: Value) -> Value:
    """The value, or else the best guess at it."""
    while isinstance(value, Unread) and value.guess is not None:
        value = value.guess
    return value


def known_text(value: Value | None) -> str | None:
    return value.value if isinstance(value, Scalar) and isinstance(value.value, str) else None


def size(value: Value) -> int:
    """About how much memory a value takes without what is inside it, in units of one item."""
    if isinstance(value, ListValue):
        return 1 + len(value.items)
    if isinstance(value, ObjectValue):
        return 1 + len(value.fields)
    text = value.unknown.text if isinstance(value, Unread) else known_text(value)
    return 1 + len(text or "") // 20


def is_empty(value: Value) -> bool:
    """Whether the value is an empty string, list or object, or null."""
    if isinstance(value, ListValue):
        return not value.items
    if isinstance(value, ObjectValue):
        return not (value.fields or value.arguments or value.rest)
    return isinstance(value, Scalar) and (value.value == "" or not isinstance(value.value, str | int | float))


def concatenate(place: Expression, parts: Sequence[Value | str]) -> Value | None:
    """The parts as one string. None when it is too long, or has a part that languages print in different ways."""
    pieces: list[str | Unknown] = []
    length = 0
    for part in parts:
        plain = part.value if isinstance(part, Scalar) else part
        if isinstance(part, Unread):
            pieces.append(part.unknown)
            length += len(part.unknown.text)
        elif type(plain) in (str, int):
            pieces.append(str(plain))
            length += len(str(plain))
        else:
            return None
        if length > MAX_TEXT_LENGTH:
            return None
    text = joined(pieces)
    if isinstance(text, str):
        return Scalar(place, text)
    return Unread(place, text) if len(text.parts) <= MAX_TEXT_PARTS else None
