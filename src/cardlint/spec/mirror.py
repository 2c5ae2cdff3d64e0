"""The mirror: the 0.3 fields that a dual-version card has beside its 1.0 ones, for clients that read only 0.3."""

from cardlint.model.findings import Edit
from cardlint.model.guard import peek
from cardlint.model.unknown import OpenObject, Undecided, member
from cardlint.model.values import Json, Object, Path
from cardlint.spec.card import Card
from cardlint.spec.legacy.card import lift_card
from cardlint.spec.legacy.entries import has_old_entry, is_old_version
from cardlint.spec.legacy.needed_fields import needed_fields
from cardlint.spec.legacy.partial import Answer, all_of, any_of, equal, has_unknown
from cardlint.spec.lift import CONNECTION_KEYS, Leftover, Lift


def mirror_leftovers(lift: Lift) -> list[Leftover]:
    """The 0.3 fields that the card has."""
    return [leftover for leftover in lift.leftovers if leftover.is_mirror_field]


def is_meant_for_0_3(lift: Lift) -> Answer:
    """Whether the card lists a 0.x interface or has the root fields of a 0.x card, so that its 0.3 fields are read."""
    has_old_root = all_of(["url" in lift.source, is_old_version(member(lift.source, "protocolVersion"))])
    return any_of([has_old_entry(lift.value), has_old_root])


def is_complete(lift: Lift) -> Answer:
    """Whether the card is a dual-version card: valid as 0.3 too, and with the same meaning in both versions."""
    if not lift.is_version_known:
        return None
    if lift.is_old or lift.source.get("url") is None:
        return False
    answers = [has_old_entry(lift.value)]
    for leftover in mirror_leftovers(lift):
        answers.append(None if leftover.relation == "unknown" else not is_unmatched(leftover))
    answers += [field.is_met for field in needed_fields(lift)]
    return all_of(answers)


def is_unmatched(leftover: Leftover) -> bool:
    """Whether a field of the mirror tells 0.3 clients something that 1.0 clients are not told."""
    is_empty_list = equal(leftover.value, []) is True
    return leftover.relation == "differs" or (leftover.relation == "alone" and not is_empty_list)


def missing_fields(lift: Lift) -> dict[Path, Json]:
    """The fields that the mirror is known to lack, each with the value that the 1.0 fields give it."""
    return {field.path: field.value for field in needed_fields(lift) if field.is_met is False}


def mirror_fields(card: Object) -> dict[Path, Json]:
    """The 0.3 form of a 1.0 card's flag, schemes and requirements: all of its mirror but the connection keys."""
    missing = missing_fields(lift_card(card))
    return {path: value for path, value in missing.items() if path[0] not in CONNECTION_KEYS}


def completion_edits(lift: Lift) -> tuple[Edit, ...]:
    """Edits of `lift.source` that add what either version lacks. There are none unless they complete the card."""
    unfinished = [one for one in mirror_leftovers(lift) if is_unmatched(one) or one.relation == "unknown"]
    additions = [leftover.addition for leftover in unfinished if leftover.addition]
    missing = missing_fields(lift)
    if len(additions) < len(unfinished) or not has_old_entry(lift.value) or has_unknown([*missing.values()]):
        return ()
    return (*additions, *(Edit("set", path, value) for path, value in missing.items()))


def completion(card: Card) -> tuple[Edit, ...]:
    """The edits that give a card with a 0.x interface its mirror, if it has no part of one yet."""
    lift = card.lift or lift_card(card.raw)
    return () if lift.leftovers else completion_edits(lift)


def has_root_url(lift: Lift | None) -> bool:
    """Whether 0.3 clients find a URL in the card. Raises Undecided if other code may add one."""
    if lift is None:
        return False
    if isinstance(lift.source, OpenObject) and "url" not in lift.source:
        raise Undecided
    return peek(lift.source, "url") is not None


def serves_0_3_clients(card: Card) -> bool:
    """Whether the card is a 0.x card or has a complete mirror. Raises Undecided if unknown values hide that."""
    if not has_root_url(card.lift) or card.lift is None:
        return False
    answer = card.is_old or is_complete(card.lift)
    if answer is None:
        raise Undecided
    return answer
