"""The text of string literals."""

import re
import sys
import textwrap
import unicodedata
from contextlib import suppress

_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "a": "\a", "s": " ", "\n": ""}
_ESCAPE = (
    r"(?s)\\(?:(?P<hex>x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|u\{[0-9a-fA-F]{1,6}\})"
    r"|(?P<octal>[0-7]{1,3})|N\{(?P<name>[^{}]{1,100})\}|(?P<other>.))"
)


def unescape(text: str, *, letters: str = "ntrbfva", keeps_unknown: bool = False) -> str:
    """Text with its backslash escapes replaced.

    `letters` are the language's one-letter escapes. With `keeps_unknown`, as in Python, any other keeps its backslash.
    """

    def replace(match: re.Match[str]) -> str:
        if match["hex"]:
            return chr(min(int(match["hex"][1:].strip("{}"), 16), sys.maxunicode))
        if match["octal"]:
            return chr(int(match["octal"], 8))
        if match["name"]:
            with suppress(KeyError):
                return unicodedata.lookup(match["name"])
            return match[0]
        if match["other"] in letters + "\n":
            return _SIMPLE[match["other"]]
        if keeps_unknown and match["other"] not in "\\'\"":
            return match[0]
        return match["other"]

    if "\\" not in text:
        return text
    # Two escapes may be the halves of one character. A half by itself could not be printed.
    return re.sub(_ESCAPE, replace, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def clean_docstring(text: str) -> str:
    """What `inspect.cleandoc` gives. That module is too slow to import for this."""
    first, _, rest = text.expandtabs().partition("\n")
    return f"{first.lstrip()}\n{textwrap.dedent(rest)}".strip("\n")


def without_margin(block: str) -> str:
    """The lines of a Java text block without their common indentation, which the closing quotes take part in."""
    lines = block.split("\n")
    measured = [line for line in lines[:-1] if line.strip()] + lines[-1:]
    margin = min(len(line) - len(line.lstrip()) for line in measured)
    return "\n".join(line[margin:].rstrip() for line in lines)
