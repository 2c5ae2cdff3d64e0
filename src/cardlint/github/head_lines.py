"""Moves positions from the test merge, which is checked, to the pull request's head, where GitHub draws them."""

import os
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress

from cardlint.github.base import obtain
from cardlint.model.diagnostics import Report
from cardlint.model.values import UsageError
from cardlint.syntax.patch import LineMatcher
from cardlint.workspace.commit import CommitTree
from cardlint.workspace.repository import Repository
from cardlint.workspace.tree import Tree, read_required


def move_to_head(reports: list[Report], repository: Repository, head: str, tree: Tree) -> list[Report]:
    """If the head cannot be had, the merge's lines stay: they differ only where both branches changed a file."""
    marked = {os.path.abspath(one.target) for one in reports if (one.diagnostics or one.exchanges) and not one.deleted}
    if not marked or repository.commits("HEAD") == [head] or not obtain(repository, head):
        return reports
    moves = {}
    with suppress(UsageError):
        for path, data in CommitTree(repository, head).read_each(marked):
            if isinstance(data, bytes):
                moves[path] = _line_map(read_required(tree, path).splitlines(), data.splitlines())
    return [_moved(one, move) if (move := moves.get(os.path.abspath(one.target))) else one for one in reports]


def _moved(report: Report, move: Callable[[int], int]) -> Report:
    return report._replace(
        diagnostics=[d._replace(place=d.place._replace(line=move(d.place.line))) for d in report.diagnostics],
        exchanges=[row._replace(line=move(row.line)) for row in report.exchanges],
    )


def _line_map(merged: list[bytes], head: list[bytes]) -> Callable[[int], int]:
    """A line that only the merge has goes to the head's line before it."""
    if merged == head:
        return lambda line: line
    blocks = LineMatcher(merged, head).get_opcodes()

    def move(line: int) -> int:
        _, start, _, head_start, head_end = blocks[bisect_right(blocks, line - 1, key=lambda block: block[1]) - 1]
        return max(min(head_start + line - start, head_end), 1)

    return move
