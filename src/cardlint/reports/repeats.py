"""Says how often an entry is repeated, and where."""

import re
from typing import NamedTuple

from cardlint.model.diagnostics import Diagnostic, Report
from cardlint.reports.describe import QUOTED_VALUE
from cardlint.reports.entries import Entry, Occurrence

_MOST_FILES = 15
_MOST_LINES_IN_A_FILE = 15
_MOST_VALUES_IN_A_FILE = 5


class FileRepeats(NamedTuple):
    """The repeats of one entry in one file."""

    report: Report
    first_line: int
    lines: str
    """Such as `7, 12 and 30 more`. A line is followed by its value where that is not the one in the entry's message."""

    @property
    def text(self) -> str:
        return f"{self.report.target}:{self.lines}"


class Repeats(NamedTuple):
    """The places of an entry's repeats, cut to a length that can be read."""

    lead: str
    """Such as `14 times in 3 files. Also at:`."""
    files: list[FileRepeats]
    rest: str
    """Such as `and 9 more in 4 other files`, or nothing."""

    @property
    def lines(self) -> list[str]:
        places = [file.text for file in self.files]
        return [self.lead, *places, self.rest] if self.rest else [self.lead, *places]


def describe_repeats(entry: Entry) -> Repeats:
    by_file: dict[str, list[Occurrence]] = {}
    for occurrence in entry.repeats:
        by_file.setdefault(occurrence.report.target, []).append(occurrence)
    file_count = len(by_file.keys() | {entry.report.target})
    lead = f"{entry.size:,} times in {file_count:,} files." if file_count > 1 else f"{entry.size:,} times."
    groups = list(by_file.values())
    shown, left_out = groups[:_MOST_FILES], groups[_MOST_FILES:]
    rest = f"and {sum(map(len, left_out)):,} more in other files" if left_out else ""
    files = [_in_one_file(group, shown_in_full=entry.diagnostic) for group in shown]
    return Repeats(lead=f"{lead} Also at:", files=files, rest=rest)


def _in_one_file(occurrences: list[Occurrence], *, shown_in_full: Diagnostic) -> FileRepeats:
    diagnostics = [occurrence.diagnostic for occurrence in occurrences]
    has_own_values = any(diagnostic.message != shown_in_full.message for diagnostic in diagnostics)
    most = _MOST_VALUES_IN_A_FILE if has_own_values else _MOST_LINES_IN_A_FILE
    places = [f"{one.place.line} {_own_value(one, shown_in_full)}".rstrip() for one in diagnostics[:most]]
    lines = ", ".join(dict.fromkeys(places))  # A minified file has them all on one line.
    if len(diagnostics) > most:
        lines += f" and {len(diagnostics) - most:,} more"
    return FileRepeats(report=occurrences[0].report, first_line=diagnostics[0].place.line, lines=lines)


def _own_value(repeat: Diagnostic, shown_in_full: Diagnostic) -> str:
    """The first value in which a repeat's message differs, or nothing."""
    own: list[str] = re.findall(QUOTED_VALUE, repeat.message)
    shown = re.findall(QUOTED_VALUE, shown_in_full.message)
    return next((value for value, other in zip(own, shown, strict=False) if value != other), "")
