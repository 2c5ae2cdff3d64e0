"""What a report for people lists: the worst first, and one rule's repeats of one cause as one entry."""

import re
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from cardlint.model.diagnostics import Diagnostic, Report, Run
from cardlint.model.findings import LEVELS
from cardlint.reports.describe import QUOTED_VALUE, is_break, sentence

_MOST_VARIANTS = 5
"""Messages that differ only in their values each say what to write, so up to this many are shown in full."""


class Occurrence(NamedTuple):
    report: Report
    diagnostic: Diagnostic


class Entry(NamedTuple):
    """A diagnostic that is shown in full, and its repeats, of which only the places are shown."""

    report: Report
    diagnostic: Diagnostic
    repeats: list[Occurrence]

    @property
    def size(self) -> int:
        """How many diagnostics the entry stands for."""
        return 1 + len(self.repeats)


def worst_first(run: Run) -> list[Occurrence]:
    """By level. Within a level come secrets and unreadable files, then breaks, then the rest in the files' order."""
    occurrences = [Occurrence(report, diagnostic) for report, diagnostic in run.diagnostics()]
    return sorted(occurrences, key=_rank)


def _rank(occurrence: Occurrence) -> tuple[int, int]:
    diagnostic = occurrence.diagnostic
    level = LEVELS.index(diagnostic.level)
    if diagnostic.code == "secret" or diagnostic.layer == "parse":
        return level, 0
    if is_break(diagnostic):
        return level, 1
    return level, 2


def entries(run: Run, *, verbose: bool = False) -> list[Entry]:
    occurrences = worst_first(run)
    if verbose:
        return [Entry(report, diagnostic, repeats=[]) for report, diagnostic in occurrences]
    causes = _causes(_wording(occurrence.diagnostic) for occurrence in occurrences)
    by_cause: dict[Hashable, Entry] = {}
    for index, occurrence in enumerate(occurrences):
        # Each break is accepted by itself, so none is folded.
        cause = index if is_break(occurrence.diagnostic) else causes[_wording(occurrence.diagnostic)]
        if cause in by_cause:
            by_cause[cause].repeats.append(occurrence)
        else:
            by_cause[cause] = Entry(occurrence.report, occurrence.diagnostic, repeats=[])
    return list(by_cause.values())


class _Wording(NamedTuple):
    """All that an entry says, apart from where."""

    code: str
    level: str
    is_fixable: bool
    text: str


def _wording(diagnostic: Diagnostic) -> _Wording:
    return _Wording(
        code=diagnostic.code, level=diagnostic.level, is_fixable=diagnostic.is_fixable, text=sentence(diagnostic)
    )


def _causes(wordings: Iterable[_Wording]) -> dict[_Wording, _Wording]:
    """A wording is its own cause, unless it is one of many that differ only in their values and numbers."""
    variants_by_pattern: dict[_Wording, list[_Wording]] = {}
    for wording in dict.fromkeys(wordings):
        pattern = wording._replace(text=re.sub(rf"{QUOTED_VALUE}|\d+", "…", wording.text))
        variants_by_pattern.setdefault(pattern, []).append(wording)
    causes = {}
    for pattern, variants in variants_by_pattern.items():
        for wording in variants:
            causes[wording] = pattern if len(variants) > _MOST_VARIANTS else wording
    return causes
