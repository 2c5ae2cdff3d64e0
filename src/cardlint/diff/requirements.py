"""Security requirements, and the search for one that a client's credentials meet."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from cardlint.diff.definitions import Definition
from cardlint.model.values import Path

Credential = tuple[Definition, frozenset[str]]
"""A scheme, with the scopes that are asked for or held under it."""

Requirement = frozenset[Credential]


class Alternative(NamedTuple):
    """One way to be let in: all of these schemes together, each with its scopes."""

    scopes: Mapping[str, frozenset[str]]
    path: Path


class _Branch:
    __slots__ = ("next", "requirements")

    def __init__(self) -> None:
        self.next: dict[int, _Branch] = {}
        self.requirements: dict[Requirement, None] = {}


class RequirementIndex:
    """Finds a requirement that some credentials meet, without trying every one.

    The schemes and scopes are numbered, and each requirement is filed in a tree under its numbers in rising order. A
    search follows only the numbers that the credentials have.
    """

    def __init__(self, requirements: Iterable[Requirement]) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._root = _Branch()
        self._all = dict.fromkeys(requirements)
        for requirement in self._all:
            branch = self._root
            for number in sorted({self._numbers.setdefault(part, len(self._numbers)) for part in _parts(requirement)}):
                branch = branch.next.setdefault(number, _Branch())
            branch.requirements[requirement] = None

    def met_by(self, credentials: Requirement) -> Requirement | None:
        if credentials in self._all:
            return credentials
        held = {self._numbers[part]: None for part in _parts(credentials) if part in self._numbers}
        by_core: dict[Hashable, list[Credential]] = {}
        for credential in credentials:
            by_core.setdefault(credential[0].core, []).append(credential)

        def is_held(wanted: Credential) -> bool:
            definition, scopes = wanted
            candidates = by_core.get(definition.core, ())
            return wanted in credentials or any(mine.serves(definition) and scopes <= own for mine, own in candidates)

        branches = [self._root]
        while branches:
            branch = branches.pop()
            for requirement in branch.requirements:
                if all(map(is_held, requirement)):
                    return requirement
            branches += [branch.next[number] for number in branch.next.keys() & held.keys()]
        return None


def _parts(credentials: Requirement) -> Iterator[Hashable]:
    for definition, scopes in credentials:
        yield definition.core, None
        yield from ((definition.core, scope) for scope in scopes)
