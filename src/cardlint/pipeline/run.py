"""Composes the stages: from settings and a request to the outcome of a run.

The rules are imported only once a file of ours is found, because most commits have none.
"""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from cardlint.config.paths import repository_root
from cardlint.config.settings import Settings
from cardlint.model.diagnostics import Report, Run
from cardlint.model.document import ReadOptions
from cardlint.model.progress import watching
from cardlint.pipeline.collect import CollectedFile, collect, read_files
from cardlint.pipeline.request import History, Request
from cardlint.readers.registry import is_source

if TYPE_CHECKING:
    from cardlint.pipeline.changed_files import ChangedFiles
    from cardlint.pipeline.stages import Stages

_FILES_PER_WORKER = 200  # With fewer, another process costs more than it saves.

NOTHING_PROTECTED = (
    "This repository imports an A2A library, and no Agent Card was found in it, so nothing is protected. If the card "
    "is built at run time, commit a snapshot of it: call cardlint.testing.snapshot in a test, or run "
    "`cardlint probe URL --save-card agent-card.json`. If you only call other agents, pin their cards "
    "under [[depends]]."
)
GIVEN_NOT_COMPARED = (
    "A card from stdin or a URL is not compared with the base. To compare it, run `cardlint diff REV:PATH CARD`."
)
ONLY_NEW_WITHOUT_BASE = (
    "The config sets only-new, and this run has no base, so old findings count too. Add --base REV to hide them."
)


class _Outcome(NamedTuple):
    reports: list[Report]
    skipped: list[tuple[str, str]]
    imports_a2a: bool = False
    notices: Sequence[str] = ()


def run(settings: Settings, request: Request) -> Run:
    with watching(request.call_progress):
        return _Pipeline(settings, request).run()


class _Pipeline:
    def __init__(self, settings: Settings, request: Request) -> None:
        self._settings = settings
        self._request = request

    @cached_property
    def _stages(self) -> "Stages":
        from cardlint.pipeline.stages import Stages

        return Stages(self._settings, self._request)

    def run(self) -> Run:
        request = self._request
        given = self._stages.report_given() if request.given else []
        outcome = self._with_base(request.history) if request.history else self._without_base()
        result = Run(
            reports=given + outcome.reports,
            skipped=outcome.skipped,
            fail_on=self._settings.fail_on,
            notices=outcome.notices,
        )
        if self._protects_nothing(outcome):
            result = result._replace(notices=[*result.notices, NOTHING_PROTECTED])
        if request.history and any(report.document == "card" for report in given):
            result = result._replace(notices=[*result.notices, GIVEN_NOT_COMPARED])
        if self._settings.findings.only_new and not request.history and outcome.reports and not result.ok:
            result = result._replace(notices=[*result.notices, ONLY_NEW_WITHOUT_BASE])
        return result

    def _collect(self, paths: Sequence[str], *, shows_progress: bool = True) -> Iterator[CollectedFile]:
        tree, progress = self._request.tree, self._request.file_progress if shows_progress else None
        expectations = self._settings.findings.expectations
        for done, file in enumerate(collect(tree, paths, self._settings.reading)):
            if progress:
                progress(done, len(paths))
            if expectations and not file.reading.documents and self._must_be_ours(file):
                options = ReadOptions(variables=self._settings.reading.variables, expects="document")
                yield from read_files(tree.read_each([file.path]), options)
            else:
                yield file

    def _must_be_ours(self, file: CollectedFile) -> bool:
        """A file with an expected finding is read even if it no longer looks like ours, so that it is seen to fail."""
        if is_source(file.path) or self._settings.reading.reason_to_skip(file.path):
            return False
        return any(selector.covers(file.path) for selector in self._settings.findings.expectations)

    def _without_base(self) -> _Outcome:
        """Each file is reported and let go before the next is read."""
        files = self._request.files
        workers = min(self._request.workers, len(files) // _FILES_PER_WORKER) if self._request.fix == "no" else 1
        if workers < 2:
            return self._report_share(files)
        from cardlint.pipeline.parallel import in_parallel

        quietly = partial(self._report_share, shows_progress=False)
        shares = in_parallel(files, workers=workers, here=self._report_share, elsewhere=quietly)
        return _Outcome(
            reports=[report for share in shares for report in share.reports],
            skipped=[skipped for share in shares for skipped in share.skipped],
            imports_a2a=any(share.imports_a2a for share in shares),
        )

    def _report_share(self, paths: Sequence[str], *, shows_progress: bool = True) -> _Outcome:
        reports: list[Report] = []
        skipped = []
        imports_a2a = False
        for file in self._collect(paths, shows_progress=shows_progress):
            reading = file.reading
            imports_a2a = imports_a2a or reading.imports_a2a
            if not reading.documents:
                skipped.append((file.name, file.skip_reason))
            if reading.documents or reading.problem:
                reports += self._stages.report_file(file)
        return _Outcome(reports=reports, skipped=skipped, imports_a2a=imports_a2a)

    def _with_base(self, history: History) -> _Outcome:
        from cardlint.pipeline.changed_files import find_changed_files
        from cardlint.pipeline.config_change import describe_change, find_config_change

        previous, has_config_changed = find_config_change(self._settings, history.base)
        changed = find_changed_files(history, given=self._request.files, settings=self._settings, previous=previous)
        paths = list(self._request.files)
        notices = []
        if history.follows_changes and changed.links and history.is_first_batch():
            paths += filter(changed.was_in_scope, changed.links)
        if has_config_changed and history.is_first_batch():
            notices = describe_change(previous.table, self._settings.table)
            if history.follows_changes:
                paths += [path for folder in history.scope for path in self._request.tree.files_under(folder)]
        if has_config_changed:
            history = history._replace(folds_unchanged_code=False)
        files = [self._if_newly_excluded(file, changed) for file in self._collect(list(dict.fromkeys(paths)))]
        lost = _may_have_lost_card(files, changed)
        reports = []
        if lost or any(file.reading.documents or file.reading.problem for file in files):
            from cardlint.pipeline.since_base import SinceBase

            reports = list(SinceBase(self._stages, history, changed).reports(files, lost=lost))
        return _Outcome(
            reports=reports,
            skipped=[(file.name, file.skip_reason) for file in files if not file.reading.documents],
            imports_a2a=any(file.reading.imports_a2a for file in files),
            notices=notices,
        )

    def _if_newly_excluded(self, file: CollectedFile, changed: "ChangedFiles") -> CollectedFile:
        """A card that was in scope at the base is still compared by the commit that excludes it."""
        path = file.path
        if changed.previous_settings is self._settings or changed.status(path) == "added":
            return file
        if changed.is_in_scope(path) or not changed.was_in_scope(path):
            return file
        options = ReadOptions(variables=self._settings.reading.variables)
        (read,) = read_files(self._request.tree.read_each([path]), options)
        return read if read.cards else file

    def _protects_nothing(self, outcome: _Outcome) -> bool:
        if any(report.document == "card" and report.is_judged for report in outcome.reports):
            return False
        request = self._request
        if request.has_every_file or not (outcome.imports_a2a or request.surveys_repository):
            return outcome.imports_a2a
        imports_a2a = False
        every_file = request.tree.files_under(repository_root(os.getcwd()) or os.getcwd())
        for file in collect(request.tree, sorted(every_file, key=is_source), self._settings.reading):
            if file.cards:
                return False
            imports_a2a = imports_a2a or file.reading.imports_a2a
        return imports_a2a


def _may_have_lost_card(files: Sequence[CollectedFile], changed: "ChangedFiles") -> list[str]:
    """The deleted files, and those of `files` with no card, whose previous version mentions one."""
    asked = {file.path: file for file in files}
    suspects = []
    for path, change in changed.changes.items():
        if path in asked:
            is_suspect = change.status != "added" and not asked[path].cards
        else:
            is_suspect = change.status == "deleted"
        if is_suspect and changed.was_in_scope(path):
            suspects.append(path)
    return changed.may_have_held_card(suspects)
