"""The content that a card's signatures cover (§8.4.1), before it is serialised."""

from typing import Literal

from cardlint.model.values import Json, Object
from cardlint.spec.card import Card
from cardlint.spec.table import Table, table

Form = Literal["spec", "sdk"]
FORMS: tuple[Form, ...] = ("spec", "sdk")


def signed_content(card: Card, form: Form) -> Object:
    """The specification's form, or the SDKs', which also strips every empty string, list and object.

    Neither has a 0.3 mirror. A 0.x card has no field presence to go by, so it is covered as it is written.
    """
    if card.is_old:
        content = dict(card.raw)
    else:
        # An SDK parses the card first, which drops the keys that it does not know.
        members = card.lift.value if card.lift and form == "spec" else card.value
        content = _without_defaults(members, "AgentCard", table())
    content.pop("signatures", None)
    return content if form == "spec" else _without_empties(content) or {}


def _without_defaults(value: Json, kind: str, fields: Table) -> Json:
    if isinstance(value, list) and kind.endswith("[]"):
        return [_without_defaults(item, kind[:-2], fields) for item in value]
    if isinstance(value, dict) and kind.endswith("{}"):
        return {key: _without_defaults(item, kind[:-2], fields) for key, item in value.items()}
    if not isinstance(value, dict) or kind not in fields.fields:
        return value
    kept = {*fields.required.get(kind, ()), *fields.optional.get(kind, ())}
    content = {}
    for key, item in value.items():
        member = fields.fields[kind].get(key, "any")
        has_presence = key in kept or member in fields.fields or member in ("object", "any")
        if item is not None and (item or has_presence):
            content[key] = _without_defaults(item, member, fields)
    return content


def _without_empties(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _without_empties(item)) is not None} or None
    if isinstance(value, list):
        return [kept for item in value if (kept := _without_empties(item)) is not None] or None
    return None if value == "" else value


def canonical_bytes(card: Card, form: Form) -> bytes:
    """Raises ValueError for content that RFC 8785 cannot write."""
    import rfc8785

    return rfc8785.dumps(_as_doubles(signed_content(card, form)))


def _as_doubles(value: Json) -> Json:
    """RFC 8785 and protobuf both hold every number as a double."""
    if isinstance(value, dict):
        return {key: _as_doubles(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_doubles(item) for item in value]
    return float(value) if type(value) is int else value
