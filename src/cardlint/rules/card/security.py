"""Security schemes, and the requirements that name them."""

from collections.abc import Iterator

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.values import Object, Path
from cardlint.model.wording import did_you_mean, quote
from cardlint.rules.card.interfaces import template
from cardlint.spec import schemes, terms
from cardlint.spec.addresses import address, is_plain_https
from cardlint.spec.card import Card

UNDECLARED_SCHEME = Rule(id="undeclared-scheme", level="error", layer="spec", section="§4.4.1")
UNDECLARED_SCOPE = Rule(id="undeclared-scope", level="warning", layer="spec", section="§4.5.7")
API_KEY_LOCATION = Rule(id="api-key-location", level="error", layer="spec", section="§4.5.2")
AUTH_URL = Rule(id="auth-url", level="error", layer="spec", section="§7.1")
DEPRECATED_FLOW = Rule(id="deprecated-flow", level="warning", layer="spec", section="§4.5.7")
EXTENDED_CARD_AUTH = Rule(id="extended-card-auth", level="warning", layer="spec", section="§3.1.11")

_LOCATIONS = ("query", "header", "cookie")


def check_security(card: Card, checks_as_0_3: bool) -> Iterator[Finding]:
    if "securitySchemes" not in card.value and card.lift and card.lift.value.get("securitySchemes") is not None:
        return  # It has the wrong type, which is the one finding.
    declared = card.value.get("securitySchemes", {})
    for name, scheme in declared.items():
        for wrapper, members in scheme.items():
            yield from _check_scheme(members, ("securitySchemes", name, wrapper), card, checks_as_0_3)
    if not declared and card.capabilities.get("extendedAgentCard"):
        flag = ("capabilities", "extendedAgentCard")
        if card.is_old or len(card.source_path(flag)) > 1:  # As a root leftover, the flag has its one finding.
            message = "Clients must authenticate to get the extended card. Declare how in securitySchemes."
            yield EXTENDED_CARD_AUTH.at(flag, message)
    if "securityRequirements" in card.value:
        yield from _check_requirements(card.value, (), declared)
    for index, skill in enumerate(card.skills):
        if "securityRequirements" in skill:
            yield from _check_requirements(skill, ("skills", index), declared)


def _check_scheme(members: Object, path: Path, card: Card, checks_as_0_3: bool) -> Iterator[Finding]:
    location = members.get("location", "")
    if location.strip() and location not in _LOCATIONS:
        at, meant = (*path, "location"), location.strip().lower()
        # In a dual-version card the mirror repeats the slip, and the two must change together.
        fix = [Edit("set", at, meant)] if meant in _LOCATIONS and not card.is_dual else []
        yield API_KEY_LOCATION.at(at, f'{quote(location)} is no location. Write "query", "header" or "cookie".', *fix)
    yield from _check_urls(members, path)
    for name, flow in members.get("flows", {}).items():
        if name in ("implicit", "password") and not checks_as_0_3:
            message = f"The {name} flow is deprecated. Use authorizationCode with PKCE, or deviceCode."
            yield DEPRECATED_FLOW.at((*path, "flows", name), message)
        yield from _check_urls(flow, (*path, "flows", name))


def is_https(url: object) -> bool:
    found = address(url) if isinstance(url, str) else None
    return found is not None and found.scheme == "https"


def _check_urls(members: Object, path: Path) -> Iterator[Finding]:
    for key, url in members.items():
        if not key.endswith("Url") or is_plain_https(url) or not url.strip():
            continue
        if terms.is_template(url):
            yield template(url, (*path, key))
        elif not is_https(url):
            yield AUTH_URL.at((*path, key), f"{quote(url)} would carry credentials. Write an absolute https:// URL.")


def _check_requirements(owner: Object, parent: Path, declared: Object) -> Iterator[Finding]:
    for index, requirement in enumerate(owner["securityRequirements"]):
        for name, wanted in requirement.get("schemes", {}).items():
            path = (*parent, "securityRequirements", index, "schemes", name)
            if name not in declared:
                advice = did_you_mean(name, declared) or " Declare it there, or remove this requirement."
                yield UNDECLARED_SCHEME.at(path, f"securitySchemes has no scheme {quote(name)}.{advice}")
                continue
            offered = schemes.flow_scopes(declared[name])
            for position, scope in enumerate(wanted.get("list", ()) if any(offered) else ()):
                if scope and not any(scope in scopes for scopes in offered):
                    advice = did_you_mean(scope, offered[0]) or " Add it to the flow's scopes."
                    message = f"The scheme {quote(name)} has no scope {quote(scope)}.{advice}"
                    yield UNDECLARED_SCOPE.at((*path, "list", position), message)
