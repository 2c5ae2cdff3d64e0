"""Puts stars over secrets, in values and in text. It hides more than the `secret` rule reports, dummies too."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from cardlint.model import secrets
from cardlint.model.unknown import Unknown
from cardlint.model.values import Json

STARS = "***"
Range = tuple[int, int]

_SHORTEST_SECRET = 6  # Hiding anything shorter would hide ordinary words too.
_SHORTEST_RANDOM_WORD = 12
_FEW_SECRETS = 200  # Searching a text for this many, one by one, costs as much as looking at each of its positions.

_USER_IN_URL = r"""://([^\s/?#"\\]{1,1024})@"""
_RANDOM_WORD = r"(?<![A-Za-z0-9])(?=[A-Za-z]*+[0-9]++[A-Za-z]++[0-9])([A-Za-z0-9]{12,}+)"
_COMMENT = r"(?<!\S)# [^\n]*+"

KindOfText = Literal["data", "traffic", "unparsed", "code"]
_MORE_PATTERNS: dict[KindOfText, tuple[str, ...]] = {
    "data": (),
    # A recording holds other services' bodies too. They may be in base64, and no rule reads them.
    "traffic": (r"(?<![A-Za-z0-9+/\\])(?=[A-Za-z+/\\]*+[0-9])([A-Za-z0-9+/\\]{40,}+)",),
    # Nothing says which values of text that does not parse are credentials, so every long random word is hidden.
    "unparsed": (r"(?<![\w+/=-])(?=[A-Za-z_+/=-]*+[0-9])([\w+/=-]{20,}+)",),
    "code": (
        _RANDOM_WORD,
        # A string that is assigned or passed to something named like a credential, or is the default for one.
        r"""(?i)(?:key|token|secret|passw(?:or)?d|pwd|credentials?|auth(?:orization)?)(?:["'`][\])]?)?"""
        r"""(?:: ?\w+)? ?(?::?=|[:(,]|\|\||\?\?|or) ?(?:default=)?[rbf@$]?["'`]([^"'`\n]{6,}+)""",
    ),
}


class _KnownSecrets:
    """Texts to hide wherever they appear, in upper or lower case."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.texts = frozenset(_lowered(text) for text in texts if len(text) >= _SHORTEST_SECRET)
        self._lengths_by_start: dict[str, set[int]] = {}
        for text in self.texts:
            self._lengths_by_start.setdefault(text[:_SHORTEST_SECRET], set()).add(len(text))

    def ranges_in(self, text: str) -> Iterator[Range]:
        lowered = _lowered(text)
        for start in self._possible_starts(lowered):
            for length in self._lengths_by_start.get(lowered[start : start + _SHORTEST_SECRET], ()):
                if lowered[start : start + length] in self.texts:
                    yield start, start + length

    def _possible_starts(self, lowered: str) -> Iterator[int]:
        if len(self._lengths_by_start) > _FEW_SECRETS:
            yield from range(len(lowered))
            return
        for beginning in self._lengths_by_start:
            start = lowered.find(beginning)
            while start >= 0:
                yield start
                start = lowered.find(beginning, start + 1)


def _lowered(text: str) -> str:
    return text.replace("İ", "I").lower()  # That is the one letter whose lower case is longer.


_known_secrets: ContextVar[_KnownSecrets | None] = ContextVar("known_secrets", default=None)


@contextmanager
def hiding(found: Iterable[str]) -> Iterator[None]:
    """While this is open, `mask` and `masked` also hide these secrets, wherever they appear.

    Some secrets show only by where they stand, such as the value of a variable named apiKey. Once the rules have
    found one, this keeps it out of every message and excerpt of the same document.
    """
    known = _known_secrets.get()
    spellings = [spelling for secret in set(found) for spelling in _spellings(secret)]
    token = _known_secrets.set(_KnownSecrets([*spellings, *(known.texts if known else ())]) if spellings else known)
    try:
        yield
    finally:
        _known_secrets.reset(token)


def _spellings(secret: str) -> Iterator[str]:
    """Each line of a secret as it is and as JSON writes it, and its long or random words, which no escaping changes."""
    for line in secret.split("\n"):
        yield line
        yield json.dumps(line)[1:-1]
    yield from re.findall(r"[\w+/.~-]{16,}+", secret)
    for word in re.findall(r"[A-Za-z0-9]{8,}+", secret):
        if len(word) >= 16 or not word.isalpha():
            yield word


def mask(text: str, *, ranges: Iterable[Range] = (), syntax: KindOfText = "data") -> str:
    """The text with stars over whatever may be a secret, and over `ranges`. Lengths and line breaks stay."""
    known = _known_secrets.get()
    if len(text) < _SHORTEST_RANDOM_WORD and text.isalnum() and not known and not ranges:
        return text  # Most of what is masked is a key of a card.
    hidden = [*ranges, *secrets.suspect_ranges(text)]
    patterns = (*_MORE_PATTERNS[syntax], _USER_IN_URL) if "@" in text else _MORE_PATTERNS[syntax]
    for pattern in patterns:
        hidden += [match.span(1) for match in re.finditer(pattern, text)]
    if "# " in text:  # No rule reads a comment, so none can say that it holds a secret.
        for comment in re.finditer(_COMMENT, text):
            hidden += [word.span() for word in re.compile(_RANDOM_WORD).finditer(text, *comment.span())]
    if known:
        hidden += known.ranges_in(text)
    if not hidden:
        return text
    pieces = []
    position = 0
    for start, end in sorted(hidden):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], re.sub(r"[^\r\n]+", lambda run: "*" * len(run[0]), text[start:end])]
            position = end
    return "".join([*pieces, text[position:]])


def masked(value: Json, *, credential_name: str = "") -> Json:
    """A copy of a value as plain JSON with its secrets hidden, so that no later formatting can show one.

    `credential_name` is set for what lies somewhere under a key that is named like a credential.
    """
    if isinstance(value, Unknown):
        return mask(value.text)
    if isinstance(value, str):
        return STARS if credential_name and secrets.is_credential(credential_name, value) else mask(value)
    if isinstance(value, list):
        return [masked(item, credential_name=credential_name) for item in list.__iter__(value)]
    if isinstance(value, dict):
        return _masked_object(dict(dict.items(value)), credential_name)
    return value


def _masked_object(members: dict[str, Json], credential_name: str) -> dict[str, Json]:
    private = secrets.private_members(members)
    copy = {}
    for key, member in members.items():
        name = secrets.name_of_member(members, str(key))
        is_named = secrets.names_a_credential(name, header=True)
        is_text_or_number = isinstance(member, str | int | float) and not isinstance(member, bool)
        if key in private or (is_named and is_text_or_number):
            copy[mask(str(key))] = STARS
        else:
            copy[mask(str(key))] = masked(
                member, credential_name=name if is_named or secrets.names_credentials(name) else credential_name
            )
    return copy
