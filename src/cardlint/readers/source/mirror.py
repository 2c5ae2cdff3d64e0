"""The 0.3 fields that the Python SDK's server adds to a 1.0 card that has a 0.3 interface."""

from cardlint.model.unknown import Undecided
from cardlint.model.values import Json, Object, Path, value_at
from cardlint.spec.legacy.entries import old_entries
from cardlint.spec.mirror import mirror_fields


def add_mirror(card: Object) -> list[Path]:
    """Add the fields to the card, and return their paths. A card with too much that is unknown gets none."""
    try:
        interfaces = old_entries(card)
        if not interfaces:
            return []
        first, *others = interfaces
        fields: dict[Path, Json] = {
            ("url",): first["url"],
            ("preferredTransport",): first["protocolBinding"],
            ("protocolVersion",): first["protocolVersion"],
            **mirror_fields(card),
        }
        if others:
            fields["additionalInterfaces",] = [
                {"url": each["url"], "transport": each["protocolBinding"]} for each in others
            ]
    except (Undecided, KeyError):
        return []
    added = [path for path in fields if path[-1] not in value_at(card, path[:-1])]
    for path in added:
        value_at(card, path[:-1])[path[-1]] = fields[path]
    return added
