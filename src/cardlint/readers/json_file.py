"""Reads a JSON file, which may be a card or any of several kinds of fixture."""

from cardlint.model.document import Document, Reading, ReadOptions
from cardlint.model.values import MISSING
from cardlint.readers.placeholders import with_unknowns
from cardlint.readers.recognise import is_card
from cardlint.readers.registry import JSON_FIXTURE_READER, load_reader
from cardlint.syntax.json.large import ANY_ITEM, parse_large
from cardlint.syntax.json.parse import parse
from cardlint.syntax.json.syntax import JsonSyntax
from cardlint.syntax.lazy import LARGE_TEXT
from cardlint.syntax.limits import ReadingStopped

_LONG_ARRAYS = ((), ("log", "entries"), ("interactions",), ("response", "events"), (ANY_ITEM, "response", "events"))
"""Where fixtures keep their exchanges or events."""


def read_json(name: str, text: str, options: ReadOptions) -> Reading:
    if len(text) > LARGE_TEXT and options.expects != "card":
        value, errors = parse_large(text, lazy_paths=_LONG_ARRAYS)
    else:
        value, errors = parse(text)
    if value is MISSING:
        raise ReadingStopped(errors[0])
    syntax = JsonSyntax(text, value)
    if options.expects != "card" and not is_card(value):
        reading = load_reader(JSON_FIXTURE_READER)(name, syntax, errors)
        if reading.documents or options.expects == "anything":
            return reading
    card = Document(name=name, kind="card", value=value, syntax=syntax, errors=errors)
    return Reading([with_unknowns(card, options)])
