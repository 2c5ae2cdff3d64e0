"""Decides which of a card's interfaces a probe may ask, and where. No request goes to an origin that a card names."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit

from cardlint.live.questions import Endpoint
from cardlint.model.guard import peek
from cardlint.model.wording import quote
from cardlint.spec import terms
from cardlint.spec.addresses import address
from cardlint.spec.card import Card, Interface
from cardlint.workspace.http import is_same_origin

MOST_INTERFACES = 20

# 0.2 has the methods of 0.3.
_ASKED_AS = {"1.0": "1.0", "0.3": "0.3", "0.2": "0.3"}


class Target(NamedTuple):
    interface: Interface
    endpoint: Endpoint | None = None
    obstacle: str = ""
    """Where there is no endpoint, a sentence that says why."""


def targets(card: Card, *, typed_url: str, protocol: str) -> Iterator[Target]:
    """Each interface of the card. One that repeats an earlier one is left out."""
    endpoints: list[Endpoint] = []
    for interface in card.known_interfaces:
        if obstacle := _obstacle(interface, typed_url=typed_url, protocol=protocol):
            yield Target(interface, obstacle=obstacle)
            continue
        typed, declared = urlsplit(typed_url), urlsplit(interface.url)
        endpoint = Endpoint(
            url=urlunsplit(typed._replace(path=declared.path or "/", query=declared.query, fragment="")),
            binding=interface.binding_version.binding,
            protocol=_ASKED_AS[interface.binding_version.version],
            tenant=interface.tenant,
            extensions=_required_extensions(card),
        )
        if endpoint in endpoints:
            continue
        if len(endpoints) == MOST_INTERFACES:
            yield Target(interface, obstacle=f"A probe asks only the first {MOST_INTERFACES} interfaces.")
            continue
        endpoints.append(endpoint)
        yield Target(interface, endpoint=endpoint)


def _obstacle(interface: Interface, *, typed_url: str, protocol: str) -> str:
    binding, version = interface.binding_version
    if not all(isinstance(value, str) for value in (interface.url, binding, version, interface.tenant)):
        return "It has a placeholder in it."
    if binding not in (terms.JSONRPC, terms.REST):
        return f"A probe speaks only {terms.JSONRPC} and {terms.REST}."
    if version not in _ASKED_AS:
        return "A probe speaks only A2A 1.0 and 0.3."
    if protocol == "0.3" and _ASKED_AS[version] != "0.3":
        return "A 0.3 client cannot use it. Probe it with --protocol 1.0."
    typed, declared = address(typed_url), address(interface.url)
    if typed is None or declared is None or declared.scheme not in ("http", "https"):
        return "Its URL is not an absolute http(s) URL."
    if typed.reach not in ("loopback", "wildcard") and not is_same_origin(typed, declared):
        origin = quote(f"{declared.scheme}://{urlsplit(interface.url).netloc}")
        return f"It is on another origin, {origin}, and a probe asks only the origin that you give it."
    return ""


def _required_extensions(card: Card) -> list[str]:
    """A URI that no header can hold is left out."""
    uris = [peek(extension, "uri") for _, extension in card.known_extensions if peek(extension, "required") is True]
    return [uri for uri in uris if isinstance(uri, str) and uri.isascii() and uri.isprintable() and uri]
