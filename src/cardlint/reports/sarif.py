"""SARIF 2.1.0, for code scanning."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from cardlint import __version__
from cardlint.diff.kinds import KINDS
from cardlint.model.diagnostics import Diagnostic, Place, Replacement, Report, Run
from cardlint.model.values import Object
from cardlint.reports.describe import full_text, is_served
from cardlint.reports.entries import Occurrence, worst_first
from cardlint.reports.escape import to_json
from cardlint.reports.style import Style
from cardlint.rules.explanations import explanation


def render(run: Run, style: Style) -> Iterator[str]:
    yield sarif_log(run)


def sarif_log(run: Run, *, most_results: int | None = None) -> str:
    """The results come worst first, so it is the least serious that a cap leaves out."""
    occurrences = worst_first(run)
    notices = list(run.notices)
    if most_results and len(occurrences) > most_results:
        notices.append(f"This file has only the worst {most_results:,} of {len(occurrences):,} results.")
        occurrences = occurrences[:most_results]
    examples = {diagnostic.code: diagnostic for _, diagnostic in occurrences}
    driver = {"name": "cardlint", "version": __version__, "rules": [_rule(one) for one in examples.values()]}
    sarif_run: Object = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints"}
    sarif_run["results"] = list(_results(occurrences))
    if notices:
        notifications = [{"level": "note", "message": _message(notice)} for notice in notices]
        sarif_run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notifications}]
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [sarif_run]}
    return to_json(log) + "\n"


def _rule(diagnostic: Diagnostic) -> Object:
    summary = KINDS[diagnostic.code].summary if diagnostic.change else explanation(diagnostic.code).summary
    return {
        "id": diagnostic.code,
        "shortDescription": {"text": summary},
        "help": {"text": summary},
        "properties": {"tags": [diagnostic.layer]},
    }


def _results(occurrences: list[Occurrence]) -> Iterator[Object]:
    """Results that are alike in all but their lines are told apart by their order."""
    seen: Counter[tuple[str, ...]] = Counter()
    for report, diagnostic in occurrences:
        identity: tuple[str, ...] = (report.target, diagnostic.code, diagnostic.fingerprint)
        if report.anchor:
            identity += (report.anchor,)
        seen[identity] += 1
        fingerprint = hashlib.sha256(ascii((identity, seen[identity])).encode()).hexdigest()[:32]
        yield _result(report, diagnostic, fingerprint=fingerprint)


def _result(report: Report, diagnostic: Diagnostic, *, fingerprint: str) -> Object:
    artifact = {"uri": quote(report.target, safe="/:" if is_served(report) else "/", errors="surrogateescape")}
    result: Object = {
        "ruleId": diagnostic.code,
        "level": diagnostic.level,
        "message": _message(full_text(diagnostic)),
        "locations": [_location(artifact, diagnostic.place)],
        "partialFingerprints": {"cardlint/v1": fingerprint},
    }
    if diagnostic.related:
        result["relatedLocations"] = [
            {"id": number, **_location(artifact, place), "message": _message(label)}
            for number, (place, label) in enumerate(diagnostic.related, 1)
        ]
    if diagnostic.replacements:
        change = {"artifactLocation": artifact, "replacements": [_replacement(one) for one in diagnostic.replacements]}
        result["fixes"] = [{"description": {"text": f"Fix {diagnostic.code}"}, "artifactChanges": [change]}]
    return result


def _message(text: str) -> Object:
    """In a SARIF message, [text](target) is a link."""
    return {"text": text.replace("](", "\\](")}


def _location(artifact: Object, place: Place) -> Object:
    region = {"startLine": place.line, "startColumn": place.column, "endColumn": place.end_column}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _replacement(replacement: Replacement) -> Object:
    (start_line, start_column), (end_line, end_column) = replacement.start, replacement.end
    region = {"startLine": start_line, "startColumn": start_column, "endLine": end_line, "endColumn": end_column}
    return {"deletedRegion": region, "insertedContent": {"text": replacement.text}}
