"""What the rules may know beside the document itself."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardlint.spec.card import Card
from cardlint.spec.clients import Client
from cardlint.spec.schema import Schema

if TYPE_CHECKING:
    from cardlint.rules.card.key_set import KeySet
else:  # An annotation in quotes would make NamedTuple start Python's compiler, which takes a millisecond.
    KeySet = object


class RuleSettings(NamedTuple):
    checks_as_0_3: bool = False
    """The user stays on A2A 0.3 for this file."""
    schema: Schema | None = None
    """The user's own schema, if there is one."""
    wants_schema_errors: bool = False
    """Also give the schema's own verdict on the text as it is written, for the JSON report."""
    keys: KeySet | None = None
    require_signature: bool = False
    clients: tuple[Client, ...] = ()
    skill: str = ""
    """The one skill that a fixture is about, if the config names it."""
    internal_hosts: Sequence[str] = ()
    """Patterns of hosts that may be private and use http, such as *.svc.cluster.local."""
    is_code: bool = False
    """The card is written in a program, so no command can migrate it."""
    is_someone_elses: bool = False
    """The card is our pinned copy of another team's, so no message may ask for an edit to it."""
    is_published: bool = False
    """The card is under .well-known/, or a public origin served it."""
    served_from: str = ""
    """The URL that the card was fetched from, if it was."""
    is_only_at_old_address: bool = False
    """The file is .well-known/agent.json, and there is no agent-card.json beside it."""


class NamedCard(NamedTuple):
    """A card that calls can be checked against, and what findings call it."""

    card: Card
    name: str


class NearestCard(NamedTuple):
    """The only card under the nearest folder above a fixture that has any. With none or several, `problem` says so."""

    card: NamedCard | None
    problem: str = ""


class CardChoices(NamedTuple):
    """The cards that a fixture's calls may belong to. The two functions search files, so call them only if needed."""

    named: Sequence[NamedCard] = ()
    """From --card, or else from the config."""
    in_repository: Callable[[], Sequence[NamedCard]] = tuple
    nearest: Callable[[], NearestCard] = lambda: NearestCard(card=None, problem="No card was found for this fixture")
