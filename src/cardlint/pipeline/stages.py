"""The stages that a document goes through after it is read, set up once for a run."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from cardlint.config.settings import Settings
from cardlint.model.diagnostics import Report
from cardlint.model.document import ReadOptions
from cardlint.pipeline.analyse import Analyser, load_rule_settings
from cardlint.pipeline.collect import CollectedFile, read_given
from cardlint.pipeline.file_reports import report_on_skipped
from cardlint.pipeline.report import Reporter
from cardlint.pipeline.request import Request

if TYPE_CHECKING:
    from cardlint.pipeline.fix import FixedFile, Fixer


class Stages:
    def __init__(self, settings: Settings, request: Request) -> None:
        self.settings = settings
        self.request = request
        self.read_options = ReadOptions(variables=settings.reading.variables)
        shared = load_rule_settings(settings, request.tree, wants_schema_errors=request.details.schema_errors)
        self.analyser = Analyser(request.tree, settings, shared=shared, given_cards=request.given_cards)
        self.reporter = Reporter(settings, request.details)
        if settings.checking.cards or request.given_cards:
            _ = self.analyser.cards.asked_for  # A --card that is no card is an error, with or without a fixture.

    def report_given(self) -> list[Report]:
        entries = [entry for given in self.request.given for entry in read_given(given, self.read_options)]
        return [self.reporter.report(self.analyser.analyse(entry)) for entry in entries]

    def report_file(self, file: CollectedFile) -> list[Report]:
        """For a run with no base."""
        if not file.reading.documents:
            return [report_on_skipped(file, self.reporter.triage)] if file.reading.problem else []
        fixed = self.fix(file)
        entries = fixed.file.entries if fixed else file.entries
        return with_fixes([self.reporter.report(self.analyser.analyse(entry)) for entry in entries], fixed)

    def fix(self, file: CollectedFile) -> "FixedFile | None":
        """A pinned card is someone else's, and is never edited."""
        if self.request.fix == "no" or not file.reading.documents or file.path in self.settings.dependencies:
            return None
        return self._fixer.fix_file(file)

    @cached_property
    def _fixer(self) -> "Fixer":
        from cardlint.pipeline.fix import Fixer

        return Fixer(
            tree=self.request.tree,
            analyser=self.analyser,
            triage=self.reporter.triage,
            options=self.read_options,
            is_preview=self.request.fix == "preview",
        )


def with_fixes(reports: Iterable[Report], fixed: "FixedFile | None") -> list[Report]:
    """The reports of one file. The first says what was fixed in the whole file."""
    result = list(reports)
    if fixed and result:
        result[0] = result[0]._replace(fixed=fixed.fixed, fix_patch=fixed.patch)
    return result
