"""Keeps text from a user's file as text, in a terminal, a CI log or JSON."""

import json
import re

from cardlint.model.values import Json

# Controls, line separators, invisible and bidirectional characters, lone surrogates, and what XML forbids.
_UNSAFE = (
    r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f"
    r"\ud800-\udfff\ufffe\uffff]"
)
_DELETE = "\x7f"


def plain(text: str) -> str:
    """One line that a terminal shows as it is, and that a CI runner does not take for a command."""
    if not (text.isascii() and text.isprintable()):
        text = re.sub(_UNSAFE, _json_escape, text)
    if "##" in text:  # GitHub and Azure read ##[command] and ##vso[command] anywhere in a line.
        text = re.sub(r"##(vso)?\[", r"##\1\\[", text)
    if "::" in text:  # GitHub reads ::command at the start of a line.
        text = re.sub(r"^(\s*)::", r"\1\\::", text)
    return text


def plain_patch(patch: str) -> str:
    """As `plain`, but line ends, tabs and a BOM stay, so that the patch still applies."""
    return re.sub(r"[^\t\r\n\ufeff]+", lambda match: plain(match[0]), patch)


def to_json(value: Json) -> str:
    """JSON on one line that is safe to print."""
    text = json.dumps(value, ensure_ascii=False)
    if not text.isascii() or _DELETE in text:
        text = re.sub(_UNSAFE, _strict_json_escape, text)
    if "##" in text:
        text = re.sub(r"#(#(?:vso)?\[)", r"\\u0023\1", text)
    return text


def _json_escape(match: re.Match[str]) -> str:
    if match[0] == _DELETE:
        return "\\u007f"
    return json.dumps(match[0])[1:-1]


def _strict_json_escape(match: re.Match[str]) -> str:
    """Strict parsers refuse a lone surrogate even when it is escaped, so it becomes the text of its escape."""
    if "\ud800" <= match[0] <= "\udfff":
        return "\\" + _json_escape(match)
    return _json_escape(match)
