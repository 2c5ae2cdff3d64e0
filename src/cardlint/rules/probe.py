"""What only a probe can show, because only a probe knows exactly what was sent. The traffic rules judge the rest."""

from cardlint.model.findings import Finding, Rule
from cardlint.model.guard import known_members, peek
from cardlint.model.unknown import Unknown
from cardlint.model.values import Path
from cardlint.rules.parsing import LIMIT_EXCEEDED
from cardlint.rules.policy import NOT_CHECKED
from cardlint.rules.traffic.capabilities import INTERFACE_NOT_SERVED, UNDECLARED_AUTHENTICATION
from cardlint.spec.card import Card

AUTHENTICATION_NOT_DEMANDED = Rule(
    id="authentication-not-demanded", level="warning", layer="capability", section="§7.4, §13.3"
)
INCONCLUSIVE_ANSWER = Rule(id="inconclusive-answer", level="note", layer="capability", section="advice")


def declares_schemes(card: Card) -> bool:
    """A placeholder may stand for some."""
    schemes = peek(card.view, "securitySchemes")
    return isinstance(schemes, Unknown) or bool(schemes)


def requires_credentials(card: Card) -> bool:
    """A requirement that names no scheme lets anyone in."""
    requirements = peek(card.view, "securityRequirements")
    if not isinstance(requirements, list) or not requirements:
        return False
    return all(known_members(peek(requirement, "schemes")) for requirement in requirements)


def call_needs_no_credentials(question: str) -> Finding:
    message = (
        f"The card requires credentials, and {question} is answered without any, so anyone who can reach this server "
        "may be able to call the agent. The SDKs do not enforce what a card declares: check credentials in the "
        "server or a gateway, or remove the requirement."
    )
    return AUTHENTICATION_NOT_DEMANDED.at(("securityRequirements",), message)


def extended_card_needs_no_credentials(question: str) -> Finding:
    message = (
        f"{question} gives the extended card to a caller with no credentials, so it is as public as this card. "
        "Answer 401 unless the caller uses one of the card's security schemes."
    )
    return AUTHENTICATION_NOT_DEMANDED.at(("capabilities", "extendedAgentCard"), message)


def needs_credentials(path: Path, what_happened: str, *, has_headers: bool) -> Finding:
    if has_headers:
        advice = "The server did not accept the headers of --header-env, so what lies behind them was not checked."
    else:
        advice = "To check what lies behind the authentication, send a credential with --header-env NAME=VAR."
    return NOT_CHECKED.at(path, f"{what_happened} {advice}")


def forbidden_with_no_scheme(what_happened: str) -> Finding:
    """In a recording, a 403 may be about one task or one caller. A probe's question gives it no such reason."""
    message = (
        f"{what_happened} The card declares no security scheme, so clients cannot tell how to get in. Declare the "
        "scheme in securitySchemes and securityRequirements, or let the call through."
    )
    return UNDECLARED_AUTHENTICATION.at((), message)


def not_an_agent(what_happened: str) -> Finding:
    message = (
        f"{what_happened} The answer is neither a valid task nor TaskNotFoundError, so what is at this URL does not "
        "behave as an A2A interface. Serve the interface there, or correct its URL and binding in the card."
    )
    return INTERFACE_NOT_SERVED.at((), message)


def answer_too_large(limit: int) -> Finding:
    message = f"The answer is larger than {limit >> 20} MiB, so it was not read. Check what is served at this URL."
    return LIMIT_EXCEEDED.at((), message)


def old_paths_not_served() -> Finding:
    message = (
        'This server speaks only 1.0 here: it takes the "/v1" of a 0.3 path for a tenant, and has no /v1/card. '
        "0.3 clients get replies that they cannot read. Turn on the SDK's 0.3 compatibility, or remove this interface."
    )
    return INTERFACE_NOT_SERVED.at((), message)


def inconclusive(path: Path, what_happened: str, *, claim: str) -> Finding:
    message = f"{what_happened} That does not show whether {claim}. The server's log may say more."
    return INCONCLUSIVE_ANSWER.at(path, message)
