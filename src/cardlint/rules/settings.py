"""What the rules may know beside the document itself."""

from typing import TYPE_CHECKING, NamedTuple

from cardlint.spec.bundle import Bundle
from cardlint.spec.card import Client

if TYPE_CHECKING:
    from cardlint.rules.card.verification import KeySet


class RuleSettings(NamedTuple):
    """`bundle` is the user's own, if any. `wants_schema_errors` asks for the bundle's verdict on the text as it is written."""

    checks_as_0_3: bool = False
    bundle: Bundle | None = None
    wants_schema_errors: bool = False
    is_published: bool = False
    keys: "KeySet | None" = None
    require_signature: bool = False
    clients: tuple[Client, ...] = ()
    skill: str = ""
