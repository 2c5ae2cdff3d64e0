"""Finds the fixes that a reviewer can take with one click.

A suggestion replaces lines of the head's file, and the checkout is a test merge. So the head's files are checked again.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cardlint.github.base import pull_request_fork
from cardlint.github.event import Event
from cardlint.github.head_lines import read_head
from cardlint.github.hunks import find_hunks
from cardlint.github.line_edits import LineEdit, line_edits
from cardlint.github.workspace import Workspace
from cardlint.model.diagnostics import Details, Diagnostic, Run
from cardlint.model.masking import hiding
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.collect import read_files
from cardlint.pipeline.locate import Locator
from cardlint.pipeline.request import Request
from cardlint.pipeline.stages import Stages

_MOST_EDITS_TRIED = 100  # In one file. To try one is to check the whole file again.


class Suggestion(NamedTuple):
    file: str
    """From the root of the repository."""
    edit: LineEdit


def find_suggestions(run: Run, workspace: Workspace, event: Event) -> Iterator[Suggestion]:
    """For the fixable findings of the run that lie in the diff. A finding of a signed card is not fixable."""
    fingerprints: dict[str, set[str]] = {}
    for report, diagnostic in run.diagnostics():
        if diagnostic.is_fixable:
            fingerprints.setdefault(os.path.abspath(report.target), set()).add(diagnostic.fingerprint)
    contents = read_head(workspace, fingerprints, head=event.head)
    if not contents:
        return
    fork = pull_request_fork(workspace.repository, event, tip=event.head)
    details = Details(replacements=True, fingerprints=True)
    stages = Stages(workspace.settings, Request(tree=workspace.tree, details=details))
    for path, hunks in find_hunks(workspace.repository, contents, fork=fork, head=event.head).items():
        file = _check(stages, path, contents[path])
        for edit in _safe_edits(stages, file, fingerprints=fingerprints[path], hunks=hunks):
            yield Suggestion(file=workspace.name(path), edit=edit)


class _CheckedFile(NamedTuple):
    path: str
    analyses: list[Analysis]
    findings: list[Diagnostic]


def _check(stages: Stages, path: str, content: bytes) -> _CheckedFile:
    (file,) = read_files([(path, content)], stages.read_options)
    analyses = [stages.analyser.analyse(entry) for entry in file.entries]
    findings = [finding for analysis in analyses for finding in stages.reporter.report(analysis).findings]
    return _CheckedFile(path=path, analyses=analyses, findings=findings)


def _safe_edits(
    stages: Stages, file: _CheckedFile, *, fingerprints: set[str], hunks: Sequence[range]
) -> Iterator[LineEdit]:
    if not file.analyses:
        return
    text = file.analyses[0].entry.document.syntax.text
    if "\r" in text.replace("\r\n", ""):  # We count a lone CR as the end of a line, and git does not.
        return
    lines = _lines(text)
    secret_lines = _lines_with_secrets(file.analyses, lines)
    fixable = [finding for finding in file.findings if finding.replacements and finding.fingerprint in fingerprints]
    allowed = (
        edit
        for edit in line_edits(lines, fixable)
        if any(edit.numbers[0] in hunk and edit.numbers[-1] in hunk for hunk in hunks)
        and secret_lines.isdisjoint(edit.numbers)
    )
    for edit in islice(allowed, _MOST_EDITS_TRIED):
        edited = _check(stages, file.path, "\n".join(edit.applied_to(lines)).encode())
        if _is_better(edited, file, fixed=edit.findings):
            yield edit


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").split("\n")


def _lines_with_secrets(analyses: Sequence[Analysis], lines: Sequence[str]) -> set[int]:
    """The numbers of the lines in which an excerpt would hide anything."""
    numbers: set[int] = set()
    with hiding([secret for analysis in analyses for secret in analysis.secrets]):
        for analysis in analyses:
            masked = _lines(Locator(analysis.entry.document, analysis.findings).masked_text)
            numbers.update(number for number, line in enumerate(lines, 1) if line != masked[number - 1])
    return numbers


def _is_better(after: _CheckedFile, before: _CheckedFile, *, fixed: Sequence[Diagnostic]) -> bool:
    """Whether the fixed findings are gone, no error has come, and every card can still be read."""
    if len(after.analyses) != len(before.analyses):
        return False
    gone = _count_by_rule(before.findings) - _count_by_rule(after.findings)
    errors_before = _count_by_rule(finding for finding in before.findings if finding.level == "error")
    errors_after = _count_by_rule(finding for finding in after.findings if finding.level == "error")
    return _count_by_rule(fixed) <= gone and errors_after <= errors_before


def _count_by_rule(findings: Iterable[Diagnostic]) -> Counter[str]:
    return Counter(finding.code for finding in findings)
