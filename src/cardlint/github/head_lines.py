"""Moves positions from the test merge, which is checked, to the pull request's head, where GitHub draws them."""

import os
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress

from cardlint.github.base import obtain
from cardlint.model.results import Report
from cardlint.model.values import UsageError
from cardlint.syntax.patch import LineMatcher
from cardlint.workspace.files import Files
from cardlint.workspace.repository import Repository


def move_to_head(reports: list[Report], repository: Repository, head: str, files: Files) -> None:
    """If the head cannot be had, the merge's lines stay: they differ only where both branches changed a file."""
    marked = {os.path.abspath(one.target): one for one in reports if (one.items or one.exchanges) and not one.deleted}
    if not marked or repository.commits("HEAD") == [head] or not obtain(repository, head):
        return
    with suppress(UsageError):
        for path, data in repository.blobs(head, marked).items():
            report, move = marked[path], _line_map(files.read(path).splitlines(), data.splitlines())
            report.problems = [p._replace(place=p.place._replace(line=move(p.place.line))) for p in report.problems]
            report.changes = [c._replace(place=c.place._replace(line=move(c.place.line))) for c in report.changes]
            report.exchanges = [row._replace(line=move(row.line)) for row in report.exchanges]


def _line_map(merged: list[bytes], head: list[bytes]) -> Callable[[int], int]:
    """A line that only the merge has goes to the head's line before it."""
    if merged == head:
        return lambda line: line
    blocks = LineMatcher(merged, head).get_opcodes()

    def move(line: int) -> int:
        _, start, _, head_start, head_end = blocks[bisect_right(blocks, line - 1, key=lambda block: block[1]) - 1]
        return max(min(head_start + line - start, head_end), 1)

    return move
