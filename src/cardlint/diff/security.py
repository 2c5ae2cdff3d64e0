"""Changes to what a client must present. Schemes are compared by definition, so renaming one breaks nothing."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cardlint.diff.change import Change
from cardlint.diff.checks import Result, Uncompared
from cardlint.diff.clients import ClientTest, Touch, if_both, if_it_calls
from cardlint.diff.comparison import Comparison
from cardlint.diff.demands import Demand, Schemes, as_json
from cardlint.diff.excuses import HAD_AN_ERROR
from cardlint.diff.fields import Field
from cardlint.diff.requirements import Alternative
from cardlint.diff.schemes import SchemeUse, compare_schemes
from cardlint.diff.skills import match_skills, skill_id
from cardlint.model.unknown import member
from cardlint.model.values import Json, Node
from cardlint.model.wording import quote, some
from cardlint.spec.clients import Client

_KEY = "securityRequirements"
_MOST_ALTERNATIVES_SHOWN = 5
# Each skill that starts or stops inheriting could repeat the card's whole list, so this many stand for the rest.
_MOST_INHERITED_ALTERNATIVES = 50


class _Owner(NamedTuple):
    """The card or one of its skills, with what it demands after inheritance."""

    field: Field
    skill: str
    old: Demand
    new: Demand
    most_listed: int | None = None

    @property
    def has_unknown(self) -> bool:
        """Unknown scopes that are the same expressions on both sides can be compared, and do not count."""
        has_unknown_alternative = self.old.has_unknown_alternative or self.new.has_unknown_alternative
        return has_unknown_alternative or self.old.unknown_scopes != self.new.unknown_scopes


def compare_security(comparison: Comparison) -> Iterator[Result]:
    skills = match_skills(comparison)
    declared = comparison.root.get("securitySchemes")
    owners = list(_owners(comparison.root, skills.kept, old=Schemes(declared.old), new=Schemes(declared.new)))
    is_complete = not skills.uncompared and not any(owner.has_unknown for owner in owners)
    use = SchemeUse(redefined=set(), required_scopes={}, is_complete=is_complete)
    for demand in dict.fromkeys(owner.new for owner in owners):
        for name, scopes in demand.scopes_by_scheme.items():
            use.required_scopes.setdefault(name, set()).update(scopes)
    for owner in owners:
        refused = _refused(owner, use)
        if not owner.field.is_same:
            yield from _check_requirements(owner, refused, comparison)
    yield from compare_schemes(declared, use, comparison.excuses)


def _owners(root: Field, skills: list[Field], *, old: Schemes, new: Schemes) -> Iterator[_Owner]:
    """A skill's own requirements replace the card's. A skill that has none needs no comparison of its own."""
    field = root.get(_KEY)
    card = _Owner(
        field, skill="", old=Demand(field.old, field.old_path, old), new=Demand(field.new, field.new_path, new)
    )
    yield card
    for skill in skills:
        own = skill.get(_KEY)
        if own.old_items or own.new_items:
            yield _Owner(
                field=own,
                skill=skill_id(skill.old),
                old=Demand(own.old, own.old_path, old) if own.old_items else card.old,
                new=Demand(own.new, own.new_path, new) if own.new_items else card.new,
                most_listed=None if own.old_items and own.new_items else _MOST_INHERITED_ALTERNATIVES,
            )


def _refused(owner: _Owner, use: SchemeUse) -> list[Alternative]:
    """The old alternatives that are no longer enough. Where only a definition is in the way, `use` gets its name."""
    old, new = owner.old, owner.new
    refused: list[Alternative] = []
    if new.asks_for_nothing:
        return refused
    for held in old.alternatives:
        if len(refused) == owner.most_listed:
            break
        if new.met_by(held.scopes, old.schemes) is not None:
            continue
        met = new.met_by(held.scopes, old.schemes, trusts_names=True)
        if met is None:
            refused.append(held)
        else:
            needed = {definition for definition, _ in met}
            use.redefined.update(name for name in held.scopes if new.schemes.definition(name) in needed)
    return refused


def _gained(owner: _Owner) -> Iterator[Alternative]:
    """The new alternatives that were not enough before."""
    if not owner.old.asks_for_nothing:
        for alternative in owner.new.alternatives:
            if owner.old.met_by(alternative.scopes, owner.new.schemes, trusts_names=True) is None:
                yield alternative


def _check_requirements(owner: _Owner, refused: list[Alternative], comparison: Comparison) -> Iterator[Result]:
    old, new = owner.old, owner.new
    gained = list(islice(_gained(owner), owner.most_listed))
    surely_refused = new.surely_unmet(refused, holder=old)
    surely_gained = old.surely_unmet(gained, holder=new)
    if surely_refused:
        change = _change(owner, "security-tightened")
        yield change._replace(
            message=f"{change.message} A client that has only {_in_words(as_json(surely_refused))} is refused.",
            excuse=_excuse(owner, surely_refused, comparison),
            touches=_who_is_refused(owner),
        )
    elif refused or len(surely_gained) < len(gained) or owner.has_unknown:
        yield Uncompared(owner.field)
    elif gained:
        yield _change(owner, "authentication-dropped" if new.asks_for_nothing else "security-relaxed")


def _change(owner: _Owner, kind: str) -> Change:
    name = f"The skill {quote(owner.skill)}" if owner.skill else "The card"
    return Change(
        kind=kind,
        subject=owner.skill,
        message=f"{name} required {_in_words(owner.old.as_json)}, and now requires {_in_words(owner.new.as_json)}.",
        path=owner.field.new_path,
        old_path=owner.field.old_path,
        old=owner.old.as_json[: owner.most_listed],
        new=owner.new.as_json[: owner.most_listed],
    )


def _in_words(alternatives: list[dict[str, list[str]]]) -> str:
    words = []
    for alternative in alternatives[:_MOST_ALTERNATIVES_SHOWN]:
        schemes = [
            f"{quote(name)} with {some(scopes)}" if scopes else quote(name) for name, scopes in alternative.items()
        ]
        words.append(" plus ".join(schemes) or "no credentials")
    if len(alternatives) > _MOST_ALTERNATIVES_SHOWN:
        words.append(f"one of {len(alternatives) - _MOST_ALTERNATIVES_SHOWN} more")
    return ", or ".join(words)


def _excuse(owner: _Owner, refused: list[Alternative], comparison: Comparison) -> str:
    """An error in one alternative is no excuse for refusing the clients of another."""
    field, excuses = owner.field, comparison.excuses
    if not field.old_items and excuses.for_value(field.old_path, field.new_path):
        return HAD_AN_ERROR
    if not field.old_items and not owner.skill and _has_0_1_authentication(comparison.old.raw):
        return "" if _has_0_1_authentication(comparison.new.raw) else HAD_AN_ERROR
    is_excused = len(refused) != owner.most_listed and all(
        excuses.for_value(alternative.path, field.new_path) for alternative in refused
    )
    return HAD_AN_ERROR if is_excused else ""


def _has_0_1_authentication(card: Json) -> bool:
    """A 0.1 card could name a scheme such as OAuth2, which the 1.0 view cannot hold. Its clients had credentials."""
    names = [name.value for name in Node(member(member(card, "authentication"), "schemes"), ()).items()]
    return any(isinstance(name, str) and name.lower() not in ("public", "none") for name in names)


def _who_is_refused(owner: _Owner) -> ClientTest:
    """A client is taken to hold the scopes that were asked of it, and any that it needs under a scheme that was not."""
    old, new = owner.old, owner.new

    def test(client: Client) -> Touch:
        if client.schemes is None:
            return "maybe"
        asked = {name: old.scopes_by_scheme.get(name, new.scopes_by_scheme.get(name)) for name in client.schemes}
        held = {name: scopes or frozenset() for name, scopes in asked.items()}
        for alternative in old.alternatives:
            was_usable = alternative.scopes.keys() <= held.keys()
            if was_usable and new.met_by({**held, **alternative.scopes}, old.schemes, trusts_names=True) is None:
                return "yes"
        return "no"

    return if_both(if_it_calls([owner.skill]), test) if owner.skill else test
