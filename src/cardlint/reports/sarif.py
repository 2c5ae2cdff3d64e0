"""SARIF 2.1.0, for code scanning."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from cardlint import __version__
from cardlint.diff.kinds import KINDS
from cardlint.model.diagnostics import Diagnostic, Replacement, Report, Run
from cardlint.model.values import Object
from cardlint.reports.escape import to_json
from cardlint.reports.summary import full_text
from cardlint.rules.explanations import explanation


def render(run: Run) -> Iterator[str]:
    rules = {item.code: _rule(item) for _, item in run.diagnostics()}
    seen: Counter[tuple[str, str, str]] = Counter()
    results = []
    for report, item in run.diagnostics():
        key = (report.target, item.code, item.fingerprint)
        seen[key] += 1
        results.append(_result(report, item, hashlib.sha256(ascii((key, seen[key])).encode()).hexdigest()[:32]))
    driver = {"name": "cardlint", "version": __version__, "rules": list(rules.values())}
    runs = [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}]
    yield to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs}) + "\n"


def _rule(item: Diagnostic) -> Object:
    summary = {"text": explanation(item.code).summary if not item.change else KINDS[item.code].summary}
    return {"id": item.code, "shortDescription": summary, "help": summary, "properties": {"tags": [item.layer]}}


def _result(report: Report, item: Diagnostic, fingerprint: str) -> Object:
    artifact = {"uri": quote(report.target, safe="/:" if "://" in report.target else "/", errors="surrogateescape")}
    line, column = item.place[:2]
    region = {"startLine": line, "startColumn": column, "endColumn": column + max(len(item.place.marked), 1)}
    result = {
        "ruleId": item.code,
        "level": item.level,
        # In a SARIF message, [text](target) is a link.
        "message": {"text": full_text(item).replace("](", "\\](")},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"cardlint/v1": fingerprint},
    }
    if not item.change and item.replacements:
        change = {"artifactLocation": artifact, "replacements": list(map(_replacement, item.replacements))}
        result["fixes"] = [{"description": {"text": f"Fix {item.code}"}, "artifactChanges": [change]}]
    return result


def _replacement(replacement: Replacement) -> Object:
    names = ("startLine", "startColumn", "endLine", "endColumn")
    region = dict(zip(names, (*replacement.start, *replacement.end), strict=True))
    return {"deletedRegion": region, "insertedContent": {"text": replacement.text}}
