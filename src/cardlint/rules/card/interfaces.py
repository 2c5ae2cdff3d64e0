"""Each interface's URL, binding and protocol version."""

import re
from collections.abc import Iterator

from cardlint.model.findings import Edit, Example, Finding, Rule
from cardlint.model.values import Object, Path
from cardlint.model.wording import closest, listed, quote
from cardlint.spec import terms
from cardlint.spec.addresses import address, is_plain_https
from cardlint.spec.card import Card


def _entry(url: str = "https://tides.example.com/a2a", binding: str = "JSONRPC", version: str = "1.0") -> str:
    return f'{{"url": "{url}", "protocolBinding": "{binding}", "protocolVersion": "{version}"}}'


def _card(*entries: str) -> Example:
    return Example(f'"supportedInterfaces": [{", ".join(entries)}]')


_GOOD = _card(_entry())

INTERFACE_URL = Rule(
    "interface-url", "error", "spec", "§4.4.6",
    "An interface's URL is not absolute HTTPS. GRPC may use host:port, and a custom binding its own secure scheme.",
    _card(_entry("http://tides.example.com/a2a")), _GOOD,
)  # fmt: skip
UNREACHABLE_URL = Rule(
    "unreachable-url", "error", "spec", "§8.3.1",
    "An interface's host is 0.0.0.0 or [::], or is loopback in a card that is published under .well-known/.",
    _card(_entry("https://0.0.0.0:8443")), _GOOD,
)  # fmt: skip
URL_CREDENTIALS = Rule(
    "url-credentials", "error", "spec", "§7.3",
    "An interface's URL has a user name or password in it.",
    _card(_entry("https://ops@tides.example.com/a2a")), _GOOD,
)  # fmt: skip
LOOPBACK_URL = Rule(
    "loopback-url", "warning", "spec", "§4.4.6",
    "An interface's host is loopback, which suits development only.",
    _card(_entry("http://localhost:9999")), _GOOD,
)  # fmt: skip
PRIVATE_URL = Rule(
    "private-url", "warning", "spec", "advice",
    "An interface's host is on a private network. Turn this rule off for agents that are internal on purpose.",
    _card(_entry("https://10.0.0.7/a2a")), _GOOD,
)  # fmt: skip
BINDING_SPELLING = Rule(
    "binding-spelling", "error", "spec", "§4.4.6",
    "A core binding is misspelt, so no client matches it.",
    _card(_entry(binding="REST")), _card(_entry(binding="HTTP+JSON")),
)  # fmt: skip
CUSTOM_BINDING = Rule(
    "custom-binding", "warning", "spec", "§5.8",
    "A custom binding is not named by a URI.",
    _card(_entry(binding="WEBSOCKET")), _card(_entry(binding="https://example.com/bindings/ws/v1")),
)  # fmt: skip
DUPLICATE_INTERFACE = Rule(
    "duplicate-interface", "warning", "spec", "§8.3.1",
    "Two interfaces have the same URL, binding, version and tenant.",
    _card(_entry(), _entry()), _GOOD,
)  # fmt: skip
PROTOCOL_VERSION = Rule(
    "protocol-version", "error", "spec", "§3.6",
    "A protocol version is not Major.Minor.",
    _card(_entry(version="v1")), _GOOD,
)  # fmt: skip
PATCH_VERSION = Rule(
    "patch-version", "warning", "spec", "§3.6",
    "A protocol version, in a card or an A2A-Version header, has a patch number.",
    _card(_entry(version="1.0.1")), _GOOD,
)  # fmt: skip
UNKNOWN_VERSION = Rule(
    "unknown-protocol-version", "warning", "spec", "§3.6",
    "A2A never had this protocol version. Often it is the agent's own version.",
    _card(_entry(version="1.2")), _GOOD,
)  # fmt: skip
TEMPLATE = Rule(
    "template-value", "warning", "spec", "advice",
    "A URL or version holds a placeholder (${X}, {{x}} or __X__), so it cannot be checked.",
    _card(_entry("${BASE_URL}/a2a")), _GOOD,
)  # fmt: skip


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
