"""Files that cannot be read, or are not what their name says."""

from collections.abc import Iterable

from cardlint.model.document import ReadError
from cardlint.model.findings import Finding, Rule
from cardlint.rules.policy import NOT_CHECKED

INVALID_ENCODING = Rule(id="invalid-encoding", level="error", layer="parse", section="RFC 8259")
INVALID_JSON = Rule(id="invalid-json", level="error", layer="parse", section="RFC 8259")
INVALID_YAML = Rule(id="invalid-yaml", level="error", layer="parse", section="YAML 1.2")
DUPLICATE_KEY = Rule(id="duplicate-key", level="error", layer="parse", section="RFC 8259")
LIMIT_EXCEEDED = Rule(id="limit-exceeded", level="error", layer="parse", section="advice")
INVALID_FIXTURE = Rule(id="invalid-fixture", level="error", layer="parse", section="advice")
NOT_A_CARD = Rule(id="not-a-card", level="error", layer="schema", section="§8.2")
DANGLING_LINK = Rule(id="dangling-link", level="error", layer="parse", section="§8.2")

_RULE_BY_KIND = {
    "link": DANGLING_LINK,
    "encoding": INVALID_ENCODING,
    "syntax": INVALID_JSON,
    "yaml": INVALID_YAML,
    "duplicate": DUPLICATE_KEY,
    "limit": LIMIT_EXCEEDED,
    "layout": INVALID_FIXTURE,
    "unread": NOT_CHECKED,
}


def findings_of_read_errors(errors: Iterable[ReadError]) -> list[Finding]:
    """A finding for each error that a reader met."""
    return [
        Finding(rule=_RULE_BY_KIND[error.kind], path=error.path, message=error.message, offset=error.offset)
        for error in errors
    ]
