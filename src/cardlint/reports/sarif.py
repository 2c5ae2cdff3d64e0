"""SARIF 2.1.0, for code scanning."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from cardlint import __version__
from cardlint.diff.change import KINDS
from cardlint.model.results import Item, Problem, Replacement, Report, Run
from cardlint.model.values import Object
from cardlint.reports.escape import to_json
from cardlint.reports.summary import layer


def render(run: Run) -> Iterator[str]:
    rules = {item.title: _rule(item) for _, item in run.items()}
    seen: Counter[tuple[str, str, str]] = Counter()
    results = []
    for report, item in run.items():
        key = (report.target, item.title, item.identity)
        seen[key] += 1
        results.append(_result(report, item, hashlib.sha256(ascii((key, seen[key])).encode()).hexdigest()[:32]))
    driver = {"name": "cardlint", "version": __version__, "rules": list(rules.values())}
    runs = [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}]
    yield to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs}) + "\n"


def _rule(item: Item) -> Object:
    summary = {"text": item.rule.summary if isinstance(item, Problem) else KINDS[item.kind].summary}
    return {"id": item.title, "shortDescription": summary, "help": summary, "properties": {"tags": [layer(item)]}}


def _result(report: Report, item: Item, fingerprint: str) -> Object:
    artifact = {"uri": quote(report.target, safe="/:" if "://" in report.target else "/", errors="surrogateescape")}
    line, column = item.place[:2]
    region = {"startLine": line, "startColumn": column, "endColumn": column + max(len(item.place.marked), 1)}
    result = {
        "ruleId": item.title,
        "level": item.level,
        # In a SARIF message, [text](target) is a link.
        "message": {"text": item.text.replace("](", "\\](")},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"cardlint/v1": fingerprint},
    }
    if isinstance(item, Problem) and item.replacements:
        change = {"artifactLocation": artifact, "replacements": list(map(_replacement, item.replacements))}
        result["fixes"] = [{"description": {"text": f"Fix {item.title}"}, "artifactChanges": [change]}]
    return result


def _replacement(replacement: Replacement) -> Object:
    names = ("startLine", "startColumn", "endLine", "endColumn")
    region = dict(zip(names, (*replacement.start, *replacement.end), strict=True))
    return {"deletedRegion": region, "insertedContent": {"text": replacement.text}}
