"""An exchange that is known to be A2A traffic."""

from typing import Literal, NamedTuple

from cardlint.model.traffic import Side
from cardlint.model.values import Node, Path
from cardlint.spec.operations import Operation

CallKind = Literal["call", "card fetch", "push"]


class Call(NamedTuple):
    """A call to an agent, a fetch of its card, or a push from it. A bare object has no operation or binding."""

    request: Side | None
    response: Side | None
    named_by: Path
    """Where the fixture says what this is. Findings about the whole call go there."""
    kind: CallKind = "call"
    name: str | None = None
    """The method, or the end of the path, as it is written. It is there even when it names no operation."""
    operation: Operation | None = None
    binding: str = ""
    is_old: bool = False
    """It is in the 0.3 dialect."""
    base: str | None = None
    """The part of the URL that must be an interface's. For a card fetch, the card's URL."""
    url_parameters: tuple[tuple[str, str], ...] = ()
    """What the rest of an HTTP+JSON URL carries, in its path and then in its query."""
    verbs: tuple[str, ...] = ()
    """The HTTP verbs that its URL takes."""
    version: Node | None = None
    """The request's A2A-Version, from its header or its query (§3.6.1)."""
    is_registered: bool = False
    """For a push: a call in the same fixture gave the agent this webhook."""
