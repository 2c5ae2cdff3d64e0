"""A quick yes or no: whether a value has the right keys, types and required fields, all the way down.

Most input is right, and this spares it the walk in rules/shape that explains what is wrong. It gives the verdict of
schemas/a2a-*.strict.json, from the table that the file is generated from. That is about as quick as a schema library
in Rust, and saves an import that would be a fifth of a run on one card.
"""

from collections.abc import Callable
from functools import cache

from cardlint.model.values import Json, Object
from cardlint.spec.table import UNSPECIFIED, Table, table

_Test = Callable[[Json], object]
"""Gives a true result for a value that fits. For any other it gives a false one, or raises TypeError or KeyError."""

_SIMPLE_TESTS: dict[str, _Test] = {
    "string": lambda value: type(value) is str,
    "boolean": lambda value: type(value) is bool,
    "object": lambda value: type(value) is dict,
    "any": lambda value: True,
}


def fits_strict_schema(value: Json, definition: str) -> bool:
    """Whether a 1.0 value needs no other check of its shape."""
    return fits(value, definition, table())


def fits(value: Json, kind: str, fields: Table) -> bool:
    """An unknown value or an open object does not fit, unless it is inside a free-form value."""
    test = _test(kind, fields)
    try:
        return bool(test(value))
    except (TypeError, KeyError):
        return False


def keys_that_do_not_fit(value: Object, message: str, fields: Table) -> list[str]:
    """The keys of an object that its message does not have, or whose values do not fit. The rest need no look."""
    tests = _member_tests(message, fields)
    keys = []
    for key, member in value.items():
        try:
            if not tests[key](member):
                keys.append(key)
        except (TypeError, KeyError):
            keys.append(key)
    return keys


@cache
def _member_tests(message: str, fields: Table) -> dict[str, _Test]:
    filled = set(fields.required.get(message, ())).difference(fields.may_be_empty.get(message, ()))
    return {key: _test(kind, fields, must_be_filled=key in filled) for key, kind in fields.fields[message].items()}


@cache
def _test(kind: str, fields: Table, *, must_be_filled: bool = False) -> _Test:
    """Each kind gets a function of its own, so that no value has to be looked up in the table."""
    if kind.endswith("[]"):
        return _list_test(_test(kind[:-2], fields, must_be_filled=must_be_filled), must_be_filled=must_be_filled)
    if kind.endswith("{}"):
        return _map_test(_test(kind[:-2], fields), must_be_filled=must_be_filled)
    if kind in fields.fields:
        return _message_test(kind, fields)
    if kind in fields.unions:
        return lambda value: (
            type(value) is dict and (member := fields.member(kind, value)) and fits(value, member, fields)
        )
    if kind in fields.enums:
        names = set(fields.enums[kind]).difference(UNSPECIFIED)
        return lambda value: type(value) is str and value in names
    if kind == "string" and must_be_filled:
        return str.strip  # This raises TypeError for anything but a string.
    if kind in _SIMPLE_TESTS:
        return _SIMPLE_TESTS[kind]
    from cardlint.spec import scalars  # No field of a card needs it.

    return scalars.TESTS[kind]


def _list_test(item_fits: _Test, *, must_be_filled: bool) -> _Test:
    return lambda value: type(value) is list and (value or not must_be_filled) and all(map(item_fits, value))


def _map_test(member_fits: _Test, *, must_be_filled: bool) -> _Test:
    return lambda value: type(value) is dict and (value or not must_be_filled) and all(map(member_fits, value.values()))


def _message_test(name: str, fields: Table) -> _Test:
    required = frozenset(fields.required.get(name, ()))
    one_of = frozenset(fields.oneofs.get(name, ()))
    tests = _member_tests(name, fields)

    def message_fits(value: Json) -> bool:
        if type(value) is not dict or not value.keys() >= required:
            return False
        for key, member in value.items():
            if not tests[key](member):
                return False
        return not one_of or len(one_of.intersection(value)) == 1

    return message_fits
