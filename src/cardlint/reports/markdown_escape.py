"""Keeps text from a user's file as text in Markdown: never a link, a mention or HTML."""

import re

from cardlint.reports.describe import QUOTED_VALUE
from cardlint.reports.escape import plain, plain_patch

_VALUE_OR_COMMAND = re.compile(rf"({QUOTED_VALUE}|`cardlint [\w .-]+`)")


def code(text: str) -> str:
    """A code span."""
    text = plain(text)
    fence = fence_for(text, shortest=1)
    if "`" in text or not text or text != text.strip():
        return f"{fence} {text} {fence}"
    return f"{fence}{text}{fence}"


def code_block(text: str, *, language: str) -> str:
    fence = fence_for(text)
    content = plain_patch(text.replace("\r", "")).rstrip()
    return f"{fence}{language}\n{content}\n{fence}"


def fence_for(text: str, *, shortest: int = 3) -> str:
    """A row of backticks that is longer than any in the text."""
    longest = max(map(len, re.findall(r"`+", text)), default=0)
    return "`" * max(shortest, longest + 1)


def html_code(text: str) -> str:
    """A code span for a place where Markdown is not read, such as a <summary>."""
    escaped = re.sub(r"[^\w./ -]", lambda match: f"&#{ord(match[0])};", plain(text))
    return f"<code>{escaped}</code>"


def cell(markdown: str) -> str:
    """Markdown that can stand in a cell of a table."""
    return markdown.replace("|", "\\|")


def prose(message: str) -> str:
    """A message as Markdown. The values and commands that it quotes become code, and the rest is escaped."""
    pieces = []
    for index, piece in enumerate(_VALUE_OR_COMMAND.split(message)):
        is_quoted = index % 2 == 1
        pieces.append(code(piece.strip("`")) if is_quoted else _escaped_words(piece))
    return "".join(pieces)


def _escaped_words(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>&~#!$]|:(?=//)|(?<=www)\.", r"\\\g<0>", plain(text))
    # GitHub finds mentions and issue numbers after it has read the Markdown, so a backslash does not stop them.
    return re.sub(r"@|#(?=[0-9])", r"\g<0><!-- -->", escaped)
