"""The pieces that messages are made of."""

import json
from collections.abc import Iterable
from functools import lru_cache

from cardlint.model.masking import masked
from cardlint.model.values import Json

_MOST_LISTED = 8
_MOST_CHOICES = 200  # Comparing a word with each choice is slow.


def quote(value: Json, limit: int = 100) -> str:
    """A value from a user's file as short JSON, with secrets masked. No message shows a value in any other way."""
    text = json.dumps(masked(value), ensure_ascii=False)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def type_name(value: Json) -> str:
    """A value's JSON type, with its article."""
    for kind, name in ((dict, "an object"), (list, "an array"), (str, "a string"), (bool, "a boolean")):
        if isinstance(value, kind):
            return name
    return "null" if value is None else "a number"


def listed(words: Iterable[str], last: str = "or") -> str:
    """Words as a sentence lists them: a, b or c."""
    *others, final = list(words) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def some(values: Iterable[Json], last: str = "and") -> str:
    """The first few values, quoted and listed, and how many more there are."""
    every = list(values)
    words = [quote(value) for value in every[:_MOST_LISTED]]
    if len(every) > _MOST_LISTED:
        words.append(f"{len(every) - _MOST_LISTED} more")
    return listed(words, last) or "none"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def fold(name: str) -> str:
    """A name without case or separators, so that all its spellings compare equal."""
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


@lru_cache(maxsize=1024)
def closest(word: str, choices: tuple[str, ...]) -> str | None:
    """The choice that a word is probably a typo for."""
    import difflib

    folded = {fold(choice): choice for choice in choices[:_MOST_CHOICES]}
    matches = difflib.get_close_matches(fold(word[:100]), folded, n=1, cutoff=0.75)
    return folded[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence with a space before it, or nothing."""
    match = closest(word, tuple(choices))
    return f" Did you mean {quote(match)}?" if match else ""
