"""Strict JSON. The standard library's C parser reads; the text is looked at again only to explain a fault."""

import json
import re
from typing import NamedTuple

from cardlint.model.document import ReadError
from cardlint.model.values import MAX_DEPTH, MISSING, Json, Object
from cardlint.model.wording import quote
from cardlint.syntax.json.locate import JsonText

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_MAX_DIGITS = 308  # The most that a double holds, and protobuf reads every JSON number as one.


class Parsed(NamedTuple):
    """`value` is MISSING when the text could not be read. Duplicate keys are faults beside a value."""

    value: Json
    faults: list[ReadError]


class _DuplicateError(Exception):
    pass


def _unique(pairs: list[tuple[str, Json]]) -> Object:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise _DuplicateError
    return members


def _refuse(literal: str) -> Json:
    raise ValueError(literal)


def _float(literal: str) -> float:
    number = float(literal)
    return number if abs(number) != float("inf") else float(_refuse(literal))


def _integer(literal: str) -> int:
    return int(literal if len(literal) <= _MAX_DIGITS else _refuse(literal))


_LAX = json.JSONDecoder(parse_constant=_refuse, parse_float=_float, parse_int=_integer)
_STRICT = json.JSONDecoder(parse_constant=_refuse, parse_float=_float, parse_int=_integer, object_pairs_hook=_unique)


def parse(text: str) -> Parsed:
    try:
        try:
            value, duplicates = _STRICT.decode(text), False
        except _DuplicateError:
            value, duplicates = _LAX.decode(text), True
    except json.JSONDecodeError as error:
        return Parsed(MISSING, [_syntax_fault(text, error)])
    except RecursionError:
        return Parsed(MISSING, [_depth_fault(text)])
    except ValueError as error:
        return Parsed(MISSING, [_number_fault(text, str(error))])
    if len(text) > 2 * MAX_DEPTH and text.count("[") + text.count("{") > MAX_DEPTH and _too_deep(value):
        return Parsed(MISSING, [_depth_fault(text)])
    return Parsed(value, _duplicates(JsonText(text)) if duplicates else [])


def _too_deep(value: Json) -> bool:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


def _depth_fault(text: str) -> ReadError:
    depth = offset = 0
    for token in re.finditer(rf"{_STRING}|[\[\]{{}}]", text):
        offset = token.start()
        depth += (text[offset] in "[{") - (text[offset] in "]}")
        if depth > MAX_DEPTH:
            break
    return ReadError("limit", f"Nesting goes deeper than the limit of {MAX_DEPTH} levels. Flatten this value.", offset)


def _number_fault(text: str, literal: str) -> ReadError:
    tokens = re.finditer(rf"{_STRING}|NaN|-?Infinity|[-0-9][-+.0-9eE]*+", text)
    offset = next((token.start() for token in tokens if token[0].startswith(literal)), 0)
    if literal.endswith(("NaN", "Infinity")):
        return ReadError("syntax", f"JSON has no {literal}. Write a number, a string or null.", offset)
    return ReadError("limit", "This number is too large for a double. Write it as a string.", offset)


def _duplicates(source: JsonText) -> list[ReadError]:
    """One pass over the tokens, so that depth costs nothing."""
    faults: list[ReadError] = []
    path: list[str | int] = []
    seen: list[set[str]] = []
    for token in re.finditer(rf"({_STRING})(\s*+:)?|[\[\]{{}},]", source.text):
        if token[2]:
            path[-1] = key = json.loads(token[1])
            if key in seen[-1]:
                message = f"{quote(key)} appears twice in this object, and parsers differ on which one wins. Keep one."
                faults.append(ReadError("duplicate", message, token.start(), tuple(path)))
            seen[-1].add(key)
        elif token[0] in ("[", "{"):
            path.append(0 if token[0] == "[" else "")
            seen.append(set())
        elif token[0] in ("]", "}"):
            path.pop()
            seen.pop()
        elif token[0] == "," and isinstance(path[-1], int):
            path[-1] += 1
    return faults


# What stands at the fault, and what to say about it.
_CAUSES = (
    (r"//|/\*|#", "JSON has no comments. Remove this comment."),
    (r"```", "This is a Markdown code fence. Remove it, and keep only the JSON."),
    (r"\x00", "This is a NUL character, so the file is probably UTF-16. Save it as UTF-8."),
    (r"<{7}|={7}|>{7}", "This is a merge conflict marker. Resolve the conflict."),
    (r"['“”]", 'JSON strings and keys take straight double quotes ("). Replace this quote.'),
    (r"(True|False|None|undefined)\b", "This is not a JSON value. Write true, false or null, in lower case."),
    (r"\{\{|\{%|\$\{", "A template placeholder outside a string is not JSON. Quote it, or check the rendered file."),
    (r"[\xa0\u2000-\u200f\u3000\ufeff]", "This is a Unicode space or an invisible character. Use a plain space."),
)
_EXPECTATIONS = {
    "Expecting ',' delimiter": "A comma or a closing bracket is missing before this.",
    "Expecting ':' delimiter": "A colon is missing after the key.",
    "Expecting property name": "A key in double quotes must stand here.",
    "Extra data": "Text follows the end of the JSON value. Remove it, or keep one value a line in a .jsonl file.",
    "Unterminated string": "This string never ends. Add its closing quote.",
    "Invalid control character": "A string cannot hold a raw line break or tab. Close the string, or write \\n or \\t.",
    "Invalid \\": "This is not a JSON escape. Write a backslash as \\\\.",
}


def _syntax_fault(text: str, error: json.JSONDecodeError) -> ReadError:
    offset, content = error.pos, len(text.rstrip(" \t\r\n"))
    if not content:
        return ReadError("syntax", "There is no JSON here: the text is empty.", 0)
    if offset >= content:
        return ReadError("syntax", "The JSON ends too early. Add the missing closing quote or brackets.", content)
    # Python 3.13 and later point at a trailing comma; earlier versions point at the bracket after it.
    comma = len(text[:offset].rstrip()) - 1 if text[offset] in "]}" else offset
    if re.compile(r",\s*+[\]}]").match(text, max(comma, 0)) and error.msg != "Extra data":
        return ReadError("syntax", "JSON allows no trailing comma. Remove this comma.", comma)
    start = offset - 1 if text[max(offset - 1, 0) : offset + 1] in ("{{", "{%") else offset
    cause = next((message for pattern, message in _CAUSES if re.compile(pattern).match(text, start)), None)
    expected = (message for prefix, message in _EXPECTATIONS.items() if error.msg.startswith(prefix))
    return ReadError("syntax", cause or next(expected, "A JSON value must stand here."), offset)
