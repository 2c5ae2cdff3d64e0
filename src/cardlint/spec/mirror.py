"""The mirror: the 0.3 fields that a dual-version card has beside its 1.0 ones, for clients that read only 0.3."""

from collections.abc import Iterator

from cardlint.model.findings import Edit
from cardlint.model.guard import peek
from cardlint.model.unknown import OpenObject, Undecided, Unknown
from cardlint.model.values import Json, Object, Path
from cardlint.spec import schemes, terms, versions
from cardlint.spec.card import Card
from cardlint.spec.legacy.card import lift_card
from cardlint.spec.legacy.entries import agree, has_old_entry, is_old_version, meaning, old_entries
from cardlint.spec.legacy.partial import Answer, all_of, any_of, equal, has_unknown, is_present, items, member
from cardlint.spec.lift import CONNECTION_KEYS, EXTENDED_CARD_KEY, Leftover, Lift

_OPTIONAL_SCHEME_KEYS = ("description", "bearerFormat", "oauth2MetadataUrl")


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
        answers.append(None if leftover.relation == "unknown" else not needs_attention(leftover))
    answers += [has_field for _, _, has_field in _needed_fields(lift)]
    return all_of(answers)


def needs_attention(leftover: Leftover) -> bool:
    """Whether a field of the mirror tells 0.3 clients something that 1.0 clients are not told."""
    is_empty_list = equal(leftover.value, []) is True
    return leftover.relation == "differs" or (leftover.relation == "alone" and not is_empty_list)


def missing_fields(lift: Lift) -> dict[Path, Json]:
    """The fields that the mirror is known to lack, each with the value that the 1.0 fields give it."""
    return {path: value for path, value, has_field in _needed_fields(lift) if has_field is False}


def mirror_fields(card: Object) -> dict[Path, Json]:
    """The 0.3 form of a 1.0 card's flag, schemes and requirements: all of its mirror but the connection keys."""
    missing = missing_fields(lift_card(card))
    return {path: value for path, value in missing.items() if path[0] not in CONNECTION_KEYS}


def completion_edits(lift: Lift) -> tuple[Edit, ...]:
    """Edits of `lift.source` that add what either version lacks. None is given unless they complete the card."""
    unfinished = [one for one in mirror_leftovers(lift) if needs_attention(one) or one.relation == "unknown"]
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


def reads_as_old(lift: Lift) -> bool:
    """Whether 0.3 clients can read this card, so that taking a 0.3 field away may break one."""
    return "url" in lift.source and (lift.is_old or versions.is_old(lift.source.get("protocolVersion")))


def missing_field(lift: Lift) -> Path | None:
    return next(iter(missing_fields(lift)), None)


def _needed_fields(lift: Lift) -> Iterator[tuple[Path, Json, Answer]]:
    """Each field that a 0.3 client needs in order to read the card rightly: its path, its value, and if it is there."""
    source, view = lift.source, lift.value
    for key, value in _connection_fields(source, old_entries(view)).items():
        yield (key,), value, _has_field(source, key, needed=True)
    flag = member(member(view, "capabilities"), "extendedAgentCard")
    yield (EXTENDED_CARD_KEY,), True, _has_field(source, EXTENDED_CARD_KEY, needed=equal(flag, True))
    yield from _scheme_fields(member(source, "securitySchemes"), member(view, "securitySchemes"))
    yield _security_field((), written=source, lifted=view)
    for index, skill in enumerate(items(member(source, "skills"))):
        yield _security_field(("skills", index), written=skill, lifted=items(member(view, "skills"))[index])


def _has_field(owner: Json, key: str, *, needed: Answer) -> Answer:
    """True also for a field that is not needed."""
    if needed is False or peek(owner, key) is not None:
        return True
    return None if needed is None else is_present(member(owner, key))


def _connection_fields(source: Object, entries: list[Object]) -> Object:
    """The root fields for the 0.x entry that the card's own root fields describe, or else for its first."""
    written = {"url": source.get("url"), "protocolBinding": source.get("preferredTransport")}
    written["protocolVersion"] = source.get("protocolVersion")
    stated_keys = [key for key, value in written.items() if value is not None]
    entries = [entry for entry in entries if member(entry, "url") is not None]
    matching = [entry for entry in entries if agree(entry, written, stated_keys) is not False] or entries
    if not matching:
        return {}
    main = matching[0]
    with_default_binding = [entry for entry in matching if _may_be_default_binding(entry)]
    if source.get("url") is not None and with_default_binding:
        main = with_default_binding[0]
    fields = {"url": member(main, "url"), "protocolVersion": f"{meaning(main, 'protocolVersion')}.0"}
    if source.get("url") is None or not with_default_binding:
        fields["preferredTransport"] = meaning(main, "protocolBinding")
    others = [entry for entry in entries if entry is not main and _is_additional(entry, main)]
    if source.get("url") is None and others:
        fields["additionalInterfaces"] = [
            {"url": member(entry, "url"), "transport": meaning(entry, "protocolBinding")} for entry in others
        ]
    return {key: value for key, value in fields.items() if value is not None}


def _is_additional(entry: Object, main: Object) -> bool:
    """A 0.3 card has one version for all of its interfaces."""
    return meaning(entry, "protocolBinding") is not None and agree(entry, main, ["protocolVersion"]) is True


def _may_be_default_binding(entry: Object) -> bool:
    return equal(meaning(entry, "protocolBinding"), terms.JSONRPC) is not False


def _scheme_fields(written: Json, lifted: Json) -> Iterator[tuple[Path, Json, Answer]]:
    if isinstance(written, Unknown | OpenObject):
        yield ("securitySchemes",), written, None
    if not isinstance(written, dict):
        return
    for name, scheme in written.items():
        path = ("securitySchemes", name)
        flat = schemes.flattened(lifted[name])
        if isinstance(flat, Unknown | OpenObject):
            yield path, flat, None
        if not isinstance(flat, dict):
            continue
        for key, value in flat.items():
            if key == "type" and isinstance(member(scheme, "type"), str):
                yield (*path, key), value, scheme["type"] == value
            elif not equal(value, "") and (key not in _OPTIONAL_SCHEME_KEYS or member(scheme, "type") is None):
                needed = None if isinstance(value, Unknown) and member(scheme, "type") is not None else True
                yield (*path, key), value, _has_field(scheme, key, needed=needed)


def _security_field(parent: Path, *, written: Json, lifted: Json) -> tuple[Path, Json, Answer]:
    requirements = items(member(lifted, "securityRequirements"))
    needed = any_of(is_present(requirement) for requirement in requirements)
    security = schemes.old_requirements(requirements)
    return (*parent, "security"), security, _has_field(written, "security", needed=needed)
