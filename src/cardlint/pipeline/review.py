"""Reports on documents that have a history: each beside its previous version, and the cards that are gone."""

from collections.abc import Sequence

from cardlint.config.settings import Dependency, Settings
from cardlint.model.diagnostics import Diagnostic, Report
from cardlint.model.document import Document
from cardlint.model.findings import Finding
from cardlint.model.masking import hiding
from cardlint.model.unknown import as_plain_json
from cardlint.model.values import MISSING, same
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.compare import Comparer
from cardlint.pipeline.locate import Locator
from cardlint.pipeline.patches import patch_of_card
from cardlint.pipeline.report import Reporter, Verdict, in_one_note, outline
from cardlint.rules.policy import NOT_COMPARED

_NO_LONGER_READABLE = "This file held a card and can no longer be read as one, so nothing was compared."


def is_unchanged(old: Document, new: Document) -> bool:
    """An edit to the code around a card is no edit of the card. An edit to a variable that fills it is one."""
    is_same_text = old.syntax.text == new.syntax.text and old.anchor == new.anchor
    if old.value is MISSING or new.value is MISSING or new.kind != "card":
        return is_same_text
    if not is_same_text and not (old.syntax.is_code and new.syntax.is_code):
        return False
    return set(old.unknown) == set(new.unknown) and same(as_plain_json(old.value), as_plain_json(new.value))


class Reviewer:
    def __init__(self, settings: Settings, reporter: Reporter) -> None:
        self._reporter = reporter
        self._comparer = Comparer(settings.changes)

    def review(
        self,
        old: Analysis | None,
        new: Analysis,
        *,
        own_findings: Verdict | None = None,
        remarks: Sequence[Finding] = (),
        dependency: Dependency | None = None,
        folds_unchanged_code: bool = False,
    ) -> Report:
        """The report on a document, with its changes. With no `old`, the document is new.

        `own_findings` takes the place of the document's findings, where only the changes are wanted. `remarks` are
        findings about the comparison itself. With a `dependency`, the changes are judged as its caller sees them.
        """
        document = new.entry.document
        is_same = old is not None and is_unchanged(old.entry.document, document)
        verdict = own_findings or self._reporter.judge(new, old=old)
        if is_same and folds_unchanged_code and document.syntax.is_code:
            verdict = in_one_note(verdict)
        with hiding([*new.secrets, *(old.secrets if old else ())]):
            locator = Locator(document, new.findings)
            changes, found = ([], []) if is_same else self._compare(old, new, locator, dependency)
            if old and old.card and not new.card and not verdict.findings:  # The config hides the reason.
                found.append(NOT_COMPARED.at((), _NO_LONGER_READABLE, level="warning"))
            counted = self._reporter.triage.counted([*remarks, *found], new.entry.path)
            hidden = verdict.hidden + len(remarks) + len(found) - len(counted)
            verdict = Verdict(verdict.findings + counted, hidden=hidden)
            report = self._reporter.finish(new, locator, verdict, changes=changes)
        is_compared = bool(new.card and (old is None or old.card))
        has_moved = old is not None and old.entry.document.name != document.name
        wants_patch = is_compared and not is_same and self._reporter.details.patches
        return report._replace(
            compared=is_compared,
            previous=old.entry.document.name if old and has_moved and new.entry.is_card else None,
            patch=patch_of_card(old, new) if old and wants_patch else "",
        )

    def _compare(
        self, old: Analysis | None, new: Analysis, locator: Locator, dependency: Dependency | None
    ) -> tuple[list[Diagnostic], list[Finding]]:
        if not new.card:
            return [], []
        if old is None:
            return self._comparer.added(new, locator), []
        if not old.card:
            return [], [NOT_COMPARED.at((), "The previous version is not a card that parses, so nothing was compared.")]
        return self._comparer.compare(
            old, new, locator, old_errors=self._errors(old), new_errors=self._errors(new), dependency=dependency
        )

    def _errors(self, analysis: Analysis) -> list[Finding]:
        """The findings that are errors under the config in force."""
        counted = self._reporter.triage.counted(analysis.findings, analysis.entry.path)
        return [finding for finding in counted if finding.level == "error"]

    def removal(self, old: Analysis, *, dependency: Dependency | None = None) -> Report | None:
        """None for a file that was only named like a card, and held another format."""
        if not old.card and old.entry.document.value is not MISSING:
            return None
        with hiding(old.secrets):
            changes = self._comparer.removed(old, dependency=dependency)
        return Report(
            target=old.entry.document.name,
            document="card",
            anchor=old.entry.document.anchor,
            diagnostics=changes,
            deleted=True,
            compared=True,
            is_judged=False,
            schema_name=outline(old).schema_name,
        )
