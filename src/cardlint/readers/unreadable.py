"""Decides what a file that cannot be parsed was meant to be: a card, a fixture, or none of our business."""

import re

from cardlint.model.document import Document, DocumentKind, ReadError, Reading, ReadOptions
from cardlint.model.values import MISSING
from cardlint.readers import recognise, registry
from cardlint.syntax.lines import Lines
from cardlint.syntax.plain import PlainText


def read_unreadable(name: str, error: ReadError, options: ReadOptions, *, text: str, words: str) -> Reading:
    """`text` is what the error's offset counts in, and `words` is all that can be made out of the file."""
    is_yaml = registry.reader_of(name) == registry.YAML_READER
    kind: DocumentKind
    if options.expects == "card":
        kind = "card"
    elif _is_fixture(error, words, is_yaml=is_yaml):
        kind = "traffic"
        if error.kind == "yaml":
            error = error._replace(kind="layout")
    elif options.expects == "document":
        kind = "card"
    elif not recognise.mentions_card(words):
        return Reading()
    elif is_yaml and not _is_yaml_card(error, words):
        line, _ = Lines(text).position(error.offset or 0)
        return Reading(problem=f"It mentions a card, and cannot be read at line {line}. {error.message}")
    else:
        kind = "card"
    return Reading([Document(name=name, kind=kind, value=MISSING, syntax=PlainText(text), errors=[error])])


def _is_fixture(error: ReadError, words: str, *, is_yaml: bool) -> bool:
    if is_yaml and not re.search(r"""(?m)^["']?interactions["']?:""", words):
        return False
    # A recording may hold nothing but the fetch of a card, packed so that no key of it shows.
    fetches_card = error.kind == "limit" and "/.well-known/agent" in words
    return fetches_card or recognise.mentions_traffic(words)


def _is_yaml_card(error: ReadError, words: str) -> bool:
    """YAML with wrong syntax may be a template. With any other error, a card's key at the root leaves no doubt."""
    return error.kind != "yaml" and re.search(rf"""(?m)^["']?{recognise.OWN_CARD_KEY}""", words) is not None
