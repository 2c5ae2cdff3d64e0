"""What identifies a finding when lines move: for only-new, SARIF and suggestions alike."""

import json
import zlib

from cardlint.model.document import Document
from cardlint.model.findings import Finding
from cardlint.model.guard import peek
from cardlint.model.unknown import Unknown
from cardlint.model.values import MISSING, Json, Path, value_at

_IDENTIFYING_KEYS = ("id", "uri", "protocolBinding", "protocol_binding", "transport", "messageId")
_RULES_ABOUT_KEYS = ("camel-case", "unknown-key", "ignored-key", "legacy-card", "legacy-key", "dual-version-card")
_RENAMED_IN_1_0 = {"security": "securityrequirements", "in": "location", "additionalinterfaces": "supportedinterfaces"}
_WRAPPERS_IN_1_0 = ("schemes", "list")


def fingerprint(finding: Finding, document: Document) -> str:
    """The rule, the item that it is about, and the value that it judged. A new bad value is a new finding."""
    place = "/".join(_stable_steps(document.value, finding.path))
    return f"{finding.rule.id}:{_digest(place)}:{_digest(_judged(finding, document))}"


def lasting_identity(finding: Finding, document: Document) -> tuple[str, ...]:
    """Like the fingerprint, but the same after `--fix` has respelt the keys above it, or `migrate` has moved it."""
    respelt = [step.replace("_", "").lower() for step in _stable_steps(document.value, finding.path)]
    steps = [_RENAMED_IN_1_0.get(step, step) for step in respelt]
    if steps[2:] == ["url"] and steps[0] == "supportedinterfaces":
        steps = ["url"]
    kept = [step for step in steps if step not in _WRAPPERS_IN_1_0 and not step.endswith("securityscheme")]
    return finding.rule.id, _judged(finding, document), *kept


def _judged(finding: Finding, document: Document) -> str:
    if finding.offset is not None and finding.rule.id != "duplicate-key":
        # Text that does not parse hides everything else, so it is the same fault only while the file is untouched.
        return document.syntax.text.replace("\r\n", "\n")
    if finding.rule.id in _RULES_ABOUT_KEYS:
        return ""
    return _scalar_text(value_at(document.value, finding.path))


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='backslashreplace')):08x}"


def _scalar_text(value: Json) -> str:
    if isinstance(value, Unknown):
        return value.text
    if value is MISSING or isinstance(value, dict | list):
        return ""
    return value if isinstance(value, str) else json.dumps(value)


def _stable_steps(value: Json, path: Path) -> list[str]:
    """The steps of a path, with each index replaced by what identifies that item, so that order does not matter."""
    steps = []
    for step in path:
        value = value_at(value, (step,))
        if isinstance(step, str):
            steps.append(step)
        else:
            names = [peek(value, key) for key in _IDENTIFYING_KEYS]
            steps.append(next((name for name in names if isinstance(name, str)), "*"))
    return steps
