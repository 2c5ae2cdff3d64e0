"""Runs one small check of one field, and turns an unknown value that stops it into a result that says so."""

from collections.abc import Callable, Iterable
from typing import Concatenate, NamedTuple, ParamSpec

from cardlint.diff.change import Change
from cardlint.diff.fields import Field
from cardlint.rules.runner import attempt

Arguments = ParamSpec("Arguments")


class Uncompared(NamedTuple):
    """A field that is written differently now, and whose change depends on an unknown value."""

    field: Field


Result = Change | Uncompared


def run_check(
    check: Callable[Concatenate[Field, Arguments], Iterable[Result]],
    field: Field,
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> list[Result]:
    """The check runs only on a field that is written differently, so an unknown value that stays gives nothing."""
    if field.is_same:
        return []
    results, is_complete = attempt(check, field, *args, **kwargs)
    return results if is_complete else [*results, Uncompared(field)]
