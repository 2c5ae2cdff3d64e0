"""Decides which findings count, and at which level: the config's levels, ignores and expectations, and only-new."""

from collections.abc import Iterable, Sequence

from cardlint.config.settings import FindingPolicy, Selector
from cardlint.model.document import Document
from cardlint.model.findings import Finding
from cardlint.model.values import pointer
from cardlint.model.wording import quote
from cardlint.pipeline.fingerprint import fingerprint, lasting_identity
from cardlint.rules.policy import UNMET_EXPECTATION

_ANY_STEP = "*"


class _SelectorIndex:
    """Finds the selectors that pick a finding, in time that does not grow with their number."""

    def __init__(self, selectors: Iterable[Selector]) -> None:
        self._selectors: dict[tuple[str, ...], list[Selector]] = {}
        self._layouts: dict[str, set[tuple[bool, ...]]] = {}
        for selector in selectors:
            steps = selector.pointer.split("/")
            self._selectors.setdefault((selector.rule, *steps), []).append(selector)
            self._layouts.setdefault(selector.rule, set()).add(tuple(step == _ANY_STEP for step in steps))

    def picking(self, finding: Finding) -> list[Selector]:
        found: list[Selector] = []
        for layout in self._layouts.get(finding.rule.id, ()):
            steps = pointer(finding.path).split("/")
            if len(layout) <= len(steps):
                wanted = [_ANY_STEP if is_any else step for is_any, step in zip(layout, steps, strict=False)]
                found += self._selectors.get((finding.rule.id, *wanted), ())
        return found


class Triage:
    def __init__(self, policy: FindingPolicy) -> None:
        self._policy = policy
        self._hiders = _SelectorIndex([*policy.ignores, *policy.expectations])
        self._expectations = _SelectorIndex(policy.expectations)

    def counted(self, findings: Iterable[Finding], path: str) -> list[Finding]:
        """The findings that the config does not hide, each at the level that it gives."""
        kept = []
        for finding in findings:
            level = self._policy.levels.get(finding.rule.id, finding.level)
            if level and not any(selector.covers(path) for selector in self._hiders.picking(finding)):
                kept.append(finding if level == finding.level else finding._replace(own_level=level))
        return kept

    def unmet_expectations(self, findings: Sequence[Finding], path: str) -> list[Finding]:
        expected = [selector for selector in self._policy.expectations if selector.covers(path)]
        if not expected:
            return []
        met = {selector for finding in findings for selector in self._expectations.picking(finding)}
        unmet = []
        for selector in expected:
            if selector not in met:
                where = f" at {quote(selector.pointer)}" if selector.pointer else ""
                message = (
                    f"The config expects {selector.rule}{where} in this file, and it is no longer found. Restore the "
                    "fault, or remove that entry from the config."
                )
                unmet.append(UNMET_EXPECTATION.at((), message))
        return self.counted(unmet, path)


def only_new(
    findings: Iterable[Finding], document: Document, *, old_findings: Iterable[Finding], old_document: Document
) -> list[Finding]:
    """Drops each finding that the previous version had too, even if following our advice has moved it."""
    unmatched: dict[str, list[Finding]] = {}
    for finding in old_findings:
        unmatched.setdefault(fingerprint(finding, old_document), []).append(finding)
    new = []
    for finding in findings:
        if twins := unmatched.get(fingerprint(finding, document)):
            twins.pop()
        else:
            new.append(finding)
    # One old finding may stand for several: `migrate --to both` makes two interfaces of one URL.
    moved = {lasting_identity(finding, old_document) for twins in unmatched.values() for finding in twins}
    return [finding for finding in new if not moved or lasting_identity(finding, document) not in moved]
