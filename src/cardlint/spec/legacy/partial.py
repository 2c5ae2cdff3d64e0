"""Reads and compares values that are only partly known, without raising Undecided.

A rule that meets an unknown value gives up. The 1.0 view cannot: it must keep everything else. So its questions have
three answers, True, False and None, where None means that an unknown value hides the answer.
"""

import json
from collections.abc import Iterable

from cardlint.model.unknown import Hole, OpenObject, Unknown, as_plain_json, member, unknown_paths, with_members
from cardlint.model.values import Json, Object, same

Answer = bool | None


def items(value: Json) -> list[Json]:
    """The items of a list. An unknown list is one unknown item, and any other value has none."""
    if isinstance(value, Unknown):
        return [value]
    return value if isinstance(value, list) else []


def has_unknown(value: Json) -> bool:
    return any(True for _ in unknown_paths(value))


def unknown_made_of(value: Json) -> Unknown:
    """An Unknown for something that depends on a partly known value. It changes whenever that value does."""
    return Unknown(Hole(json.dumps(as_plain_json(value), ensure_ascii=False, sort_keys=True)))


def deep_copy(value: Json) -> Json:
    """A copy that shares no object or list with the original. Open objects stay open."""
    if isinstance(value, dict):
        return with_members(value, {key: deep_copy(item) for key, item in value.items()})
    if isinstance(value, list):
        return [deep_copy(item) for item in value]
    return value


def without(owner: Object, *keys: str) -> Object:
    return with_members(owner, {key: value for key, value in owner.items() if key not in keys})


def is_present(value: Json) -> Answer:
    return None if isinstance(value, Unknown) else value is not None


def any_of(answers: Iterable[Answer]) -> Answer:
    every = set(answers)
    if True in every:
        return True
    return None if None in every else False


def all_of(answers: Iterable[Answer]) -> Answer:
    every = set(answers)
    if False in every:
        return False
    return None if None in every else True


def equal(left: Json, right: Json) -> Answer:
    """Whether two values are the same JSON. The same expression is taken to have the same value."""
    if isinstance(left, Unknown) and isinstance(right, Unknown) and left.text == right.text:
        return True
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        return None
    if isinstance(left, dict) and isinstance(right, dict):
        answers = [equal(member(left, key), member(right, key)) for key in left.keys() | right.keys()]
        if isinstance(left, OpenObject) or isinstance(right, OpenObject):
            answers.append(None)
        return all_of(answers)
    if isinstance(left, list) and isinstance(right, list):
        return _equal_lists(left, right)
    return same(left, right)


def _equal_lists(left: list[Json], right: list[Json]) -> Answer:
    answer = len(left) == len(right) and all_of(map(equal, left, right))
    has_unknown_length = any(isinstance(item, Unknown) for item in [*left, *right])
    return None if has_unknown_length and not answer else answer
