"""The JSON report, as schemas/report.schema.json describes it. Each file's entry is one line."""

from collections.abc import Iterator

from cardlint.model.results import Difference, Evidence, Problem, Report, Run
from cardlint.model.values import Object
from cardlint.reports.escape import to_json

REPORT_VERSION = 1

_REQUIRED = "name description version supportedInterfaces capabilities defaultInputModes defaultOutputModes skills"
_CHECKS = {
    **{f"required-{key}": f"required-{key.lower()}" for key in _REQUIRED.split()},
    "skills-tags-nonempty": "skills-tags-nonempty",
    "skills-ids-unique": "duplicate-skill-id",
    "no-top-level-url": "no-top-level-url",
    "signatures-valid": "signatures",
    "no-secrets": "secret",
}
_ALL_PASS = [{"id": name, "pass": True} for name in _CHECKS]


def render(run: Run) -> Iterator[str]:
    yield f'{{"reportVersion": {REPORT_VERSION}, "ok": {to_json(run.ok)}, "reports": ['
    for index, report in enumerate(run.reports):
        yield ("," if index else "") + "\n" + to_json(_entry(run, report))
    skipped = [{"target": target, "reason": reason} for target, reason in run.skipped]
    yield f'\n], "skipped": {to_json(skipped)}}}\n'


def _entry(run: Run, report: Report) -> Object:
    is_allowed = not any(problem.rule.layer == "capability" and run.fails(problem) for problem in report.problems)
    checks = _ALL_PASS
    if report.failed_checks:
        checks = [{"id": name, "pass": key not in report.failed_checks} for name, key in _CHECKS.items()]
    entry = {
        "kind": "card-validation-report",
        "target": report.target,
        "document": report.document,
        "schema": {
            "bundle": report.bundle,
            "pointer": f"#/$defs/{report.definition}" if report.definition else None,
            "normative": False,
        },
        "parse": report.parsed,
        "schemaPass": report.is_judged and not report.schema_errors,
        "schemaErrors": [{"path": path, "keyword": keyword} for path, keyword in report.schema_errors],
        "specChecks": checks if report.is_judged and report.document == "card" else [],
        "capability": {
            "streaming": report.streaming,
            "clientWillStream": report.will_stream,
            "ok": None if report.streaming is None and is_allowed else is_allowed,
        },
        "next": _next(run, report),
        "findings": list(map(_finding, report.problems)),
        "changes": list(map(_change, report.changes)),
        "exchanges": list(map(_exchange, report.exchanges)),
        "compared": report.compared,
        "hidden": report.hidden,
    }
    extras = {
        "card": report.card,
        "previous": report.previous,
        "deleted": report.deleted,
        "fixed": report.fixed,
        "patch": report.fix_patch,
    }
    return entry | {key: value for key, value in extras.items() if value}


def _next(run: Run, report: Report) -> str:
    layers = {problem.rule.layer for problem in report.problems if run.fails(problem)}
    if layers - {"capability"}:
        return "fix-card" if report.document == "card" else "fix-fixture"
    return "hold-call" if layers else "review-changes" if any(map(run.fails, report.changes)) else "none"


def _finding(problem: Problem) -> Object:
    return {
        "rule": problem.rule.id,
        "level": problem.level,
        "layer": problem.rule.layer,
        "path": problem.path,
        "line": problem.place.line,
        "column": problem.place.column,
        "message": problem.message,
        "fixable": problem.fixable,
    }


def _change(change: Difference) -> Object:
    return {
        "id": change.id,
        "kind": change.kind,
        "impact": change.impact,
        "level": change.level,
        "path": change.path,
        "oldPath": change.old_path,
        "line": change.place.line,
        "column": change.place.column,
        "message": change.text,
        "old": change.old,
        "new": change.new,
        "accepted": bool(change.accepted),
        "accept": change.accept or None,
    }


def _exchange(row: Evidence) -> Object:
    return {
        "line": row.line,
        "operation": row.operation,
        "card": row.card,
        "checkedAt": row.checked_at,
        "selected": row.selected,
        "observed": row.observed,
        "headers": row.headers,
        "hold": row.hold,
    }
