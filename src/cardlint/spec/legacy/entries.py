"""Questions about entries of supportedInterfaces, any part of which may be unknown."""

from collections.abc import Iterable

from cardlint.model.unknown import Unknown, member
from cardlint.model.values import Json, Object
from cardlint.spec import terms, versions
from cardlint.spec.legacy.partial import Answer, all_of, any_of, equal, items

IDENTITY_KEYS = ("url", "protocolBinding", "protocolVersion", "tenant")
"""Two entries that agree on these are the same interface."""


def entries_of(card: Object) -> list[Json]:
    """The entries of a card's supportedInterfaces that are objects or unknown."""
    return [entry for entry in items(member(card, "supportedInterfaces")) if isinstance(entry, dict | Unknown)]


def meaning(entry: Json, key: str) -> Json:
    """A member of an entry, in the spelling in which it is compared: `jsonrpc` is JSONRPC, and 0.3.0 is 0.3."""
    value = member(entry, key)
    if not isinstance(value, str):
        return value
    if key == "protocolBinding":
        return terms.binding(value)
    if key == "protocolVersion":
        return versions.major_minor(value) or value or None
    return value or None


def agree(left: Json, right: Json, keys: Iterable[str]) -> Answer:
    return all_of(equal(meaning(left, key), meaning(right, key)) for key in keys)


def is_old_version(version: Json) -> Answer:
    return None if isinstance(version, Unknown) else versions.is_old(version)


def is_old_entry(entry: Json) -> Answer:
    return is_old_version(member(entry, "protocolVersion"))


def has_old_entry(card: Object) -> Answer:
    return any_of(map(is_old_entry, entries_of(card)))


def old_entries(card: Object) -> list[Object]:
    """The entries that are known to be for a 0.x version."""
    return [entry for entry in entries_of(card) if is_old_entry(entry)]
