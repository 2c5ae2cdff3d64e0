"""Searches text for any of many words at once."""

import re
from collections.abc import Callable, Iterable

import jsonschema_rs

_PLAIN_SEARCHES = 20  # Building the matcher costs about as much as this many searches of a card without it.


class Needles:
    """Python's own searches take a pass over the text for each word, and that is most of a clean card's time.

    Rust's regex engine takes one pass for all of them. jsonschema-rs, which is loaded anyway, offers it as `pattern`.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self._words = tuple(words)
        self._searches = 0
        self._matcher: Callable[[str], bool] | None = None

    def occur_in(self, text: str) -> bool:
        if self._matcher is None:
            self._searches += 1 + len(text) // 4096
            if self._searches <= _PLAIN_SEARCHES:
                return any(map(text.__contains__, self._words))
            pattern = "|".join(re.sub(r"[.\[\]]", r"\\\g<0>", word) for word in self._words)
            self._matcher = jsonschema_rs.validator_for({"pattern": pattern}).is_valid
        try:
            return self._matcher(text)
        except ValueError:  # A lone surrogate, which Rust's strings cannot hold.
            return True
