"""Whether a request's method, path and verb name an operation."""

from collections.abc import Iterator

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.wording import fold, listed, quote
from cardlint.readers.traffic import signs
from cardlint.rules.policy import NOT_CHECKED
from cardlint.rules.traffic.context import CallContext, RequestFault
from cardlint.rules.traffic.extensions import activated_extensions
from cardlint.spec import errors, operations, terms

UNKNOWN_OPERATION = Rule(id="unknown-operation", level="error", layer="traffic", section="§5.3")

_RIGHT_ERRORS = (errors.METHOD_NOT_FOUND, errors.INVALID_REQUEST)


def check_verb(context: CallContext) -> Iterator[RequestFault]:
    call = context.call
    verb = call.request.method if call.request else None
    if not verb or not call.verbs or verb.value.upper() in call.verbs:
        return
    endpoint = call.name if call.binding == terms.REST else "A JSON-RPC endpoint"
    message = f"{endpoint} does not take {quote(verb.value)}. Use {listed(call.verbs)}."
    yield RequestFault(UNKNOWN_OPERATION.at(verb.path, message), _RIGHT_ERRORS)


def check_name(context: CallContext) -> Iterator[RequestFault]:
    call = context.call
    has_route = call.binding == terms.REST and bool(call.verbs)
    if call.operation or call.name is None or has_route:
        return
    finding = _unknown_path(context, call.name) if call.binding == terms.REST else _unknown_method(context, call.name)
    if finding:
        yield RequestFault(finding, _RIGHT_ERRORS)


def _activates_an_extension(context: CallContext) -> bool:
    """An extension may add methods and paths of its own, which are not ours to judge."""
    return bool(context.call.request and activated_extensions(context.call.request))


def _unknown_path(context: CallContext, path_end: str) -> Finding | None:
    call = context.call
    assert call.request is not None
    last_step = path_end.rpartition("/")[2]
    if meant := signs.meant_path(path_end):
        return UNKNOWN_OPERATION.at(call.named_by, f"No operation has this path. End it with {quote(meant)}.")
    if _activates_an_extension(context):
        return None
    if context.request:
        return UNKNOWN_OPERATION.at(call.named_by, "No operation has this path. POST a message to …/message:send.")
    status = call.response.status.value if call.response and call.response.status else None
    if status in range(200, 400) or not last_step:
        message = "This request has an A2A header, but its path is no operation's, so it was not checked."
        return NOT_CHECKED.at(call.named_by, message)
    routes = listed(dict.fromkeys(operation.route for operation in operations.OPERATIONS))
    return UNKNOWN_OPERATION.at(
        call.named_by, f"No operation has this path. After the interface's URL, write {routes}."
    )


def _unknown_method(context: CallContext, name: str) -> Finding | None:
    call = context.call
    meant = signs.meant_method(name.strip())
    is_misspelt = meant is not None and fold(name) in (fold(meant.name), fold(meant.old_method))
    if not is_misspelt and name not in operations.BY_RETIRED_METHOD and _activates_an_extension(context):
        return None
    uses_old_names = call.binding == terms.JSONRPC and _is_for_old_agent(context)
    if meant is None:
        names = operations.BY_OLD_METHOD if uses_old_names else operations.BY_NAME
        return UNKNOWN_OPERATION.at(call.named_by, f"A2A has no method {quote(name)}. Write {listed(names)}.")
    right = meant.old_method if uses_old_names else meant.name
    finding = UNKNOWN_OPERATION.at(call.named_by, f'A2A has no method {quote(name)}. Write "{right}".')
    is_own_value = call.named_by[-1:] == ("method",)
    if is_own_value and fold(right) == fold(name):
        return finding._replace(fix=(Edit("set", call.named_by, right),))
    return finding


def _is_for_old_agent(context: CallContext) -> bool:
    if context.settings.checks_as_0_3 or (context.card and context.card.card.is_old):
        return True
    return context.call.is_old and context.card is not None and context.card.card.offers_old
