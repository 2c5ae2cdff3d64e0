"""The pieces that messages are made of."""

import json
from collections.abc import Iterable
from functools import lru_cache

from cardlint.model.masking import masked
from cardlint.model.values import Json

_JSON_TYPES = {dict: "an object", list: "an array", str: "a string", bool: "a boolean", type(None): "null"}


def quote(value: Json, limit: int = 100) -> str:
    """A value from a user's file as short JSON, secrets masked. No message shows one in any other way."""
    text = json.dumps(masked(value), ensure_ascii=False)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def type_name(value: Json) -> str:
    return _JSON_TYPES.get(type(value), "a number")


def listed(words: Iterable[str], last: str = "or") -> str:
    *most, final = [*words] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def some(values: Iterable[Json], last: str = "and") -> str:
    """The first few values, quoted."""
    every = list(values)
    more = [f"{len(every) - 8} more"] if len(every) > 8 else []
    return listed([*map(quote, every[:8]), *more], last) or "none"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)


def fold(name: str) -> str:
    """A name without case or separators, so that all its spellings compare equal."""
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


@lru_cache(maxsize=1024)
def closest(word: str, choices: tuple[str, ...]) -> str | None:
    """The choice that a word is probably a slip for."""
    import difflib

    folded = {fold(choice): choice for choice in choices[:200]}
    matches = difflib.get_close_matches(fold(word[:100]), folded, n=1, cutoff=0.75)
    return folded[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence with a space before it, or nothing."""
    match = closest(word, tuple(choices))
    return f" Did you mean {quote(match)}?" if match else ""
