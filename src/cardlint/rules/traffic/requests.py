"""Reads a request's parameters and checks their shape, and what is wrong with a request whatever its card says."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.guard import peek
from cardlint.model.unknown import Unknown
from cardlint.model.values import Json, Node, Object, Path
from cardlint.model.wording import fold, quote
from cardlint.readers.recognise import is_card
from cardlint.readers.traffic import objects
from cardlint.readers.traffic.call import Call
from cardlint.rules.traffic import envelope
from cardlint.rules.traffic.context import CallContext, RequestFault
from cardlint.rules.traffic.payload import Payload, differ, whole_number
from cardlint.rules.traffic.shapes import Form, Shapes, form_of, messages_of
from cardlint.rules.traffic.tasks import TASK_IDENTITY
from cardlint.rules.traffic.variables import known
from cardlint.spec import errors, operations, terms
from cardlint.spec.old_proto import old_proto_table
from cardlint.spec.table import table

CARD_AS_MESSAGE = Rule(id="card-as-message", level="error", layer="traffic", section="§4.1.4")
VALUE_RANGE = Rule(id="value-range", level="error", layer="traffic", section="§3.1.4, §3.2.4")
BODY_ON_GET = Rule(id="body-on-get", level="error", layer="traffic", section="§11.5")

_PAGE_SIZES = range(1, 101)
_BOOLEANS = {"true": True, "false": False}


def read_request(call: Call, shapes: Shapes) -> tuple[Payload | None, list[Finding]]:
    """The parameters, and what is wrong with their shape. There are none where the fixture does not show them."""
    parameters = _parameters(call)
    if parameters is None:
        return None, []
    form = form_of(call, parameters.value)
    definition = _definition(call, parameters.value, form)
    if not definition:
        return None, []
    for node in (parameters, parameters.get("message")):
        if isinstance(node.value, dict) and "messageId" not in node.value and is_card(node.value):
            message = "This is an Agent Card, which is fetched and never sent. Send a Message: messageId, role, parts."
            return None, [CARD_AS_MESSAGE.at(node.path, message)]
    from_url = _url_parameters(call, definition, form)
    if not from_url or not isinstance(parameters.value, dict):
        return shapes.check(parameters, definition, form)
    return _check_with_url(call, parameters, from_url, definition=definition, form=form, shapes=shapes)


def _parameters(call: Call) -> Node | None:
    request = call.request
    if request is None or not request.is_whole:
        return None
    if call.binding == terms.JSONRPC:
        if not request.body or not objects.is_rpc_request(request.body.value):
            return None
        parameters = request.body.get("params")
        return Node({}, parameters.path) if parameters.value is None else parameters
    if call.binding != terms.REST or call.operation is None:
        return request.body
    needs_body = call.operation.sends_message or call.operation is operations.CREATE_PUSH_CONFIG
    if needs_body or (request.body and "POST" in call.operation.verbs):
        return request.body
    return Node({}, call.named_by)


def _definition(call: Call, parameters: Json, form: Form) -> str:
    is_old_config_call = form == "0.3 ProtoJSON" and call.operation is operations.CREATE_PUSH_CONFIG
    if is_old_config_call and objects.push_config_keys(parameters) == ():
        return "PushNotificationConfig"  # 0.3 describes this body in two ways, and its .NET SDK takes a third.
    if call.operation:
        return messages_of(call.operation, form).request
    if call.binding == terms.JSONRPC and call.name in operations.BY_RETIRED_METHOD:
        return ""  # The parameters are 0.1's too, which is the same mistake.
    definition = objects.definition_of(parameters) or ""
    if definition == "SendMessageRequest":
        return messages_of(operations.SEND_MESSAGE, form).request
    return "" if call.is_old and definition.endswith("Response") else definition


def _url_parameters(call: Call, definition: str, form: Form) -> Object:
    """Those that are fields of the request. The others are a gateway's or a credential's."""
    if not call.url_parameters or form == "0.3":
        return {}
    fields = table() if form == "1.0" else old_proto_table()
    parameters = {}
    for key, value in call.url_parameters:
        if field := fields.spellings[definition].get(fold(key)):
            is_boolean = fields.fields[definition][field] == "boolean" and not isinstance(value, Unknown)
            parameters[key] = _BOOLEANS.get(value, value) if is_boolean else value
    return parameters


def _check_with_url(
    call: Call, body: Node, from_url: Object, *, definition: str, form: Form, shapes: Shapes
) -> tuple[Payload, list[Finding]]:
    """For HTTP+JSON, the parameters in the path and the query are checked as one object with the body."""
    in_body = set(map(fold, body.value))
    from_url = {key: value for key, value in from_url.items() if fold(key) not in in_body}

    def locate(path: Path) -> Path:
        is_in_url = body.path == call.named_by or (path and path[0] in from_url)
        return call.named_by if is_in_url else body.path + path

    payload, findings = shapes.check(Node(from_url | body.value, body.path), definition, form, locate=locate)
    return payload, [finding._replace(fix=()) if finding.path == call.named_by else finding for finding in findings]


def check_envelope(context: CallContext) -> Iterator[RequestFault]:
    call = context.call
    if call.binding != terms.JSONRPC or not call.request or not call.request.body or not call.request.is_whole:
        return
    body = call.request.body
    if objects.is_rpc_request(body.value):
        findings = envelope.check_request_envelope(body, is_old=call.is_old)
    elif call.base is None or call.base.strip():  # It is the URL that makes this a JSON-RPC request.
        findings = envelope.not_a_request(body)
    else:
        return
    for finding in findings:
        yield RequestFault(finding, (*errors.MALFORMED, errors.PARSE_ERROR))


def check_ranges(context: CallContext) -> Iterator[RequestFault]:
    """0.3 states no ranges."""
    request = context.request
    if request is None or context.call.is_old:
        return
    owner = request.member("configuration") if "configuration" in request.value else request
    if "historyLength" in owner.value and (whole_number(owner.value["historyLength"]) or 0) < 0:
        finding = VALUE_RANGE.at(owner.at("historyLength"), '"historyLength" is a count. Write 0 or more.')
        yield RequestFault(finding, errors.MALFORMED)
    if request.definition == "ListTasksRequest":
        page_size = whole_number(request.value.get("pageSize"))
        if page_size is not None and page_size not in _PAGE_SIZES:
            message = '"pageSize" runs from 1 to 100. Ask for more with "pageToken".'
            yield RequestFault(VALUE_RANGE.at(request.at("pageSize"), message), errors.MALFORMED)


def check_body_on_get(context: CallContext) -> Iterator[RequestFault]:
    call = context.call
    request = call.request
    if call.binding != terms.REST or not request or not request.body or not request.method:
        return
    verb = request.method.value.upper()
    if verb in ("GET", "DELETE") and verb in call.verbs and known(request.body.value):
        message = f"A {verb} has no body, and proxies drop one. Put these parameters in the path or the query."
        yield RequestFault(BODY_ON_GET.at(request.body.path, message), errors.MALFORMED)


def check_ids_in_path(context: CallContext) -> Iterator[RequestFault]:
    request = context.request
    for key, in_path in context.call.url_parameters[:1]:
        if request and key in ("id", "taskId") and peek(request.value, key) is not in_path:
            in_body = request.text(key)
            if differ(in_body, in_path):
                context.names_wrong_task = True
                message = f"The body names the task {quote(in_body)} and the path {quote(in_path)}. Use one id."
                yield RequestFault(TASK_IDENTITY.at(request.at(key), message), errors.MALFORMED)
