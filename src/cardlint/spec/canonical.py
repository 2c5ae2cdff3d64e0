"""The content that a card's signatures cover (§8.4.1), and its exact bytes."""

from typing import Literal

from cardlint.model.values import Json, Object, same
from cardlint.spec.card import Card
from cardlint.spec.table import Table, table

Form = Literal["spec", "sdk"]
"""The specification's canonical form, or the SDKs', which also strips every empty string, list and object."""
FORMS: tuple[Form, ...] = ("spec", "sdk")


def canonical_bytes(card: Card, form: Form) -> bytes:
    """Raises ValueError for content that RFC 8785 cannot write."""
    import rfc8785  # Only signing and verifying need it.

    return rfc8785.dumps(_with_doubles(signed_content(card, form)))


def forms_differ(card: Card) -> bool:
    return not same(signed_content(card, "spec"), signed_content(card, "sdk"))


def signed_content(card: Card, form: Form) -> Object:
    """Neither form has a 0.3 mirror. A 0.x card has no proto to say what a default is, so it is covered as written."""
    if card.is_old:
        content = dict(card.raw)
    elif form == "spec" and card.lift:
        content = _without_defaults(card.lift.value, "AgentCard", table())
    else:  # An SDK parses the card first, which drops the keys that it does not know, as the view does.
        content = _without_defaults(card.value, "AgentCard", table())
    content.pop("signatures", None)
    if form == "spec":
        return content
    return _without_empties(content) or {}


def _without_defaults(value: Json, kind: str, fields: Table) -> Json:
    """Drops each field that is at its default, unless the proto tells a default from an absent value there."""
    if isinstance(value, list) and kind.endswith("[]"):
        return [_without_defaults(item, kind[:-2], fields) for item in value]
    if isinstance(value, dict) and kind.endswith("{}"):
        return {key: _without_defaults(item, kind[:-2], fields) for key, item in value.items()}
    if not isinstance(value, dict) or kind not in fields.fields:
        return value
    always_kept = {*fields.required.get(kind, ()), *fields.optional.get(kind, ())}
    content = {}
    for key, member in value.items():
        member_kind = fields.fields[kind].get(key, "any")
        keeps_default = key in always_kept or member_kind in fields.fields or member_kind in ("object", "any")
        if member is not None and (member or keeps_default):
            content[key] = _without_defaults(member, member_kind, fields)
    return content


def _without_empties(value: Json) -> Json:
    """None when nothing is left."""
    if isinstance(value, dict):
        members = {key: _without_empties(member) for key, member in value.items()}
        return {key: member for key, member in members.items() if member is not None} or None
    if isinstance(value, list):
        return [item for item in map(_without_empties, value) if item is not None] or None
    return None if value == "" else value


def _with_doubles(value: Json) -> Json:
    """RFC 8785 and protobuf both hold every number as a double."""
    if isinstance(value, dict):
        return {key: _with_doubles(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_with_doubles(item) for item in value]
    return float(value) if type(value) is int else value
