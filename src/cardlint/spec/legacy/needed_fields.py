"""The 0.3 fields that a client of that version needs in order to read a 1.0 card rightly."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.guard import peek
from cardlint.model.unknown import OpenObject, Unknown, member
from cardlint.model.values import Json, Object, Path
from cardlint.spec import schemes, terms
from cardlint.spec.legacy.entries import agree, meaning, old_entries
from cardlint.spec.legacy.partial import Answer, any_of, equal, is_present, items
from cardlint.spec.lift import EXTENDED_CARD_KEY, Lift

_REQUIRED_SCHEME_KEYS = ("type", "in", "name", "scheme", "flows", "openIdConnectUrl")
_OPTIONAL_SCHEME_KEYS = ("description", "bearerFormat", "oauth2MetadataUrl")


class NeededField(NamedTuple):
    path: Path
    value: Json
    """What the 1.0 fields say that it is."""
    is_met: Answer
    """Whether the card has the field, or turns out not to need it."""


def needed_fields(lift: Lift) -> Iterator[NeededField]:
    """An optional field is listed only with a required one that is missing, so that the two are added together."""
    source, view = lift.source, lift.value
    for key, value in _connection_fields(source, old_entries(view)).items():
        yield _field(source, (key,), value)
    flag = member(member(view, "capabilities"), "extendedAgentCard")
    yield _field(source, (EXTENDED_CARD_KEY,), True, is_needed=equal(flag, True))
    yield from _scheme_fields(member(source, "securitySchemes"), lifted=member(view, "securitySchemes"))
    yield _security_field(source, (), lifted=view)
    skills = zip(items(member(source, "skills")), items(member(view, "skills")), strict=True)
    for index, (skill, lifted_skill) in enumerate(skills):
        yield _security_field(skill, ("skills", index), lifted=lifted_skill)


def _field(owner: Json, path: Path, value: Json, *, is_needed: Answer = True) -> NeededField:
    """`owner` is the object that holds the field, as it is written."""
    key = str(path[-1])
    if is_needed is False or peek(owner, key) is not None:
        return NeededField(path, value, is_met=True)
    return NeededField(path, value, is_met=is_present(member(owner, key)) if is_needed else None)


def _connection_fields(source: Object, entries: list[Object]) -> Object:
    entries = [entry for entry in entries if member(entry, "url") is not None]
    if not entries:
        return {}
    main = _main_entry(source, entries)
    has_url = source.get("url") is not None
    fields = {"url": member(main, "url"), "protocolVersion": f"{meaning(main, 'protocolVersion')}.0"}
    if not (has_url and _may_have_default_binding(main)):
        fields["preferredTransport"] = meaning(main, "protocolBinding")
    others = [entry for entry in entries if entry is not main and _can_be_additional(entry, main)]
    if others and not has_url:
        fields["additionalInterfaces"] = [
            {"url": member(entry, "url"), "transport": meaning(entry, "protocolBinding")} for entry in others
        ]
    return {key: value for key, value in fields.items() if value is not None}


def _main_entry(source: Object, entries: list[Object]) -> Object:
    """The 0.x entry that the card's root fields describe, or else the first."""
    written = {
        "url": source.get("url"),
        "protocolBinding": source.get("preferredTransport"),
        "protocolVersion": source.get("protocolVersion"),
    }
    stated_keys = [key for key, value in written.items() if value is not None]
    matching = [entry for entry in entries if agree(entry, written, stated_keys) is not False] or entries
    if "url" in stated_keys:
        return next(filter(_may_have_default_binding, matching), matching[0])
    return matching[0]


def _may_have_default_binding(entry: Object) -> bool:
    return equal(meaning(entry, "protocolBinding"), terms.JSONRPC) is not False


def _can_be_additional(entry: Object, main: Object) -> bool:
    """A 0.3 card has one version for all of its interfaces."""
    return meaning(entry, "protocolBinding") is not None and agree(entry, main, ["protocolVersion"]) is True


def _scheme_fields(written: Json, *, lifted: Json) -> Iterator[NeededField]:
    if isinstance(written, Unknown | OpenObject):
        yield NeededField(("securitySchemes",), written, is_met=None)
    if not isinstance(written, dict):
        return
    for name, scheme in written.items():
        path = ("securitySchemes", name)
        flat = schemes.flattened(lifted[name])
        if isinstance(flat, Unknown | OpenObject):
            yield NeededField(path, flat, is_met=None)
        if isinstance(flat, dict):
            yield from _flat_members(scheme, path, flat=flat)


def _flat_members(scheme: Json, path: Path, *, flat: Object) -> Iterator[NeededField]:
    """`flat` is the 0.3 form of the scheme's wrapper."""
    written_type = member(scheme, "type")
    keys = _REQUIRED_SCHEME_KEYS + _OPTIONAL_SCHEME_KEYS if written_type is None else _REQUIRED_SCHEME_KEYS
    for key, value in flat.items():
        if key == "type" and isinstance(written_type, str):
            yield NeededField((*path, key), value, is_met=written_type == value)
        elif key in keys and not equal(value, ""):
            may_be_unset = isinstance(value, Unknown) and written_type is not None
            yield _field(scheme, (*path, key), value, is_needed=None if may_be_unset else True)


def _security_field(owner: Json, parent: Path, *, lifted: Json) -> NeededField:
    requirements = items(member(lifted, "securityRequirements"))
    is_needed = any_of(is_present(requirement) for requirement in requirements)
    return _field(owner, (*parent, "security"), schemes.old_requirements(requirements), is_needed=is_needed)
