"""Decides whether a card's 0.3 fields are leftovers, a complete mirror, or a mirror with a fault.

A mirror with a fault gets one finding for each cause, and not one for each of its fields.
"""

from collections.abc import Iterator

from cardlint.model.findings import Finding
from cardlint.model.unknown import OpenObject, Unknown
from cardlint.model.values import Path, pointer
from cardlint.model.wording import quote, some
from cardlint.rules.card import leftovers
from cardlint.rules.card.leftovers import DUAL_VERSION_CARD, LEGACY_KEY
from cardlint.spec import mirror
from cardlint.spec.legacy import authentication
from cardlint.spec.legacy.entries import has_old_entry
from cardlint.spec.lift import CONNECTION_KEYS, Leftover, Lift


def check_old_fields(lift: Lift, *, is_dual: bool, is_code: bool) -> Iterator[Finding]:
    """The findings about all that a card has from 0.x, in the paths of `lift.source`."""
    if is_dual:
        yield DUAL_VERSION_CARD.at(("url",), "This card also serves 0.3 clients: its 0.3 fields mirror the 1.0 ones.")
    elif lift.is_version_known and lift.is_old:
        yield leftovers.legacy_card(is_code=is_code)
    elif lift.is_version_known:
        yield from _check_mirror_fields(lift, is_code=is_code)
    for leftover in lift.leftovers:
        if not leftover.is_mirror_field and not _may_be_absent(leftover, is_code=is_code):
            yield leftovers.check_leftover(leftover, lift)


def _may_be_absent(leftover: Leftover, *, is_code: bool) -> bool:
    """An expression in code may be None or undefined, which SDKs leave out. A placeholder is always a string."""
    if leftover.kind == "scheme":
        return not leftover.counterpart
    return is_code and isinstance(leftover.value, Unknown) and len(leftover.value.parts) == 1


def _check_mirror_fields(lift: Lift, *, is_code: bool) -> Iterator[Finding]:
    fields = mirror.mirror_leftovers(lift)
    present = [field for field in fields if not _may_be_absent(field, is_code=is_code)]
    is_meant_for_0_3 = mirror.is_meant_for_0_3(lift)
    if is_meant_for_0_3 is False or all(field.value is None for field in fields):
        yield from (leftovers.check_leftover(field, lift) for field in present)
    elif has_old_entry(lift.value) is False:
        if any(field.path == ("url",) for field in present):
            yield _unlisted_interface(lift, is_known_to_be_0_3=bool(is_meant_for_0_3), is_code=is_code)
    elif has_old_entry(lift.value) and any(field.value is not None for field in present):
        disagreements = [_disagreement(field, lift) for field in fields if field.relation == "differs"]
        yield from disagreements
        incomplete = _incomplete_card(lift, place=min(fields, key=lambda field: len(field.path)), is_code=is_code)
        if incomplete and all(finding.path != incomplete.path for finding in disagreements):
            yield incomplete


def _unlisted_interface(lift: Lift, *, is_known_to_be_0_3: bool, is_code: bool) -> Finding:
    if not is_known_to_be_0_3:
        return LEGACY_KEY.at(("url",), '"url" is a key of A2A 0.x, and supportedInterfaces lists no 0.x interface.')
    fields = some(_name(field.path) for field in mirror.mirror_leftovers(lift))
    add, remove = "add an entry for it", "remove those fields"
    if not is_code:
        add, remove = f"{add} with `cardlint migrate`", f"{remove} with `cardlint migrate --to 1.0`"
    message = (
        f"The 0.3 fields {fields} offer an interface that supportedInterfaces does not list: it has no 0.x entry. "
        f"If the server speaks 0.3, {add}. If it does not, {remove}."
    )
    return LEGACY_KEY.at(("url",), message)


def _disagreement(field: Leftover, lift: Lift) -> Finding:
    name = quote(field.path[-1])
    if field.path == authentication.PATH:
        return leftovers.check_leftover(field, lift)
    if field.kind == "scheme":
        problem = f"The flat 0.3 members of the scheme {name} differ from its 1.0 wrapper"
    elif field.path[0] in CONNECTION_KEYS:
        problem = f"The 0.3 field {name} does not match the 0.x entries of supportedInterfaces"
    else:
        problem = f"The 0.3 field {name} differs from {field.counterpart}"
    message = f"{problem}, so 0.3 and 1.0 clients are told different things. Write the right value in both."
    return leftovers.rule_for(field).at(field.path, message)


def _incomplete_card(lift: Lift, *, place: Leftover, is_code: bool) -> Finding | None:
    """The one finding for all that either version's clients cannot find in the card."""
    if isinstance(lift.source, OpenObject) and "url" not in lift.source:
        return None
    missing = [_name(path) for path in mirror.missing_fields(lift)]
    fields = mirror.mirror_leftovers(lift)
    alone = [_name(field.path) for field in fields if field.relation == "alone" and mirror.is_unmatched(field)]
    sentences = []
    if missing:
        sentences.append(
            f"This card lists a 0.x interface, but its 0.3 mirror lacks {some(missing)}, so 0.3 clients cannot rely "
            "on it."
        )
    if alone:
        sentences.append(f"This card has {some(alone)} only in the 0.3 form, which 1.0 clients may not read.")
    if not sentences:
        return None
    if not missing and not is_code:
        sentences.append(
            "The JS SDK serves such a card when the request has no A2A-Version header: check that answer with "
            "--protocol 0.3. In a card of your own, add the 1.0 fields with `cardlint migrate`."
        )
    elif is_code:
        sentences.append("Write each field in both forms.")
    else:
        sentences.append("Run `cardlint migrate` on it to add what is missing.")
    return leftovers.rule_for(place).at(place.path, " ".join(sentences), *mirror.completion_edits(lift))


def _name(path: Path) -> str:
    """A root field by its key, and any other by its JSON Pointer."""
    return str(path[0]) if len(path) == 1 else pointer(path)
