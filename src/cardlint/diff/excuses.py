"""Which old values had to be replaced: those with an error that the new card does not have.

Replacing such a value follows our own advice, so it is risky at most. A warning excuses nothing.
"""

from collections.abc import Iterable

from cardlint.model.findings import Finding
from cardlint.model.values import MISSING, Path, value_at
from cardlint.model.wording import closest
from cardlint.spec.card import Card

HAD_AN_ERROR = "The old value had an error, so replacing it does not block."
WAS_LOOPBACK = "The old URL worked on one machine only, so replacing it does not block."

# These are about the form that a value is written in, or about a repeat of it. The value itself worked.
_RULES_NOT_ABOUT_VALUES = frozenset(
    {
        "camel-case",
        "case-wrapper",
        "dual-version-card",
        "duplicate-extension",
        "duplicate-interface",
        "duplicate-skill-id",
        "flat-security-scheme",
        "legacy-card",
        "legacy-key",
        "not-a-0.3-card",
        "template-value",
    }
)
_MOST_TYPOS = 20


class _Errors:
    """The rules that find fault with the values of one card."""

    def __init__(self, card: Card, errors: Iterable[Finding]) -> None:
        self._card = card
        self._at: dict[Path, set[str]] = {}
        self._within: dict[Path, set[str]] = {}
        self._faulty_keys: dict[Path, list[str]] = {}
        for error in filter(_is_about_a_value, errors):
            path = error.path
            self._at.setdefault(path, set()).add(error.rule.id)
            for length in range(len(path) + 1):
                self._within.setdefault(path[:length], set()).add(error.rule.id)
            if path and isinstance(path[-1], str):
                self._faulty_keys.setdefault(path[:-1], []).append(path[-1])

    def at(self, path: Path) -> set[str]:
        return self._at.get(self._card.source_path(path), set())

    def within(self, path: Path) -> set[str]:
        return self._within.get(self._card.source_path(path), set())

    def has_typo_for(self, path: Path) -> bool:
        """Whether the key was meant to be there, and is misspelt."""
        if not path or not isinstance(path[-1], str):
            return False
        for key in self._faulty_keys.get(self._card.source_path(path[:-1]), [])[:_MOST_TYPOS]:
            if key != path[-1] and closest(key, (path[-1],)) and not self._is_in_view((*path[:-1], key)):
                return True
        return False

    def _is_in_view(self, path: Path) -> bool:
        return value_at(self._card.view, path) is not MISSING


def _is_about_a_value(error: Finding) -> bool:
    """An error with a fix needs no excuse, since values are compared as --fix would write them."""
    return not error.fix and error.rule.layer != "capability" and error.rule.id not in _RULES_NOT_ABOUT_VALUES


class Excuses:
    """The errors are in the paths of the two files. The methods take paths of the two 1.0 views."""

    def __init__(self, *, old: Card, new: Card, old_errors: Iterable[Finding], new_errors: Iterable[Finding]) -> None:
        self._old = _Errors(old, old_errors)
        self._new = _Errors(new, new_errors)

    def for_value(self, old_path: Path, new_path: Path | None = None) -> str:
        """The excuse for replacing a value that had an error anywhere in it. With no `new_path`, the value is gone."""
        remaining = set() if new_path is None else self._new.within(new_path)
        if self._old.within(old_path) - remaining:
            return HAD_AN_ERROR
        is_typo_fixed = (
            new_path is not None and self._old.has_typo_for(old_path) and not self._new.has_typo_for(new_path)
        )
        return HAD_AN_ERROR if is_typo_fixed else ""

    def for_container(self, old_path: Path, new_path: Path | None = None) -> str:
        """As `for_value`, but an error in one of its members does not count: the others were right."""
        remaining = set() if new_path is None else self._new.at(new_path)
        return HAD_AN_ERROR if self._old.at(old_path) - remaining else ""

    def for_interface(self, old_path: Path, new_path: Path | None = None) -> str:
        """For an error in an interface as a whole. The root URL of a 0.x card stands for one, and does not count."""
        return "" if not old_path or self._old.at((*old_path, "url")) else self.for_container(old_path, new_path)
