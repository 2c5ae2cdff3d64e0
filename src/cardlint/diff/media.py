"""A list of modes as the media types that it stands for."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.diff.fields import expressions, is_any_number_of_items, is_blank
from cardlint.model.unknown import Unknown
from cardlint.model.values import Node, Path
from cardlint.spec import terms

Parameters = tuple[tuple[str, str], ...]


class Mode(NamedTuple):
    path: Path
    spellings: dict[Parameters, Node]
    """Each set of parameters that the media type is listed with."""


class Modes:
    """`known` has each media type as --fix would write it, without case or parameters."""

    def __init__(self, listed: list[Node]) -> None:
        self.known: dict[str, Mode] = {}
        self.unknown: dict[str, Node] = {}
        self._by_family: dict[str, list[str]] = {}
        for node in listed:
            if isinstance(node.value, Unknown):
                self.unknown[node.value.text] = node
            elif not is_blank(node.value):
                self._add(node)

    def _add(self, node: Node) -> None:
        media = terms.meant_media_type(node.value)
        if media not in self.known:
            self.known[media] = Mode(path=node.path, spellings={})
            self._by_family.setdefault(media.partition("/")[0], []).append(media)
        self.known[media].spellings.setdefault(_parameters(node.value), node)

    @property
    def is_empty(self) -> bool:
        return not self.known and not self.unknown

    def covers(self, media: str) -> bool:
        return terms.is_covered(media, self.known)

    def not_covered_by(self, other: "Modes") -> Iterator[str]:
        """A family under a wildcard is passed over as a whole, so a long list is cheap to compare with short ones."""
        if "*/*" in other.known:
            return
        for family, members in self._by_family.items():
            if f"{family}/*" not in other.known:
                yield from (media for media in members if not other.covers(media))

    def respelt_in(self, other: "Modes") -> list[Node]:
        """The unknown modes for which the other list has other known text around the same unknown."""
        others = {expressions(node.value) for text, node in other.unknown.items() if text not in self.unknown}
        gone = [node for text, node in self.unknown.items() if text not in other.unknown]
        return [node for node in gone if not is_any_number_of_items(node.value) and expressions(node.value) in others]


def _parameters(mode: str) -> Parameters:
    """Their order, spacing and quoting mean nothing, and nor does the case of a name or of a charset (RFC 9110)."""
    parameters = []
    for parameter in mode.split(";")[1:]:
        name, _, value = parameter.partition("=")
        name, value = name.strip().lower(), value.strip().strip('"')
        if name:
            parameters.append((name, value.lower() if name == "charset" else value))
    return tuple(sorted(parameters))
