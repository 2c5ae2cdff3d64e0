"""The checklist of a card in the JSON report. It says what the rules found, whatever the config hides."""

import re
from collections.abc import Iterator

from cardlint.model.diagnostics import Report
from cardlint.model.findings import Level
from cardlint.model.values import Object
from cardlint.model.wording import fold

_REQUIRED_FIELDS = (
    "name",
    "description",
    "version",
    "supportedInterfaces",
    "capabilities",
    "defaultInputModes",
    "defaultOutputModes",
    "skills",
)
_CHECK_OF_FIELD = {fold(field): f"required-{field}" for field in _REQUIRED_FIELDS}
_CHECK_OF_RULE = {"duplicate-skill-id": "skills-ids-unique", "secret": "no-secrets"}
_RULES_ABOUT_A_LACKING_VALUE = ("missing-field", "empty-field", "wrong-type")

# Each check, in order, with a pattern for the pointers at which an unknown value leaves it undecided.
_CHECKS = {
    **{f"required-{field}": f"/{field}" for field in _REQUIRED_FIELDS},
    "skills-tags-nonempty": r"/skills(/\d+(/tags(/\d+)?)?)?",
    "skills-ids-unique": r"/skills(/\d+(/id)?)?",
    "no-top-level-url": "/url",
    "signatures-valid": "/signatures(/.*)?",
    "no-secrets": "/.*",
}
_ALL_PASS = [{"id": name, "pass": True} for name in _CHECKS]
_NOT_VERIFIED = {"id": "signatures-valid", "pass": False, "reason": "No signature was verified."}


def checklist(report: Report) -> list[Object]:
    """A check that an unknown value leaves undecided is left out, since it has neither passed nor failed."""
    if report.document != "card" or not report.is_judged:
        return []
    if not report.raw_findings and not report.unknown:
        return _ALL_PASS
    failed = {
        name for rule, pointer, level in report.raw_findings for name in _failed_by(rule, pointer=pointer, level=level)
    }
    is_unverified = any(rule == "not-checked" and pointer == "/signatures" for rule, pointer, _ in report.raw_findings)
    checks: list[Object] = []
    for name in _CHECKS:
        if name in failed:
            checks.append({"id": name, "pass": False})
        elif name == "signatures-valid" and is_unverified:
            checks.append(_NOT_VERIFIED)
        elif not _is_undecided(name, report):
            checks.append({"id": name, "pass": True})
    return checks


def _is_undecided(name: str, report: Report) -> bool:
    """The empty pointer is that of a card to which other code may add any field."""
    return any(pointer == "" or re.fullmatch(_CHECKS[name], pointer) for pointer in report.unknown)


def _failed_by(rule: str, *, pointer: str, level: Level) -> Iterator[str]:
    """The checks that one finding fails."""
    path = pointer.split("/")[1:]
    if rule in _CHECK_OF_RULE:
        yield _CHECK_OF_RULE[rule]
    if rule in _RULES_ABOUT_A_LACKING_VALUE:
        if len(path) == 1 and fold(path[0]) in _CHECK_OF_FIELD:
            yield _CHECK_OF_FIELD[fold(path[0])]
        if path[:1] == ["skills"] and path[2:3] == ["tags"]:
            yield "skills-tags-nonempty"
    if path == ["url"] and rule in ("legacy-card", "legacy-key"):
        yield "no-top-level-url"
    if rule == "legacy-card":
        yield "required-supportedInterfaces"
    if path[:1] == ["signatures"] and level == "error":
        yield "signatures-valid"
