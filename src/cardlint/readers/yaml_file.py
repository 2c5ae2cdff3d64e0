"""Reads a YAML file, which may hold cards or be a cassette."""

from collections import Counter
from itertools import chain

from cardlint.model.document import Document, Reading, ReadOptions
from cardlint.model.guard import peek
from cardlint.model.unknown import unknown_paths
from cardlint.readers.placeholders import with_unknowns
from cardlint.readers.recognise import is_card
from cardlint.readers.registry import CASSETTE_READER, load_reader
from cardlint.syntax.limits import SizeBudget
from cardlint.syntax.plain import PlainText
from cardlint.syntax.yaml.parse import YamlDocument, parse_yaml


def read_yaml(name: str, text: str, options: ReadOptions) -> Reading:
    budget = SizeBudget(used=len(text))
    documents = parse_yaml(text, budget)
    first = next(documents, None)
    if first is None:
        nothing = Document(name=name, kind="card", value=None, syntax=PlainText(text))
        return Reading() if options.expects == "anything" else Reading([nothing])
    cards = [document for document in chain([first], documents) if is_card(document.syntax.value)]
    if not cards and options.expects != "card" and _is_cassette(first):
        return load_reader(CASSETTE_READER)(name, first.syntax, first.errors, budget)
    if not cards and options.expects != "anything":
        cards = [first]
    return Reading([_card(name, card, options, anchor) for card, anchor in zip(cards, _anchors(cards), strict=True)])


def _is_cassette(document: YamlDocument) -> bool:
    """A recorder writes no tag of its own, and a fixture has no place for the unknown value that one stands for."""
    return isinstance(peek(document.syntax.value, "interactions"), list) and not document.has_custom_tags


def _card(name: str, document: YamlDocument, options: ReadOptions, anchor: str) -> Document:
    syntax = document.syntax
    card = Document(
        name=name,
        kind="card",
        value=syntax.value,
        syntax=syntax,
        anchor=anchor,
        errors=document.errors,
        unknown=list(unknown_paths(syntax.value)) if document.has_custom_tags else (),
    )
    return with_unknowns(card, options)


def _anchors(cards: list[YamlDocument]) -> list[str]:
    """A file's only card needs no anchor. Several go by their names, which stay the same when their order changes."""
    if len(cards) == 1:
        return [""]
    anchors = []
    uses: Counter[str] = Counter()
    for card in cards:
        name = peek(card.syntax.value, "name")
        anchor = name if isinstance(name, str) and name.strip() else "card"
        uses[anchor] += 1
        anchors.append(anchor if uses[anchor] == 1 else f"{anchor} ({uses[anchor]})")
    return anchors
