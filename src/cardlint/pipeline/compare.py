"""Compares a card with its previous version, and says which breaks are accepted."""

import json
import os
import re
from collections.abc import Sequence

from cardlint.config.settings import ChangePolicy, Dependency
from cardlint.diff.change import Change, Pair
from cardlint.diff.compare import breaking_version, compare, version_accepts
from cardlint.model.diagnostics import IMPACTS, ChangeDetails, Diagnostic, Place
from cardlint.model.findings import LEVELS, Finding
from cardlint.model.masking import masked
from cardlint.model.wording import quote
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.locate import Locator, existing_part, safe_pointer
from cardlint.rules.card.signatures import check_stale_signatures
from cardlint.workspace.tree import name_of

# These say where a value belongs, or that something is lacking, and not that the value is wrong.
_NOT_ABOUT_VALUES = ("legacy-card", "legacy-key", "dual-version-card", "not-a-0.3-card", "signature-required")


class Comparer:
    def __init__(self, policy: ChangePolicy) -> None:
        self._policy = policy

    def compare(
        self,
        old: Analysis,
        new: Analysis,
        locator: Locator,
        *,
        old_errors: Sequence[Finding],
        new_errors: Sequence[Finding],
        dependency: Dependency | None,
    ) -> tuple[list[Diagnostic], list[Finding]]:
        """The changes, and the findings that only a comparison can make. Both analyses have a card.

        The two lists of errors are the findings that are errors under the config in force.
        """
        assert old.card and new.card
        faults = [
            finding.path
            for finding in old.findings
            if not finding.fix and finding.rule.layer != "capability" and finding.rule.id not in _NOT_ABOUT_VALUES
        ]
        lift = old.card.lift
        lifted = [lift.origins.resolve(one.path) for one in lift.leftovers if one.kind == "scheme"] if lift else []
        pair = Pair(old.card, new.card, set(faults) - set(lifted))
        by_version = "the version changes with it." if version_accepts(pair) else ""
        lowest = breaking_version(old.card)
        remedy = (
            f'If that is meant, raise "version" to {lowest}, or' if lowest else 'If that is meant, change "version", or'
        )
        diagnostics = []
        for change in compare(pair, new.settings.clients):
            at = existing_part(new.entry.document.value, new.card.source_path(change.path))
            old_at = None
            if change.old_path is not None:
                old_at = existing_part(old.entry.document.value, old.card.source_path(change.old_path))
            located = change._replace(path=at, old_path=old_at)
            diagnostics.append(self._diagnostic(new.entry.path, located, locator.place(at), by_version, remedy))
        findings = check_stale_signatures(old.card, new.card) if "signatures" in new.card.value else ()
        diagnostics.sort(key=lambda one: (IMPACTS.index(one.change.impact) if one.change else 0, one.place[:2]))
        return diagnostics, [finding.moved(new.card.source_path) for finding in findings]

    def added(self, new: Analysis, locator: Locator) -> list[Diagnostic]:
        name = new.card.value.get("name") if new.card else None
        change = Change("card-added", "", (), None, f"The card of {quote(name)} is new.", None, name)
        return [self._diagnostic(new.entry.path, change, locator.place(()), "", "")]

    def removed(self, old: Analysis, *, dependency: Dependency | None) -> list[Diagnostic]:
        """`old.card` is None for a card that never parsed."""
        name = old.card.value.get("name") if old.card else None
        message = f"The card of {quote(name)} is gone, so its clients can no longer find it."
        change = Change("card-removed", name or "", (), (), message, name)
        return [self._diagnostic(old.entry.path, change, Place(), "", "If that is meant,")]

    def _diagnostic(self, path: str, change: Change, place: Place, by_version: str, remedy: str) -> Diagnostic:
        name, impact = change.id, change.impact
        entries = self._policy.acceptances
        reasons = (one.reason for one in entries if one.id == name and (one.files is None or path in one.files))
        accepted = next(reasons, by_version if impact == "breaking" else "") if impact != "compatible" else ""
        details = ChangeDetails(
            id=name,
            impact=impact,
            old_path=None if change.old_path is None else safe_pointer(change.old_path),
            old=masked(change.old),
            new=masked(change.new),
            accepted_because=accepted,
        )
        if impact == "breaking" and not accepted:
            remedy = f"{remedy} add this to {name_of(self._policy.config_path)}:"
            details = details._replace(remedy=remedy, accept_entry=self._accept_entry(path, name))
        excuse = " It replaces a value that a rule flagged." if change.replaces_fault and impact == "risky" else ""
        return Diagnostic(
            code=change.kind,
            level="note" if accepted else LEVELS[IMPACTS.index(impact)],
            layer="diff",
            path=safe_pointer(change.path),
            place=place,
            message=change.message + excuse,
            fingerprint=name,
            change=details,
        )

    def _accept_entry(self, path: str, name: str) -> str:
        """The config entry that accepts a change, ready to paste."""
        config = self._policy.config_path
        lines = ["[[tool.cardlint.accept]]" if config.endswith("pyproject.toml") else "[[accept]]", f'id = "{name}"']
        prefix = os.path.join(os.path.dirname(config), "")
        if path.startswith(prefix) and path.isprintable():
            pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", path[len(prefix) :].replace(os.sep, "/"))
            lines.append(f"file = {json.dumps('/' + pattern, ensure_ascii=False)}")
        return "\n".join([*lines, 'reason = "Say why clients can take this."'])
