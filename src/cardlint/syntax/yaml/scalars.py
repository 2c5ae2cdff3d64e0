"""What a scalar means under YAML 1.2's core schema. PyYAML's own rules are those of 1.1, where `no` is false."""

import math
import re

from cardlint.model.values import Json
from cardlint.syntax.limits import MAX_DIGITS

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]++)|(?P<other_base>0o[0-7]++|0x[0-9a-fA-F]++)"
    r"|[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?"
)


class Base64Text(str):
    """The text of a `!!binary` scalar."""

    def __repr__(self) -> str:
        return f"Base64Text({super().__repr__()})"


def plain_value(text: str) -> Json:
    """The value of a scalar without quotes. JSON has no `.inf`, `.nan` or number past a double, so those stay text."""
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text)
    if number is None or len(text) > MAX_DIGITS:
        return text
    if number["decimal"]:
        return int(text)
    if number["other_base"]:
        return int(text, base=0)
    return float(text) if math.isfinite(float(text)) else text
