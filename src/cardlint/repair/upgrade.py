"""Rewrites the value of a card for the protocol versions that its server speaks, starting from its 1.0 view."""

from typing import Literal, NamedTuple

from cardlint.model.values import Json, Object, Path, pointer, value_at
from cardlint.model.wording import quote
from cardlint.repair import interface_lists
from cardlint.spec import mirror, versions
from cardlint.spec.legacy import authentication
from cardlint.spec.legacy.card import lift_card
from cardlint.spec.legacy.entries import entries_of, meaning, old_entries
from cardlint.spec.legacy.partial import deep_copy, without
from cardlint.spec.lift import CONNECTION_KEYS, Leftover, Lift

Target = Literal["same", "both", "1.0"]
"""What the server speaks: the versions that the card already names, 1.0 and 0.3, or only 1.0."""

_LONGEST_VALUE = 2000


class CannotMigrate(Exception):
    """The card needs a person's decision first. The message is a sentence or two that say which."""


class Upgrade(NamedTuple):
    card: Object
    notes: list[str]
    """What was assumed, and what was removed."""


def has_old_parts(lift: Lift) -> bool:
    return bool(lift.leftovers or old_entries(lift.value))


def upgrade(source: Object, target: Target) -> Upgrade:
    """`source` is a card with its keys in camelCase, and with a root `url` or a list of supportedInterfaces."""
    lift = lift_card(source)
    if not has_old_parts(lift) and target != "both":
        return Upgrade(source, notes=[])
    _refuse_contradictions(lift)
    return _to_1_0_only(lift) if target == "1.0" else _to_dual_version(lift, adds_versions=target == "both")


def _refuse_contradictions(lift: Lift) -> None:
    """Two lists of interfaces can be merged. Two demands for credentials cannot, and choosing would drop one."""
    for leftover in lift.leftovers:
        is_merged = leftover.path[0] in CONNECTION_KEYS or leftover.path == authentication.PATH
        if leftover.relation == "differs" and leftover.kind != "scheme-type" and not is_merged:
            raise CannotMigrate(
                f"{quote(pointer(leftover.path))} differs from its 1.0 counterpart, {leftover.counterpart}. Put the "
                "right value in the 1.0 field, and remove the 0.3 one."
            )


def _put(card: Object, path: Path, value: Json) -> None:
    value_at(card, path[:-1])[path[-1]] = deep_copy(value)


def _put_back(card: Object, leftover: Leftover) -> None:
    """Writes a leftover into the card as the file had it."""
    if leftover.kind == "key":
        _put(card, leftover.path, leftover.value)
    else:
        value_at(card, leftover.path).update(deep_copy(leftover.value))


def _start(lift: Lift) -> Upgrade:
    """The 1.0 view, with what only a person can rewrite put back, so that the result's findings point at it."""
    result = Upgrade(deep_copy(lift.value), notes=[])
    for leftover in lift.leftovers:
        if leftover.kind == "scheme-type":
            _put_back(result.card, leftover)
        elif leftover.path == authentication.PATH and leftover.relation == "differs":
            _put_back(result.card, leftover)
            result.notes.append('Kept "authentication", since securitySchemes does not yet declare all that it names.')
    return result


def _unlisted_interfaces(lift: Lift, card: Object) -> list[Object]:
    """The interfaces that only the 0.3 fields offer."""
    relations = [leftover.relation for leftover in lift.leftovers if leftover.path[0] in CONNECTION_KEYS]
    if "differs" not in relations:
        return []
    offered = [deep_copy(entry) for entry in lift.old_interfaces if entry.get("url") is not None]
    return interface_lists.unlisted(offered, entries=card["supportedInterfaces"])


def _unversioned_entries(card: Object) -> list[Object]:
    return [entry for entry in entries_of(card) if meaning(entry, "protocolVersion") is None]


def _to_1_0_only(lift: Lift) -> Upgrade:
    card, notes = _start(lift)
    for entry in _unversioned_entries(card):
        entry["protocolVersion"] = "1.0"
    unlisted = _unlisted_interfaces(lift, card)
    outdated = old_entries(card) + unlisted
    if lift.is_old:
        outdated = [entry for entry in entries_of(card) if entry["protocolVersion"] != "1.0"]
    entries, gone = interface_lists.for_1_0_only(card["supportedInterfaces"] + unlisted, outdated=outdated)
    card["supportedInterfaces"] = entries
    notes += [f"Removed the interface {quote(entry, _LONGEST_VALUE)}." for entry in gone]
    notes += [_removal_note(leftover) for leftover in lift.leftovers if _is_lost_in_1_0(leftover, lift)]
    if lift.is_old or mirror.is_meant_for_0_3(lift):
        notes.append("0.x clients can no longer call this agent. Raise its major version, or accept the break.")
    return Upgrade(card, notes)


def _is_lost_in_1_0(leftover: Leftover, lift: Lift) -> bool:
    if leftover.path == authentication.PATH:
        return leftover.relation in ("alone", "obsolete")
    return leftover.relation == "obsolete" or _describes_no_interface(leftover, lift)


def _describes_no_interface(leftover: Leftover, lift: Lift) -> bool:
    """A version or transport at the root with no `url` cannot become an entry of supportedInterfaces."""
    is_about_url = leftover.path[0] in ("protocolVersion", "preferredTransport")
    return is_about_url and leftover.relation == "differs" and lift.source.get("url") is None


def _removal_note(leftover: Leftover) -> str:
    value = leftover.value
    if leftover.path == authentication.PATH and isinstance(value, dict) and value.get("credentials"):
        value = {**value, "credentials": "***"}
    return f"Removed {quote(pointer(leftover.path))}, which was {quote(value, _LONGEST_VALUE)}."


def _to_dual_version(lift: Lift, *, adds_versions: bool) -> Upgrade:
    stated = lift.source.get("protocolVersion")
    version = "0.3" if stated is None else versions.major_minor(stated)
    if version not in versions.NAMES or (version == "1.0" and lift.is_old and not adds_versions):
        raise CannotMigrate(
            f'It has 0.x fields and the protocolVersion {quote(stated)}. If the server speaks 0.3, write "0.3.0" '
            "there first. If it speaks only 1.0, pass --to 1.0."
        )
    if version == "1.0" and old_entries(lift.value) and not lift.is_old:
        # The root fields of such a card are for 0.3 clients, so their version is that of the 0.x interface.
        return _to_dual_version(lift_card(without(lift.source, "protocolVersion")), adds_versions=adds_versions)
    card, notes = _start(lift)
    unversioned = _unversioned_entries(card)
    for entry in unversioned:
        entry["protocolVersion"] = version
    unlisted = _unlisted_interfaces(lift, card)
    card["supportedInterfaces"] += unlisted
    if any(entry.get(key) is None for entry in entries_of(card) for key in ("url", "protocolBinding")):
        raise CannotMigrate("One of its interfaces has no URL or no binding. `cardlint check` says which.")
    if stated is None and (unversioned or unlisted or lift.is_old):
        notes.append("The card names no protocol version, so it is taken to speak 0.3.")
    keeps_connection = version != "1.0" and bool(old_entries(card))
    if adds_versions:
        card["supportedInterfaces"] = interface_lists.for_both_versions(card["supportedInterfaces"])
        if not old_entries(card):
            raise CannotMigrate("It has no interface that 0.3 can offer: one with a core binding and no tenant.")
    _put_back_old_fields(card, lift, keeps_connection=keeps_connection)
    if old_entries(card):
        for path, value in mirror.missing_fields(lift_card(card)).items():
            _put(card, path, value)
    return Upgrade(card, notes)


def _put_back_old_fields(card: Object, lift: Lift, *, keeps_connection: bool) -> None:
    """What the file says to 0.3 clients stays as it is written, unless the card offers them no interface."""
    has_mirror = bool(old_entries(card))
    fields = mirror.mirror_leftovers(lift)
    has_split_scheme = any(field.kind == "scheme" and field.relation == "alone" and not field.fix for field in fields)
    for field in fields:
        if field.path[0] in CONNECTION_KEYS:
            stays = keeps_connection or _describes_no_interface(field, lift)
        elif field.relation == "obsolete" or field.path == authentication.PATH:
            stays = True
        elif has_split_scheme and (field.kind == "scheme" or field.path[-1] == "security"):
            stays = False  # These are written anew from the 1.0 fields, where each flow has a scheme of its own.
        else:
            stays = has_mirror
        if stays:
            _put_back(card, field)
