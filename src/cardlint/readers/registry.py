"""Which files are looked at, by suffix. The hook's `files:` pattern is tested against this."""

from cardlint.readers.source import marks

DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".sse", ".http", ".rest", ".har", ".yaml", ".yml")
SUFFIXES = (*DATA_SUFFIXES, *marks.SUFFIXES)

CARD_SEARCH_WORDS = ("skills", "Skills", "Interfaces", "_interfaces", "putModes", "put_modes", "rotocolBinding")
"""Every JSON or YAML file that holds a card has one of these, unless it is a card by its name alone."""


def is_candidate(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_source(name: str) -> bool:
    return name.lower().endswith(marks.SUFFIXES)


def search_words(name: str) -> tuple[str, ...]:
    """Plain texts, one of which is in every file of this kind that holds a card."""
    return marks.SEARCH_WORDS if is_source(name) else CARD_SEARCH_WORDS
