"""Puts stars over secrets, in values and in text."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cardlint.model import secrets
from cardlint.model.unknown import Unknown
from cardlint.model.values import Json

STARS = "***"
_SHORTEST_SECRET = 6  # Anything shorter would also hide ordinary words.

_known_secrets: ContextVar[frozenset[str]] = ContextVar("known_secrets", default=frozenset())


@contextmanager
def hiding(found: Iterable[str]) -> Iterator[None]:
    """While this is open, `mask` and `masked` also hide these texts, wherever they appear.

    Some secrets show only by where they stand, such as the value of a variable named apiKey. Once the rules have
    found one, this keeps it out of every message and excerpt of the same document.
    """
    spellings = {spelling for secret in found for spelling in _spellings(secret) if len(spelling) >= _SHORTEST_SECRET}
    token = _known_secrets.set(_known_secrets.get() | spellings)
    try:
        yield
    finally:
        _known_secrets.reset(token)


def _spellings(secret: str) -> set[str]:
    """A secret as it is, as JSON writes it, and each of its long words, which no other escaping can change."""
    return {secret, json.dumps(secret)[1:-1], *re.findall(r"[A-Za-z0-9]{12,}", secret)}


def mask(text: str, *, ranges: Iterable[tuple[int, int]] = (), hides_random_words: bool = False) -> str:
    """The text with stars over whatever may be a secret, dummies too. Lengths and line breaks stay as they are.

    `ranges` are more ranges to hide. `hides_random_words` is for text whose structure is not known, so that nothing
    says which of its values are credentials.
    """
    hidden = [*ranges, *secrets.suspect_ranges(text, include_random_words=hides_random_words)]
    for secret in _known_secrets.get():
        if secret in text:
            hidden += [match.span() for match in re.finditer(re.escape(secret), text)]
    pieces = []
    position = 0
    for start, end in sorted(hidden):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], re.sub(r"[^\r\n]+", lambda run: "*" * len(run[0]), text[start:end])]
            position = end
    return "".join([*pieces, text[position:]])


def masked(value: Json) -> Json:
    """A copy of a value as plain JSON with its secrets hidden, so that no later formatting can show one."""
    if isinstance(value, Unknown):
        return mask(value.text)
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        return [masked(item) for item in list.__iter__(value)]
    if isinstance(value, dict):
        return {
            mask(key): STARS if secrets.is_secret_member(value, key) else masked(member)
            for key, member in dict.items(value)
        }
    return value
