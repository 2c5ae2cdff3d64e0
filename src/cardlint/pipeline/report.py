"""Builds one file's report from what the rules found."""

from collections.abc import Iterator

from cardlint.model.findings import Finding
from cardlint.model.results import Problem, Report
from cardlint.model.wording import fold
from cardlint.pipeline.checker import Checked
from cardlint.pipeline.job import Job
from cardlint.pipeline.places import Places, identity, shown
from cardlint.spec.table import CURRENT, OLD

_PINNED = f"a2a {CURRENT}"
_SIGNED = " The card is signed, so --fix leaves it alone: edit it, then sign it again."
_UNFILLED = ("missing-field", "empty-field", "wrong-type")


def is_signed(checked: Checked) -> bool:
    return checked.document.kind == "card" and checked.card is not None and bool(checked.card.value.get("signatures"))


def outline(checked: Checked) -> Report:
    """The report without its findings."""
    document, options, card, traffic = checked.document, checked.options, checked.card, checked.traffic
    report = Report(document.name, document.kind)
    is_old = options.checks_as_0_3
    if traffic:
        report.definition, is_old = traffic.shapes.first or ("", is_old)
        report.will_stream, report.card = traffic.will_stream, checked.card_name
    elif options.clients:
        report.will_stream = any("streaming" in client.needs for client in options.clients)
    report.bundle = f"a2a {OLD}" if is_old else options.bundle.name if options.bundle else _PINNED
    if card:
        report.streaming = card.provides("streaming")
    if document.faults:
        report.parsed = False
    if checked.schema_errors:
        report.schema_errors = [(shown(error.path), error.keyword) for error in checked.schema_errors]
    if document.kind == "card" and checked.findings:
        report.failed_checks = list(_failed_checks(checked.findings))
    if not (document.calls or (card and document.kind == "card")):
        report.is_judged = False
    return report


def _failed_checks(findings: list[Finding]) -> Iterator[str]:
    for rule, path, *_ in findings:
        if rule.id in _UNFILLED and len(path) == 1:
            yield f"required-{fold(str(path[0]))}"
        elif rule.id in _UNFILLED and path[:1] == ("skills",) and path[2:3] == ("tags",):
            yield "skills-tags-nonempty"
        elif path == ("url",) and rule.id in ("legacy-card", "legacy-key"):
            yield from ("no-top-level-url", *["required-supportedinterfaces"] * (rule.id == "legacy-card"))
        elif path[:1] == ("signatures",) and rule.level == "error":
            yield "signatures"
        else:
            yield rule.id


def problems(job: Job, checked: Checked, findings: list[Finding], places: Places) -> list[Problem]:
    document, signed = checked.document, is_signed(checked)
    fixable: list[Finding] = []
    if not signed and any(finding.fix for finding in findings):
        from cardlint.repair.fix import is_fixable

        fixable = [finding for finding in findings if is_fixable(document, finding)]
    replacements = places.replacements(fixable) if fixable and job.replacements else [[] for _ in fixable]
    fixes = dict(zip(map(id, fixable), replacements, strict=True))
    located = [
        Problem(
            finding.rule,
            job.config.levels.get(finding.rule.id) or finding.rule.level,
            shown(finding.path),
            places.place(finding.path, finding.offset),
            finding.message + _SIGNED * (signed and bool(finding.fix)),
            identity(document.value, finding.path),
            id(finding) in fixes,
            fixes.get(id(finding), ()),
        )
        for finding in findings
    ]
    return sorted(located, key=lambda problem: (problem.place[:2], problem.path, problem.rule.id))
