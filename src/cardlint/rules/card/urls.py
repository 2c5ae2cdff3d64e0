"""The URLs of a card's interfaces, its links, and the address of the card itself."""

import re
from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.guard import peek
from cardlint.model.wording import quote
from cardlint.rules.card.subjects import CARD_CHECKS, Subject, interfaces, whole_card
from cardlint.rules.settings import RuleSettings
from cardlint.spec import terms
from cardlint.spec.addresses import Address, address, is_plain_https

INTERFACE_URL = Rule(id="interface-url", level="error", layer="spec", section="§4.4.6")
UNREACHABLE_URL = Rule(id="unreachable-url", level="error", layer="spec", section="§8.3.1")
URL_CREDENTIALS = Rule(id="url-credentials", level="error", layer="spec", section="§7.3")
NOT_A_BASE_URL = Rule(id="not-a-base-url", level="error", layer="spec", section="§4.4.6")
LOOPBACK_URL = Rule(id="loopback-url", level="warning", layer="spec", section="§4.4.6")
PRIVATE_URL = Rule(id="private-url", level="warning", layer="spec", section="advice")
LINK_URL = Rule(id="link-url", level="error", layer="spec", section="§4.4.1")
OLD_ADDRESS = Rule(id="old-card-address", level="warning", layer="spec", section="§8.2")

# A path that only ends in /tasks is left alone, since an agent may well have that name.
_OPERATION_PATH = (
    r"/(?:message:(?:send|stream)|extendedAgentCard"
    r"|tasks/[^/]+(?::cancel|:subscribe|/pushNotificationConfigs(?:/[^/]+)?))$"
)
_CARD_PATHS = ("/agent-card.json", "/.well-known/agent.json")


@CARD_CHECKS.check(each=interfaces)
def check_interface_url(interface: Subject) -> Iterator[Finding]:
    url = interface.value.get("url", "")
    if is_plain_https(url) or not url.strip():
        return
    found = address(url)
    if found is None or not found.host:
        message = f"{quote(url)} is not an absolute URL, so clients cannot call it. Write it as https://host/path."
        yield INTERFACE_URL.at(interface.at("url"), message)
        return
    yield from _check_path(interface, found)
    if not found.scheme and _binding(interface) != terms.GRPC:
        message = f"{quote(url)} is not an absolute URL, and only GRPC may use host:port. Write https://host:port/path."
        yield INTERFACE_URL.at(interface.at("url"), message)
    elif found.has_user:
        message = "This URL holds credentials. Remove them, revoke them, and declare a security scheme instead."
        yield URL_CREDENTIALS.at(interface.at("url"), message)
    else:
        yield from _check_host(interface, found)


def _binding(interface: Subject) -> str:
    return terms.binding(interface.value.get("protocolBinding", ""))


def _check_path(interface: Subject, found: Address) -> Iterator[Finding]:
    url = quote(interface.value["url"])
    if found.path.endswith(_CARD_PATHS):
        message = f"{url} is the address of the card, which answers no call. Write the URL where the agent takes calls."
        yield NOT_A_BASE_URL.at(interface.at("url"), message)
    elif operation := re.search(_OPERATION_PATH, found.path):
        message = (
            f"{url} is the URL of one operation, and clients use it for all of them. "
            f"Write the base URL, without {quote(operation[0])}."
        )
        yield NOT_A_BASE_URL.at(interface.at("url"), message)


def _check_host(interface: Subject, found: Address) -> Iterator[Finding]:
    """At most one finding: a host that no client can reach matters more than its scheme."""
    url, path, settings = quote(interface.value["url"]), interface.at("url"), interface.settings
    reach = found.reach
    is_internal = found.matches(settings.internal_hosts)
    if reach == "wildcard":
        message = f"{url} is where a server listens, not an address that clients can call. Write the server's host."
        yield UNREACHABLE_URL.at(path, message)
    elif reach == "loopback" and settings.is_published:
        message = f"{url} sends every reader of this published card to their own machine. Write the public URL."
        yield UNREACHABLE_URL.at(path, message)
    elif not _has_usable_scheme(interface, found, needs_tls=reach != "loopback" and not is_internal):
        secure = "wss" if found.scheme == "ws" and _has_custom_binding(interface) else "https"
        yield INTERFACE_URL.at(
            path, f"{url} is not HTTPS, which A2A requires. Serve it over TLS, and write {secure}://."
        )
    elif reach == "loopback" and not _is_served_from_loopback(settings):
        yield LOOPBACK_URL.at(path, f"{url} works on one machine only. Publish the card with an HTTPS URL.")
    elif reach == "private" and not is_internal:
        advice = "Write a public host, or add this one to internal-hosts in the config."
        if _is_served_publicly(settings):
            yield UNREACHABLE_URL.at(
                path, f"{url} is on a private network, and a public host serves this card. {advice}"
            )
        else:
            yield PRIVATE_URL.at(path, f"{url} is on a private network, so outsiders cannot call it. {advice}")


def _has_custom_binding(interface: Subject) -> bool:
    return _binding(interface) not in (*terms.BINDINGS, "")


def _has_usable_scheme(interface: Subject, found: Address, *, needs_tls: bool) -> bool:
    if found.scheme in ("https", ""):
        return True
    if found.scheme == "http":
        return not needs_tls
    if found.scheme == "ws" and needs_tls:
        return False
    return _has_custom_binding(interface)


def _is_served_from_loopback(settings: RuleSettings) -> bool:
    return bool(settings.served_from) and not settings.is_published


def _is_served_publicly(settings: RuleSettings) -> bool:
    origin = address(settings.served_from)
    return origin is not None and origin.reach == "public" and not origin.matches(settings.internal_hosts)


def links(root: Subject) -> Iterator[Subject]:
    """The URLs that are for people. An optional one that is empty is absent, and a blank provider.url has an error."""
    for key in ("documentationUrl", "iconUrl"):
        url = peek(root.value, key)
        if isinstance(url, str) and url:
            yield root.inside(url, key)
    url = peek(peek(root.value, "provider"), "url")
    if isinstance(url, str) and url.strip():
        yield root.inside(url, "provider", "url")


@CARD_CHECKS.check(each=links)
def check_link(link: Subject) -> Iterator[Finding]:
    url = link.value
    is_icon = link.path == ("iconUrl",)
    if is_plain_https(url) or (is_icon and url.lower().startswith("data:image/")):
        return
    found = address(url)
    if found is None or found.scheme not in ("http", "https"):
        wanted = "https://host/path, or as data:image/…" if is_icon else "https://host/path"
        yield LINK_URL.at(link.path, f"{quote(url)} is not an absolute http or https URL. Write it as {wanted}.")
    elif found.reach in ("loopback", "wildcard") and not _is_served_from_loopback(link.settings):
        yield LOOPBACK_URL.at(link.path, f"{quote(url)} works on one machine only. Write a URL that readers can open.")


@CARD_CHECKS.check(each=whole_card)
def check_card_address(root: Subject) -> Iterator[Finding]:
    if root.settings.is_only_at_old_address:
        message = (
            "Since A2A 0.3, clients look for .well-known/agent-card.json, and this card is only at agent.json. "
            "Serve it as agent-card.json too."
        )
        yield OLD_ADDRESS.at((), message)
