"""Files that cannot be read, or are not what their name says."""

from collections.abc import Iterable

from cardlint.model.document import ReadError
from cardlint.model.findings import Finding, Rule

INVALID_ENCODING = Rule(id="invalid-encoding", level="error", layer="parse", section="RFC 8259")
INVALID_JSON = Rule(id="invalid-json", level="error", layer="parse", section="RFC 8259")
DUPLICATE_KEY = Rule(id="duplicate-key", level="error", layer="parse", section="RFC 8259")
LIMIT_EXCEEDED = Rule(id="limit-exceeded", level="error", layer="parse", section="advice")
INVALID_FIXTURE = Rule(id="invalid-fixture", level="error", layer="parse", section="advice")
NOT_A_CARD = Rule(id="not-a-card", level="error", layer="schema", section="§8.2")
DANGLING_LINK = Rule(id="dangling-link", level="error", layer="parse", section="§8.2")

_BY_KIND = {
    "link": DANGLING_LINK,
    "encoding": INVALID_ENCODING,
    "syntax": INVALID_JSON,
    "duplicate": DUPLICATE_KEY,
    "limit": LIMIT_EXCEEDED,
    "layout": INVALID_FIXTURE,
}


def check_faults(faults: Iterable[ReadError]) -> list[Finding]:
    return [Finding(_BY_KIND[fault.kind], fault.path, fault.message, (), fault.offset) for fault in faults]
