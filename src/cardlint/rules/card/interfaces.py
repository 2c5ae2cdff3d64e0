"""Each interface's URL, binding and protocol version."""

import re
from collections.abc import Iterator

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.values import Object, Path
from cardlint.model.wording import closest, listed, quote
from cardlint.spec import terms
from cardlint.spec.addresses import address, is_plain_https
from cardlint.spec.card import Card

INTERFACE_URL = Rule(id="interface-url", level="error", layer="spec", section="§4.4.6")
UNREACHABLE_URL = Rule(id="unreachable-url", level="error", layer="spec", section="§8.3.1")
URL_CREDENTIALS = Rule(id="url-credentials", level="error", layer="spec", section="§7.3")
LOOPBACK_URL = Rule(id="loopback-url", level="warning", layer="spec", section="§4.4.6")
PRIVATE_URL = Rule(id="private-url", level="warning", layer="spec", section="advice")
BINDING_SPELLING = Rule(id="binding-spelling", level="error", layer="spec", section="§4.4.6")
CUSTOM_BINDING = Rule(id="custom-binding", level="warning", layer="spec", section="§5.8")
DUPLICATE_INTERFACE = Rule(id="duplicate-interface", level="warning", layer="spec", section="§8.3.1")
PROTOCOL_VERSION = Rule(id="protocol-version", level="error", layer="spec", section="§3.6")
PATCH_VERSION = Rule(id="patch-version", level="warning", layer="spec", section="§3.6")
UNKNOWN_VERSION = Rule(id="unknown-protocol-version", level="warning", layer="spec", section="§3.6")
TEMPLATE = Rule(id="template-value", level="warning", layer="spec", section="advice")


def template(value: str, path: Path) -> Finding:
    return TEMPLATE.at(path, f"{quote(value)} is a template, so it is not checked. Check the rendered card too.")


def check_interfaces(card: Card, is_published: bool) -> Iterator[Finding]:
    seen: set[tuple[object, ...]] = set()
    for index, entry in enumerate(card.value.get("supportedInterfaces", ())):
        path = ("supportedInterfaces", index)
        url, name, version = entry.get("url", ""), entry.get("protocolBinding", ""), entry.get("protocolVersion", "")
        if not is_plain_https(url) and url.strip():
            yield from _check_url(url, terms.binding(name), is_published, (*path, "url"))
        if name not in terms.BINDINGS and name.strip():
            yield from check_binding(name, (*path, "protocolBinding"))
        if version not in terms.VERSIONS and version.strip():
            yield _check_version(version, card.value, (*path, "protocolVersion"))
        identity = (url.rstrip("/"), terms.binding(name), terms.major_minor(version), entry.get("tenant", ""))
        if identity in seen and url:
            yield DUPLICATE_INTERFACE.at(
                path, "An earlier interface says the same, so no client picks this. Remove it."
            )
        seen.add(identity)
    for key in ("version", "documentationUrl", "iconUrl"):
        if key in card.value and terms.is_template(card.value[key]):
            yield template(card.value[key], (key,))
    if "provider" in card.value and terms.is_template(url := card.value["provider"].get("url", "")):
        yield template(url, ("provider", "url"))


def _check_url(url: str, binding: str, is_published: bool, path: Path) -> Iterator[Finding]:
    found = address(url)
    is_custom = binding not in (*terms.BINDINGS, "")
    if terms.is_template(url):
        yield template(url, path)
    elif not found or not found.host or (not found.scheme and binding != terms.GRPC):
        hint = "; only GRPC may use host:port" if found and found.host else ""
        yield INTERFACE_URL.at(path, f"{quote(url)} is not an absolute URL{hint}. Write it as https://host/path.")
    elif found.has_user:
        yield URL_CREDENTIALS.at(path, "This URL holds credentials. Remove them, change them, and declare a scheme.")
    elif found.reach == "wildcard":
        yield UNREACHABLE_URL.at(path, f"{quote(url)} is where a server listens. Write the host that clients call.")
    elif found.reach == "loopback" and is_published:
        message = f"{quote(url)} sends every reader of this published card to their own machine. Write the public URL."
        yield UNREACHABLE_URL.at(path, message)
    elif found.reach == "loopback" and (is_custom or found.scheme in ("", "http", "https")):
        yield LOOPBACK_URL.at(path, f"{quote(url)} works on one machine only. Publish the card with an HTTPS URL.")
    elif found.scheme in ("http", "ws") if is_custom else found.scheme not in ("https", ""):
        secure = "wss" if is_custom and found.scheme == "ws" else "https"
        yield INTERFACE_URL.at(path, f"{quote(url)} is not HTTPS. Serve it over TLS, and write {secure}://.")
    elif found.reach == "private":
        yield PRIVATE_URL.at(path, f"{quote(url)} is on a private network. Write a public host if outsiders call it.")


def check_binding(name: str, path: Path) -> Iterator[Finding]:
    right, cores = terms.binding(name), listed(map(quote, terms.BINDINGS))
    if right != name:
        message = f'Clients match a binding letter for letter, so none picks {quote(name)}. Write "{right}".'
        yield BINDING_SPELLING.at(path, message, Edit("set", path, right))
    elif name not in terms.BINDINGS and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:\S+", name):
        near = closest(name, terms.BINDINGS)
        if near and len(name) > 5 and abs(len(near) - len(name)) <= 1:
            yield BINDING_SPELLING.at(path, f'No client knows the binding {quote(name)}. Did you mean "{near}"?')
        else:
            yield CUSTOM_BINDING.at(path, f"{quote(name)} is not a core binding. Write {cores}, or your binding's URI.")


def _check_version(version: str, card: Object, path: Path) -> Finding:
    short = terms.major_minor(version)
    if terms.is_template(version):
        return template(version, path)
    if short is None:
        return PROTOCOL_VERSION.at(path, f'{quote(version)} is not Major.Minor. Write the A2A version, such as "1.0".')
    if short in terms.VERSIONS:
        return patch_version(version, short, path)
    own = ", and it is the agent's own version" * (terms.major_minor(card.get("version")) == short)
    message = f'A2A never had a version {short}{own}. Write the A2A version that the server speaks, "1.0" or "0.3".'
    return UNKNOWN_VERSION.at(path, message)


def patch_version(version: str, short: str, path: Path) -> Finding:
    message = f'{quote(version)} has a patch number, which A2A leaves out. Write "{short}".'
    return PATCH_VERSION.at(path, message, Edit("set", path, short))
