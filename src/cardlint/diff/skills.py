"""Changes to the list of skills, and to a skill's wording and tags."""

from collections.abc import Iterator

from cardlint.diff.change import Change
from cardlint.diff.checks import Result, run_check
from cardlint.diff.clients import if_it_calls
from cardlint.diff.comparison import Comparison
from cardlint.diff.fields import Field, as_written, frozen, is_blank, text_of
from cardlint.diff.lists import MatchedItems, match_items
from cardlint.diff.wording import check_wording
from cardlint.model.unknown import member
from cardlint.model.values import Json, Node
from cardlint.model.wording import quote


def skill_id(skill: Json) -> str:
    """The id as the file spells it."""
    return str(as_written(text_of(member(skill, "id"))))


def match_skills(comparison: Comparison) -> MatchedItems:
    """A repeat of an id that is still there is left out. So is a skill with no id, unless it is plainly removed."""
    skills = match_items(
        comparison.root.get("skills"),
        identity=lambda skill: [member(skill, "id")],
        closer=[lambda skill: skill, lambda skill: [member(skill, "id"), member(skill, "name")]],
    )
    kept_ids = {skill_id(skill.new) for skill in skills.kept}

    def is_of_its_own(skill: Node) -> bool:
        return not is_blank(skill_id(skill.value)) and skill_id(skill.value) not in kept_ids

    def is_removed(skill: Node) -> bool:
        if is_blank(skill_id(skill.value)):  # Any new skill may be this one, with the id that it lacked.
            return not skills.added and not is_blank(member(skill.value, "name"))
        return is_of_its_own(skill)

    return skills._replace(
        kept=[skill for skill in skills.kept if not is_blank(skill_id(skill.old))],
        removed=list(filter(is_removed, skills.removed)),
        added=list(filter(is_of_its_own, skills.added)),
    )


def compare_skills(comparison: Comparison) -> Iterator[Result]:
    skills = match_skills(comparison)
    yield from skills.uncompared
    for old in skills.removed:
        has_id = not is_blank(skill_id(old.value))
        name = skill_id(old.value) if has_id else as_written(member(old.value, "name"))
        yield Change(
            kind="skill-removed",
            subject=name,
            message=f"The skill {quote(name)} is removed.",
            path=("skills",),
            old_path=old.path,
            old=name,
            excuse=comparison.excuses.for_value((*old.path, "id")) if has_id else "",
            touches=if_it_calls([name]),
        )
    for new in skills.added:
        name = skill_id(new.value)
        message = f"The skill {quote(name)} is added."
        yield Change(kind="skill-added", subject=name, message=message, path=new.path, new=name)
    for skill in skills.kept:
        yield from run_check(_check_skill, skill)


def _check_skill(skill: Field) -> Iterator[Result]:
    name = skill_id(skill.old)
    for key in ("name", "description", "examples"):
        yield from run_check(check_wording, skill.get(key), subject=name, owner=f"the skill {quote(name)}")
    yield from run_check(_check_tags, skill.get("tags"), skill=name)


def _check_tags(field: Field, *, skill: str) -> Iterator[Result]:
    tags = match_items(field, identity=lambda tag: [tag])
    kept = {frozen(tag.old) for tag in tags.kept}

    def distinct(nodes: list[Node]) -> dict[str, Node]:
        return {
            as_written(tag.value): tag for tag in nodes if not is_blank(tag.value) and frozen(tag.value) not in kept
        }

    yield from tags.uncompared
    for tag, old in distinct(tags.removed).items():
        yield Change(
            kind="tag-removed",
            subject=f"{skill}/{tag}",
            message=f"The skill {quote(skill)} loses the tag {quote(tag)}.",
            path=field.new_path,
            old_path=old.path,
            old=tag,
        )
    for tag, new in distinct(tags.added).items():
        message = f"The skill {quote(skill)} gains the tag {quote(tag)}."
        yield Change(kind="tag-added", subject=f"{skill}/{tag}", message=message, path=new.path, new=tag)
