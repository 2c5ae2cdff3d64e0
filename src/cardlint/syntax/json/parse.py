"""Strict JSON. The standard library's C parser reads; the text is looked at again only to explain an error."""

import json
import math
from typing import NamedTuple, NoReturn

from cardlint.model.document import ReadError
from cardlint.model.values import MAX_DEPTH, MISSING, Json, Object
from cardlint.syntax.json import errors
from cardlint.syntax.limits import MAX_DIGITS


class Parsed(NamedTuple):
    """`value` is MISSING when the text could not be read. Duplicate keys are errors beside a value."""

    value: Json
    errors: list[ReadError]


class _DuplicateKeyError(ValueError):
    pass


def _object_with_unique_keys(pairs: list[tuple[str, Json]]) -> Object:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise _DuplicateKeyError
    return members


def _refuse_number(literal: str) -> NoReturn:
    raise ValueError(literal)


def _float(literal: str) -> float:
    number = float(literal)
    if math.isinf(number):
        _refuse_number(literal)
    return number


def _integer(literal: str) -> int:
    if len(literal) > MAX_DIGITS:
        _refuse_number(literal)
    return int(literal)


STRICT_DECODER = json.JSONDecoder(
    parse_constant=_refuse_number, parse_float=_float, parse_int=_integer, object_pairs_hook=_object_with_unique_keys
)
"""Raises ValueError for all that `parse` reports, except for nesting that is too deep."""

_DECODER_WITH_DUPLICATES = json.JSONDecoder(parse_constant=_refuse_number, parse_float=_float, parse_int=_integer)


def _check_keys(pairs: list[tuple[str, Json]]) -> None:
    if len(dict(pairs)) != len(pairs):
        raise _DuplicateKeyError


CHECKING_DECODER = json.JSONDecoder(
    parse_constant=_refuse_number, parse_float=_float, parse_int=_integer, object_pairs_hook=_check_keys
)
"""As strict, but it keeps no object, so that a value of any size takes little memory."""

PLAIN_DECODER = json.JSONDecoder()
"""For text in which the strict decoder has already found nothing wrong. It is twice as fast."""


def parse(text: str) -> Parsed:
    try:
        value, has_duplicates = _decode(text)
    except json.JSONDecodeError as error:
        return Parsed(MISSING, [errors.syntax_error(text, error)])
    except RecursionError:
        return Parsed(MISSING, [errors.depth_error(text)])
    except ValueError as error:
        return Parsed(MISSING, [errors.number_error(text, literal=str(error))])
    if _could_be_deep(text) and is_deeper_than(value, MAX_DEPTH):
        return Parsed(MISSING, [errors.depth_error(text)])
    return Parsed(value, errors.duplicate_keys(text) if has_duplicates else [])


def is_surely_right(text: str) -> bool:
    """A quicker test than `parse`, for a text whose value is not needed yet. After False, `parse` decides."""
    text = text.strip(" \t\r\n")
    try:
        _, end = CHECKING_DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return False
    return end == len(text) and not _could_be_deep(text)


def _could_be_deep(text: str) -> bool:
    return len(text) > 2 * MAX_DEPTH and text.count("[") + text.count("{") > MAX_DEPTH


def _decode(text: str) -> tuple[Json, bool]:
    try:
        return STRICT_DECODER.decode(text), False
    except _DuplicateKeyError:
        return _DECODER_WITH_DUPLICATES.decode(text), True


def is_deeper_than(value: Json, limit: int) -> bool:
    containers = [value] if type(value) in (dict, list) else []
    for _ in range(limit):
        containers = [
            child
            for parent in containers
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not containers:
            return False
    return True
