"""Which files are looked at, and which reader reads each. The hook's `files:` pattern is tested against this."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from cardlint.model.document import Reading
from cardlint.readers.marks import CARD_WORDS
from cardlint.readers.source import marks as source_marks

JSON_READER = "cardlint.readers.json_file:read_json"
YAML_READER = "cardlint.readers.yaml_file:read_yaml"

READERS = {
    ".json": JSON_READER,
    ".jsonl": "cardlint.readers.traffic.text_files:read_json_lines",
    ".ndjson": "cardlint.readers.traffic.text_files:read_json_lines",
    ".sse": "cardlint.readers.traffic.text_files:read_sse",
    ".http": "cardlint.readers.traffic.text_files:read_http",
    ".rest": "cardlint.readers.traffic.text_files:read_http",
    ".har": JSON_READER,
    ".yaml": YAML_READER,
    ".yml": YAML_READER,
}
"""Each reader takes a name, the file's text and the ReadOptions. Its module is imported when a file needs it."""

SOURCE_READER = "cardlint.readers.source.read:read_source"
"""This one takes the file's bytes, since each language has its own rules for encodings."""

# The JSON and YAML readers hand a document that is no card to these, so that a card loads no traffic reader.
JSON_FIXTURE_READER = "cardlint.readers.traffic.fixture:read_json_fixture"
CASSETTE_READER = "cardlint.readers.traffic.fixture:read_cassette"

DATA_SUFFIXES = tuple(READERS)
SUFFIXES = (*DATA_SUFFIXES, *source_marks.SUFFIXES)


def is_candidate(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_source(name: str) -> bool:
    return name.lower().endswith(source_marks.SUFFIXES)


def reader_of(name: str) -> str:
    """The reader of a file that is not source code. A file with any other suffix, or none, is read as JSON."""
    return READERS.get(name[name.rfind(".") :].lower(), JSON_READER)


@cache
def load_reader(reader: str) -> Callable[..., Reading]:
    """The function that an entry of the registry names."""
    module, _, function_name = reader.partition(":")
    function: Callable[..., Reading] = getattr(import_module(module), function_name)
    return function


def search_words(name: str) -> tuple[str, ...]:
    """Plain texts, one of which is in every file of this kind that holds a card."""
    return source_marks.SEARCH_WORDS if is_source(name) else CARD_WORDS
