"""What is known about a card that has 0.x fields: its 1.0 view, and what became of each of those fields.

The rules, the diff and `migrate` all work from this one reading. `spec.legacy.card.lift_card` makes it.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cardlint.model.findings import Edit
from cardlint.model.values import Json, Object, Origins, Path

CONNECTION_KEYS = ("url", "preferredTransport", "protocolVersion", "additionalInterfaces")
"""The root keys with which a 0.x card says where and how it is called."""
EXTENDED_CARD_KEY = "supportsAuthenticatedExtendedCard"

LeftoverKind = Literal["key", "scheme", "scheme-type", "case", "transport", "scopes"]
"""
key: a 0.x key of the card, its capabilities or a skill.
scheme: the flat 0.3 members of a security scheme.
scheme-type: a flat scheme whose type A2A does not have.
case: a scheme in the JS SDK's in-memory form, with `$case` and `value`.
transport: the 0.3 name for the binding, in an entry of supportedInterfaces.
scopes: a bare array of scopes in securityRequirements.
"""

Relation = Literal["repeats", "alone", "differs", "obsolete", "unknown"]
"""
repeats: the 1.0 counterpart says the same, so nothing is lost without the leftover.
alone: the card has no 1.0 counterpart. The view has one, made from the leftover.
differs: the 1.0 counterpart says something else. The view keeps the 1.0 value.
obsolete: 1.0 has no counterpart.
unknown: a value that cannot be read hides which of these it is.
"""


class Leftover(NamedTuple):
    """A field or form of a card that 1.0 does not have."""

    kind: LeftoverKind
    path: Path
    value: Json
    relation: Relation
    counterpart: str = ""
    """The name of the 1.0 field that does the same job."""
    fix: tuple[Edit, ...] = ()
    """Leaves only the 1.0 form. Empty where that would lose something or take a guess."""
    addition: Edit | None = None
    """For a leftover that is alone: adds the 1.0 form beside it."""

    @property
    def is_mirror_field(self) -> bool:
        """Whether it is a field that 0.3 clients read, and so may be part of a dual-version card."""
        return self.kind in ("key", "scheme")


class Lift(NamedTuple):
    """A card read as 1.0. The values may hold unknown values and open objects, and are not guarded."""

    source: Object
    """The card as it is written, with its keys in camelCase. The paths of leftovers are paths in this."""
    value: Object
    """The 1.0 view. Keys that no version of A2A has are still in it."""
    origins: Origins
    """Maps a path of the view to its path in the file."""
    leftovers: Sequence[Leftover] = ()
    old_interfaces: Sequence[Json] = ()
    """The interfaces that the connection keys describe, as entries of supportedInterfaces."""
    is_old: bool = False
    """The card is a 0.x card: it has a root `url`, and no supportedInterfaces is written in it."""
    is_version_known: bool = True
    """False for a card with a root `url` whose supportedInterfaces is unknown, or may be added by other code."""
