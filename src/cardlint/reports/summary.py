"""A run in a few sentences, and its findings counted by rule."""

from collections import Counter
from typing import NamedTuple

from cardlint.model.diagnostics import Run
from cardlint.model.findings import LEVELS, Level
from cardlint.model.wording import counted, listed
from cardlint.reports.describe import is_accepted, is_break

BREAK = "breaking change"
ACCEPTED_BREAK = "accepted breaking change"


def headline(run: Run) -> str:
    """One sentence with what was found, and in what. It names a break that passes, which would else be "1 note"."""
    counts = run.counts()
    found = listed([counted(counts[level], level) for level in LEVELS if counts[level]], "and")
    checked = _what_was_checked(run)
    if not checked:
        return "No Agent Card or A2A fixture to check."
    return f"{found or 'No findings'} in {checked}{_breaks_that_pass(run)}."


def _what_was_checked(run: Run) -> str:
    counts = Counter(report.document for report in run.reports if not report.is_skipped)
    skipped = sum(report.is_skipped for report in run.reports)
    kinds = {"card": counts["card"], "fixture": counts["traffic"], "skipped file": skipped}
    return listed([counted(count, noun) for noun, count in kinds.items() if count], "and")


def _breaks_that_pass(run: Run) -> str:
    passing = [diagnostic for _, diagnostic in run.diagnostics() if is_break(diagnostic) and not run.fails(diagnostic)]
    if not passing:
        return ""
    accepted = sum(map(is_accepted, passing))
    kinds = {BREAK: len(passing) - accepted, ACCEPTED_BREAK: accepted}
    return ", with " + listed([counted(count, noun) for noun, count in kinds.items() if count], "and")


def tally(run: Run) -> str:
    """The headline, and then what was hidden, unknown or fixed."""
    sentences = [headline(run)]
    if hidden := sum(report.hidden for report in run.reports):
        sentences.append(f"{counted(hidden, 'finding')} hidden by the config or --only-new.")
    if unknown := sum(len(report.unknown) for report in run.reports):
        sentences.append(f"{counted(unknown, 'unknown value')} not checked (see `cardlint show`).")
    if fixed := sum(report.fixed for report in run.reports):
        sentences.append(f"Fixed {fixed:,}.")
    return " ".join(sentences)


class RuleCount(NamedTuple):
    code: str
    level: Level
    total: int
    fixable: int


def count_by_rule(run: Run) -> list[RuleCount]:
    """The worst level first, and within a level the commonest rule."""
    diagnostics = [diagnostic for _, diagnostic in run.diagnostics()]
    totals = Counter((one.code, one.level) for one in diagnostics)
    fixable = Counter((one.code, one.level) for one in diagnostics if one.is_fixable)
    rows = [
        RuleCount(code=code, level=level, total=total, fixable=fixable[code, level])
        for (code, level), total in totals.items()
    ]
    return sorted(rows, key=lambda row: (LEVELS.index(row.level), -row.total, row.code))


def statistics_lines(run: Run) -> list[str]:
    """`count_by_rule` as a table of plain text."""
    rows = count_by_rule(run)
    width = max((len(f"{row.total:,}") for row in rows), default=0)
    lines = []
    for row in rows:
        line = f"{row.total:>{width},}  {row.level:<7}  {row.code}"
        lines.append(f"{line} ({row.fixable:,} fixable)" if row.fixable else line)
    return lines
