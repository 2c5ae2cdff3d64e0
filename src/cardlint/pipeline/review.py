"""Compares a card with its previous version, and says which breaks are accepted."""

import json
import os
import re
from collections.abc import Iterable

from cardlint.config.model import Config
from cardlint.diff.change import Change, Pair
from cardlint.diff.compare import breaking_version, compare, version_accepts
from cardlint.model.findings import Finding
from cardlint.model.results import IMPACTS, Difference, Place
from cardlint.model.secrets import mask
from cardlint.model.values import Json
from cardlint.model.wording import quote
from cardlint.pipeline.checker import Checked
from cardlint.pipeline.places import Places, existing, shown
from cardlint.rules.policy import NOT_COMPARED
from cardlint.workspace.files import name_of

# These say where a value belongs, or that something is lacking, and not that the value is wrong.
_NOT_ABOUT_VALUES = ("legacy-card", "legacy-key", "dual-version-card", "not-a-0.3-card", "signature-required")


def review(
    config: Config, path: str, old: Checked, new: Checked, places: Places
) -> tuple[list[Difference], list[Finding]]:
    """The changes, and the findings that only a comparison can make."""
    if not new.card:
        return [], []
    if not old.card:
        return [], [NOT_COMPARED.at((), "The previous version is not a card that parses, so nothing was compared.")]
    faults = [
        finding.path
        for finding in old.findings
        if not finding.fix and finding.rule.layer != "capability" and finding.rule.id not in _NOT_ABOUT_VALUES
    ]
    # A flat scheme is in the view as it is meant, unless its type is unknown.
    lifted = (
        [old.card.lift.origins.resolve(one.path) for one in old.card.lift.leftovers if one.kind == "scheme"]
        if old.card.lift
        else []
    )
    pair = Pair(old.card, new.card, set(faults) - set(lifted))
    by_version = "the version changes with it." if version_accepts(pair) else ""
    lowest = breaking_version(old.card)
    remedy = (
        f'If that is meant, raise "version" to {lowest}, or' if lowest else 'If that is meant, change "version", or'
    )
    differences = []
    for change in compare(pair, new.options.clients):
        at = existing(new.document.value, new.card.source_path(change.path))
        old_at = (
            None if change.old_path is None else existing(old.document.value, old.card.source_path(change.old_path))
        )
        located = change._replace(path=at, old_path=old_at)
        differences.append(_difference(config, path, located, places.place(at), by_version, remedy))
    findings: Iterable[Finding] = ()
    if "signatures" in new.card.value:
        from cardlint.rules.card.signatures import check_stale_signatures

        findings = check_stale_signatures(old.card, new.card)
    differences.sort(key=lambda difference: (IMPACTS.index(difference.impact), difference.place[:2]))
    return differences, [finding.moved(new.card.source_path) for finding in findings]


def card_added(config: Config, path: str, new: Checked, places: Places) -> Difference:
    name = new.card.value.get("name") if new.card else None
    change = Change("card-added", "", (), None, f"The card of {quote(name)} is new.", None, name)
    return _difference(config, path, change, places.place(()), "", "")


def card_removed(config: Config, path: str, old: Checked) -> Difference:
    name = old.card.value.get("name") if old.card else None
    message = f"The card of {quote(name)} is gone, so its clients can no longer find it."
    change = Change("card-removed", name or "", (), (), message, name)
    return _difference(config, path, change, Place(), "", "If that is meant,")


def _difference(config: Config, path: str, change: Change, place: Place, by_version: str, remedy: str) -> Difference:
    name, impact = change.id, change.impact
    reasons = (one.reason for one in config.acceptances if one.id == name and (one.files is None or path in one.files))
    accepted = next(reasons, by_version if impact == "breaking" else "") if impact != "compatible" else ""
    old_path = None if change.old_path is None else shown(change.old_path)
    message = change.message + " It replaces a value that a rule flagged." * (
        change.replaces_fault and impact == "risky"
    )
    values = _masked(change.old), _masked(change.new)
    difference = Difference(name, change.kind, impact, shown(change.path), old_path, place, message, *values, accepted)
    if impact != "breaking" or accepted:
        return difference
    file = name_of(config.path or os.path.join(config.folder, ".cardlint.toml"))
    return difference._replace(remedy=f"{remedy} add this to {file}:", accept=_acceptance(config, path, name))


def _acceptance(config: Config, path: str, name: str) -> str:
    """The config entry that accepts a change, ready to paste."""
    lines = ["[[tool.cardlint.accept]]" if config.path.endswith("pyproject.toml") else "[[accept]]", f'id = "{name}"']
    prefix = os.path.join(config.folder, "")
    if path.startswith(prefix) and path.isprintable():
        pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", path[len(prefix) :].replace(os.sep, "/"))
        lines.append(f"file = {json.dumps('/' + pattern, ensure_ascii=False)}")
    return "\n".join([*lines, 'reason = "Say why clients can take this."'])


def _masked(value: Json) -> Json:
    text = json.dumps(value)
    hidden = mask(text)
    try:
        return value if hidden == text else json.loads(hidden)
    except ValueError:  # The stars cut an escape in two.
        return "***"
