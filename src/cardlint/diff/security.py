"""Changes to what a client must present. Schemes are compared by definition, so renaming one breaks nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.diff.change import Change
from cardlint.diff.checks import Result, Uncompared
from cardlint.diff.clients import ClientTest, Touch, if_both, if_it_calls
from cardlint.diff.comparison import Comparison
from cardlint.diff.demands import Demand, Schemes, as_json
from cardlint.diff.excuses import HAD_AN_ERROR
from cardlint.diff.fields import Field, member
from cardlint.diff.requirements import Alternative
from cardlint.diff.schemes import SchemeUse, compare_schemes
from cardlint.diff.skills import skill_id
from cardlint.model.values import Json, Node
from cardlint.model.wording import listed, quote, some
from cardlint.spec.clients import Client

_KEY = "securityRequirements"
_MOST_ALTERNATIVES_SHOWN = 5


class _Owner(NamedTuple):
    """The card or one of its skills, with what it demands after inheritance."""

    field: Field
    skill: str
    old: Demand
    new: Demand


def compare_security(comparison: Comparison, skills: list[Field]) -> Iterator[Result]:
    declared = comparison.root.get("securitySchemes")
    use = SchemeUse(redefined=set(), required_scopes={})
    owners = list(_owners(comparison.root, skills, old=Schemes(declared.old), new=Schemes(declared.new)))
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
            )


def _refused(owner: _Owner, use: SchemeUse) -> list[Alternative]:
    """The old alternatives that are no longer enough. Where only a definition is in the way, `use` gets its name."""
    old, new = owner.old, owner.new
    refused = []
    for held in old.alternatives:
        if new.met_by(held.scopes, old.schemes) is not None:
            continue
        met = new.met_by(held.scopes, old.schemes, trusts_names=True)
        if met is None:
            refused.append(held)
        else:
            needed = {definition for definition, _ in met}
            use.redefined.update(name for name in held.scopes if new.schemes.definition(name) in needed)
    return refused


def _check_requirements(owner: _Owner, refused: list[Alternative], comparison: Comparison) -> Iterator[Result]:
    old, new = owner.old, owner.new
    gained = [one for one in new.alternatives if old.met_by(one.scopes, new.schemes, trusts_names=True) is None]
    surely_refused = _surely_unmet(refused, holder=old, demand=new)
    surely_gained = _surely_unmet(gained, holder=new, demand=old)
    has_unknown = old.has_unknown_alternative or new.has_unknown_alternative or old.unknown_scopes != new.unknown_scopes
    if surely_refused:
        change = _change(owner, "security-tightened")
        yield change._replace(
            message=f"{change.message} A client that has only {_in_words(as_json(surely_refused))} is refused.",
            excuse=_excuse(owner, surely_refused, comparison),
            touches=_who_is_refused(owner, surely_refused),
        )
    elif refused or len(surely_gained) < len(gained) or has_unknown:
        yield Uncompared(owner.field)
    elif gained:
        yield _change(owner, "security-relaxed" if all(one.scopes for one in gained) else "authentication-dropped")


def _surely_unmet(unmet: list[Alternative], *, holder: Demand, demand: Demand) -> list[Alternative]:
    """Those of the holder's alternatives that no unknown value could make enough for the demand."""
    if not unmet or demand.has_unknown_alternative:
        return []
    names_by_shape: dict[object, set[str]] = {}
    unknown_by_shape: dict[object, set[str]] = {}
    for name in demand.scopes_by_scheme:
        definition = demand.schemes.definition(name)
        names_by_shape.setdefault(definition.shape, set()).add(name)
        if definition.has_unknown:
            unknown_by_shape.setdefault(definition.shape, set()).add(name)

    def may_serve(name: str) -> bool:
        """Whether this scheme's scopes are unknown, or it may be another of the demand's under a second name."""
        if holder.unknown_scopes.get(name) != demand.unknown_scopes.get(name) and name in demand.scopes_by_scheme:
            return True
        definition = holder.schemes.definition(name)
        if definition.shape is None:
            return not demand.scopes_by_scheme.keys() <= {name}
        alike = names_by_shape if definition.has_unknown else unknown_by_shape
        return any(not alike.get(shape, set()) <= {name} for shape in (definition.shape, None))

    return [alternative for alternative in unmet if not any(map(may_serve, alternative.scopes))]


def _change(owner: _Owner, kind: str) -> Change:
    name = f"The skill {quote(owner.skill)}" if owner.skill else "The card"
    return Change(
        kind=kind,
        subject=owner.skill,
        message=f"{name} required {_in_words(owner.old.as_json)}, and now requires {_in_words(owner.new.as_json)}.",
        path=owner.field.new_path,
        old_path=owner.field.old_path,
        old=owner.old.as_json,
        new=owner.new.as_json,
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
    return listed(words)


def _excuse(owner: _Owner, refused: list[Alternative], comparison: Comparison) -> str:
    """An error in one alternative is no excuse for refusing the clients of another."""
    field, excuses = owner.field, comparison.excuses
    if not field.old_items and excuses.for_value(field.old_path, field.new_path):
        return HAD_AN_ERROR
    if not field.old_items and not owner.skill and _has_0_1_authentication(comparison.old.raw):
        return "" if _has_0_1_authentication(comparison.new.raw) else HAD_AN_ERROR
    is_excused = all(excuses.for_value(alternative.path, field.new_path) for alternative in refused)
    return HAD_AN_ERROR if is_excused else ""


def _has_0_1_authentication(card: Json) -> bool:
    """A 0.1 card could name a scheme such as OAuth2, which the 1.0 view cannot hold. Its clients had credentials."""
    names = [name.value for name in Node(member(member(card, "authentication"), "schemes"), ()).items()]
    return any(isinstance(name, str) and name.lower() not in ("public", "none") for name in names)


def _who_is_refused(owner: _Owner, refused: list[Alternative]) -> ClientTest:
    """A client is taken to hold the scopes that were asked of it, and any that it needs under a scheme that was not."""
    old, new = owner.old, owner.new

    def test(client: Client) -> Touch:
        if client.schemes is None:
            return "maybe"
        asked = {name: old.scopes_by_scheme.get(name, new.scopes_by_scheme.get(name)) for name in client.schemes}
        held = {name: scopes or frozenset() for name, scopes in asked.items()}
        for alternative in refused:
            was_usable = alternative.scopes.keys() <= held.keys()
            if was_usable and new.met_by({**held, **alternative.scopes}, old.schemes, trusts_names=True) is None:
                return "yes"
        return "no"

    return if_both(if_it_calls([owner.skill]), test) if owner.skill else test
