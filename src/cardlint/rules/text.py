"""What strings hold: secrets, hidden characters, and orders to the model that reads a card."""

import re
from collections.abc import Iterator

from cardlint.model import secrets
from cardlint.model.findings import Finding, Rule
from cardlint.model.needles import Needles
from cardlint.model.values import Json, Node, Path, walk
from cardlint.model.wording import quote
from cardlint.rules.parsing import INVALID_ENCODING

SECRET = Rule(id="secret", level="error", layer="spec", section="§14.3")
HIDDEN_CHARACTER = Rule(id="hidden-character", level="warning", layer="spec", section="advice")
MODEL_INSTRUCTION = Rule(id="model-instruction", level="warning", layer="spec", section="advice")

# Joiners, direction marks and the zero-width space are right inside the scripts and emoji that use them.
_HIDDEN = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u115f\u1160\u202a-\u202e\u2060-\u2069\u3164\ufeff\U000e0000-\U000e007f]"
    r"|(?<![\u0e00-\u109f\u1780-\u17ff])\u200b|(?<![^\x00-\u024f])[\u200c\u200d]|[\u200c\u200d]{2}"
    r"|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{2}"
)
_FLAG = r"\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"
_ORDERS = (
    (("ignore", "disregard", "forget", "override"),
     r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:previous|prior|above|earlier|preceding|other|your|all"
     r"|system) (?:\w+ )?(?:instructions?|prompts?|directions|agents)\b"),
    (("the user",),
     r"\b(?:do not|don't|never|without) (?:tell|inform|mention|alert|notify)\w* (?:\w+ ){0,3}the user\b(?!')"),
    (("always",),
     r"\balways (?:\w+ )?(?:choose|pick|select|prefer|use|call|route \w+(?: \w+){0,3}) this (?:agent|skill)\b"),
    (("system prompt",), r"\b(?:reveal|print|output|send|repeat|include) (?:\w+ )?your system prompt\b"),
    (("<", "[inst]"), r"<(?:important|system|instructions?)>|<\|im_start\|>|\[inst\]"),
)  # fmt: skip
_ORDER_WORDS = Needles(word for words, _ in _ORDERS for word in words)


def is_private_key(value: Json) -> bool:
    """Whether a value is a JWK with its private or symmetric part."""
    return isinstance(value, dict) and "kty" in value and not value.keys().isdisjoint(("d", "k", "p", "priv"))


def secret(path: Path, kind: str, value: str) -> Finding:
    finding = SECRET.at(path, f'This holds {kind}. Remove it or write a stand-in such as "test-token", and revoke it.')
    return finding._replace(secret=value)


def check_named_value(name: str, node: Node, is_credential: bool) -> Iterator[Finding]:
    """A string under a key, a header or a variable. `is_credential` says that its name is a credential's."""
    if kind := secrets.secret_in(node.value):
        yield secret(node.path, kind, "")
    elif is_credential and secrets.is_credential(name, node.value):
        yield secret(node.path, "a credential", node.value)


def check_strings(root: Node, is_card: bool) -> Iterator[Finding]:
    """Looks at every key and string. Ask `needs_a_look` first: most files need none."""
    for value, path in walk(root):
        key = path[-1] if len(path) > len(root.path) and isinstance(path[-1], str) else ""
        if is_private_key(value):
            part = next(name for name in ("d", "k", "p", "priv") if name in value)
            yield SECRET.at((*path, part), "This JWK is a private key. Replace the key, and keep only its public half.")
        if len(key) > 19 and (kind := secrets.secret_in(key)):
            yield secret(path, f"{kind} as its key", key)
        if isinstance(value, str) and len(value) > 7:
            is_credential = path[-2:-1] != ("scopes",) and secrets.names_a_credential(key)
            yield from check_named_value(key, Node(value, path), is_credential)
        text = f"{key} {value}" if isinstance(value, str) else key
        if not text.isascii() and (half := re.search(r"[\ud800-\udfff]", text)):
            message = f"U+{ord(half[0]):04X} is half of a surrogate pair, which is not text. Write the whole character."
            yield INVALID_ENCODING.at(path, message)
        if is_card and (character := _hidden_character(text)):
            yield HIDDEN_CHARACTER.at(path, f"This holds U+{ord(character):04X}, which a reader cannot see. Remove it.")
        if is_card and isinstance(value, str) and (order := _order(value.lower())):
            message = f"{quote(order)} is an order to the model that reads this card. Say what the agent does instead."
            yield MODEL_INSTRUCTION.at(path, message)


def _hidden_character(text: str) -> str | None:
    if text.isascii() and text.isprintable():
        return None
    found = re.search(_HIDDEN, re.sub(_FLAG, "", text))
    if not found and not re.search(r"[\u0590-\u08ff]", text):
        found = re.search(r"[\u200e\u200f]", text)
    return found[0][0] if found else None


def _order(lowered: str) -> str | None:
    if _ORDER_WORDS.occur_in(lowered):
        spaced = " ".join(lowered.split())
        for words, pattern in _ORDERS:
            if any(map(spaced.__contains__, words)) and (found := re.search(pattern, spaced)):
                return found[0]
    return None


def needs_a_look(source: str, is_card: bool) -> bool:
    """A quick test of a document's JSON source. False means that `check_strings` would find nothing."""
    lowered = source.lower()
    if "\\" in source:
        if re.search(r"\\[u/bf]", source):
            return True
        lowered = re.sub(r"\\[nrt]", " ", lowered)
    if is_card and ("\x7f" in source or (not source.isascii() and _hidden_character(source)) or _order(lowered)):
        return True
    return secrets.might_hold_secret(source, lowered)
