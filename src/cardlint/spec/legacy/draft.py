"""A 1.0 view while it is being built."""

from cardlint.model.findings import Edit
from cardlint.model.values import Json, Object, Origins, Path
from cardlint.spec.legacy.partial import Answer, deep_copy, has_unknown
from cardlint.spec.lift import Leftover, Relation


class Draft:
    """`value` starts as a copy of `source`, and each step of the lift rewrites one part of it."""

    def __init__(self, source: Object, earlier: Origins) -> None:
        self.source = source
        self.value: Object = deep_copy(source)
        self.origins = Origins(earlier)
        self.leftovers: list[Leftover] = []

    def moved(self, view_path: Path, *, source_path: Path) -> None:
        """Records where a part of the view, and all that is under it, is written."""
        self.origins.moves[view_path] = source_path

    def add(self, leftover: Leftover) -> None:
        """Records a leftover, without any edit that would have to write out an unknown value."""
        if any(has_unknown(edit.value) for edit in leftover.fix):
            leftover = leftover._replace(fix=())
        if leftover.addition and has_unknown(leftover.addition.value):
            leftover = leftover._replace(addition=None)
        self.leftovers.append(leftover)


def old_key(path: Path, value: Json, *, relation: Relation, counterpart: str = "") -> Leftover:
    """The leftover for a 0.x key. One that is null or only repeats its counterpart is fixed by removing it."""
    if value is None:
        relation = "repeats"
    fix = (Edit("remove", path),) if relation == "repeats" else ()
    return Leftover(kind="key", path=path, value=value, relation=relation, counterpart=counterpart, fix=fix)


def relation_of(agrees: Answer) -> Relation:
    """The relation of a leftover to a counterpart that the card has too."""
    if agrees is None:
        return "unknown"
    return "repeats" if agrees else "differs"


def replace_member(owner: Object, key_to_replace: str, *, new_key: str, value: Json) -> None:
    """Puts a new member in the place of an old one, so that a migrated card keeps its order."""
    members = dict(owner)
    owner.clear()
    for key, item in members.items():
        if key == key_to_replace:
            owner[new_key] = value
        elif key != new_key:
            owner[key] = item
