"""Skill ids, extension URIs, and the modes of the card and its skills."""

from collections.abc import Iterator

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.guard import known_items, peek
from cardlint.model.values import Json, Path
from cardlint.model.wording import quote
from cardlint.rules.card.subjects import CARD_CHECKS, Subject, repeats, whole_card
from cardlint.spec import terms

DUPLICATE_SKILL_ID = Rule(id="duplicate-skill-id", level="error", layer="spec", section="§4.4.5")
DUPLICATE_EXTENSION = Rule(id="duplicate-extension", level="error", layer="spec", section="§4.4.4")
MEDIA_TYPE = Rule(id="media-type", level="warning", layer="spec", section="§4.4.1")


@CARD_CHECKS.check(each=whole_card)
def check_skill_ids(root: Subject) -> Iterator[Finding]:
    for index, skill_id in repeats(root.card.known_skills, "id"):
        message = f"An earlier skill has the id {quote(skill_id)}, so clients cannot tell them apart. Change one."
        yield DUPLICATE_SKILL_ID.at(("skills", index, "id"), message)


@CARD_CHECKS.check(each=whole_card)
def check_extension_uris(root: Subject) -> Iterator[Finding]:
    for index, uri in repeats(root.card.known_extensions, "uri"):
        message = f"An earlier extension has the URI {quote(uri)}, so a client may read either. Merge the two."
        yield DUPLICATE_EXTENSION.at(("capabilities", "extensions", index, "uri"), message)


def doubtful_mode_lists(root: Subject) -> Iterator[Subject]:
    """The default modes and each skill's own modes, unless every item is a media type, as it nearly always is."""
    for key in ("defaultInputModes", "defaultOutputModes"):
        if _is_doubtful(modes := peek(root.value, key)):
            yield root.inside(modes, key)
    for index, skill in root.card.known_skills:
        for key in ("inputModes", "outputModes"):
            if key in dict.keys(skill) and _is_doubtful(modes := peek(skill, key)):
                yield root.inside(modes, "skills", index, key)


def _is_doubtful(modes: Json) -> bool:
    is_plain_list = type(modes) is list  # A list with an unknown item is of a subclass.
    return not (is_plain_list and all(map(terms.media_type, modes)))


@CARD_CHECKS.check(each=doubtful_mode_lists)
def check_modes(modes: Subject) -> Iterator[Finding]:
    known = known_items(modes.value)
    has_plain_text = any(mode == "text/plain" for _, mode in known)
    for index, mode in known:
        if mode.strip() and not terms.media_type(mode):
            yield _not_a_media_type(mode, modes.at(index), has_plain_text=has_plain_text)


def _not_a_media_type(mode: str, path: Path, *, has_plain_text: bool) -> Finding:
    """Only "text" has a fix: what any other word means is a guess."""
    problem = f"{quote(mode)} is not a media type."
    meant = terms.meant_media_type(mode)
    if meant == mode:
        return MEDIA_TYPE.at(path, f'{problem} Write it as type/subtype, such as "application/json".')
    if meant != "text/plain":
        return MEDIA_TYPE.at(path, f'{problem} Write "{meant}".')
    if has_plain_text:
        return MEDIA_TYPE.at(path, f'{problem} Remove it: "text/plain" is listed too.', Edit("remove", path))
    return MEDIA_TYPE.at(path, f'{problem} Write "text/plain".', Edit("set", path, meant))
