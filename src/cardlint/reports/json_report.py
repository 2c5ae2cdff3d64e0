"""The JSON report, as schemas/report.schema.json describes it. The entry of each card or fixture is one line."""

from collections.abc import Iterator

from cardlint.model.diagnostics import ChangeDetails, Diagnostic, Evidence, Report, Run
from cardlint.model.values import Object
from cardlint.reports.checklist import checklist
from cardlint.reports.describe import full_text
from cardlint.reports.escape import to_json
from cardlint.reports.style import Style

REPORT_VERSION = 1


def render(run: Run, style: Style) -> Iterator[str]:
    yield f'{{"reportVersion": {REPORT_VERSION}, "ok": {to_json(run.ok)}, "reports": ['
    separator = "\n"
    for report in run.reports:
        yield separator + to_json(_entry(run, report))
        separator = ",\n"
    skipped = [{"target": target, "reason": reason} for target, reason in run.skipped]
    yield f'\n], "skipped": {to_json(skipped)}, "notices": {to_json(list(run.notices))}}}\n'


def _entry(run: Run, report: Report) -> Object:
    entry = {
        "kind": "card-validation-report",
        "target": report.target,
        "document": report.document,
        "schema": {
            "bundle": report.schema_name,
            "pointer": f"#/$defs/{report.definition}" if report.definition else None,
            "normative": False,
        },
        "parse": report.parsed,
        "schemaPass": report.is_judged and not report.schema_errors,
        "schemaErrors": [{"path": path, "keyword": keyword} for path, keyword in report.schema_errors],
        "specChecks": checklist(report),
        "capability": _capability(run, report),
        "next": _next_action(run, report),
        "findings": [_finding(finding) for finding in report.findings],
        "changes": [_change(one, one.change) for one in report.diagnostics if one.change],
        "exchanges": [_exchange(evidence) for evidence in report.exchanges],
        "compared": report.compared,
        "hidden": report.hidden,
        "unknown": list(report.unknown),
    }
    where_they_apply = {
        "anchor": report.anchor,
        "line": report.line,
        "card": report.card,
        "previous": report.previous,
        "deleted": report.deleted,
        "skipped": report.is_skipped,
        "fixed": report.fixed,
        "patch": report.fix_patch,
    }
    return entry | {key: value for key, value in where_they_apply.items() if value}


def _capability(run: Run, report: Report) -> Object:
    """`ok` is null where there is no card to allow or forbid a call."""
    is_allowed: bool | None = True
    if any(finding.layer == "capability" and run.fails(finding) for finding in report.findings):
        is_allowed = False
    elif report.streaming is None:
        is_allowed = None
    return {"streaming": report.streaming, "clientWillStream": report.will_stream, "ok": is_allowed}


def _next_action(run: Run, report: Report) -> str:
    failing_layers = {finding.layer for finding in report.findings if run.fails(finding)}
    if failing_layers == {"capability"}:
        return "hold-call"
    if failing_layers:
        return "fix-card" if report.document == "card" else "fix-fixture"
    if any(map(run.fails, report.changes)):
        return "review-changes"
    return "none"


def _finding(finding: Diagnostic) -> Object:
    entry: Object = {
        "rule": finding.code,
        "level": finding.level,
        "layer": finding.layer,
        "path": finding.path,
        "line": finding.place.line,
        "column": finding.place.column,
        "message": finding.message,
        "fixable": finding.is_fixable,
    }
    if finding.related:
        entry["related"] = [
            {"line": place.line, "column": place.column, "label": label} for place, label in finding.related
        ]
    return entry


def _change(diagnostic: Diagnostic, change: ChangeDetails) -> Object:
    return {
        "id": change.id,
        "kind": diagnostic.code,
        "impact": change.impact,
        "level": diagnostic.level,
        "path": diagnostic.path,
        "oldPath": change.old_path,
        "line": diagnostic.place.line,
        "column": diagnostic.place.column,
        "message": full_text(diagnostic),
        "old": change.old,
        "new": change.new,
        "accepted": bool(change.accepted_because),
        "accept": change.accept_entry or None,
    }


def _exchange(evidence: Evidence) -> Object:
    return {
        "line": evidence.line,
        "operation": evidence.operation,
        "card": evidence.card,
        "checkedAt": evidence.checked_at,
        "selected": evidence.selected,
        "observed": evidence.observed,
        "headers": evidence.headers,
        "hold": evidence.hold,
    }
