"""Runs checks. This is the one place that catches Undecided, so no check has to think about unknown values."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, ParamSpec, TypeVar

from cardlint.model.unknown import Undecided

Whole = TypeVar("Whole")
Subject = TypeVar("Subject")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


def attempt(
    check: Callable[Arguments, Iterable[Result]], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> tuple[list[Result], bool]:
    """What a check yields before it reads an unknown value, and whether it ran to its end."""
    results: list[Result] = []
    try:
        for result in check(*args, **kwargs):
            results.append(result)
    except Undecided:
        return results, False
    return results, True


class Checks(Generic[Whole, Result]):
    """A group of checks of one kind of thing, such as a card.

    A check is a function of one small subject, such as an interface. When it reads an unknown value it is abandoned
    for that subject, and every other check and subject goes on. So the smaller a check is, the less an unknown hides.
    """

    def __init__(self) -> None:
        self._checks: dict[Callable[[Whole], Iterable[Any]], list[Callable[[Any], Iterable[Result]]]] = {}

    def check(
        self, *, each: Callable[[Whole], Iterable[Subject]]
    ) -> Callable[[Callable[[Subject], Iterable[Result]]], Callable[[Subject], Iterable[Result]]]:
        """A decorator that adds a check. `each` lists the subjects that the check is run on."""

        def add(function: Callable[[Subject], Iterable[Result]]) -> Callable[[Subject], Iterable[Result]]:
            self._checks.setdefault(each, []).append(function)
            return function

        return add

    def run(self, whole: Whole) -> list[Result]:
        results: list[Result] = []
        for list_subjects, checks in self._checks.items():
            # This is `attempt` written out twice, because it is the innermost loop of a large run.
            try:
                for subject in list_subjects(whole):
                    for check in checks:
                        try:
                            for result in check(subject):
                                results.append(result)
                        except Undecided:
                            continue
            except Undecided:  # The rest of the subjects are unknown.
                continue
        return results
