"""Whether a card's flags allow a call, and whether the agent serves what its card offers."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Path
from cardlint.rules.traffic.context import RESPONSE_CHECKS, CallContext, Refusal, RequestFault, refused_call
from cardlint.rules.traffic.extensions import REQUIRED_EXTENSION
from cardlint.rules.traffic.webhooks import push_config_of
from cardlint.spec import errors, operations, terms

UNDECLARED_CAPABILITY = Rule(id="undeclared-capability", level="error", layer="capability", section="§3.3.4")
CAPABILITY_REFUSED = Rule(id="capability-refused", level="error", layer="capability", section="§3.3.4")
INTERFACE_NOT_SERVED = Rule(id="interface-not-served", level="error", layer="capability", section="§3.6.2, §8.3.1")
UNDECLARED_AUTHENTICATION = Rule(id="undeclared-authentication", level="error", layer="capability", section="§7.3")

_NOT_SUPPORTED = (errors.UNSUPPORTED_OPERATION, errors.PUSH_NOT_SUPPORTED, errors.EXTENDED_CARD_NOT_CONFIGURED)


class _Use(NamedTuple):
    """A capability that a request uses."""

    flag: str
    path: Path
    subject: str
    """What uses it, as the start of a sentence."""


def _uses(context: CallContext) -> Iterator[_Use]:
    operation = context.operation
    if operation and operation.capability:
        yield _Use(flag=operation.capability, path=context.call.named_by, subject=operation.name)
    if context.message and (config := push_config_of(context)):
        yield _Use(flag="pushNotifications", path=config.at(), subject="A push notification config")


def check_flags(context: CallContext) -> Iterator[RequestFault]:
    if context.card is None:
        return
    for use in _uses(context):
        if not context.card.card.provides(use.flag):
            error = errors.REFUSALS[use.flag]
            answer = "refuse the call" if context.right_errors(error) == errors.ERRORS else f"return {error.name}"
            message = (
                f'{use.subject} needs "{use.flag}": true in the capabilities of {context.card.name}. Without it the '
                f"agent must {answer}."
            )
            yield RequestFault(UNDECLARED_CAPABILITY.at(use.path, message), context.right_errors(error))


def _is_optional(context: CallContext) -> bool:
    return context.call.is_old and context.operation is operations.LIST_TASKS


def _finished_task_explains(context: CallContext) -> bool:
    """An agent gives UnsupportedOperationError for a task that has ended, and for one that it cannot cancel."""
    operation = context.operation
    if operation is operations.CANCEL_TASK:
        return True
    if operation is None or not (operation.sends_message or operation is operations.SUBSCRIBE_TO_TASK):
        return False
    if context.request is None:
        return True
    return bool(context.task_id) and context.task_id not in context.memory.missing_tasks


@RESPONSE_CHECKS.check(each=refused_call)
def check_declared_capability(subject: tuple[CallContext, Refusal]) -> Iterator[Finding]:
    context, refusal = subject
    if not context.card or not context.operation or not context.is_allowed_by_card:
        return
    flags = [use.flag for use in _uses(context)]
    if refusal.error is errors.PUSH_NOT_SUPPORTED and "pushNotifications" in flags:
        flags = ["pushNotifications"]
    elif refusal.error in _NOT_SUPPORTED:
        if refusal.error is errors.UNSUPPORTED_OPERATION and _finished_task_explains(context):
            return
    elif not (context.operation.capability and context.is_addressed_rightly and _lacks_operation(context, refusal)):
        return
    if flags:
        message = (
            f'{context.card.name} declares "{flags[0]}", and the agent answers {context.operation_name} with '
            f"{refusal.label}. Support it in the server, or remove the flag from the card."
        )
        yield CAPABILITY_REFUSED.at(refusal.path, message)


def _lacks_endpoint(context: CallContext, refusal: Refusal) -> bool:
    """JSON-RPC has one URL for all its methods, so a call that is not routed says nothing of its method."""
    return refusal.is_unrouted and context.call.binding == terms.JSONRPC


def _lacks_operation(context: CallContext, refusal: Refusal) -> bool:
    if _lacks_endpoint(context, refusal):
        return False
    if refusal.status == 405:
        # Servers take either of two verbs for subscribing, and 0.3's SDK serves push configs with no DELETE.
        return not context.call.is_old and context.operation is not operations.SUBSCRIBE_TO_TASK
    return refusal.status == 501 or refusal.errors == (errors.METHOD_NOT_FOUND,)


@RESPONSE_CHECKS.check(each=refused_call)
def check_interface_is_served(subject: tuple[CallContext, Refusal]) -> Iterator[Finding]:
    context, refusal = subject
    if not (context.card and context.is_allowed_by_card and context.is_addressed_rightly) or _is_optional(context):
        return
    if context.interface and (problem := _interface_problem(context, refusal)):
        offer = f"{context.card.name} offers {context.interface.binding_version}"
        yield INTERFACE_NOT_SERVED.at(refusal.path, f"{offer}, and {problem}")


def _interface_problem(context: CallContext, refusal: Refusal) -> str | None:
    """The rest of a sentence that says what the agent did, and a sentence that says what to do."""
    assert context.operation is not None
    answer = f"answers {context.operation_name} with {refusal.label}"
    if refusal.is_unrouted and not refusal.errors:
        return f"its URL {answer}, a redirect, which clients do not follow. Write the final URL in the card."
    if refusal.error is errors.VERSION_NOT_SUPPORTED:
        request = context.call.request
        if request is None or (request.headers is None and not context.call.version):
            return None  # The fixture does not show which version was asked for.
        return f"the agent {answer}. Serve that version, or write the one that it speaks in the card."
    is_about_capability = context.operation.capability or refusal.error in _NOT_SUPPORTED
    if is_about_capability and next(_uses(context), None) and not _lacks_endpoint(context, refusal):
        return None  # What is refused is the capability.
    if refusal.is_unrouted:
        return f"its URL {answer}. Serve the interface there, or correct its URL and binding in the card."
    is_unsupported = refusal.error is errors.UNSUPPORTED_OPERATION or refusal.status == 501
    if refusal.error is errors.METHOD_NOT_FOUND or (is_unsupported and not _finished_task_explains(context)):
        return f"the agent {answer}. Serve all of that version, or write the one that it speaks in the card."
    return None


@RESPONSE_CHECKS.check(each=refused_call)
def check_authentication_is_declared(subject: tuple[CallContext, Refusal]) -> Iterator[Finding]:
    context, refusal = subject
    card = context.card
    if refusal.status != 401 or not card or not (context.is_allowed_by_card and context.is_addressed_rightly):
        return
    if not card.card.value.get("securitySchemes"):
        message = (
            f"The agent asks for credentials with {refusal.label}, and {card.name} declares no scheme, so clients "
            'cannot know what to send. Add "securitySchemes" and "securityRequirements" to the card.'
        )
        yield UNDECLARED_AUTHENTICATION.at(refusal.path, message)


@RESPONSE_CHECKS.check(each=refused_call)
def check_required_extension_is_declared(subject: tuple[CallContext, Refusal]) -> Iterator[Finding]:
    context, refusal = subject
    request, card = context.call.request, context.card
    if refusal.error is not errors.EXTENSION_REQUIRED or not card or not context.is_allowed_by_card:
        return
    if context.operation and request and request.headers is not None:
        message = (
            f"The call activates every extension that {card.name} requires, and still gets {refusal.label}. Declare "
            'the extension that the agent needs in the card, with "required": true.'
        )
        yield REQUIRED_EXTENSION.at(refusal.path, message)
