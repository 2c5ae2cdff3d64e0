"""The version of a call: its header, its dialect, and a retry at an older one."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.findings import Rule
from cardlint.model.values import Json
from cardlint.model.wording import quote
from cardlint.readers.traffic import signs
from cardlint.readers.traffic.call import Call
from cardlint.rules.card.interfaces import patch_version
from cardlint.rules.traffic import urls
from cardlint.rules.traffic.agent_card import AgentCard
from cardlint.rules.traffic.context import CallContext, RequestFault
from cardlint.spec import errors, terms, versions
from cardlint.spec.operations import OLD_PATH_PREFIX, Operation

LEGACY_TRAFFIC = Rule(id="legacy-traffic", level="error", layer="traffic", section="§A.2")
VERSION_HEADER = Rule(id="version-header", level="error", layer="capability", section="§3.6.1")
VERSION_FALLBACK = Rule(id="version-fallback", level="error", layer="capability", section="§3.6.3")


def in_dialect_of_interface(call: Call, card: AgentCard) -> Iterator[Call]:
    """Yields the call in the other dialect, where only its card can tell whether /v1 is 0.3's or the interface's."""
    if call.binding != terms.REST or not call.verbs or not call.request or call.base is None:
        return
    if (call.version and call.version.value) or (call.is_old and signs.body_of(call.request)):
        return
    if call.is_old:
        other = call._replace(is_old=False, base=call.base + OLD_PATH_PREFIX)
    else:
        other = call._replace(is_old=True, base=call.base.removesuffix(OLD_PATH_PREFIX))
    if other.base != call.base and _has_interface_for(other, card) and not _has_interface_for(call, card):
        yield other


def _has_interface_for(call: Call, card: AgentCard) -> bool:
    for interface in card.card.interfaces:
        binding, version = interface.binding_version
        if binding == terms.REST and versions.is_old(version) == call.is_old and urls.is_at(call.base, interface.url):
            return True
    return False


def check_dialect(context: CallContext) -> Iterator[RequestFault]:
    call, card = context.call, context.card
    if not call.is_old or context.settings.checks_as_0_3 or (card and card.card.offers_old):
        return
    if call.operation is None and call.binding and call.request:
        return  # A request that names no operation has a finding for that.
    reason = f"{card.name} offers no 0.3 interface" if card else "no card is known to offer 0.3"
    advice = f"{call.operation.name} with A2A-Version: 1.0" if call.operation else 'no "kind", and enums like ROLE_USER'
    message = f'This is 0.3 traffic, and {reason}. Write it as 1.0 ({advice}), or set protocol = "0.3" in the config.'
    right_errors = (errors.VERSION_NOT_SUPPORTED, errors.METHOD_NOT_FOUND)
    yield RequestFault(LEGACY_TRAFFIC.at(call.named_by, message), right_errors, predicts_refusal=False)


def check_version_header(context: CallContext) -> Iterator[RequestFault]:
    call = context.call
    request, header = call.request, call.version
    if not call.operation or not request or (not header and request.headers is None):
        return
    if call.is_old and (context.settings.checks_as_0_3 or (context.card and context.card.card.is_old)):
        return  # An agent that knows only 0.3 reads no such header.
    stated, wanted = header.value if header else "", context.spoken.version
    if stated == wanted:
        return
    if versions.major_minor(stated or "0.3") != wanted:
        found = f"is {quote(stated)}" if stated else f"is {'empty' if header else 'absent'}, which means 0.3"
        message = (
            f"A2A-Version {found}, and this request is written in {wanted}. Send A2A-Version: {wanted}, or the agent "
            f"may return {errors.VERSION_NOT_SUPPORTED.name}."
        )
        path = header.path if header else (*request.headers_path, "A2A-Version")
        right_errors = (
            (errors.VERSION_NOT_SUPPORTED, errors.METHOD_NOT_FOUND) if stated else (errors.VERSION_NOT_SUPPORTED,)
        )
        yield RequestFault(VERSION_HEADER.at(path, message), right_errors)
    elif header and stated:
        finding = patch_version(stated, wanted, header.path)
        is_in_query = request.header("a2a-version") is None
        yield RequestFault(finding._replace(fix=()) if is_in_query else finding)


class RefusedVersion(NamedTuple):
    """A call that got VersionNotSupportedError."""

    operation: Operation
    version: str
    parameters: Json


def refused_version(context: CallContext) -> Iterator[RefusedVersion]:
    if context.operation and context.refusal and context.refusal.error is errors.VERSION_NOT_SUPPORTED:
        parameters = context.request.value if context.request else None
        yield RefusedVersion(context.operation, context.spoken.version, parameters)


def check_fallback(context: CallContext, refused: RefusedVersion) -> Iterator[RequestFault]:
    """`refused` is the call just before this one."""
    if context.operation is not refused.operation:
        return
    version = context.spoken.version
    if versions.version_order(version) >= versions.version_order(refused.version):
        return
    # A test may try a version that does not exist, and then go on to other calls.
    if refused.version in versions.NAMES or (context.request and context.request.value == refused.parameters):
        message = (
            f"This retries at {version} after {errors.VERSION_NOT_SUPPORTED.name} for {refused.version}, which loses "
            "features in silence. Report the error, and do not retry."
        )
        path = context.call.version.path if context.call.version else context.call.named_by
        yield RequestFault(VERSION_FALLBACK.at(path, message))
