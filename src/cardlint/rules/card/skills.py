"""Skill ids, extension URIs, and the modes of the card and its skills."""

from collections.abc import Iterator

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.guard import known_items
from cardlint.model.values import Path
from cardlint.model.wording import quote
from cardlint.rules.card.subjects import CARD_CHECKS, Subject, mode_lists, repeats, whole_card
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


@CARD_CHECKS.check(each=mode_lists)
def check_modes(modes: Subject) -> Iterator[Finding]:
    known = known_items(modes.value)
    wrong = [(index, mode) for index, mode in known if not terms.media_type(mode) and mode.strip()]
    if wrong:
        has_plain_text = any(mode == "text/plain" for _, mode in known)
        for index, mode in wrong:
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
