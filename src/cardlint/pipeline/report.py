"""Takes one document through the stages, from its analysis to its report."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cardlint.config.settings import Dependency, Settings
from cardlint.model.diagnostics import Details, Diagnostic, Report
from cardlint.model.findings import LEVELS, Finding, Level
from cardlint.model.guard import peek
from cardlint.model.masking import hiding
from cardlint.model.wording import counted, listed
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.locate import Locator, safe_pointer
from cardlint.pipeline.triage import Triage, only_new
from cardlint.rules.policy import UNCHANGED_CARD
from cardlint.spec.table import CURRENT, OLD


class Verdict(NamedTuple):
    """The findings that count, and how many others the config or only-new hid."""

    findings: list[Finding]
    hidden: int = 0


class Reporter:
    def __init__(self, settings: Settings, details: Details) -> None:
        self.triage = Triage(settings.findings)
        self.details = details
        self._policy = settings.findings
        self._dependencies = settings.dependencies

    def report(self, analysis: Analysis) -> Report:
        """For a document with no previous version to think about."""
        if not (analysis.findings or analysis.traffic or analysis.settings.is_code or self._policy.expectations):
            return outline(analysis)
        with hiding(analysis.secrets):
            locator = Locator(analysis.entry.document, analysis.findings)
            return self.finish(analysis, locator, self.judge(analysis))

    def judge(self, analysis: Analysis, *, old: Analysis | None = None) -> Verdict:
        path = analysis.entry.path
        findings = self.triage.counted(analysis.findings, path)
        if old and self._policy.only_new:
            document, old_document = analysis.entry.document, old.entry.document
            findings = only_new(findings, document, old_findings=old.findings, old_document=old_document)
        hidden = len(analysis.findings) - len(findings)
        if dependency := self._dependencies.get(path):
            findings = [_as_someone_elses(finding, dependency) for finding in findings]
        return Verdict(findings + self.triage.unmet_expectations(analysis.findings, path), hidden=hidden)

    def finish(
        self, analysis: Analysis, locator: Locator, verdict: Verdict, *, changes: Sequence[Diagnostic] = ()
    ) -> Report:
        """Call this inside `masking.hiding` of the document's secrets."""
        diagnostics = [
            locator.diagnostic(
                finding,
                may_fix=analysis.entry.path not in self._dependencies and not analysis.entry.served_from,
                is_signed=analysis.is_signed,
                details=self.details,
            )
            for finding in verdict.findings
        ]
        diagnostics.sort(key=lambda found: (found.place.line, found.place.column, found.path, found.code))
        report = outline(analysis)._replace(diagnostics=[*diagnostics, *changes], hidden=verdict.hidden)
        if analysis.entry.document.syntax.is_code:
            report = report._replace(line=locator.line(()))
        if analysis.traffic and self.details.evidence:
            from cardlint.pipeline.evidence import evidence

            report = report._replace(exchanges=evidence(analysis.traffic, locator))
        return report


def _as_someone_elses(finding: Finding, dependency: Dependency) -> Finding:
    """A pinned card's faults are not ours to fix. It fails only if it cannot be read, or cannot serve our client."""
    rule = finding.rule
    is_unreadable = rule.id == "not-a-card" or (rule.layer == "parse" and finding.offset is not None)
    if is_unreadable or (rule.layer == "capability" and dependency.client):
        return finding
    return finding._replace(own_level="note", fix=())


def in_one_note(verdict: Verdict) -> Verdict:
    """For a card in code that is as it was: an edit to the code around it is not blocked by its old findings."""
    counts = Counter(finding.level for finding in verdict.findings)
    if not counts:
        return verdict
    found = listed([counted(counts[level], level) for level in LEVELS if counts[level]], "and")
    message = f"This card has not changed, and still has {found}. Run `cardlint check` on this file to see them."
    return verdict._replace(findings=[UNCHANGED_CARD.at((), message)])


def outline(analysis: Analysis) -> Report:
    """The report without its diagnostics."""
    document, settings, traffic = analysis.entry.document, analysis.settings, analysis.traffic
    if traffic:
        card = traffic.cards_used[0].card if traffic.cards_used else None
        is_0_3, will_stream = traffic.is_0_3, traffic.will_stream
    else:
        card = analysis.card
        is_0_3, will_stream = settings.checks_as_0_3, any("streaming" in client.needs for client in settings.clients)
    if is_0_3:
        schema_name = f"a2a {OLD}"
    else:
        schema_name = settings.schema.name if settings.schema else f"a2a {CURRENT}"
    return Report(
        target=document.name,
        document=document.kind,
        anchor=document.anchor,
        unknown=[safe_pointer(path) for path in document.unknown] if document.kind == "card" else (),
        parsed=all(error.kind == "unread" for error in document.errors),
        is_judged=bool(document.calls or analysis.card),
        is_signed=analysis.is_signed,
        schema_name=schema_name,
        definition=traffic.definition if traffic else "AgentCard",
        schema_errors=[(safe_pointer(error.path), error.keyword) for error in analysis.schema_errors],
        raw_findings=_raw_findings(analysis),
        streaming=peek(peek(card.value, "capabilities"), "streaming") is True if card else None,
        will_stream=will_stream,
        card=traffic.cards_used[0].name if traffic and traffic.cards_used else None,
    )


def _raw_findings(analysis: Analysis) -> list[tuple[str, str, Level]]:
    """Only the JSON report's checklist needs these, and that is also what asks for the schema's verdict."""
    if analysis.traffic or not analysis.settings.wants_schema_errors:
        return []
    return [(finding.rule.id, safe_pointer(finding.path), finding.level) for finding in analysis.findings]
