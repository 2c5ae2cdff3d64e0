"""What the editors of all syntaxes share."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardlint.model.document import Splice
from cardlint.model.findings import Edit
from cardlint.model.unknown import Unknown
from cardlint.model.values import MISSING, Json, same, value_at


class Step(NamedTuple):
    """An edit that cannot be made smaller."""

    edit: Edit
    after: str | int | None = None
    """For a new member, the existing member that it should follow. None puts it last."""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The text with the splices applied. They must be in text order."""
    pieces = []
    position = 0
    for splice in splices:
        pieces += [text[position : splice.start], splice.text]
        position = splice.end
    return "".join([*pieces, text[position:]])


def smallest_steps(document: Json, edits: Iterable[Edit]) -> Iterator[Step]:
    """Breaks each "set" down to the members that differ, so that the others keep their bytes."""
    for edit in edits:
        if edit.action == "set":
            yield from _differences(value_at(document, edit.path), Step(edit._replace(value=_as_written(edit.value))))
        else:
            yield Step(edit)


def _as_written(value: Json) -> Json:
    """Plain JSON, with each unknown value as the file spells it."""
    if isinstance(value, Unknown):
        return value.written
    if isinstance(value, dict):
        return {key: _as_written(member) for key, member in dict.items(value)}
    if isinstance(value, list):
        return [_as_written(item) for item in list.__iter__(value)]
    return value


def _differences(old: Json, step: Step) -> Iterator[Step]:
    path, new = step.edit.path, step.edit.value
    members: Iterable[tuple[str | int, Json]]
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() & new.keys():
        yield from (Step(Edit("remove", (*path, key))) for key in old if key not in new)
        members = new.items()
    elif isinstance(old, list) and isinstance(new, list) and 0 < len(old) <= len(new):
        members = enumerate(new)
    else:
        if not same(_as_written(old), new):
            yield step
        return
    after = None
    for key, member in members:
        old_member = value_at(old, (key,))
        yield from _differences(old_member, Step(Edit("set", (*path, key), member), after=after))
        if old_member is not MISSING:
            after = key
