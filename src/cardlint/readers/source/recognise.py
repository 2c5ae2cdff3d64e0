"""Which objects of a program are cards. When in doubt, an object is not one."""

import re
from collections.abc import Iterator

from cardlint.model.wording import fold
from cardlint.syntax.code.values import ListValue, ObjectValue, Scalar, Unread, Value, is_empty, known_text, likely

_OWN_FIELDS = ("supportedinterfaces", "defaultinputmodes", "defaultoutputmodes", "preferredtransport")
_OWN_CAPABILITIES = ("pushnotifications", "statetransitionhistory", "extendedagentcard")
_OLD_FIELDS = ("url", "preferredtransport", "additionalinterfaces", "protocolversion", "security")
_TELLING_FIELDS = ("name", "description", "version", "url", "supportedinterfaces", "skills", "defaultinputmodes")
_MOST_VALUES_SEARCHED = 500


def members(value: Value | None) -> dict[str, Value]:
    """The members of an object by their folded keys."""
    found = likely(value) if value else None
    if not isinstance(found, ObjectValue):
        return {}
    return {fold(key): field.value for key, field in found.fields.items()}


def has_card_shape(value: ObjectValue, *, is_declared_card: bool) -> bool:
    """Whether a plain object has the fields of a card, with enough that is A2A's own to leave no doubt."""
    fields = members(value)
    has_content = "skills" in fields or "capabilities" in fields
    has_address = any(key in fields for key in ("supportedinterfaces", "url", "defaultinputmodes"))
    if "name" not in fields or not has_content or not has_address:
        return False
    # A JSON Schema has an object for the name, and a table of labels or columns has text for everything.
    if isinstance(likely(fields["name"]), ObjectValue | ListValue):
        return False
    if any(isinstance(fields.get(key), Scalar) and not is_empty(fields[key]) for key in ("skills", "capabilities")):
        return False
    if is_declared_card or any(key in fields for key in _OWN_FIELDS):
        return True
    capabilities = members(fields.get("capabilities"))
    if any(key in capabilities for key in _OWN_CAPABILITIES):
        return True
    return "streaming" in capabilities and any(
        {"id", "name", "tags"} <= members(skill).keys() for skill in _skills(value)
    )


def is_snake_case(value: ObjectValue) -> bool:
    """Whether a plain object spells A2A's own fields as Python arguments, and so is probably not what is served."""
    own = [key for key in value.fields if fold(key) in _OWN_FIELDS]
    return bool(own) and all("_" in key for key in own)


def is_old(value: ObjectValue) -> bool | None:
    """Whether a card's fields are those of 0.3. None when they do not tell."""
    fields = members(value)
    if "supportedinterfaces" in fields:
        return False
    return True if any(key in fields for key in _OLD_FIELDS) else None


def says_something(value: ObjectValue) -> bool:
    """Whether a card has content of its own, and is not blank, loaded, or copied field by field from another."""
    fields = members(value)
    name = fields.get("name")
    # A client that knows only an address makes a card with everything else blank.
    if all(key in fields and is_empty(fields[key]) for key in ("description", "skills", "defaultinputmodes")):
        return False
    if _is_address_only(value):
        return False
    if known_text(name):
        return True
    if _is_copy(fields):
        return False
    if any(known_text(members(skill).get("id")) for skill in _skills(value)):
        return True
    if name is None or is_empty(likely(name)):
        return False
    return any(_has_text(fields[key]) for key in _TELLING_FIELDS if key in fields)


def is_outline(value: ObjectValue) -> bool:
    """Whether a card leaves out all of its skills and modes, as one does that a framework completes."""
    return members(value).keys().isdisjoint({"skills", "defaultinputmodes", "defaultoutputmodes"})


def has_no_skills(value: ObjectValue) -> bool:
    skills = members(value).get("skills")
    return skills is None or is_empty(likely(skills))


def _is_address_only(value: ObjectValue) -> bool:
    """Whether a card only says where an agent is. A client makes one to call an agent whose card it does not fetch."""
    fields = members(value)
    has_address = "url" in fields or "supportedinterfaces" in fields
    return has_address and value.rest is None and is_outline(value) and "capabilities" not in fields


def _skills(card: ObjectValue) -> Iterator[Value]:
    written = members(card).get("skills")
    skills = likely(written) if written else None
    if isinstance(skills, ListValue):
        yield from skills.items


def _is_copy(fields: dict[str, Value]) -> bool:
    """Whether a card is another one, converted. One that is filled from settings still has content of its own."""
    copied = {key for key, value in fields.items() if _reads_field(value, key)}
    if "name" not in copied or (isinstance(fields.get("skills"), ListValue) and _has_text(fields["skills"])):
        return False
    if "version" in copied and not copied.isdisjoint({"url", "supportedinterfaces"}):
        return True
    without_default = {key for key in copied if not _has_text(fields[key])}
    has_own_version = "version" in fields and _has_text(fields["version"])
    copies_content = not without_default.isdisjoint({"version", "skills"})
    return copies_content and ("capabilities" in without_default or not has_own_version)


def _reads_field(value: Value, key: str) -> bool:
    """Whether a value is read from a field of something else, as in `other.name`."""
    if not isinstance(value, Unread):
        return False
    return re.search(rf"(?<!this)(?<!self)\.(?:get)?{re.escape(key)}\b", fold(value.unknown.text)) is not None


def _has_text(value: Value) -> bool:
    pending = [value]
    for each in pending:
        if known_text(likely(each)):
            return True
        if isinstance(each, Unread) and any(isinstance(part, str) for part in each.unknown.parts):
            return True
        if len(pending) < _MOST_VALUES_SEARCHED:
            inner = likely(each)
            if isinstance(inner, Unread) and inner is not each:
                pending.append(inner)
            pending += inner.items if isinstance(inner, ListValue) else members(inner).values()
    return False
