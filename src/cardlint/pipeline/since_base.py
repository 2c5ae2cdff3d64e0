"""The reports of a run that compares with a base, once it is known that something of ours is in play."""

import os
from collections.abc import Iterator, Mapping, Sequence

from cardlint.config.paths import repository_root
from cardlint.model.diagnostics import Report
from cardlint.model.findings import Finding
from cardlint.model.values import UsageError
from cardlint.pipeline.analyse import Analyser, Analysis, load_rule_settings
from cardlint.pipeline.changed_files import ChangedFiles
from cardlint.pipeline.collect import CollectedFile, Entry, read_files
from cardlint.pipeline.file_reports import report_on_file
from cardlint.pipeline.link_history import Lineage, link_history
from cardlint.pipeline.report import Verdict
from cardlint.pipeline.request import History
from cardlint.pipeline.review import Reviewer, is_unchanged
from cardlint.pipeline.stages import Stages, with_fixes
from cardlint.readers.marks import might_hold_traffic
from cardlint.readers.registry import is_source
from cardlint.rules.policy import NO_LONGER_GUARDED, NOT_COMPARED
from cardlint.rules.settings import RuleSettings
from cardlint.workspace.tree import name_of

_IN_ANOTHER_REPOSITORY = (
    "This file is in a submodule or outside the repository, so the base has no version of it, and it was not compared."
)


class SinceBase:
    def __init__(self, stages: Stages, history: History, changed: ChangedFiles) -> None:
        self._stages = stages
        self._settings = stages.settings
        self._tree = stages.request.tree
        self._history = history
        self._changed = changed
        self._reviewer = Reviewer(stages.settings, stages.reporter)
        old_reading = stages.settings.reading._replace(variables=changed.previous_variables)
        self._old_analyser = Analyser(
            history.base.tree,
            stages.settings._replace(reading=old_reading),
            shared=_with_previous_keys(stages.analyser.shared, changed)._replace(wants_schema_errors=False),
            is_base=True,
        )

    def reports(self, files: Sequence[CollectedFile], *, lost: Sequence[str]) -> Iterator[Report]:
        # A card that the commit excludes is among the files, but only to be compared.
        is_skipped = self._settings.reading.reason_to_skip
        fixes = {file.path: None if is_skipped(file.path) else self._stages.fix(file) for file in files}
        asked = {file.path: fixed.file if (fixed := fixes[file.path]) else file for file in files}
        lineage = link_history(self._tree, asked, self._changed, lost=lost)
        obscured_paths = {old.path for old in lineage.obscured}
        for path, file in asked.items():
            if file.entries:
                yield from with_fixes([self._review(entry, lineage) for entry in file.entries], fixes[path])
            elif path not in obscured_paths:
                yield from self._stages.report_file(file)
        if self._history.follows_changes:
            yield from self._fixtures_of_changed_cards(asked, lineage)
        yield from self._lost_cards(asked, lineage)

    def _review(self, entry: Entry, lineage: Lineage) -> Report:
        new = self._stages.analyser.analyse(entry)
        path = entry.path
        if path in lineage.unavailable and entry.is_card:
            is_changed = self._changed.status(path) != "unchanged"
            return self._without_comparison(new, [_not_compared(lineage.unavailable[path])] if is_changed else [])
        previous = lineage.previous.get(entry.id)
        if previous is None and entry.is_card and self._is_in_another_repository(path):
            return self._without_comparison(new, [NOT_COMPARED.at((), _IN_ANOTHER_REPOSITORY)])
        old = self._old_analyser.analyse(previous) if previous else None
        remarks = []
        if self._history.base.caveat and entry.is_card:
            remarks.append(NOT_COMPARED.at((), self._history.base.caveat, level="warning"))
        is_excluded = not self._changed.is_in_scope(path) and self._changed.was_in_scope(path)
        was_own = previous is not None and previous.path not in self._changed.previous_settings.dependencies
        is_new_pin = was_own and path in self._settings.dependencies
        if previous and (is_excluded or is_new_pin):
            remarks.append(_no_longer_guarded(is_pin=is_new_pin))
        # An excluded card's faults are hidden, but not one that keeps it from being compared.
        stops_comparison = old is not None and old.card is not None and new.card is None
        return self._reviewer.review(
            old,
            new,
            own_findings=Verdict([]) if is_excluded and not stops_comparison else None,
            remarks=remarks,
            dependency=None if is_new_pin else self._settings.dependencies.get(path),
            folds_unchanged_code=self._history.folds_unchanged_code,
        )

    def _without_comparison(self, new: Analysis, remarks: Sequence[Finding]) -> Report:
        verdict = self._stages.reporter.judge(new)
        return self._reviewer.review(new, new, own_findings=verdict, remarks=remarks)._replace(compared=False)

    def _is_in_another_repository(self, path: str) -> bool:
        return repository_root(os.path.dirname(path)) != self._history.base.repository.root

    def _fixtures_of_changed_cards(self, asked: Mapping[str, CollectedFile], lineage: Lineage) -> Iterator[Report]:
        changed_cards = set()
        for file in asked.values():
            for card in file.cards:
                previous = lineage.previous.get(card.id)
                is_same = previous and is_source(card.path) and is_unchanged(previous.document, card.document)
                if not is_same:
                    changed_cards.add(self._tree.identity(card.path))
        if not changed_cards:
            return
        fixtures = {file.path: file for file in self._fixtures_besides(asked)}
        if not fixtures:
            return
        fixture_lineage = link_history(self._tree, fixtures, self._changed, lost=())
        paths_by_name = self._stages.analyser.cards.paths_by_name
        for file in fixtures.values():
            analysis = self._stages.analyser.analyse(file.entries[0])
            used = [paths_by_name.get(card.name) for card in (analysis.traffic.cards_used if analysis.traffic else ())]
            if any(path and self._tree.identity(path) in changed_cards for path in used):
                previous = fixture_lineage.previous.get(analysis.entry.id)
                yield self._reviewer.review(self._old_analyser.analyse(previous) if previous else None, analysis)

    def _fixtures_besides(self, asked: Mapping[str, CollectedFile]) -> Iterator[CollectedFile]:
        paths = [
            path
            for folder in self._history.scope
            for path in self._tree.files_under(folder)
            if path not in asked and not is_source(path) and self._changed.is_in_scope(path)
        ]
        contents = self._tree.read_each(dict.fromkeys(paths))
        marked = (
            (path, content) for path, content in contents if isinstance(content, bytes) and might_hold_traffic(content)
        )
        for file in read_files(marked, self._stages.read_options):
            if file.entries and not file.cards:
                yield file

    def _lost_cards(self, asked: Mapping[str, CollectedFile], lineage: Lineage) -> Iterator[Report]:
        def is_ours_to_report(path: str) -> bool:
            return path in asked or self._history.is_first_batch()

        triage = self._stages.reporter.triage
        for old in lineage.removed:
            if is_ours_to_report(old.path):
                dependency = self._settings.dependencies.get(old.path)
                if report := self._reviewer.removal(self._old_analyser.analyse(old), dependency=dependency):
                    yield report
        for old in lineage.obscured:
            if is_source(old.path):
                finding = _obscured(asked.get(old.path))
                yield report_on_file(
                    finding, path=old.path, name=old.document.name, anchor=old.document.anchor, triage=triage
                )
        for path in dict.fromkeys(old.path for old in lineage.obscured if not is_source(old.path)):
            yield from self._report_as_broken_card(path)
        reported = {old.path for old in lineage.removed}
        for path, reason in lineage.unavailable.items():
            has_card = path in asked and asked[path].cards
            if not has_card and path not in reported and is_ours_to_report(path):
                yield report_on_file(_not_compared(reason), path=path, name=name_of(path), triage=triage)

    def _report_as_broken_card(self, path: str) -> Iterator[Report]:
        """A file that held a card and no longer parses is not skipped, as another such file would be."""
        options = self._stages.read_options._replace(expects="card")
        for file in read_files(self._tree.read_each([path]), options):
            yield from (self._stages.reporter.report(self._stages.analyser.analyse(entry)) for entry in file.entries)


def _with_previous_keys(shared: RuleSettings, changed: ChangedFiles) -> RuleSettings:
    """A signature that only the new key set rejects is a new finding, so the base is verified with its own."""
    previous = changed.previous_settings
    if not (shared.keys and previous.checking.jwks and changed.settings.findings.only_new):
        return shared
    try:
        return shared._replace(keys=load_rule_settings(previous, changed.base.tree).keys)
    except UsageError:  # The base had no such key set, or one that does not load.
        return shared


def _not_compared(reason: str) -> Finding:
    return NOT_COMPARED.at((), f"This file was not compared, because {reason}", level="warning")


def _obscured(file: CollectedFile | None) -> Finding:
    if file and file.reading.problem:
        message = f"{file.reading.problem} The card that was in it can no longer be read, so it was not compared."
    else:
        message = (
            "The card here is now built from values that cannot be read, so its changes are no longer checked. Write "
            "its fields in the code, or commit a snapshot of it with cardlint.testing.snapshot."
        )
    return NOT_COMPARED.at((), message, level="warning")


def _no_longer_guarded(*, is_pin: bool) -> Finding:
    how = "treats this card as another team's" if is_pin else "leaves this card out"
    message = f"The config now {how}. It is compared with the base one last time, and later changes are not guarded."
    return NO_LONGER_GUARDED.at((), message)
