"""Keeps text from a user's file as text, wherever it is going."""

import json
import re

from cardlint.model.values import Json

# Controls, line separators, invisible and bidirectional characters, lone surrogates, and what XML forbids.
_UNSAFE = (
    r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f"
    r"\ud800-\udfff\ufffe\uffff]"
)


def _escaped(found: re.Match[str]) -> str:
    return json.dumps(found[0])[1:-1] if found[0] != "\x7f" else "\\u007f"


def plain(text: str) -> str:
    """One line that a terminal shows as it is, and that a CI runner does not take for a command."""
    if not (text.isascii() and text.isprintable()):
        text = re.sub(_UNSAFE, _escaped, text)
    if "##" in text or "::" in text:
        text = re.sub(r"^(\s*)::", r"\1\\::", re.sub(r"##(vso)?\[", r"##\1\\[", text))
    return text


def plain_patch(patch: str) -> str:
    """As `plain`, but line ends, tabs and a BOM stay, so that the patch still applies."""
    return re.sub(r"[^\t\r\n\ufeff]+", lambda run: plain(run[0]), patch)


def to_json(value: Json) -> str:
    """JSON on one line that is safe to print. A lone surrogate becomes the text of its escape."""
    text = json.dumps(value, ensure_ascii=False)
    if not text.isascii() or "\x7f" in text:
        text = re.sub(_UNSAFE, lambda found: "\\" * ("\ud800" <= found[0] <= "\udfff") + _escaped(found), text)
    return re.sub(r"#(#(?:vso)?\[)", r"\\u0023\1", text) if "##" in text else text


def code(text: str) -> str:
    """A Markdown code span, in which nothing is a link, a mention or HTML."""
    text = plain(text)
    fence = "`" * (1 + max(map(len, re.findall(r"`+", text)), default=0))
    pad = " " * ("`" in text or not text.strip() or text != text.strip())
    return f"{fence}{pad}{text}{pad}{fence}"


def cell(markdown: str) -> str:
    return markdown.replace("|", "\\|")


def prose(text: str) -> str:
    """A message as Markdown. What it quotes becomes code, and the rest is escaped."""
    pieces = re.split(r'("(?:[^"\\]|\\.)*+"|"[^"]*?…|`cardlint [\w .-]+`)', text)
    return "".join(code(piece.strip("`")) if index % 2 else _words(piece) for index, piece in enumerate(pieces))


def _words(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>&~#!$]|:(?=//)|(?<=www)\.", r"\\\g<0>", plain(text))
    return re.sub(r"@|#(?=[0-9])", r"\g<0><!-- -->", escaped)  # GitHub finds mentions and references after Markdown.


def fenced(text: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall(r"`+", text)), default=0))
    return f"{fence}{language}\n{plain_patch(text.replace(chr(13), '')).rstrip()}\n{fence}"
