"""Matches the items of two lists by an identity, where an item or its identity may be unknown."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from cardlint.diff.checks import Uncompared
from cardlint.diff.fields import Field, expressions, frozen, is_any_number_of_items
from cardlint.diff.matching import match
from cardlint.model.values import Json, Node

Identity = Callable[[Json], Sequence[Json]]
"""The values that identify an item, such as a skill's id."""


class MatchedItems(NamedTuple):
    kept: list[Field]
    removed: list[Node]
    added: list[Node]
    uncompared: list[Uncompared]
    """One entry for the whole list, if some items could be neither matched nor told apart."""


def match_items(
    field: Field,
    *,
    identity: Identity,
    closer: Sequence[Callable[[Json], Json]] = (),
    select: Callable[[list[Node]], list[Node]] = list,
) -> MatchedItems:
    """`closer` are stricter identities to try first, for items that share the plain one. `select` picks the items
    that count.

    A list is taken not to repeat an item. So an unknown item that both lists have does not hold one that is gone.
    """
    identities = [_on_nodes(function) for function in (*closer, identity)]
    pairs, unmatched_olds, unmatched_news = match(select(field.old_items), select(field.new_items), by=identities)
    removed, open_olds = _surely_not_among(unmatched_olds, unmatched_news, identity)
    added, open_news = _surely_not_among(unmatched_news, unmatched_olds, identity)
    uncompared = []
    if open_olds or open_news:
        rest = field._replace(old=[node.value for node in open_olds], new=[node.value for node in open_news])
        uncompared.append(Uncompared(rest))
    return MatchedItems(
        kept=[Field.of(old, new) for old, new in pairs], removed=removed, added=added, uncompared=uncompared
    )


def _on_nodes(identity: Callable[[Json], Json]) -> Callable[[Node], Hashable]:
    return lambda node: frozen(identity(node.value))


def _surely_not_among(nodes: list[Node], others: list[Node], identity: Identity) -> tuple[list[Node], list[Node]]:
    """Splits unmatched items into those that are surely none of `others`, and the rest.

    Two identities that are written differently surely differ only if the same unknowns, or none, are in both.
    """

    def unknowns_in(node: Node) -> Hashable:
        return tuple(expressions(value) for value in identity(node.value))

    unknowns_of_others = {unknowns_in(other) for other in others}
    sure, rest = [], []
    for node in nodes:
        is_sure = not is_any_number_of_items(node.value) and unknowns_of_others <= {unknowns_in(node)}
        if is_sure:
            sure.append(node)
        else:
            rest.append(node)
    return sure, rest
