"""The JSON report, as schemas/report.schema.json describes it. Each file's entry is one line."""

from collections.abc import Iterator

from cardlint.model.diagnostics import Diagnostic, Evidence, Report, Run
from cardlint.model.values import Object
from cardlint.reports.escape import to_json
from cardlint.reports.summary import full_text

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
    is_allowed = not any(problem.layer == "capability" and run.fails(problem) for problem in report.findings)
    checks = _ALL_PASS
    if failed := set(_failed_checks(report)):
        checks = [{"id": name, "pass": key not in failed} for name, key in _CHECKS.items()]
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
        "specChecks": checks if report.is_judged and report.document == "card" else [],
        "capability": {
            "streaming": report.streaming,
            "clientWillStream": report.will_stream,
            "ok": None if report.streaming is None and is_allowed else is_allowed,
        },
        "next": _next(run, report),
        "findings": list(map(_finding, report.findings)),
        "changes": list(map(_change, report.changes)),
        "exchanges": list(map(_exchange, report.exchanges)),
        "compared": report.compared,
        "hidden": report.hidden,
    }
    extras = {
        "anchor": report.anchor,
        "line": report.line,
        "unknown": list(report.unknown),
        "card": report.card,
        "previous": report.previous,
        "deleted": report.deleted,
        "fixed": report.fixed,
        "patch": report.fix_patch,
    }
    return entry | {key: value for key, value in extras.items() if value}


def _next(run: Run, report: Report) -> str:
    layers = {problem.layer for problem in report.findings if run.fails(problem)}
    if layers - {"capability"}:
        return "fix-card" if report.document == "card" else "fix-fixture"
    return "hold-call" if layers else "review-changes" if any(map(run.fails, report.changes)) else "none"


def _finding(problem: Diagnostic) -> Object:
    return {
        "rule": problem.code,
        "level": problem.level,
        "layer": problem.layer,
        "path": problem.path,
        "line": problem.place.line,
        "column": problem.place.column,
        "message": problem.message,
        "fixable": problem.is_fixable,
    }


def _change(change: Diagnostic) -> Object:
    assert change.change
    return {
        "id": change.change.id,
        "kind": change.code,
        "impact": change.change.impact,
        "level": change.level,
        "path": change.path,
        "oldPath": change.change.old_path,
        "line": change.place.line,
        "column": change.place.column,
        "message": full_text(change),
        "old": change.change.old,
        "new": change.change.new,
        "accepted": bool(change.change.accepted_because),
        "accept": change.change.accept_entry or None,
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


def _failed_checks(report: Report) -> Iterator[str]:
    for rule, pointer, level in report.raw_findings:
        path = pointer.split("/")[1:]
        is_unfilled = rule in ("missing-field", "empty-field", "wrong-type")
        if is_unfilled and len(path) == 1:
            yield f"required-{path[0].lower().replace('_', '')}"
        elif is_unfilled and path[:1] == ["skills"] and path[2:3] == ["tags"]:
            yield "skills-tags-nonempty"
        elif path == ["url"] and rule in ("legacy-card", "legacy-key"):
            yield from ("no-top-level-url", *["required-supportedinterfaces"] * (rule == "legacy-card"))
        elif path[:1] == ["signatures"] and level == "error":
            yield "signatures"
        else:
            yield rule
