"""Whether a request's URL, binding, version and tenant all come from the one interface that it had to select."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.findings import Rule
from cardlint.model.traffic import Side
from cardlint.model.values import Object
from cardlint.model.wording import quote
from cardlint.readers.traffic.calls import Call
from cardlint.rules.card.clients import NO_INTERFACE
from cardlint.rules.card.interfaces import patch_version
from cardlint.rules.traffic.payload import Objection, Payload
from cardlint.spec import terms
from cardlint.spec.addresses import address
from cardlint.spec.card import Card, Interface
from cardlint.spec.clients import BindingVersion
from cardlint.spec.operations import BAD_VERSION

WRONG_INTERFACE = Rule(id="wrong-interface", level="error", layer="capability", section="§8.3.2")
WRONG_URL = Rule(id="wrong-url", level="error", layer="capability", section="§8.3.2")
WRONG_TENANT = Rule(id="wrong-tenant", level="error", layer="capability", section="§8.3.2")
VERSION_HEADER = Rule(id="version-header", level="error", layer="capability", section="§3.6.1")


class Choice(NamedTuple):
    """The interface that a call had to use, or why it is held, beside what the request used."""

    call: Call
    selected: Interface | None
    observed: Object
    hold: str | None


def spoken_version(call: Call) -> str:
    """The version that a request is written in: its dialect's, or its header's where that is of the same dialect."""
    header = call.version
    stated = terms.major_minor(header.value) if header else None
    return stated if stated and terms.is_old(stated) == call.is_old else "0.3" if call.is_old else "1.0"


def check_version_header(call: Call, request: Side) -> Iterator[Objection]:
    header, wanted = call.version, spoken_version(call)
    if not call.operation or (not header and request.headers is None):
        return
    stated = header.value if header else ""
    if terms.major_minor(stated or "0.3") != wanted:
        found = (
            f"is {quote(stated)}" if stated else "is empty, which means 0.3" if header else "is absent, which means 0.3"
        )
        message = (
            f"A2A-Version {found}, and this request is written in {wanted}. Send A2A-Version: {wanted}, or the agent "
            f"may return {BAD_VERSION.name}."
        )
        path = header.path if header else (*request.headers_path, "A2A-Version")
        yield Objection(VERSION_HEADER.at(path, message), (BAD_VERSION,))
    elif header and stated and stated != wanted:
        finding = patch_version(stated, wanted, header.path)
        yield Objection(finding if request.header("a2a-version") else finding._replace(fix=()))


def calls_someone_else(call: Call, card: Card) -> bool:
    """Whether the recorded host is neither loopback nor any interface's."""
    target = address(call.base) if call.base else None
    if not target or not target.host or target.reach in ("loopback", "wildcard"):
        return False
    hosts = [address(interface.url) for interface in card.interfaces]
    return bool(hosts) and all(host is not None and host.host != target.host for host in hosts)


def check_selection(
    call: Call, payload: Payload | None, card: Card, name: str, supports: tuple[BindingVersion, ...]
) -> tuple[Choice, list[Objection]]:
    """`name` is what findings call the card. With no `supports`, the client speaks what its request does."""
    spoken = BindingVersion(call.binding, spoken_version(call))
    # 0.2 has the methods of 0.3, and neither has to name its version.
    own = [spoken, spoken._replace(version="0.2")] if call.is_old else [spoken]
    selected = card.select(supports or own)
    in_body = payload.value.get("tenant", "") if payload else ""
    in_path, url = _split_tenant(call, selected)
    header = call.version
    observed = {"url": url, "protocolBinding": call.binding}
    if call.request and (header or call.request.headers is not None):
        observed["protocolVersion"] = (header.value if header else "") or "0.3"
    observed = {key: value for key, value in {**observed, "tenant": in_path or in_body}.items() if value}
    if not selected:
        hold = card.hold_reason(supports or [spoken])
        is_version = not supports and any(one.binding_version.binding == call.binding for one in card.interfaces)
        advice = f"The agent must return {BAD_VERSION.name}." if is_version else "Hold the call, or add the interface."
        path = header.path if header and is_version else call.named_by
        finding = NO_INTERFACE.at(path, f"No interface of {name} fits this call: {hold}. {advice}")
        return Choice(call, None, observed, hold), [Objection(finding, (BAD_VERSION,) if is_version else ())]
    entry = f"interface {selected.position} of {name}"
    choice, findings = Choice(call, selected, observed, None), []
    if selected.binding_version not in own:
        message = f"This request is {quote(str(spoken))}. Its client must use {entry}, {quote(str(selected.binding_version))}."
        return choice, [Objection(WRONG_INTERFACE.at(call.named_by, message))]
    url_path = call.request.url.path if call.request and call.request.url else call.named_by
    if url and not _is_at(url, selected.url):
        findings.append(WRONG_URL.at(url_path, f"This goes to {quote(url)}. Use {entry}: {quote(selected.url)}."))
    # A tenant may be in a path that was not recorded, or that a variable hides.
    is_visible = payload is not None and (call.binding != terms.REST or (bool(url and address(url)) and not findings))
    for tenant, path in [(in_path, url_path)] * bool(in_path) + [
        (in_body, payload.at("tenant") if payload else url_path)
    ]:
        is_wrong = tenant != selected.tenant and (tenant or (is_visible and not in_path))
        if is_wrong and not call.is_old and not terms.is_variable(tenant):
            wanted = f'send "tenant": {quote(selected.tenant)}' if selected.tenant else 'leave "tenant" out'
            found = f"The tenant is {quote(tenant)}" if tenant else "The request has no tenant"
            findings.append(WRONG_TENANT.at(path, f"{found}. For {entry}, {wanted}."))
            break
    return choice, [Objection(finding) for finding in findings]


def check_bare_tenant(payload: Payload, card: Card, name: str) -> Iterator[Objection]:
    """A request object with no binding could be for any interface, so its tenant need only be one of theirs."""
    tenant = payload.value.get("tenant")
    if tenant and all(interface.tenant != tenant for interface in card.interfaces):
        message = f"No interface of {name} has the tenant {quote(tenant)}. Use the selected one's, or leave it out."
        yield Objection(WRONG_TENANT.at(payload.at("tenant"), message))


def _split_tenant(call: Call, selected: Interface | None) -> tuple[str, str | None]:
    """HTTP+JSON may put the tenant in the path, after the interface's URL. Gives that tenant and the URL before it."""
    if call.binding != terms.REST or not call.base or not selected or call.is_old:
        return "", call.base
    rest, _, last = call.base.rpartition("/")
    tenant = address(f"/{last}")
    if tenant and address(rest) and not _is_at(call.base, selected.url) and _is_at(rest, selected.url):
        return tenant.path[1:], rest
    return "", call.base


def _is_at(url: str, interface_url: str) -> bool:
    """True too where either cannot be judged: a variable, a template, or a URL that has its own finding."""
    used, wanted = address(url), address(interface_url)
    if terms.is_variable(url) or terms.is_template(interface_url) or not used or not wanted:
        return True
    if not used.host or used.reach in ("loopback", "wildcard"):
        return used.path == wanted.path or (not used.scheme and bool(used.host))
    return used.endpoint == wanted.endpoint or (not (used.scheme and wanted.scheme) and used[1:3] == wanted[1:3])
