"""Values that cannot be read: a placeholder in a card, a variable in a fixture, or an expression in code.

A document's value is plain JSON with two additions. An `Unknown` may stand wherever a value does; as an item of a
list it stands for any number of items. An `OpenObject` is an object that other code may add members to.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, NoReturn

from cardlint.model.values import Json, Path

_PLACEHOLDER = (
    r"\$\{(?P<shell>[^{}]{1,200})\}|\{\{(?P<braces>[^{}]{1,200})\}\}|__(?P<underscores>[A-Z][A-Z0-9_]{0,80}?)__"
)


class Undecided(Exception):
    """A check read an unknown value, so it cannot give an answer. The rule runner catches this."""


class Hole(NamedTuple):
    """The part of a value that cannot be read.

    Two holes with the same `expression` are taken to have the same value. `variable` is the name under which the
    config's [vars] can fill the hole, and `default` is what the code falls back on when that variable is not set.
    `written` is the hole as the file spells it, where that is not `${expression}`.
    """

    expression: str
    variable: str | None = None
    default: str | None = None
    written: str | None = None


class Unknown:
    """A value that cannot be read, as a sequence of holes and the known text around them.

    Using it as a value raises Undecided, so that no check can take it for something that it is not.
    """

    __slots__ = ("parts",)

    def __init__(self, *parts: str | Hole) -> None:
        self.parts = parts

    @property
    def holes(self) -> list[Hole]:
        return [part for part in self.parts if isinstance(part, Hole)]

    @property
    def text(self) -> str:
        """The value with each hole as `${expression}`. Equal texts mean equal values."""
        return "".join(part if isinstance(part, str) else "${" + part.expression + "}" for part in self.parts)

    @property
    def written(self) -> str:
        """The value with each hole as the file spells it."""
        return "".join(part if isinstance(part, str) else part.written or Unknown(part).text for part in self.parts)

    def __repr__(self) -> str:
        return f"Unknown({self.text!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Unknown, self.parts

    def _undecided(self, *_: object) -> NoReturn:
        raise Undecided

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise Undecided

    __bool__ = __eq__ = __ne__ = __lt__ = __gt__ = __hash__ = _undecided
    __len__ = __iter__ = __contains__ = __getitem__ = __str__ = __format__ = _undecided


class OpenObject(dict[str, Any]):
    """An object that may have more members than these. A member that it lacks is unknown, not missing."""

    def __init__(self, members: Mapping[str, Json] | Iterable[tuple[str, Json]] = (), rest: str = "…") -> None:
        super().__init__(members)
        self.rest = rest
        """The expression that may add members, such as `**extra`."""


def member(owner: Json, key: str) -> Json:
    """A member of an object: None if it is absent or null, and an Unknown if it cannot be read or may be added."""
    if isinstance(owner, Unknown):
        return Unknown(Hole(f"{owner.text}.{key}"))
    if isinstance(owner, OpenObject) and key not in owner:
        return Unknown(Hole(f"{owner.rest}.{key}"))
    return owner.get(key) if isinstance(owner, dict) else None


def with_members(original: Json, members: Mapping[str, Json]) -> dict[str, Json]:
    """A new object with these members, which is open if the original is. Use it in place of `dict(…)` to copy."""
    if isinstance(original, OpenObject):
        return OpenObject(members, rest=original.rest)
    return dict(members)


def joined(parts: Iterable[str | Hole | Unknown]) -> str | Unknown:
    """The pieces as one string, or as one Unknown if any of them is not known."""
    merged: list[str | Hole] = []
    for part in parts:
        for piece in part.parts if isinstance(part, Unknown) else [part]:
            if isinstance(piece, str) and merged and isinstance(merged[-1], str):
                merged[-1] += piece
            elif piece != "":
                merged.append(piece)
    texts = [piece for piece in merged if isinstance(piece, str)]
    if len(texts) == len(merged):
        return "".join(texts)
    return Unknown(*merged)


def filled(value: Unknown, variables: Mapping[str, str]) -> str | Unknown:
    """The value with each hole that names one of the variables replaced by its text."""
    return joined(variables.get(part.variable or "", part) if isinstance(part, Hole) else part for part in value.parts)


def with_placeholders(text: str) -> str | Unknown:
    """The text with each `${NAME}`, `{{name}}` or `__NAME__` as a hole."""
    if "{" not in text and "__" not in text:
        return text
    parts: list[str | Hole] = []
    position = 0
    for match in re.finditer(_PLACEHOLDER, text):
        expression = (match["shell"] or match["braces"] or match["underscores"]).strip()
        name, has_default, default = expression.partition(":-")
        hole = Hole(expression=name, variable=name, default=default if has_default else None, written=match[0])
        parts += [text[position : match.start()], hole]
        position = match.end()
    return joined([*parts, text[position:]])


def unknown_paths(value: Json, path: Path = ()) -> Iterator[Path]:
    """The path of each unknown value and of each open object, in document order."""
    if isinstance(value, Unknown | OpenObject):
        yield path
    if isinstance(value, dict):
        for key, member in dict.items(value):
            yield from unknown_paths(member, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(list.__iter__(value)):
            yield from unknown_paths(item, (*path, index))


def as_plain_json(value: Json) -> Json:
    """A copy that any JSON library can take, with each unknown value as its `${…}` text."""
    if isinstance(value, Unknown):
        return value.text
    if isinstance(value, dict):
        return {key: as_plain_json(member) for key, member in dict.items(value)}
    if isinstance(value, list):
        return [as_plain_json(item) for item in list.__iter__(value)]
    return value
