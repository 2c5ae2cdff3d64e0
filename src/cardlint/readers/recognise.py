"""Which files are ours. Names decide what is looked at; among those, content decides."""

import re

from cardlint.model.values import Json
from cardlint.model.wording import fold
from cardlint.readers import marks

SAMPLE_BYTES = 512 * 1024
"""How much of each end of a large file `is_worth_reading` needs."""

_OWN_CARD_KEYS = frozenset({"supportedinterfaces", "defaultinputmodes", "defaultoutputmodes"})
_COMMON_CARD_KEYS = frozenset({"name", "description", "version", "url", "provider", "capabilities", "skills"})
_SCHEMA_KEYWORDS = ("type", "$ref", "items", "description", "anyOf", "oneOf", "allOf")

OWN_CARD_KEY = r"""(?i:supported[_-]?interfaces|default[_-]?(?:in|out)put[_-]?modes)["']?\s*:"""
_INTERFACE_KEY = r"""(?i:protocol_?binding|preferred_?transport)["']?\s*:"""
_METHOD_NAMES = (
    "Send(?:Streaming)?Message",
    "(?:Get|Cancel|SubscribeTo)Task",
    "ListTasks",
    "GetExtendedAgentCard",
    "[A-Za-z]{3,6}TaskPushNotificationConfigs?",
    "message/(?:send|stream)",
    r"tasks/(?:resubscribe|pushNotif\w+/\w+)",
)
_TRAFFIC_PATTERNS = (
    rf"""method\W{{1,8}}(?:{"|".join(_METHOD_NAMES)})\\*["'\r\n]""",
    r"TASK_STATE_[A-Z]",
    r"ROLE_AGENT",
    r"/message:s(?:end|tream)\b",
    r"(?i)a2a-version",
)
_RECORDING_KEYS = (b'"entries"', b'"request"', b'"interactions"', b"interactions:", b'"scope"', b'"jsonrpc"')


def has_card_name(name: str) -> bool:
    """Whether a file is named like agent-card.json, which makes it a card whatever it holds."""
    if not name.lower().endswith("d.json"):
        return False
    return fold(name.rpartition("/")[2].rpartition("\\")[2]) == "agentcard.json"


def is_card(value: Json) -> bool:
    """Whether a value is meant to be an Agent Card of any version, however faulty."""
    if not isinstance(value, dict):
        return False
    if isinstance(value.get("supportedInterfaces"), list):
        return True
    members = {fold(key): member for key, member in value.items()}
    own = _OWN_CARD_KEYS & members.keys()
    common = _COMMON_CARD_KEYS & members.keys()
    if not own:
        has_old_shape = isinstance(members.get("capabilities"), dict) and isinstance(members.get("skills"), list)
        return has_old_shape and "name" in members and ("url" in members or "protocolversion" in members)
    if all(_is_schema(members[key]) for key in own) and all(isinstance(members[key], dict) for key in common):
        return False  # The `properties` of a JSON Schema has every key of a card.
    if "supportedinterfaces" in own or len(own) > 1:
        return True
    return "skills" in common or "capabilities" in common or {"name", "description"} <= common


def _is_schema(value: Json) -> bool:
    return isinstance(value, dict) and (not value or any(keyword in value for keyword in _SCHEMA_KEYWORDS))


def could_be_card(value: Json) -> bool:
    """For a file that is a card by its name: whether it holds the start of one, and not another format."""
    if is_card(value):
        return True
    return isinstance(value, dict) and bool(value) and set(map(fold, value)) <= _COMMON_CARD_KEYS


def mentions_card(text: str) -> bool:
    """For a text that does not parse: whether it has a key that only a card has."""
    return re.search(f"{OWN_CARD_KEY}|{_INTERFACE_KEY}", text) is not None


def mentions_traffic(text: str) -> bool:
    """For a text that does not parse: whether it has a method, a state or a header that only A2A has."""
    if "messageId" in text and "parts" in text:
        return True
    return any(re.search(pattern, text) for pattern in _TRAFFIC_PATTERNS)


def might_be_card(name: str, data: bytes) -> bool:
    """False when a JSON or YAML file is certainly no card."""
    return has_card_name(name) or marks.might_hold_card(data)


def is_worth_reading(name: str, head: bytes, tail: bytes) -> bool:
    """For a large file, from its two ends. A recording may have its A2A calls anywhere; other JSON shows its keys."""
    if has_card_name(name) or not name.lower().endswith((".json", ".yaml", ".yml")):
        return True
    start = marks.without_wide_characters(head[:4096])
    if any(key in start for key in _RECORDING_KEYS):
        return True
    return marks.might_hold_card(head + tail) or marks.might_hold_traffic(head + tail)
