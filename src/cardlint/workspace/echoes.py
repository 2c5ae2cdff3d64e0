"""Hides the credentials that a request carried, where a server repeats them."""

import base64
import re
from collections.abc import Mapping

from cardlint.model.masking import STARS

_SHORTEST_VALUE = 6  # Hiding anything shorter would also hide ordinary words and numbers.
_NAMED_ESCAPES = {" ": r"\+", "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


class EchoFilter:
    """Puts stars over the values of some headers, however JSON, HTML or a URL escapes them."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        values = {part for name, value in headers.items() for part in _secret_parts(name, value)}
        longest_first = sorted((value for value in values if len(value) >= _SHORTEST_VALUE), key=len, reverse=True)
        self._pattern = "|".join("".join(map(_any_spelling, value)) for value in longest_first)

    def hide_in_text(self, text: str) -> str:
        return re.sub(self._pattern, STARS, text) if self._pattern else text

    def hide_in_bytes(self, data: bytes) -> bytes:
        return re.sub(self._pattern.encode(), STARS.encode(), data) if self._pattern else data


def _secret_parts(name: str, value: str) -> list[str]:
    """The value, and the parts that a server may repeat alone: a token, a cookie's value, a password."""
    scheme, _, credential = value.partition(" ")
    parts = [value, credential.strip()]
    if name.lower() == "cookie":
        parts += [cookie.partition("=")[2].strip() for cookie in value.split(";")]
    if scheme.lower() == "basic":
        parts.append(_basic_password(credential))
    return parts


def _basic_password(credential: str) -> str:
    try:
        return base64.b64decode(credential).decode().partition(":")[2]
    except ValueError:
        return ""


def _any_spelling(character: str) -> str:
    """A pattern for one character. No common escaping changes a letter or a digit."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    spellings = [
        rf"\\{{1,2}}u{code:04x}",
        f"%{code:02x}",
        f"&#x{code:x};",
        f"&#{code};",
        rf"\\{{0,3}}{re.escape(character)}",
    ]
    if character in _NAMED_ESCAPES:
        spellings.insert(0, _NAMED_ESCAPES[character])
    return f"(?i:{'|'.join(spellings)})"
