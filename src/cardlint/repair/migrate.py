"""Upgrades a card with 0.x fields, on the mapping that the rules and the diff use."""

import copy
from typing import NamedTuple

from cardlint.model.document import Document, ReadOptions
from cardlint.model.findings import Edit, Finding
from cardlint.model.values import MISSING, Json, Node, Object, Origins, UsageError, pointer, same, value_at
from cardlint.model.wording import quote
from cardlint.readers.read import read
from cardlint.repair.fix import edited, fix
from cardlint.rules.card import interfaces
from cardlint.rules.card.check import check_card
from cardlint.rules.settings import RuleSettings
from cardlint.rules.shape import inspect as shape
from cardlint.rules.shape import keys
from cardlint.spec import mirror, terms
from cardlint.spec.lift import CONNECTION, Leftover, Lift

_SPELLING = (keys.CAMEL_CASE, interfaces.BINDING_SPELLING, shape.WRONG_TYPE)


class Migration(NamedTuple):
    """`notes` say what was assumed, and what was removed, with its value."""

    document: Document
    notes: list[str]


def migrate(document: Document, to_current: bool, drop_signatures: bool) -> Migration:
    """By default no client breaks: the result is a dual-version card. `to_current` makes it 1.0 only."""
    name = document.name
    if document.errors or document.kind != "card" or not check_card(document.value, RuleSettings()).card:
        raise UsageError(f"{name} is not a card that parses. `cardlint check` says why.")

    def reread(text: str) -> Document | None:
        options = ReadOptions(keeps_placeholders=True, expects="document")
        return next(iter(read(name, text.encode(), options).documents), None)

    result, _ = fix(document, reread=reread, check=_slips)
    if any(finding.rule is keys.CAMEL_CASE for finding in _slips(result)):
        raise UsageError(f"{name} spells one key in two ways, with two values. Keep one; `cardlint check` says where.")
    lift = Lift(result.value, Origins())
    if not lift.leftovers and not (to_current and mirror.old_entries(lift.value)):
        return Migration(document, [])
    notes: list[str] = []
    card = _current(lift, notes) if to_current else _dual(lift, name, notes)
    for leftover in lift.leftovers:
        if leftover.path == ("authentication",) and not same(_named(leftover), len(card.get("securitySchemes", ()))):
            notes.append(f'"authentication" names {quote(leftover.value)}. Declare those schemes in securitySchemes.')
    if same(card, document.value):
        return Migration(document, notes)
    if card.get("signatures"):
        if not drop_signatures:
            raise UsageError(
                f"{name} is signed, and migrating voids its signatures. Pass --drop-signatures, then sign it again."
            )
        del card["signatures"]
        notes.append("Removed the signatures. Sign the card again.")
    migrated = edited(result, [Edit("set", (), card)], reread)
    if migrated is None or not same(migrated.value, card):
        raise AssertionError("the migrated text does not hold the migrated card")
    return Migration(migrated, notes)


def _slips(document: Document) -> list[Finding]:
    return [finding for finding in check_card(document.value, RuleSettings()).findings if finding.rule in _SPELLING]


def _named(authentication: Leftover) -> int:
    names = Node(authentication.value, ()).get("schemes").items()
    return sum(str(name).lower() not in ("none", "public") for name, _ in names)


def _entries(card: Object) -> list[Object]:
    return [entry for entry, _ in Node(card, ()).get("supportedInterfaces").items() if isinstance(entry, dict)]


def _removed(leftover: Leftover) -> str:
    return f"Removed {quote(pointer(leftover.path))}, which was {quote(leftover.value, 2000)}."


def _current(lift: Lift, notes: list[str]) -> Object:
    card = copy.deepcopy(lift.value)
    notes += [
        _removed(one) for one in lift.leftovers if one.standing in ("homeless", "differs") and one.kind != "scheme-type"
    ]
    if mirror.old_entries(card):
        notes.append("0.x clients can no longer call this agent. Raise its major version, or accept the break.")
    _keep_unknown_schemes(lift, card)
    spoken = {
        terms.binding(e.get("protocolBinding"))
        for e in _entries(card)
        if terms.major_minor(e.get("protocolVersion")) == "1.0"
    }
    for entry in _entries(card):
        is_old = terms.is_old(entry.get("protocolVersion"))
        if is_old and terms.binding(entry.get("protocolBinding")) in spoken:
            card["supportedInterfaces"].remove(entry)
            notes.append(f"Removed the interface {quote(entry, 2000)}.")
        elif is_old or lift.is_old or entry.get("protocolVersion") is None:
            entry["protocolVersion"] = "1.0"
    return card


def _keep_unknown_schemes(lift: Lift, card: Object) -> None:
    """A scheme of a type that A2A does not have is for a person to rewrite."""
    for leftover in lift.leftovers:
        if leftover.kind == "scheme-type":
            value_at(card, leftover.path).update(leftover.value)


def _dual(lift: Lift, name: str, notes: list[str]) -> Object:
    card, source = copy.deepcopy(lift.value), lift.source
    stated = source.get("protocolVersion")
    version = terms.major_minor(stated) or "0.3"
    if stated is not None and (
        version not in terms.VERSIONS or not terms.major_minor(stated) or (lift.is_old and version == "1.0")
    ):
        raise UsageError(
            f"{name} has 0.x fields and the protocolVersion {quote(stated)}. If the server speaks 1.0, pass "
            '--to 1.0; if not, set it to "0.3.0" first.'
        )
    for leftover in lift.leftovers:
        if leftover.standing == "differs" and leftover.kind != "scheme-type" and leftover.path[0] not in CONNECTION:
            raise UsageError(
                f"{name}: {quote(pointer(leftover.path))} differs from its 1.0 counterpart. Keep one first."
            )
    unversioned = [entry for entry in _entries(card) if entry.get("protocolVersion") is None]
    for entry in unversioned:
        entry["protocolVersion"] = version
    is_repeat = stated is None and all(one.standing == "repeats" for one in lift.leftovers if one.path[0] in CONNECTION)
    undeclared = (
        [] if is_repeat else Lift({**source, "supportedInterfaces": _entries(card)}, Origins()).undeclared_interfaces()
    )
    if undeclared and isinstance(card.get("supportedInterfaces"), list):
        card["supportedInterfaces"] += undeclared
    if stated is None and (unversioned or undeclared or lift.is_old):
        notes.append("The card names no protocol version, so it is taken to speak 0.3.")
    _keep_unknown_schemes(lift, card)
    for leftover in lift.leftovers:
        is_unmatched = leftover.standing == "differs" and leftover.kind == "key" and "url" not in source
        if leftover.standing == "homeless" or (is_unmatched and not unversioned):
            value_at(card, leftover.path[:-1])[leftover.path[-1]] = leftover.value
    if mirror.old_entries(card):
        _add_mirror(card, lift)
    return card


def _add_mirror(card: Object, lift: Lift) -> None:
    """What the file already says for 0.3 clients stays as it is written."""
    source = lift.source
    entries = mirror.old_entries(card)
    if terms.is_old(source.get("protocolVersion") or "0.3") and any(e.get("url") == source.get("url") for e in entries):
        connection = {key: source[key] for key in CONNECTION if source.get(key) is not None}
        first = next(entry for entry in entries if entry.get("url") == source.get("url"))
    else:
        first, *rest = entries
        connection = {"url": first.get("url"), "preferredTransport": first.get("protocolBinding")}
        others = [e for e in rest if e["protocolVersion"] == first["protocolVersion"]]
        if others:
            connection["additionalInterfaces"] = [
                {"url": e.get("url"), "transport": e.get("protocolBinding")} for e in others
            ]
    connection.setdefault("protocolVersion", f"{terms.major_minor(first['protocolVersion'])}.0")
    if terms.binding(first.get("protocolBinding")) != terms.JSONRPC:
        connection.setdefault("preferredTransport", first.get("protocolBinding"))
    card |= connection
    for path, value in mirror.mirror_fields(card).items():
        value_at(card, path[:-1])[path[-1]] = value
    for leftover in lift.leftovers:
        owner: Json = value_at(card, leftover.path[:-1])
        if leftover.kind == "key" and leftover.value in (False, []) and owner is not MISSING:
            owner.setdefault(leftover.path[-1], leftover.value)
