"""Security schemes, and the requirements that name them."""

from collections.abc import Iterator

from cardlint.model.findings import Edit, Example, Finding, Rule
from cardlint.model.values import Object, Path
from cardlint.model.wording import did_you_mean, quote
from cardlint.rules.card.interfaces import template
from cardlint.spec import schemes, terms
from cardlint.spec.addresses import address, is_plain_https
from cardlint.spec.card import Card


def _oauth(flow: str = "clientCredentials", url: str = "https://id.example.com", scope: str = "read") -> Example:
    flows = f'{{"{flow}": {{"tokenUrl": "{url}", "scopes": {{"read": "Read tides"}}}}}}'
    return Example(
        f'"securitySchemes": {{"login": {{"oauth2SecurityScheme": {{"flows": {flows}}}}}}}, '
        f'"securityRequirements": [{{"schemes": {{"login": {{"list": ["{scope}"]}}}}}}]'
    )


_KEY = '"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "%s", "name": "X-Key"}}}'
_EXTENDED = '"capabilities": {"extendedAgentCard": true}'

UNDECLARED_SCHEME = Rule(
    "undeclared-scheme", "error", "spec", "§4.4.1",
    "A requirement names a scheme that securitySchemes does not declare.",
    Example('"securityRequirements": [{"schemes": {"login": {"list": []}}}]'), _oauth(),
)  # fmt: skip
UNDECLARED_SCOPE = Rule(
    "undeclared-scope", "warning", "spec", "§4.5.7",
    "A requirement names an OAuth scope that its scheme does not list.",
    _oauth(scope="write"), _oauth(),
)  # fmt: skip
API_KEY_LOCATION = Rule(
    "api-key-location", "error", "spec", "§4.5.2",
    "An API key's location is not query, header or cookie.",
    Example(_KEY % "body"), Example(_KEY % "header"),
)  # fmt: skip
AUTH_URL = Rule(
    "auth-url", "error", "spec", "§7.1",
    "A URL of an OAuth or OpenID Connect scheme is not absolute HTTPS.",
    _oauth(url="http://id.example.com"), _oauth(),
)  # fmt: skip
DEPRECATED_FLOW = Rule(
    "deprecated-flow", "warning", "spec", "§4.5.7",
    "A scheme uses the implicit or password flow, which 1.0 deprecates.",
    _oauth("password"), _oauth(),
)  # fmt: skip
EXTENDED_CARD_AUTH = Rule(
    "extended-card-auth", "warning", "spec", "§3.1.11",
    "The card offers an extended card, which takes authentication, and declares no scheme.",
    Example(_EXTENDED), Example(f"{_EXTENDED}, {_KEY % 'header'}"),
)  # fmt: skip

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
