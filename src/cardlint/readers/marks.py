"""Searches of a data file's bytes that say whether it is worth parsing.

They run on every JSON and YAML file of a commit, so this module imports nothing. False is always final: a file is
a card or a fixture only if it passes here.
"""

# Keys that only a card has, in each spelling that is recognised. A first letter is left out so that either case fits.
_OWN_CARD_WORDS = (
    "putModes",
    "put_modes",
    "put-modes",
    "putmodes",
    "PUT_MODES",
    "upportedInterfaces",
    "upported_interfaces",
    "upported-interfaces",
    "upportedinterfaces",
    "UPPORTED_INTERFACES",
    "rotocolBinding",
    "rotocol_binding",
    "referredTransport",
    "referred_transport",
)
# A 0.x card may have none of those, and is then known by having both skills and capabilities.
_SKILLS_WORDS = ("skills", "Skills")
CARD_WORDS = (*_OWN_CARD_WORDS, *_SKILLS_WORDS)

_OWN_CARD_BYTES = tuple(word.encode() for word in _OWN_CARD_WORDS)
_SKILLS_BYTES = tuple(word.encode() for word in _SKILLS_WORDS)

Marks = dict[bytes, tuple[bytes, ...]]
"""Words in lower case. Each counts if one of its companions is in the file too, or if it has none."""

_TASK_MEMBERS = (b"artifact", b"history", b'"state', b" state:")
_PACKED_BODIES = (b"base64", b"!!binary", b"content-encoding")

_CLEAR_TRAFFIC: Marks = {
    b"task_state_": (),
    b"parts": (b"messageid", b"message_id", b"artifactid", b"artifact_id", b"role_user", b"role_agent", b'"kind'),
    b"role_": (b"messageid",),
    b"contextid": _TASK_MEMBERS,
    b"context_id": _TASK_MEMBERS,
    b"a2a": (b"a2a-version", b"a2a-extensions", b"a2a+json", b"a2aservice/", b"a2a-protocol.org", b"a2a-notif"),
    b"/message:s": (),
    b"pushnotificationconfig": (),
    b"extendedagentcard": (),
    b"well-known/agent": (),
    b"agent-card.json": (b"request", b"scope", b"get "),
    b"method": (
        b"sendmessage",
        b"streamingmessage",
        b"message/s",
        b"gettask",
        b"listtasks",
        b"canceltask",
        b"subscribetotask",
        b'"tasks/',
        b" tasks/",
        b"extendedcard",
    ),
    b"/tasks": (b":subscribe", b":cancel", *_PACKED_BODIES),
}
"""A large file needs one of these."""

_POSSIBLE_TRAFFIC: Marks = {
    b'"jsonrpc': (),
    b" jsonrpc:": (),
    b"task": (b"taskid", b"task_id", b"/task", b"nextpagetoken", b"next_page_token", b'"kind"'),
    b"message": (b"messageid", b"message_id", b"contextid", b"context_id"),
    b'"binding"': (b"request",),
}
"""Logs of other protocols have these too, so they count only in a file that is quick to parse."""

_QUICK_TO_PARSE = 1024 * 1024
_START = 64 * 1024


def without_wide_characters(data: bytes) -> bytes:
    """ASCII words as they are in UTF-8, so that a file of ours in UTF-16 is found and gets an error."""
    return data.replace(b"\0", b"") if b"\0" in data[:16] else data


def might_hold_card(data: bytes) -> bool:
    data = without_wide_characters(data)
    if any(word in data for word in _OWN_CARD_BYTES):
        return True
    return b"apabilities" in data and any(word in data for word in _SKILLS_BYTES)


def might_hold_traffic(data: bytes) -> bool:
    data_in_utf8 = without_wide_characters(data)
    # The start of a recording nearly always shows what it is, and that saves a copy of the whole.
    if len(data) > _QUICK_TO_PARSE and _has_mark(data_in_utf8[:_START].lower(), _CLEAR_TRAFFIC):
        return True
    lowered = data_in_utf8.lower()
    if _has_mark(lowered, _CLEAR_TRAFFIC):
        return True
    return len(data) < _QUICK_TO_PARSE and _has_mark(lowered, _POSSIBLE_TRAFFIC)


def _has_mark(data: bytes, marks: Marks) -> bool:
    for word, companions in marks.items():
        if word in data and (not companions or any(companion in data for companion in companions)):
            return True
    return False
