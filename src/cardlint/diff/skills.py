"""Changes to skills, and to modes after inheritance."""

from collections.abc import Iterator

from cardlint.diff.change import Change, Pair, match
from cardlint.model.values import Json, Node, Path
from cardlint.model.wording import quote
from cardlint.spec import terms
from cardlint.spec.card import MODE_KEYS, Direction

Modes = dict[str, Path]  # Each media type, and where it is listed.


def match_skills(pair: Pair) -> tuple[list[tuple[Node, Node]], list[Change]]:
    """The skills that both cards have, and the changes that are the others."""
    olds, news = (Node(card.skills, ("skills",)).items() for card in (pair.old, pair.new))
    kept = match(olds, news, lambda skill: (skill.value.get("id"), skill.value.get("name")), _id)
    surviving = {_id(new) for _, new in kept}
    changes = []
    for old in olds:
        if (name := _id(old)) and name not in surviving:
            message, was_faulty = f"The skill {quote(name)} is removed.", pair.was_faulty((*old.path, "id"))
            changes.append(Change("skill-removed", name, ("skills",), old.path, message, name, None, was_faulty))
    for new in news:
        if (name := _id(new)) and name not in surviving:
            changes.append(
                Change("skill-added", name, new.path, None, f"The skill {quote(name)} is added.", None, name)
            )
    return [(old, new) for old, new in kept if _id(old)], changes


def _id(skill: Node) -> str | None:
    name: str = skill.value.get("id", "")
    return name if name.strip() else None


def compare_wording(old: Node, new: Node, key: str, subject: str, owner: str) -> Iterator[Change]:
    before, after = (_unordered(node.value.get(key)) for node in (old, new))
    if before != after:
        message = f'"{key}" of {owner} changes from {quote(before, 60)} to {quote(after, 60)}.'
        yield Change(
            "wording-changed",
            f"{subject}/{key}".lstrip("/"),
            (*new.path, key),
            (*old.path, key),
            message,
            before,
            after,
        )


def _unordered(value: Json) -> Json:
    return (sorted(set(value)) if isinstance(value, list) else value) or None


def compare_skill(old: Node, new: Node) -> Iterator[Change]:
    name = old.value["id"]
    if old.value == new.value:
        return
    for key in ("name", "description", "examples"):
        yield from compare_wording(old, new, key, name, f"the skill {quote(name)}")
    before, after = ({tag: path for tag, path in node.get("tags").items() if tag.strip()} for node in (old, new))
    for tag in (tag for tag in before if tag not in after):
        message = f"The skill {quote(name)} loses the tag {quote(tag)}."
        yield Change("tag-removed", f"{name}/{tag}", (*new.path, "tags"), before[tag], message, tag)
    for tag in (tag for tag in after if tag not in before):
        yield Change(
            "tag-added",
            f"{name}/{tag}",
            after[tag],
            None,
            f"The skill {quote(name)} gains the tag {quote(tag)}.",
            None,
            tag,
        )


def _modes(listed: Node) -> Modes:
    return {terms.meant_media_type(mode): path for mode, path in reversed(listed.items()) if mode.strip()}


def compare_modes(pair: Pair, skills: list[tuple[Node, Node]], direction: Direction) -> Iterator[Change]:
    default_key, key = MODE_KEYS[direction]
    old_default, new_default = (_modes(Node(card.value, ()).get(default_key)) for card in (pair.old, pair.new))
    inherits = not skills
    for old, new in skills:
        old_own, new_own = _modes(old.get(key)), _modes(new.get(key))
        if not old_own and not new_own:
            inherits = True
            continue
        name, was_faulty = old.value["id"], not old_own and pair.was_faulty((*old.path, key))
        before, after = old_own or old_default, new_own or new_default
        for change in _differences(pair, direction, before, after, (*new.path, key), f"The skill {quote(name)}"):
            path = change.path if new_own else new.path
            yield change._replace(
                subject=f"{name}/{change.subject}", path=path, replaces_fault=change.replaces_fault or was_faulty
            )
    old_union, new_union = pair.old.modes(direction), pair.new.modes(direction)
    for change in _differences(pair, direction, old_default, new_default, (default_key,), "The card"):
        # Where no skill inherits the defaults, they count only for what no skill lists.
        if inherits or not terms.is_covered(change.subject, new_union if change.new is None else old_union):
            yield change


def _differences(
    pair: Pair, direction: Direction, before: Modes, after: Modes, parent: Path, owner: str
) -> Iterator[Change]:
    verb = "takes" if direction == "input" else "returns"
    for media, path in before.items():
        if not terms.is_covered(media, after):
            message = f"{owner} no longer {verb} {quote(media)}."
            yield Change(f"{direction}-mode-removed", media, parent, path, message, media, None, pair.was_faulty(path))
    for media, path in after.items():
        if not terms.is_covered(media, before):
            yield Change(
                f"{direction}-mode-added", media, path, None, f"{owner} now {verb} {quote(media)}.", None, media
            )
