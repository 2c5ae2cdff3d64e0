"""Files that cannot be read, or are not what their name says."""

from collections.abc import Iterable

from cardlint.model.findings import Example, Finding, Rule
from cardlint.syntax.json.parse import ReadError

INVALID_ENCODING = Rule(
    "invalid-encoding", "error", "parse", "RFC 8259",
    "A file is not UTF-8, or a string holds half of a surrogate pair.",
    Example(r'"name": "Tides \ud83c"'), Example(r'"name": "Tides \ud83c\udf0a"'),
)  # fmt: skip
INVALID_JSON = Rule(
    "invalid-json", "error", "parse", "RFC 8259",
    "Text is not strict JSON: a comment, a trailing comma, NaN, or another fault of syntax.",
    Example(text='{"name": "Tides",}'), Example('"name": "Tides"'),
)  # fmt: skip
DUPLICATE_KEY = Rule(
    "duplicate-key", "error", "parse", "RFC 8259",
    "An object has one key twice. Parsers differ on which value wins.",
    Example('"capabilities": {"streaming": true, "streaming": false}'), Example('"capabilities": {"streaming": true}'),
)  # fmt: skip
LIMIT_EXCEEDED = Rule(
    "limit-exceeded", "error", "parse", "advice",
    "A file is past a limit: 64 MiB, 200 levels of nesting, a number too large for a double, or runaway YAML aliases.",
    Example('"capabilities": {"extensions": [{"uri": "urn:units", "params": {"most": 1e999}}]}'),
    Example('"capabilities": {"extensions": [{"uri": "urn:units", "params": {"most": 1e99}}]}'),
)  # fmt: skip
INVALID_FIXTURE = Rule(
    "invalid-fixture", "error", "parse", "advice",
    "A fixture is not laid out as its format says, so a part of it cannot be checked.",
    Example(fixture='{"request": {"jsonrpc": "2.0", "id": 1, "method": "ListTasks"}, "respons": {}}'),
    Example(fixture='{"request": {"jsonrpc": "2.0", "id": 1, "method": "ListTasks"}}'),
)  # fmt: skip
NOT_A_CARD = Rule(
    "not-a-card", "error", "schema", "§8.2",
    "A file that is named like an Agent Card holds another format.",
    Example(text='{"serverInfo": {"name": "tides"}, "tools": []}'), Example('"name": "Tides"'),
)  # fmt: skip

_BY_KIND = {
    "encoding": INVALID_ENCODING,
    "syntax": INVALID_JSON,
    "duplicate": DUPLICATE_KEY,
    "limit": LIMIT_EXCEEDED,
    "layout": INVALID_FIXTURE,
}


def check_faults(faults: Iterable[ReadError]) -> list[Finding]:
    return [Finding(_BY_KIND[fault.kind], fault.path, fault.message, (), fault.offset) for fault in faults]
