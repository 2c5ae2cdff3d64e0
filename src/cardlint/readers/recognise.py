"""Which files are ours. Names decide what is looked at; among those, content decides."""

import re

from cardlint.model.values import Json
from cardlint.model.wording import fold

_OWN_CARD_KEYS = frozenset({"supportedinterfaces", "defaultinputmodes", "defaultoutputmodes"})
_CARD_KEYS = frozenset({"name", "description", "version", "url", "provider", "capabilities", "skills"})
_CARD_TEXT = (
    r"""(?i)(?:supported_?interfaces|default_?(?:in|out)put_?modes|protocol_?binding|preferred_?transport)["']?\s*:"""
)
_TRAFFIC_TEXT = (
    r"""method\W{1,8}(?:Send(?:Streaming)?Message|(?:Get|Cancel|SubscribeTo)Task|ListTasks|GetExtendedAgentCard"""
    r"""|[A-Za-z]{3,6}TaskPushNotificationConfigs?|message/(?:send|stream)|tasks/(?:resubscribe|pushNotif\w+/\w+))"""
    r"""\\*["']|TASK_STATE_[A-Z]|ROLE_AGENT|/message:s(?:end|tream)\b|(?i:a2a-version)"""
)
_MARKS = (
    *(b"putModes", b"put_modes", b"edInterfaces", b"ed_interfaces", b"messageId", b"message_id", b"contextId"),
    *(b"TASK_STATE_", b"artifactId", b"jsonrpc", b"/tasks", b"message:s", b"AgentCard", b"ushNotif", b"GRPC", b"ROLE_"),
)
_RECORDING_MARKS = (b'"entries"', b'"request"', b'"interactions"', b'"jsonrpc"')
SAMPLE_BYTES = 512 * 1024


def has_card_name(name: str) -> bool:
    return name[-6:-5] in "dD" and fold(name.rpartition("/")[2].rpartition("\\")[2]) == "agentcard.json"


def is_card(value: Json) -> bool:
    if not isinstance(value, dict):
        return False
    if isinstance(value.get("supportedInterfaces"), list) and "skills" in value:
        return True
    members = {fold(key): item for key, item in value.items()}
    own, common = [members[key] for key in _OWN_CARD_KEYS & members.keys()], _CARD_KEYS & members.keys()
    # The `properties` of a JSON Schema has every key of a card, each holding an object.
    if own and not all(isinstance(members[key], dict) for key in (*common, *_OWN_CARD_KEYS & members.keys())):
        return len(own) > 1 or not common.isdisjoint({"skills", "capabilities"}) or {"name", "description"} <= common
    has_old_shape = isinstance(members.get("capabilities"), dict) and isinstance(members.get("skills"), list)
    return has_old_shape and "name" in members and not members.keys().isdisjoint({"url", "protocolversion"})


def could_be_card(value: Json) -> bool:
    """For a file that is a card by its name: whether it holds a start of one, and not another format."""
    return is_card(value) or (isinstance(value, dict) and bool(value) and set(map(fold, value)) <= _CARD_KEYS)


def mentions_card(text: str) -> bool:
    return re.search(_CARD_TEXT, text) is not None


def mentions_traffic(text: str) -> bool:
    has_message = "messageId" in text and "parts" in text
    return has_message or re.search(_TRAFFIC_TEXT, text) is not None


def might_be_card(name: str, data: bytes) -> bool:
    """A quick test before a parse."""
    return has_card_name(name) or any(map(data.__contains__, (b"kills", b"nterfaces", b"putModes", b"put_modes")))


def has_marks(data: bytes) -> bool:
    """A quick test before an expensive parse. False is certain enough to skip the file."""
    return any(map(data.__contains__, _MARKS))


def is_worth_reading(name: str, head: bytes, tail: bytes) -> bool:
    """For a large file, from its two ends. A recording may have its A2A calls anywhere; other JSON shows its keys."""
    if has_card_name(name) or not name.lower().endswith((".json", ".yaml", ".yml")):
        return True
    return has_marks(head + tail) or any(map(head[:4096].__contains__, (*_RECORDING_MARKS, b"interactions:")))
