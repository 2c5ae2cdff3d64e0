"""What the rules may know beside the document itself."""

from typing import TYPE_CHECKING, NamedTuple

from cardlint.spec.bundle import Bundle
from cardlint.spec.card import Client

if TYPE_CHECKING:
    from cardlint.rules.verification import KeySet


class Options(NamedTuple):
    """`bundle` is the user's own, if any. `verdicts` asks for the bundle's verdict on the text as it is written."""

    stays_old: bool = False
    bundle: Bundle | None = None
    verdicts: bool = False
    is_published: bool = False
    keys: "KeySet | None" = None
    require_signature: bool = False
    clients: tuple[Client, ...] = ()
    skill: str = ""
