"""The one model of recorded traffic. Every reader yields it, so no rule knows about file formats."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlint.model.values import Node, Path


class Side(NamedTuple):
    """A request or a response. A member is None when the fixture does not record it, and is then not judged."""

    path: Path
    body: Node | None = None
    events: Sequence[Node] | None = None
    """A stream's events, in place of a body. One that does not parse has the value MISSING."""
    method: Node | None = None
    url: Node | None = None
    status: Node | None = None
    headers: Sequence[tuple[str, Node]] | None = None
    """Each name is in lower case."""
    headers_path: Path = ()
    is_whole: bool = True
    """False when there is a body that could not be read or does not parse."""

    def header(self, name: str) -> Node | None:
        """A header's value. Repeats are joined, as HTTP joins them."""
        found = None
        for key, node in self.headers or ():
            if key == name:
                value = node.value.strip()
                found = Node(f"{found.value}, {value}", found.path) if found else Node(value, node.path)
        return found

    @property
    def payloads(self) -> Sequence[Node]:
        """The events, or else the body."""
        if self.events is not None:
            return self.events
        return [self.body] if self.body else []


class Exchange(NamedTuple):
    """A request with its response. A fixture may have either one alone."""

    request: Side | None
    response: Side | None = None
    binding: str = ""
    """Set only where the fixture states it."""
