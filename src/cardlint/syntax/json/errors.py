"""Says where and why a text is not strict JSON."""

import json
import re

from cardlint.model.document import ReadError
from cardlint.model.values import MAX_DEPTH
from cardlint.model.wording import quote
from cardlint.syntax.limits import NUMBER_TOO_LARGE, TOO_DEEP

EXTRA_TEXT = "Text follows the end of the JSON value. Remove it, or keep one value a line in a .jsonl file."

_STRING = r'"(?:[^"\\]++|\\.)*+"'

# What may stand at the error, and what to say about it.
_CAUSES = {
    r"//|/\*|#": "JSON has no comments. Remove this comment.",
    r"```": "This is a Markdown code fence. Remove it, and keep only the JSON.",
    r"\x00": "This is a NUL character, so the file is probably UTF-16. Save it as UTF-8.",
    r"<{7}|={7}|>{7}": "This is a merge conflict marker. Resolve the conflict.",
    r"['“”]": 'JSON strings and keys take straight double quotes ("). Replace this quote.',
    r"(True|False|None|undefined)\b": "This is not a JSON value. Write true, false or null, in lower case.",
    r"\{\{|\{%|\$\{": "A template placeholder outside a string is not JSON. Quote it, or check the rendered file.",
    r"[\xa0\u2000-\u200f\u3000\ufeff]": "This is a Unicode space or an invisible character. Use a plain space.",
}

# The start of the standard library's message, and ours.
_EXPECTATIONS = {
    "Expecting ',' delimiter": "A comma or a closing bracket is missing before this.",
    "Expecting ':' delimiter": "A colon is missing after the key.",
    "Expecting property name": "A key in double quotes must stand here.",
    "Extra data": EXTRA_TEXT,
    "Unterminated string": "This string never ends. Add its closing quote.",
    "Invalid control character": "A string cannot hold a raw line break or tab. Close the string, or write \\n or \\t.",
    "Invalid \\": "This is not a JSON escape. Write a backslash as \\\\.",
}


def syntax_error(text: str, error: json.JSONDecodeError) -> ReadError:
    content_end = len(text.rstrip(" \t\r\n"))
    if content_end == 0:
        return ReadError(kind="syntax", message="There is no JSON here: the text is empty.", offset=0)
    if error.pos >= content_end:
        message = "The JSON ends too early. Add the missing closing quote or brackets."
        return ReadError(kind="syntax", message=message, offset=content_end)
    comma = _trailing_comma(text, error)
    if comma is not None:
        return ReadError(kind="syntax", message="JSON allows no trailing comma. Remove this comma.", offset=comma)
    return ReadError(kind="syntax", message=_cause(text, error), offset=error.pos)


def _trailing_comma(text: str, error: json.JSONDecodeError) -> int | None:
    """Python 3.13 and later point at a trailing comma, and earlier versions at the bracket after it."""
    if error.msg == "Extra data":
        return None
    offset = error.pos
    if text[offset] in "]}":
        offset = max(len(text[:offset].rstrip()) - 1, 0)
    return offset if re.compile(r",\s*+[\]}]").match(text, offset) else None


def _cause(text: str, error: json.JSONDecodeError) -> str:
    start = error.pos
    if start > 0 and text.startswith(("{{", "{%"), start - 1):
        start -= 1  # The parser took the placeholder's first brace for the start of an object.
    for pattern, message in _CAUSES.items():
        if re.compile(pattern).match(text, start):
            return message
    for prefix, message in _EXPECTATIONS.items():
        if error.msg.startswith(prefix):
            return message
    return "A JSON value must stand here."


def depth_error(text: str) -> ReadError:
    depth = offset = 0
    for token in re.finditer(rf"{_STRING}|[\[\]{{}}]", text):
        offset = token.start()
        if text[offset] in "[{":
            depth += 1
        elif text[offset] in "]}":
            depth -= 1
        if depth > MAX_DEPTH:
            break
    return ReadError(kind="limit", message=TOO_DEEP, offset=offset)


def number_error(text: str, *, literal: str) -> ReadError:
    tokens = re.finditer(rf"{_STRING}|NaN|-?Infinity|[-0-9][-+.0-9eE]*+", text)
    offset = next((token.start() for token in tokens if token[0].startswith(literal)), 0)
    if literal.endswith(("NaN", "Infinity")):
        message = f"JSON has no {literal}. Write a number, a string or null."
        return ReadError(kind="syntax", message=message, offset=offset)
    return ReadError(kind="limit", message=NUMBER_TOO_LARGE, offset=offset)


def duplicate_key_message(key: str) -> str:
    return f"{quote(key)} appears twice in this object, and parsers differ on which one wins. Keep one."


def duplicate_keys(text: str) -> list[ReadError]:
    """An error for each repeated key, from one pass over the tokens."""
    errors = []
    path: list[str | int] = []
    keys_by_level: list[set[str]] = []
    for token in re.finditer(rf"(?P<string>{_STRING})(?P<colon>\s*+:)?|[\[\]{{}},]", text):
        if token["colon"]:
            key = json.loads(token["string"])
            path[-1] = key
            if key in keys_by_level[-1]:
                message = duplicate_key_message(key)
                errors.append(ReadError(kind="duplicate", message=message, offset=token.start(), path=tuple(path)))
            keys_by_level[-1].add(key)
        elif token[0] in ("[", "{"):
            path.append(0 if token[0] == "[" else "")
            keys_by_level.append(set())
        elif token[0] in ("]", "}"):
            path.pop()
            keys_by_level.pop()
        elif token[0] == "," and isinstance(path[-1], int):
            path[-1] += 1
    return errors
