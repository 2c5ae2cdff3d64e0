"""The one model of recorded traffic. Every reader yields it, so no rule knows about file formats."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlint.model.values import Node, Path


class Side(NamedTuple):
    """A request or a response. A member is None when the fixture does not record it, and is then not judged.

    Header names are in lower case. `is_whole` is False when the body is there but does not parse.
    """

    path: Path
    body: Node | None = None
    events: Sequence[Node] | None = None
    method: Node | None = None
    url: Node | None = None
    status: Node | None = None
    headers: Sequence[tuple[str, Node]] | None = None
    headers_path: Path = ()
    is_whole: bool = True

    def header(self, name: str) -> Node | None:
        """A header's value, repeats joined as HTTP joins them."""
        nodes = [node for key, node in self.headers or () if key == name]
        return Node(", ".join(node.value.strip() for node in nodes), nodes[0].path) if nodes else None

    @property
    def payloads(self) -> Sequence[Node]:
        return self.events if self.events is not None else [self.body] if self.body else []


class Exchange(NamedTuple):
    """`binding` is set only where the fixture states it."""

    request: Side | None
    response: Side | None = None
    binding: str = ""
