"""Security schemes, and the requirements that name them."""

from collections.abc import Iterable, Iterator
from itertools import islice

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.guard import known_items, known_members, peek
from cardlint.model.values import Object
from cardlint.model.wording import did_you_mean, fold, quote
from cardlint.rules.card.subjects import CARD_CHECKS, Subject, required_schemes, security_schemes, whole_card
from cardlint.spec.addresses import address, is_plain_https
from cardlint.spec.card import Card, flow_scopes

UNDECLARED_SCHEME = Rule(id="undeclared-scheme", level="error", layer="spec", section="§4.4.1")
UNDECLARED_SCOPE = Rule(id="undeclared-scope", level="warning", layer="spec", section="§4.5.7")
API_KEY_LOCATION = Rule(id="api-key-location", level="error", layer="spec", section="§4.5.2")
HTTP_AUTH_SCHEME = Rule(id="http-auth-scheme", level="warning", layer="spec", section="§4.5.3")
AUTH_URL = Rule(id="auth-url", level="error", layer="spec", section="§7.1")
DEPRECATED_FLOW = Rule(id="deprecated-flow", level="warning", layer="spec", section="§4.5.7")
EXTENDED_CARD_AUTH = Rule(id="extended-card-auth", level="warning", layer="spec", section="§3.1.11")

_LOCATIONS = ("query", "header", "cookie")
_IANA_HTTP_SCHEMES = (
    *("Basic", "Bearer", "Concealed", "Digest", "DPoP", "GNAP", "HOBA", "Mutual", "Negotiate", "OAuth"),
    *("PrivateToken", "SCRAM-SHA-1", "SCRAM-SHA-256", "vapid"),
)
_HTTP_SCHEMES_IN_ANY_CASE = frozenset(name.lower() for name in _IANA_HTTP_SCHEMES)
_MOST_SUGGESTIONS = 200


@CARD_CHECKS.check(each=security_schemes)
def check_api_key_location(scheme: Subject) -> Iterator[Finding]:
    location = scheme.value.get("location", "")
    if location in _LOCATIONS or not location.strip():
        return
    path = scheme.at("location")
    meant = location.strip().lower()
    # The mirror of a dual-version card repeats the value, and the two must change together.
    fix = [Edit("set", path, meant)] if meant in _LOCATIONS and not scheme.card.is_dual else []
    message = f'A client cannot send an API key in {quote(location)}. Write "query", "header" or "cookie".'
    yield API_KEY_LOCATION.at(path, message, *fix)


@CARD_CHECKS.check(each=security_schemes)
def check_http_scheme(scheme: Subject) -> Iterator[Finding]:
    name = scheme.value.get("scheme", "")
    if name.lower() in _HTTP_SCHEMES_IN_ANY_CASE or not name.strip():
        return
    if fold(name) == "apikey":
        advice = ' For an API key, declare an API key scheme. For a token, write "Bearer".'
    elif "jwt" in fold(name):
        advice = ' Write "Bearer", and put "JWT" in "bearerFormat".'
    else:
        advice = did_you_mean(name, _IANA_HTTP_SCHEMES) or ' Write a registered one, such as "Bearer" or "Basic".'
    message = f"IANA lists no HTTP authentication scheme {quote(name)}, so clients may not know how to log in.{advice}"
    yield HTTP_AUTH_SCHEME.at(scheme.at("scheme"), message)


@CARD_CHECKS.check(each=security_schemes)
def check_deprecated_flows(scheme: Subject) -> Iterator[Finding]:
    """0.3 has not deprecated these, and a 0.x card in code is checked as 0.3."""
    for name, _ in known_members(peek(scheme.value, "flows")):
        if name not in ("implicit", "password"):
            continue
        if not (scheme.settings.checks_as_0_3 or (scheme.settings.is_code and scheme.card.is_old)):
            message = f"A2A 1.0 deprecates the {name} flow as unsafe. Use authorizationCode with PKCE, or deviceCode."
            yield DEPRECATED_FLOW.at(scheme.at("flows", name), message)


@CARD_CHECKS.check(each=security_schemes)
def check_auth_urls(scheme: Subject) -> Iterator[Finding]:
    for owner in (scheme, *scheme.members_of("flows")):
        for key, url in known_members(owner.value):
            if key.endswith("Url") and url.strip() and not _is_secure(url, scheme.settings.internal_hosts):
                message = (
                    f"{quote(url)} is not an absolute HTTPS URL, so logging in is not safe. Write https://host/path."
                )
                yield AUTH_URL.at(owner.at(key), message)


def _is_secure(url: str, internal_hosts: Iterable[str]) -> bool:
    if is_plain_https(url):
        return True
    found = address(url)
    if found is None:
        return False
    return found.scheme == "https" or (found.scheme == "http" and found.matches(internal_hosts))


@CARD_CHECKS.check(each=whole_card)
def check_extended_card_has_scheme(root: Subject) -> Iterator[Finding]:
    card = root.card
    if not card.capabilities.get("extendedAgentCard") or _declared_schemes(card) != {}:
        return
    flag = ("capabilities", "extendedAgentCard")
    is_leftover = not card.is_old and len(card.source_path(flag)) == 1  # The 0.3 flag at the root has its own error.
    if not is_leftover:
        message = "Clients must authenticate to get the extended card. Declare how in securitySchemes."
        yield EXTENDED_CARD_AUTH.at(flag, message)


@CARD_CHECKS.check(each=required_schemes)
def check_required_scheme(required: Subject) -> Iterator[Finding]:
    declared = _declared_schemes(required.card)
    if declared is None:
        return
    name = str(required.path[-1])
    if name not in declared:
        advice = _suggestion(name, declared) or " Declare it there, or remove this requirement."
        yield UNDECLARED_SCHEME.at(required.path, f"securitySchemes has no scheme {quote(name)}.{advice}")
        return
    offered = [scopes for scopes in flow_scopes(declared[name]) if scopes]
    for index, scope in known_items(required.value.get("list")):
        if offered and scope and not any(scope in scopes for scopes in offered):
            advice = _suggestion(scope, offered[0]) or " Add it to the scopes of the flow."
            message = f"The scheme {quote(name)} has no scope {quote(scope)}.{advice}"
            yield UNDECLARED_SCOPE.at(required.at("list", index), message)


def _declared_schemes(card: Card) -> Object | None:
    """None when securitySchemes has the wrong type, which is then the one finding."""
    if "securitySchemes" in card.value:
        declared: Object = card.value["securitySchemes"]
        return declared
    is_written = card.lift is not None and card.lift.value.get("securitySchemes") is not None
    return None if is_written else {}


def _suggestion(name: str, declared: Object) -> str:
    return did_you_mean(name, islice(declared, _MOST_SUGGESTIONS))
