"""Moves positions from the test merge, which is checked, to the pull request's head, where GitHub draws them."""

import os
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from cardlint.github.base import obtain
from cardlint.github.workspace import Workspace
from cardlint.model.diagnostics import Diagnostic, Place, Report, Run
from cardlint.syntax.patch import Opcode, line_changes
from cardlint.workspace.commit import CommitTree


class _LineMap(NamedTuple):
    """How the lines of a file in the merge line up with those in the head."""

    blocks: list[Opcode]

    def line(self, merge_line: int) -> int:
        """A line that only the merge has goes to the head's line before it."""
        index = bisect_right(self.blocks, merge_line - 1, key=lambda block: block[1]) - 1
        _, merge_start, _, head_start, head_end = self.blocks[index]
        return max(min(head_start + merge_line - merge_start, head_end), 1)

    def place(self, place: Place) -> Place:
        return place._replace(line=self.line(place.line))


def read_head(workspace: Workspace, paths: Iterable[str], *, head: str) -> dict[str, bytes]:
    """Those of the files that the head has. If the head cannot be fetched, there are none."""
    wanted = list(dict.fromkeys(paths))
    if not wanted or not obtain(workspace.repository, head):
        return {}
    contents = CommitTree(workspace.repository, head).read_each(wanted)
    return {path: content for path, content in contents if isinstance(content, bytes)}


def on_head_lines(run: Run, workspace: Workspace, *, head: str) -> Run:
    """If the head cannot be had, the merge's lines stay: they differ only where both branches changed a file."""
    if workspace.repository.commits("HEAD") == [head]:
        return run
    paths = [os.path.abspath(report.target) for report in run.reports if _has_positions(report)]
    line_maps = {}
    in_head = read_head(workspace, paths, head=head)
    for path, in_merge in workspace.tree.read_each(in_head):
        if isinstance(in_merge, bytes) and in_merge != in_head[path]:
            line_maps[path] = _LineMap(line_changes(in_merge.splitlines(), in_head[path].splitlines()))
    reports = []
    for report in run.reports:
        line_map = line_maps.get(os.path.abspath(report.target))
        reports.append(_moved_report(report, line_map) if line_map else report)
    return run._replace(reports=reports)


def _has_positions(report: Report) -> bool:
    return bool(report.diagnostics or report.exchanges or report.line) and not report.deleted


def _moved_report(report: Report, line_map: _LineMap) -> Report:
    return report._replace(
        line=line_map.line(report.line) if report.line else None,
        diagnostics=[_moved_diagnostic(diagnostic, line_map) for diagnostic in report.diagnostics],
        exchanges=[evidence._replace(line=line_map.line(evidence.line)) for evidence in report.exchanges],
    )


def _moved_diagnostic(diagnostic: Diagnostic, line_map: _LineMap) -> Diagnostic:
    return diagnostic._replace(
        place=line_map.place(diagnostic.place),
        related=[related._replace(place=line_map.place(related.place)) for related in diagnostic.related],
    )
