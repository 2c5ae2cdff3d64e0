"""Each interface's binding and protocol version, and interfaces that repeat or contradict each other."""

import re
from collections.abc import Iterator

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.guard import known_items, peek
from cardlint.model.values import Path
from cardlint.model.wording import closest, listed, quote
from cardlint.rules.card.subjects import CARD_CHECKS, Subject, interfaces
from cardlint.spec import terms, versions
from cardlint.spec.card import Card

BINDING_SPELLING = Rule(id="binding-spelling", level="error", layer="spec", section="§4.4.6")
CUSTOM_BINDING = Rule(id="custom-binding", level="warning", layer="spec", section="§5.8")
DUPLICATE_INTERFACE = Rule(id="duplicate-interface", level="warning", layer="spec", section="§8.3.1")
CONFLICTING_TRANSPORTS = Rule(id="conflicting-transports", level="error", layer="spec", section="0.3 §5.6.4")
PROTOCOL_VERSION = Rule(id="protocol-version", level="error", layer="spec", section="§3.6")
PATCH_VERSION = Rule(id="patch-version", level="warning", layer="spec", section="§3.6")
UNKNOWN_VERSION = Rule(id="unknown-protocol-version", level="warning", layer="spec", section="§3.6")

_URI = r"[A-Za-z][A-Za-z0-9+.-]*:\S+"


@CARD_CHECKS.check(each=interfaces)
def check_interface_binding(interface: Subject) -> Iterator[Finding]:
    name = interface.value.get("protocolBinding", "")
    if name not in terms.BINDINGS and name.strip():
        yield from check_binding(name, interface.at("protocolBinding"))


def check_binding(name: str, path: Path) -> Iterator[Finding]:
    right = terms.binding(name)
    if right != name:
        message = f'A client that compares bindings exactly will not pick {quote(name)}. Write "{right}".'
        yield BINDING_SPELLING.at(path, message, Edit("set", path, right))
    elif name in terms.BINDINGS or re.fullmatch(_URI, name):
        return
    elif meant := _mistyped_binding(name):
        yield BINDING_SPELLING.at(path, f'{quote(name)} is not an A2A binding. Did you mean "{meant}"?')
    else:
        core = listed(map(quote, terms.BINDINGS))
        yield CUSTOM_BINDING.at(path, f"{quote(name)} is not a core binding. Write {core}, or your own binding's URI.")


def _mistyped_binding(name: str) -> str | None:
    """The core binding that a name is a typo for. A short name, such as tRPC, is more likely another protocol."""
    near = closest(name, terms.BINDINGS)
    return near if near and len(name) > 5 and abs(len(near) - len(name)) <= 1 else None


@CARD_CHECKS.check(each=interfaces)
def check_protocol_version(interface: Subject) -> Iterator[Finding]:
    version = interface.value.get("protocolVersion", "")
    if version in versions.NAMES or not version.strip():
        return
    path = interface.at("protocolVersion")
    short = versions.major_minor(version)
    if short is None:
        current = versions.newest("1.x").name
        yield PROTOCOL_VERSION.at(
            path, f'{quote(version)} is not Major.Minor. Write the A2A version, such as "{current}".'
        )
    elif short in versions.NAMES:
        yield patch_version(version, short, path)
    else:
        yield UNKNOWN_VERSION.at(path, _unknown_version_message(version, interface.card))


def patch_version(version: str, short: str, path: Path) -> Finding:
    message = f'{quote(version)} has a patch number, which A2A leaves out. Write "{short}".'
    return PATCH_VERSION.at(path, message, Edit("set", path, short))


def _unknown_version_message(version: str, card: Card) -> str:
    own = peek(card.value, "version")
    if isinstance(own, str) and versions.major_minor(own) == versions.major_minor(version):
        problem = f"{quote(version)} looks like the agent's own version, not A2A's."
    else:
        problem = f"{quote(version)} is not an A2A version that this release of cardlint knows."
    examples = listed(quote(versions.newest(dialect).name) for dialect in ("1.x", "0.x"))
    return f"{problem} Write the A2A version that the server speaks, such as {examples}."


def interfaces_that_share_a_url(root: Subject) -> list[Subject]:
    """Each group of interfaces with one URL, as a list of Interface. A trailing slash makes no other URL."""
    entries = known_items(peek(root.value, "supportedInterfaces"))
    if len(entries) < 2:
        return []
    positions: dict[str, list[int]] = {}
    for position, entry in entries:
        url = peek(entry, "url")
        if isinstance(url, str) and url:
            positions.setdefault(url.rstrip("/"), []).append(position)
    groups = [group for group in positions.values() if len(group) > 1]
    if not groups:
        return []
    known = {interface.position: interface for interface in root.card.known_interfaces if interface.is_known}
    return [root.inside([known[position] for position in group if position in known]) for group in groups]


@CARD_CHECKS.check(each=interfaces_that_share_a_url)
def check_duplicate_interfaces(group: Subject) -> Iterator[Finding]:
    seen = set()
    for interface in group.value:
        identity = (interface.binding_version, interface.tenant)
        if identity in seen:
            message = "An earlier interface has the same URL, binding, version and tenant. Remove this one."
            yield DUPLICATE_INTERFACE.at(interface.path, message)
        seen.add(identity)


@CARD_CHECKS.check(each=interfaces_that_share_a_url)
def check_one_transport_for_each_url(group: Subject) -> Iterator[Finding]:
    """1.0 lets bindings share a URL, so this is only for a card that 0.3 clients read."""
    if not (group.card.is_old or group.card.is_dual):
        return
    first = ""
    for interface in group.value:
        transport, version = interface.binding_version
        if not transport or not versions.is_old(version):
            continue
        first = first or transport
        if transport != first:
            message = (
                f"{quote(interface.url)} is declared as both {quote(first)} and {quote(transport)}, and 0.3 allows "
                "one transport for each URL. Give this transport a URL of its own, or remove it."
            )
            yield CONFLICTING_TRANSPORTS.at(interface.path, message)
