"""Turns fixes into edits of whole lines, which is all that a suggestion can be."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cardlint.model.diagnostics import Diagnostic, Replacement
from cardlint.syntax.patch import line_changes


class LineEdit(NamedTuple):
    """New lines for a range of lines, which count from 1."""

    numbers: range
    new_lines: list[str]
    findings: list[Diagnostic]
    """Those that the edit fixes."""

    def applied_to(self, lines: Sequence[str]) -> list[str]:
        return [*lines[: self.numbers.start - 1], *self.new_lines, *lines[self.numbers.stop - 1 :]]


def line_edits(lines: Sequence[str], findings: Iterable[Diagnostic]) -> Iterator[LineEdit]:
    """No two of the edits share a line. Each finding has replacements, and `lines` have no line ends."""
    for group in _sharing_lines(findings):
        replacements = sorted({replacement for finding in group for replacement in finding.replacements})
        first, last = replacements[0].start[0], replacements[-1].end[0]
        new_lines = _replaced(lines, replacements).replace("\r\n", "\n").split("\n")
        edit = LineEdit(numbers=range(first, last + 1), new_lines=new_lines, findings=group)
        yield _without_unchanged_ends(edit, old_lines=lines[first - 1 : last])


def _sharing_lines(findings: Iterable[Diagnostic]) -> list[list[Diagnostic]]:
    """A fix that changes the same characters as an earlier one is left for a later run."""
    groups: list[list[Diagnostic]] = []
    end = (0, 0)
    for finding in sorted(findings, key=lambda finding: min(finding.replacements)):
        start = min(finding.replacements).start
        if start[0] > end[0]:
            groups.append([finding])
        elif start >= end or finding.replacements == groups[-1][-1].replacements:
            groups[-1].append(finding)
        else:
            continue
        end = max(finding.replacements).end
    return groups


def _replaced(lines: Sequence[str], replacements: Sequence[Replacement]) -> str:
    """The lines from the first replacement to the last, with all of them made."""
    position = (replacements[0].start[0], 1)
    pieces = []
    for replacement in replacements:
        pieces += [_between(lines, start=position, end=replacement.start), replacement.text]
        position = replacement.end
    line, column = position
    return "".join(pieces) + lines[line - 1][column - 1 :]


def _between(lines: Sequence[str], *, start: tuple[int, int], end: tuple[int, int]) -> str:
    (start_line, start_column), (end_line, end_column) = start, end
    if start_line == end_line:
        return lines[start_line - 1][start_column - 1 : end_column - 1]
    first, *middle, last = lines[start_line - 1 : end_line]
    return "\n".join([first[start_column - 1 :], *middle, last[: end_column - 1]])


def _without_unchanged_ends(edit: LineEdit, *, old_lines: Sequence[str]) -> LineEdit:
    """A shorter range is likelier to lie in the diff. An insertion keeps its lines, since a suggestion needs one."""
    changes = [block for block in line_changes(old_lines, edit.new_lines) if block[0] != "equal"]
    if not changes:
        return edit
    _, old_start, _, new_start, _ = changes[0]
    _, _, old_end, _, new_end = changes[-1]
    if old_start == old_end:
        return edit
    return edit._replace(numbers=edit.numbers[old_start:old_end], new_lines=edit.new_lines[new_start:new_end])
