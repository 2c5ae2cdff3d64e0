"""The config's word on findings: levels, ignores and expectations."""

from collections import Counter
from collections.abc import Iterable

from cardlint.config.model import Config
from cardlint.model.findings import Finding
from cardlint.model.values import Json, pointer, value_at
from cardlint.model.wording import quote
from cardlint.pipeline.places import identity
from cardlint.readers.draft import Document


def apply_policy(config: Config, path: str, findings: list[Finding]) -> list[Finding]:
    """The findings that count, and one more for each expectation that the file does not meet."""
    if not config.path:
        return findings
    expected = [selector for selector in config.expectations if selector.covers(path)]
    silencers = [*expected, *(selector for selector in config.ignores if selector.covers(path))]
    named = [(finding, finding.rule.id, pointer(finding.path)) for finding in findings]
    kept = [finding for finding, *name in named if not any(selector.picks(*name) for selector in silencers)]
    for selector in expected:
        if not any(selector.picks(*name) for _, *name in named):
            from cardlint.rules.policy import UNMET_EXPECTATION

            where = f" at {quote(selector.pointer)}" if selector.pointer else ""
            message = (
                f"The config expects {selector.rule}{where} in this file. Restore the fault, or remove that entry."
            )
            kept.append(UNMET_EXPECTATION.at((), message))
    return [finding for finding in kept if config.levels.get(finding.rule.id, True)]


def only_new(findings: list[Finding], document: Document, earlier: Iterable[Finding], old: Document) -> list[Finding]:
    """Drops each finding that the previous version had too: the same rule on the same item and value."""
    known = Counter(_key(finding, old) for finding in earlier)
    fresh = []
    for finding in findings:
        key = _key(finding, document)
        known[key] -= 1
        if known[key] < 0:
            fresh.append(finding)
    return fresh


def _key(finding: Finding, document: Document) -> tuple[str, str, Json]:
    if finding.offset is not None and finding.rule.id != "duplicate-key":
        # Text that does not parse hides all else, so it is an old fault only while the file is untouched.
        return finding.rule.id, "", document.text
    value = value_at(document.value, finding.path)
    is_judged = isinstance(value, str) and finding.rule.layer != "schema" and finding.rule.id != "camel-case"
    return finding.rule.id, identity(document.value, finding.path), value if is_judged else None
