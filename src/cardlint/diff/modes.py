"""Changes to input and output modes. A skill with no modes of its own inherits the card's defaults."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from cardlint.diff.change import Change
from cardlint.diff.checks import Result, Uncompared, run_check
from cardlint.diff.clients import ClientTest, if_it_calls
from cardlint.diff.comparison import Comparison
from cardlint.diff.excuses import Excuses
from cardlint.diff.fields import Field, items
from cardlint.diff.lists import MatchedItems
from cardlint.diff.media import Modes
from cardlint.diff.skills import match_skills, skill_id
from cardlint.model.unknown import Undecided, member
from cardlint.model.values import Node, Path
from cardlint.model.wording import quote, some
from cardlint.spec.card import MODE_KEYS, Direction

# Each skill that starts or stops inheriting could repeat the whole list of defaults. Past this many modes, one
# change stands for the rest.
_MOST_INHERITED_CHANGES = 50


class _Owner(NamedTuple):
    """The card or one of its skills, with its modes after inheritance."""

    direction: Direction
    skill: str
    old: Modes
    new: Modes
    touches: ClientTest
    most_changes: int | None = None

    def change(self, kind: str, media: str, *, statement: str, path: Path) -> Change:
        owner = f"The skill {quote(self.skill)}" if self.skill else "The card"
        subject = f"{self.skill}/{media}" if self.skill else media
        return Change(kind=kind, subject=subject, message=f"{owner} {statement}.", path=path, touches=self.touches)

    @property
    def verb(self) -> str:
        return "accepts" if self.direction == "input" else "returns"


def compare_modes(comparison: Comparison) -> Iterator[Result]:
    skills = match_skills(comparison)
    yield from _compare_direction(comparison, skills, "input")
    yield from _compare_direction(comparison, skills, "output")


def _compare_direction(comparison: Comparison, skills: MatchedItems, direction: Direction) -> Iterator[Result]:
    default_key, key = MODE_KEYS[direction]
    defaults = comparison.root.get(default_key)
    old_defaults, new_defaults = Modes(defaults.old_items), Modes(defaults.new_items)
    heirs = set()
    for skill in skills.kept:
        own = skill.get(key)
        old_own, new_own = Modes(own.old_items), Modes(own.new_items)
        name = skill_id(skill.old)
        if not old_own.known and not new_own.known and old_own.unknown.keys() == new_own.unknown.keys():
            heirs.add(name)
            continue
        owner = _Owner(
            direction=direction,
            skill=name,
            old=old_defaults if old_own.is_empty else old_own,
            new=new_defaults if new_own.is_empty else new_own,
            touches=if_it_calls([name]),
            most_changes=_MOST_INHERITED_CHANGES if old_own.is_empty or new_own.is_empty else None,
        )
        yield from run_check(_check_skill, own, owner, comparison.excuses)
    card = _Owner(direction=direction, skill="", old=old_defaults, new=new_defaults, touches=if_it_calls(heirs))
    if heirs or not (skills.kept or skills.uncompared):
        yield from run_check(_check_modes, defaults, card, comparison.excuses)
    else:
        yield from run_check(_check_unused_defaults, defaults, card, comparison)


def _check_skill(own: Field, owner: _Owner, excuses: Excuses) -> Iterator[Change]:
    # A skill whose own list was unreadable or misspelt only seemed to inherit.
    excuse = "" if own.old_items else excuses.for_value(own.old_path, own.new_path)
    for change in _check_modes(own, owner, excuses):
        path = change.path if change.path[: len(own.new_path)] == own.new_path else own.new_path
        yield change._replace(path=path, excuse=change.excuse or excuse)


def _check_unused_defaults(defaults: Field, card: _Owner, comparison: Comparison) -> Iterator[Result]:
    """Where no skill inherits the defaults, they count only for what no skill lists."""
    skills, key = comparison.root.get("skills"), MODE_KEYS[card.direction][1]
    old_listed, new_listed = _listed_by(skills.old_items, key), _listed_by(skills.new_items, key)
    for change in _check_modes(defaults, card, comparison.excuses):
        listed = new_listed if change.new is None else old_listed
        if listed.covers(change.subject):
            continue
        yield Uncompared(defaults) if listed.unknown else change


def _listed_by(skills: list[Node], key: str) -> Modes:
    return Modes([mode for skill in skills for mode in items(member(skill.value, key), (*skill.path, key))])


def _check_modes(field: Field, owner: _Owner, excuses: Excuses) -> Iterator[Change]:
    old, new = owner.old, owner.new
    lost_unknown, gained_unknown = old.respelt_in(new), new.respelt_in(old)
    for node in lost_unknown:
        yield _removed(owner, node.value.written, old_path=node.path, path=field.new_path)
    for node in gained_unknown:
        yield _added(owner, node.value.written, path=node.path)
    yield from _check_parameters(owner)

    lost, has_lost_more = _first(old.not_covered_by(new), owner.most_changes)
    gained, has_gained_more = _first(new.not_covered_by(old), owner.most_changes)
    # An unknown mode on the other side may be a wildcard.
    if not new.unknown:
        for media in lost:
            old_path = old.known[media].path
            change = _removed(owner, media, old_path=old_path, path=field.new_path)
            yield change._replace(excuse=excuses.for_value(old_path))
        if has_lost_more:
            yield _many_more(field, owner, "removed")
    if not old.unknown:
        yield from (_added(owner, media, path=new.known[media].path) for media in gained)
        if has_gained_more:
            yield _many_more(field, owner, "added")

    has_other_unknowns = len(old.unknown.keys() ^ new.unknown.keys()) > len(lost_unknown) + len(gained_unknown)
    if has_other_unknowns or (lost and new.unknown) or (gained and old.unknown):
        raise Undecided


def _first(media_types: Iterable[str], limit: int | None) -> tuple[list[str], bool]:
    """The first few, and whether there are more."""
    remaining = iter(media_types)
    return list(islice(remaining, limit)), next(remaining, None) is not None


def _removed(owner: _Owner, media: str, *, old_path: Path, path: Path) -> Change:
    statement = f"no longer {owner.verb} {quote(media)}"
    change = owner.change(f"{owner.direction}-mode-removed", media, statement=statement, path=path)
    return change._replace(old_path=old_path, old=media)


def _added(owner: _Owner, media: str, *, path: Path) -> Change:
    statement = f"now {owner.verb} {quote(media)}"
    return owner.change(f"{owner.direction}-mode-added", media, statement=statement, path=path)._replace(new=media)


def _many_more(field: Field, owner: _Owner, ending: str) -> Change:
    start = "no longer" if ending == "removed" else "now"
    statement = f"{start} {owner.verb} more of the card's default modes than the {owner.most_changes} that are listed"
    change = owner.change(f"{owner.direction}-mode-{ending}", "more", statement=statement, path=field.new_path)
    return change._replace(old=field.old or [], new=field.new or [])


def _check_parameters(owner: _Owner) -> Iterator[Change]:
    shorter = min(owner.old.known, owner.new.known, key=len)
    for media in shorter:
        old, new = owner.old.known.get(media), owner.new.known.get(media)
        if old is None or new is None or old.spellings.keys() == new.spellings.keys():
            continue
        if old.spellings.keys() < new.spellings.keys():
            gained = [node for parameters, node in new.spellings.items() if parameters not in old.spellings]
            yield from (_added(owner, node.value, path=node.path) for node in gained)
            continue
        before, after = (sorted(node.value for node in mode.spellings.values()) for mode in (old, new))
        if owner.new.unknown:
            raise Undecided
        statement = f"now {owner.verb} {some(after)}, not {some(before)}, so the content may have another form"
        change = owner.change(
            "mode-parameters-changed", f"{owner.direction}/{media}", statement=statement, path=new.path
        )
        yield change._replace(old_path=old.path, old=before, new=after)
