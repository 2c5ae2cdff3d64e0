"""Whether a request's URL, binding, version and tenant all come from the one interface that it had to select."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.findings import Rule
from cardlint.model.guard import peek
from cardlint.model.masking import STARS
from cardlint.model.unknown import Unknown
from cardlint.model.values import Path
from cardlint.model.wording import quote
from cardlint.rules.card.clients import NO_INTERFACE
from cardlint.rules.traffic import urls
from cardlint.rules.traffic.context import CallContext, Refusal, RequestFault
from cardlint.spec import errors, terms
from cardlint.spec.addresses import address
from cardlint.spec.card import Interface
from cardlint.spec.operations import OLD_PATH_PREFIX

WRONG_INTERFACE = Rule(id="wrong-interface", level="error", layer="capability", section="§8.3.2")
WRONG_URL = Rule(id="wrong-url", level="error", layer="capability", section="§8.3.2")
WRONG_TENANT = Rule(id="wrong-tenant", level="error", layer="capability", section="§8.3.2")

_OPEN_HEADERS = ("a2a-version", "a2a-extensions", "x-a2a-extensions", "accept", "content-type")
"""Any other header may be a credential under a card's own name for it."""

Members = tuple[tuple[str, str], ...]


class Choice(NamedTuple):
    """The interface that a call had to use, beside what it used and how it ended. It holds no message content."""

    named_by: Path
    operation: str
    card_name: str
    selected: Interface | None
    hold: str | None
    """With no interface selected, why there is no compatible one."""
    observed: Members
    headers: Members
    refusal: Refusal | None
    succeeded: bool


def _has_interfaces(context: CallContext) -> bool:
    """A card with none has its own finding."""
    return context.card is not None and context.operation is not None and bool(context.card.card.interfaces)


def _used_interface(context: CallContext) -> Interface | None:
    """The selected interface, if the request is of its binding and version."""
    interface = context.interface
    if interface and context.settings.clients and not interface.is_spoken_by(context.own_versions):
        return None
    return interface


def _label(context: CallContext, interface: Interface) -> str:
    assert context.card is not None
    return f"interface {interface.position} of {context.card.name}"


def _url_and_tenant(context: CallContext, interface: Interface) -> tuple[str, str]:
    """The part of the request's URL that stands for the interface, and the tenant that follows it."""
    call = context.call
    if call.base is None:
        return "", ""
    if call.binding != terms.REST or call.is_old:
        return call.base, ""
    return urls.split_tenant(call.base, interface.url)


def _url_path(context: CallContext) -> Path:
    request = context.call.request
    return request.url.path if request and request.url else context.call.named_by


def check_interface(context: CallContext) -> Iterator[RequestFault]:
    if not context.card or not _has_interfaces(context):
        return
    call, card, selected = context.call, context.card, context.interface
    if selected is None:
        reason = card.card.why_no_interface(context.client_versions or [context.spoken])
        has_binding = any(interface.binding_version.binding == call.binding for interface in card.card.interfaces)
        if has_binding and not context.client_versions:
            message = f"{card.name} has no compatible interface: {reason}. The agent must return "
            path = call.version.path if call.version else call.named_by
            finding = NO_INTERFACE.at(path, f"{message}{errors.VERSION_NOT_SUPPORTED.name}.")
            yield RequestFault(finding, (errors.VERSION_NOT_SUPPORTED,))
        else:
            message = f"{card.name} has no compatible interface: {reason}. Do not make the call, or add the interface."
            yield RequestFault(NO_INTERFACE.at(call.named_by, message))
    elif not _used_interface(context):
        message = (
            f"This request is {quote(str(context.spoken))}. Its client must use the first interface that it speaks, "
            f"which is {_label(context, selected)}, {quote(str(selected.binding_version))}."
        )
        yield RequestFault(WRONG_INTERFACE.at(call.named_by, message))


def check_url(context: CallContext) -> Iterator[RequestFault]:
    interface = _used_interface(context)
    if interface is None:
        return
    url, _ = _url_and_tenant(context, interface)
    if url and not urls.is_at(url, interface.url):
        message = f"This goes to {quote(url)}. Use the URL of {_label(context, interface)}, {quote(interface.url)}."
        yield RequestFault(WRONG_URL.at(_url_path(context), message))


def check_tenant(context: CallContext) -> Iterator[RequestFault]:
    interface, request = _used_interface(context), context.request
    if interface is None or context.call.is_old:
        return
    in_body = request.text("tenant") if request else ""
    if request and in_body and in_body != interface.tenant:
        yield _wrong_tenant(context, interface, in_body, path=request.at("tenant"))
    elif context.call.binding == terms.REST:
        url, in_path = _url_and_tenant(context, interface)
        # Where the URL is not recorded or not the interface's, the tenant may be anywhere in it.
        shows_path = bool(url) and address(url) is not None and urls.is_at(url, interface.url)
        if in_path and in_path != interface.tenant:
            yield _wrong_tenant(context, interface, in_path, path=_url_path(context))
        elif request and shows_path and interface.tenant and not in_path and not in_body:
            yield _wrong_tenant(context, interface, "", path=request.at("tenant"))
    elif request and not in_body and interface.tenant:
        yield _wrong_tenant(context, interface, "", path=request.at("tenant"))


def _wrong_tenant(context: CallContext, interface: Interface, tenant: str, *, path: Path) -> RequestFault:
    if f"/{tenant}" == OLD_PATH_PREFIX and path == _url_path(context):
        message = "/v1 is the prefix of 0.3's paths, and a 1.0 agent takes it for a tenant. Remove it."
    else:
        found = f"The tenant is {quote(tenant)}" if tenant else "The request has no tenant"
        wanted = f'send "tenant": {quote(interface.tenant)}' if interface.tenant else 'leave "tenant" out'
        message = f"{found}. For {_label(context, interface)}, {wanted}."
    return RequestFault(WRONG_TENANT.at(path, message))


def check_tenant_of_bare_request(context: CallContext) -> Iterator[RequestFault]:
    """A request object with no binding could be for any interface, so its tenant need only be one of theirs."""
    card, request = context.card, context.request
    if context.operation or not card or not request or not (tenant := request.text("tenant")):
        return
    if all(interface.tenant != tenant for interface in card.card.interfaces):
        message = (
            f"No interface of {card.name} has the tenant {quote(tenant)}. Use the selected one's, or leave it out."
        )
        yield RequestFault(WRONG_TENANT.at(request.at("tenant"), message))


def choice_of(context: CallContext, shared: dict[Members, Members]) -> Iterator[Choice]:
    """A long recording repeats the same few values, so each set of them is kept once, in `shared`."""
    if not context.card or not context.operation or not _has_interfaces(context):
        return
    selected, request = context.interface, context.call.request
    recorded = request.headers if request and request.headers else ()
    headers = tuple([(name, _as_written(node.value) if name in _OPEN_HEADERS else STARS) for name, node in recorded])
    observed = _observed(context)
    yield Choice(
        named_by=context.call.named_by,
        operation=context.operation.name,
        card_name=context.card.name,
        selected=selected,
        hold=None if selected else context.card.card.why_no_interface(context.client_versions or [context.spoken]),
        observed=shared.setdefault(observed, observed),
        headers=shared.setdefault(headers, headers),
        refusal=context.refusal,
        succeeded=context.succeeded,
    )


def _as_written(value: str | Unknown | None) -> str:
    return value.written if isinstance(value, Unknown) else value or ""


def _observed(context: CallContext) -> Members:
    """The request's own URL, binding, version and tenant, as far as the fixture shows them."""
    call, interface = context.call, context.interface
    url, tenant, version = _as_written(call.base), "", ""
    if call.binding == terms.REST and interface and isinstance(call.base, str) and isinstance(interface.url, str):
        url, tenant = _url_and_tenant(context, interface)
    if context.request and not tenant:
        tenant = _as_written(peek(context.request.value, "tenant"))
    if call.version or (call.request and call.request.headers is not None):
        version = _as_written(call.version.value if call.version else "") or "0.3"
    members = (("url", url), ("protocolBinding", call.binding), ("protocolVersion", version), ("tenant", tenant))
    return tuple([member for member in members if member[1]])
