"""The two cards that every area of the diff works on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardlint.diff.excuses import Excuses
from cardlint.diff.fields import Field
from cardlint.model.findings import Finding
from cardlint.spec.card import Card
from cardlint.spec.clients import Client


class Comparison(NamedTuple):
    old: Card
    new: Card
    root: Field
    """The 1.0 views of the two cards."""
    excuses: Excuses
    clients: Sequence[Client]


def comparison_of(
    old: Card,
    new: Card,
    *,
    old_errors: Iterable[Finding] = (),
    new_errors: Iterable[Finding] = (),
    clients: Sequence[Client] = (),
) -> Comparison:
    return Comparison(
        old=old,
        new=new,
        root=Field(old=old.view, new=new.view),
        excuses=Excuses(old=old, new=new, old_errors=old_errors, new_errors=new_errors),
        clients=clients,
    )
