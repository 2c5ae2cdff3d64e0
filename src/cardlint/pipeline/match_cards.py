"""Tells which new card is the successor of which old one, when they are not in the same place."""

import os
from collections.abc import Hashable

from cardlint.diff.matching import match
from cardlint.model.guard import known_items, peek
from cardlint.model.values import MISSING
from cardlint.pipeline.collect import WELL_KNOWN, Entry


def match_moved(olds: list[Entry], news: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Pairs of an old and a new document. Clients fetch a published card by its path, so it must stay there."""
    pairs: list[tuple[Entry, Entry]] = []
    for publicity in (_AT_THE_ADDRESS, _UNDER_WELL_KNOWN, _ANYWHERE):
        taken = {new.id for _, new in pairs}
        pairs += match(
            [old for old in olds if _publicity(old) == publicity],
            [new for new in news if _publicity(new) >= publicity and new.id not in taken],
            by=(_text, _name, _first_url, _skill_ids, _file),
        ).pairs
    return pairs + _match_repaired(olds, news, pairs)


_ANYWHERE, _UNDER_WELL_KNOWN, _AT_THE_ADDRESS = range(3)


def _publicity(entry: Entry) -> int:
    if entry.path.endswith(f"{WELL_KNOWN}agent-card.json"):
        return _AT_THE_ADDRESS
    return _UNDER_WELL_KNOWN if WELL_KNOWN in entry.path else _ANYWHERE


def _match_repaired(
    olds: list[Entry], news: list[Entry], pairs: list[tuple[Entry, Entry]]
) -> list[tuple[Entry, Entry]]:
    """A card that did not parse has nothing but its file's name to be known by."""
    taken = {entry.id for pair in pairs for entry in pair}
    broken = [old for old in olds if old.id not in taken and old.is_card and old.document.value is MISSING]
    cards = [new for new in news if new.id not in taken and new.is_card]
    found = match(broken, cards, by=(lambda entry: os.path.basename(entry.path),)).pairs
    return [(old, new) for old, new in found if _publicity(new) >= _publicity(old)]


def _text(entry: Entry) -> Hashable:
    syntax = entry.document.syntax
    return entry.document.kind, entry.document.anchor, syntax.text.replace("\r\n", "\n")


def _name(entry: Entry) -> Hashable:
    name = peek(entry.document.value, "name")
    return name if entry.is_card and isinstance(name, str) else None


def _first_url(entry: Entry) -> Hashable:
    card = entry.document.value
    interfaces = [interface for _, interface in known_items(peek(card, "supportedInterfaces"))]
    urls = [peek(owner, "url") for owner in (*interfaces, card)]
    return next((url for url in urls if isinstance(url, str)), None) if entry.is_card else None


def _skill_ids(entry: Entry) -> Hashable:
    ids = [peek(skill, "id") for _, skill in known_items(peek(entry.document.value, "skills"))]
    return frozenset(name for name in ids if isinstance(name, str)) or None


def _file(entry: Entry) -> Hashable:
    return entry.path if entry.is_card else None
