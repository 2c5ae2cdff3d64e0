"""Searches text for any of many words at once."""

import re
from collections.abc import Callable, Iterable

_PLAIN_CHARACTERS = 100_000  # About fifty cards. For less, importing jsonschema-rs costs more than it saves.
_COST_OF_A_CALL = 50  # In characters.


class AnyWord:
    """Python's own search takes a pass over the text for each word, and that is most of a clean card's time.

    Rust's regex engine takes one pass for all of them, and jsonschema-rs offers it as the keyword `pattern`. So a
    run that searches much text changes over to that.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self._words = tuple(words)
        self._characters = 0
        self._matcher: Callable[[str], bool] | None = None

    def occurs_in(self, text: str) -> bool:
        if self._matcher is None:
            self._characters += _COST_OF_A_CALL + len(text)
            if self._characters <= _PLAIN_CHARACTERS:
                return any(word in text for word in self._words)
            self._matcher = _rust_matcher(self._words)
        try:
            return self._matcher(text)
        except ValueError:  # A lone surrogate, which Rust's strings cannot hold.
            return True


def _rust_matcher(words: Iterable[str]) -> Callable[[str], bool]:
    import jsonschema_rs

    pattern = "|".join(re.sub(r"[\\.\[\](){}*+?^$|]", r"\\\g<0>", word) for word in words)
    return jsonschema_rs.validator_for({"pattern": pattern}).is_valid
