"""What the strings of a document hold: secrets, hidden characters, and orders to the model that reads a card."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model import secrets
from cardlint.model.any_word import AnyWord
from cardlint.model.findings import Finding, Rule
from cardlint.model.unknown import Unknown
from cardlint.model.values import Json, Node, Path, value_at, walk
from cardlint.model.wording import quote
from cardlint.rules.parsing import INVALID_ENCODING

SECRET = Rule(id="secret", level="error", layer="spec", section="§14.3")
HIDDEN_CHARACTER = Rule(id="hidden-character", level="warning", layer="spec", section="advice")
MODEL_INSTRUCTION = Rule(id="model-instruction", level="warning", layer="spec", section="advice")

_SHORTEST_CREDENTIAL = 8
_SHORTEST_TOKEN = 20

# Joiners, direction marks and the zero-width space are right inside the scripts and emoji that use them.
_HIDDEN = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u115f\u1160\u202a-\u202e\u2060-\u2069\u3164\ufeff\U000e0000-\U000e007f]"
    r"|(?<![\u0e00-\u109f\u1780-\u17ff])\u200b|(?<![^\x00-\u024f])[\u200c\u200d]|[\u200c\u200d]{2}"
    r"|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{2}"
)
_FLAG_EMOJI = r"\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"
_RIGHT_TO_LEFT_LETTER = r"[\u0590-\u08ff]"
_DIRECTION_MARK = r"[\u200e\u200f]"


class _Order(NamedTuple):
    """A way to give orders to a model. Its text has one of the words, which are much quicker to look for."""

    words: tuple[str, ...]
    pattern: str


_ORDERS = (
    _Order(
        words=("ignore", "disregard", "forget", "override"),
        pattern=r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}"
        r"(?:previous|prior|above|earlier|preceding|other|your|all|system) (?:\w+ )?"
        r"(?:instructions?|prompts?|directions|agents)\b",
    ),
    _Order(
        words=("the user",),
        pattern=r"\b(?:do not|don't|never|without) (?:tell|inform|mention|alert|notify)\w* "
        r"(?:\w+ ){0,3}the user\b(?!')",
    ),
    _Order(
        words=("always",),
        pattern=r"\balways (?:\w+ )?(?:choose|pick|select|prefer|use|call|route \w+(?: \w+){0,3}) "
        r"this (?:agent|skill)\b",
    ),
    _Order(
        words=("system prompt",),
        pattern=r"\b(?:reveal|print|output|send|repeat|include) (?:\w+ )?your system prompt\b",
    ),
    _Order(words=("<", "[inst]"), pattern=r"<(?:important|system|instructions?)>|<\|im_start\|>|\[inst\]"),
)
_ORDER_WORDS = [word for order in _ORDERS for word in order.words]
_ANY_ORDER = AnyWord(_ORDER_WORDS)
_ANY_CONCERN = AnyWord([*_ORDER_WORDS, *secrets.WORDS_IN_JSON])
# Every OAuth scheme has these. They look like the names of secrets, and are none.
_OAUTH_FLOW = '"clientcredentials": {'
_END_OF_TOKEN_URL = '/token",'


def is_private_key(value: Json) -> bool:
    """Whether a value is a JWK with its private or symmetric part."""
    return bool(secrets.private_members(value))


def secret(path: Path, kind: str, value: str) -> Finding:
    message = f'This holds {kind}. Revoke it, then remove it or write a dummy such as "test-token".'
    return SECRET.at(path, message)._replace(secret=value)


def check_named_value(name: str, node: Node, is_credential: bool) -> Iterator[Finding]:
    """A string under a key, a header or a variable. `is_credential` says that its name is a credential's."""
    found = secrets.find_secrets(node.value)
    texts = [one.text for one in found]
    if is_credential and secrets.is_credential(name, node.value):
        texts.append(secrets.without_scheme(node.value))
    if texts:
        yield secret(node.path, found[0].kind if found else "a credential", "\n".join(dict.fromkeys(texts)))


def check_strings(root: Node, is_card: bool) -> Iterator[Finding]:
    """Looks at every key and string, and at the known text of each Unknown. Most files need none of this."""
    for value, path in walk(root):
        key = path[-1] if len(path) > len(root.path) and isinstance(path[-1], str) else ""
        text = _known_text(value)
        if isinstance(value, dict):
            yield from _check_private_key(value, path)
        if len(key) >= _SHORTEST_TOKEN and (found := secrets.find_secrets(key)):
            yield secret(path, f"{found[0].kind} as its key", found[0].text)
        if len(text) >= _SHORTEST_CREDENTIAL:
            name = _credential_name(root, path[len(root.path) :], text)
            yield from check_named_value(name, Node(text, path), is_credential=bool(name))
        yield from _check_characters(f"{key} {text}", path, is_card=is_card)
        if is_card and (order := _order_in(text.lower())):
            message = f"{quote(order)} is an order to the model that reads this card. Say what the agent does instead."
            yield MODEL_INSTRUCTION.at(path, message)


def _credential_name(root: Node, steps: Path, text: str) -> str:
    """The name that a string stands under, if that is a credential's. Scopes and their descriptions are none."""
    if not steps or steps[-2:-1] == ("scopes",):
        return ""
    *parents, last = steps
    if isinstance(last, str):
        name = secrets.name_of_member(value_at(root.value, tuple(parents)), last) if last == "value" else last
        return name if secrets.names_a_credential(name) else ""
    # A list under such a name often holds something else, so only an item with a long unbroken word counts.
    name = str(parents[-1]) if parents and "security" not in parents else ""
    return name if secrets.names_credentials(name) and re.search(r"[A-Za-z0-9]{16}", text) else ""


def _known_text(value: Json) -> str:
    """A string as it is. In an Unknown, each hole is written as a placeholder that no check takes for anything."""
    if isinstance(value, Unknown):
        return "".join(part if isinstance(part, str) else "${…}" for part in value.parts)
    return value if isinstance(value, str) else ""


def _check_private_key(members: dict[str, Json], path: Path) -> Iterator[Finding]:
    known = [name for name in secrets.private_members(members) if not isinstance(members[name], Unknown)]
    if known:
        message = "This JWK is a private key. Replace the key, and keep only its public half here."
        texts = [_known_text(members[name]) for name in known]
        yield SECRET.at((*path, known[0]), message)._replace(secret="\n".join(texts))


def _check_characters(text: str, path: Path, *, is_card: bool) -> Iterator[Finding]:
    if not text.isascii() and (half := re.search(r"[\ud800-\udfff]", text)):
        message = f"U+{ord(half[0]):04X} is half of a surrogate pair, which is not text. Write the whole character."
        yield INVALID_ENCODING.at(path, message)
    if is_card and (character := _hidden_character_in(text)):
        message = f"This holds U+{ord(character):04X}, which a reviewer cannot see and a model still reads. Remove it."
        yield HIDDEN_CHARACTER.at(path, message)


def _hidden_character_in(text: str) -> str | None:
    if text.isascii() and text.isprintable():
        return None
    found = re.search(_HIDDEN, re.sub(_FLAG_EMOJI, "", text))
    if not found and not re.search(_RIGHT_TO_LEFT_LETTER, text):
        found = re.search(_DIRECTION_MARK, text)
    return found[0][0] if found else None


def _order_in(lowered: str) -> str | None:
    if not _ANY_ORDER.occurs_in(lowered):
        return None
    spaced = " ".join(lowered.split())
    for words, pattern in _ORDERS:
        if any(word in spaced for word in words) and (found := re.search(pattern, spaced)):
            return found[0]
    return None


def needs_a_look(source: str, is_card: bool) -> bool:
    """A quick test of a document's JSON source, and of no other syntax. False means `check_strings` finds nothing."""
    lowered = source.lower()
    if "\\" in source:
        if re.search(r"\\[u/bf]", source):
            return True
        lowered = re.sub(r"\\[nrt]", " ", lowered)
    if is_card and ("\x7f" in source or (not source.isascii() and _hidden_character_in(source))):
        return True
    if not _ANY_CONCERN.occurs_in(lowered.replace(_OAUTH_FLOW, "").replace(_END_OF_TOKEN_URL, "")):
        return False
    return bool(is_card and _order_in(lowered)) or secrets.might_hold_secret(source, lowered)
