"""The `authentication` object of A2A 0.1, which names kinds of credentials and does not describe them."""

from cardlint.model.unknown import member
from cardlint.model.values import Json, Object
from cardlint.model.wording import fold
from cardlint.spec import schemes
from cardlint.spec.legacy.draft import Draft, old_key
from cardlint.spec.legacy.partial import has_unknown, items, unknown_made_of
from cardlint.spec.lift import Relation

PATH = ("authentication",)
_SELF_DESCRIBING = ("bearer", "basic")
"""The names that say enough to become a scheme. An API key needs a name too, and OAuth its URLs."""
_NO_CREDENTIALS = ("none", "public", "")


def lift_authentication(draft: Draft) -> None:
    """Runs after the schemes and requirements are lifted, since it compares with them."""
    if "authentication" not in draft.value:
        return
    card = draft.value
    authentication = card.pop("authentication")
    has_own_security = any(card.get(key) is not None for key in ("securitySchemes", "securityRequirements"))
    if not has_own_security:
        _declare_schemes(draft, member(authentication, "schemes"))
    security = [member(card, "securitySchemes"), member(card, "securityRequirements")]
    relation: Relation
    if has_unknown([authentication, security]):
        relation = "unknown"
    elif undeclared_names(authentication, card):
        relation = "differs"
    elif not has_own_security and "securitySchemes" in card:
        relation = "alone"
    else:
        relation = "obsolete"
    draft.add(old_key(PATH, authentication, relation=relation, counterpart="securitySchemes and securityRequirements"))


def _declare_schemes(draft: Draft, names: Json) -> None:
    if has_unknown(names):
        draft.value["securitySchemes"] = draft.value["securityRequirements"] = unknown_made_of(names)
    else:
        usable = {fold(name): name for name in items(names) if isinstance(name, str) and fold(name) in _SELF_DESCRIBING}
        if not usable:
            return
        draft.value["securitySchemes"] = {key: {schemes.HTTP: {"scheme": name}} for key, name in usable.items()}
        draft.value["securityRequirements"] = [{"schemes": {key: {"list": []}}} for key in usable]
        if any(isinstance(name, str) and fold(name) in _NO_CREDENTIALS for name in names):
            draft.value["securityRequirements"].append({})
    draft.moved(("securitySchemes",), source_path=PATH)
    draft.moved(("securityRequirements",), source_path=PATH)


def undeclared_names(authentication: Json, card: Object) -> list[Json]:
    """The kinds of credentials that `authentication` names and no requirement of the card's 1.0 view asks for."""
    required = {
        name for requirement in schemes.old_requirements(card.get("securityRequirements")) for name in requirement
    }
    asked_for = set(_NO_CREDENTIALS)
    for name in required:
        flat = schemes.flattened(member(card.get("securitySchemes"), name))
        asked_for.update(fold(word) for word in (name, flat.get("type"), flat.get("scheme")) if isinstance(word, str))
        if flat.get("type") in ("oauth2", "openIdConnect"):
            asked_for.update(("bearer", "oauth", "oauth2"))
    return [name for name in _names(authentication) if not (isinstance(name, str) and fold(name) in asked_for)]


def _names(authentication: Json) -> list[Json]:
    """What `authentication` names. Real cards also give a `type`, a bare name, or objects in place of names."""
    named = authentication
    if isinstance(authentication, dict):
        if "schemes" in authentication or "type" in authentication:
            named = authentication.get("schemes", authentication.get("type"))
        elif authentication.get("required") is False:
            named = None
    names = named if isinstance(named, list) else [named]
    return [
        (name.get("scheme") or name.get("type") or name) if isinstance(name, dict) else name for name in names if name
    ]
