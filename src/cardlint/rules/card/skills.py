"""Skill ids, and the modes of the card and its skills."""

from collections.abc import Iterator

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.values import Path
from cardlint.model.wording import quote
from cardlint.spec import terms
from cardlint.spec.card import Card

DUPLICATE_SKILL_ID = Rule(id="duplicate-skill-id", level="error", layer="spec", section="§4.4.5")
MEDIA_TYPE = Rule(id="media-type", level="warning", layer="spec", section="§4.4.1")


def check_skills(card: Card) -> Iterator[Finding]:
    for key in ("defaultInputModes", "defaultOutputModes"):
        if not all(map(terms.media_type, modes := card.value.get(key, ()))):
            yield from _check_modes(modes, (key,))
    seen: set[str] = set()
    for index, skill in enumerate(card.skills):
        name = skill.get("id", "")
        if name in seen and name.strip():
            message = f"An earlier skill has the id {quote(name)}. Give each skill an id of its own."
            yield DUPLICATE_SKILL_ID.at(("skills", index, "id"), message)
        seen.add(name)
        for key in ("inputModes", "outputModes"):
            if key in skill and not all(map(terms.media_type, skill[key])):
                yield from _check_modes(skill[key], ("skills", index, key))


def _check_modes(modes: list[str], parent: Path) -> Iterator[Finding]:
    has_plain_text = "text/plain" in modes
    for index, mode in enumerate(modes):
        path, meant = (*parent, index), terms.meant_media_type(mode)
        if terms.media_type(mode) or not mode.strip():
            continue
        start = f"{quote(mode)} is not a media type."
        if meant != "text/plain":
            advice = f'"{meant}"' if meant != mode else 'it as type/subtype, such as "application/json"'
            yield MEDIA_TYPE.at(path, f"{start} Write {advice}.")
        elif has_plain_text:
            yield MEDIA_TYPE.at(path, f'{start} Remove it: "text/plain" is listed too.', Edit("remove", path))
        else:
            yield MEDIA_TYPE.at(path, f'{start} Write "text/plain".', Edit("set", path, meant))
