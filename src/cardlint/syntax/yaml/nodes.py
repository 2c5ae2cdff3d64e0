"""Where each node of a YAML text is."""

from array import array
from collections.abc import Iterator
from enum import IntEnum


class Style(IntEnum):
    PLAIN = 0
    SINGLE_QUOTED = 1
    DOUBLE_QUOTED = 2
    BLOCK = 3
    """A scalar that starts with `|` or `>`."""
    SEQUENCE = 4
    MAPPING = 5
    ALIAS = 6


class Nodes:
    """A table of the nodes in text order, in which a node is known by its number. A mapping's keys are nodes too.

    An object for each node would take more than ten times the memory of the text.
    """

    def __init__(self) -> None:
        self.styles = array("B")
        self.starts = array("I")
        self.ends = array("I")
        self._next_siblings = array("I")
        self.texts: list[str | None] = []
        """The text of each scalar, which is how a key is recognised."""
        self.alias_targets: dict[int, int] = {}
        self.aliased: set[int] = set()
        """The nodes that an alias repeats."""

    def add(self, style: Style, *, start: int, end: int, text: str | None = None) -> int:
        node = len(self.styles)
        self.styles.append(style)
        self.starts.append(start)
        self.ends.append(end)
        self._next_siblings.append(node + 1)
        self.texts.append(text)
        return node

    def close(self, collection: int, *, end: int) -> None:
        """Says that all the nodes added since this one are inside it."""
        self.ends[collection] = end
        self._next_siblings[collection] = len(self.styles)

    def children(self, node: int) -> Iterator[int]:
        child = node + 1
        while child < self._next_siblings[node]:
            yield child
            child = self._next_siblings[child]

    def resolved(self, node: int) -> int:
        """The node itself, or for an alias the node that it repeats."""
        return self.alias_targets.get(node, node)
