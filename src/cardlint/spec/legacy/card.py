"""The 1.0 view of a whole card."""

from cardlint.model.unknown import OpenObject, Unknown, member
from cardlint.model.values import Json, Object, Origins
from cardlint.spec.legacy.authentication import lift_authentication
from cardlint.spec.legacy.capabilities import lift_capabilities
from cardlint.spec.legacy.connection import lift_connection
from cardlint.spec.legacy.draft import Draft
from cardlint.spec.legacy.partial import items
from cardlint.spec.legacy.requirements import lift_requirements
from cardlint.spec.legacy.security_schemes import lift_schemes
from cardlint.spec.lift import CONNECTION_KEYS, EXTENDED_CARD_KEY, Lift
from cardlint.spec.strict import fits
from cardlint.spec.table import table

_OLD_ROOT_KEYS = frozenset([*CONNECTION_KEYS, EXTENDED_CARD_KEY, "security", "authentication"])


def lift_card(source: Object, earlier: Origins | None = None) -> Lift:
    """Reads a card of any version as 1.0. `source` has its keys in camelCase, and `earlier` maps them to the file."""
    if _is_only_1_0(source):
        return Lift(source=source, value=source, origins=earlier or Origins())
    is_old = "url" in source and source.get("supportedInterfaces") is None
    may_be_either = "url" in source and isinstance(member(source, "supportedInterfaces"), Unknown)
    draft = Draft(source, earlier or Origins())
    old_interfaces = lift_connection(draft, is_old=is_old)
    lift_capabilities(draft, may_gain_old_fields=is_old and isinstance(source, OpenObject))
    split_schemes = lift_schemes(draft)
    lift_requirements(draft, split_schemes)
    lift_authentication(draft)
    return Lift(
        source=source,
        value=draft.value,
        origins=draft.origins,
        leftovers=draft.leftovers,
        old_interfaces=old_interfaces,
        is_old=is_old,
        is_version_known=not may_be_either,
    )


def _is_only_1_0(card: Object) -> bool:
    """A quick test that spares most faulty cards the work. It may say no for a card with nothing to lift."""
    return (
        _OLD_ROOT_KEYS.isdisjoint(card)
        and not _has(card.get("capabilities"), "stateTransitionHistory")
        and not any(_has(entry, "transport") for entry in items(card.get("supportedInterfaces")))
        and fits(card.get("securitySchemes", {}), "SecurityScheme{}", table())
        and all(map(_has_only_1_0_requirements, [card, *items(card.get("skills"))]))
    )


def _has_only_1_0_requirements(owner: Json) -> bool:
    if _has(owner, "securityRequirements") and not fits(
        owner["securityRequirements"], "SecurityRequirement[]", table()
    ):
        return False
    return not _has(owner, "security")


def _has(owner: Json, key: str) -> bool:
    return isinstance(owner, dict) and key in owner
