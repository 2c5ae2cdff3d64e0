"""The shape of a request: its method or route, and its parameters."""

from collections.abc import Iterator

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.traffic import Side
from cardlint.model.values import Json, Node, Path
from cardlint.model.wording import closest, fold, listed, quote
from cardlint.readers.recognise import is_card
from cardlint.readers.traffic import objects
from cardlint.readers.traffic.calls import Call
from cardlint.rules.policy import NOT_CHECKED
from cardlint.rules.traffic.envelope import check_envelope
from cardlint.rules.traffic.payload import Objection, Payload, Shapes
from cardlint.spec import operations, terms
from cardlint.spec.operations import BAD_PARAMS, BAD_REQUEST, NO_METHOD, Operation
from cardlint.spec.table import table

UNKNOWN_OPERATION = Rule(id="unknown-operation", level="error", layer="traffic", section="§5.3")
CARD_AS_MESSAGE = Rule(id="card-as-message", level="error", layer="traffic", section="§4.1.4")
VALUE_RANGE = Rule(id="value-range", level="error", layer="traffic", section="§3.1.4, §3.2.4")

_OLD_NAMES = {"SendMessageRequest": "MessageSendParams"}


def check_request(call: Call, request: Side, shapes: Shapes) -> tuple[Payload | None, list[Objection]]:
    body = request.body
    objections = [Objection(finding, (NO_METHOD, BAD_REQUEST)) for finding in _check_operation(call, request)]
    if call.binding == terms.JSONRPC and body:
        objections += [Objection(finding, (BAD_REQUEST,)) for finding in check_envelope(body, ("method", "params"))]
        body = Node({} if body.value.get("params") is None else body.value["params"], (*body.path, "params"))
    definition = _definition(call, body)
    if not definition or not request.is_whole:
        return None, objections
    if (
        call.is_old
        and call.binding == terms.REST
        and not (body and objects.is_old_object(body.value) and definition == "MessageSendParams")
    ):
        return None, [*objections, Objection(old_rest_note(call))] if body else objections
    if not body and (call.binding != terms.REST or definition in ("SendMessageRequest", "TaskPushNotificationConfig")):
        return None, objections
    body = body or Node({}, call.named_by)
    card = next((node for node in (body, body.get("message")) if is_card(node.value)), None)
    if card:
        message = "This is an Agent Card, and a card is fetched, never sent. Send a Message: messageId, role and parts."
        return None, [*objections, Objection(CARD_AS_MESSAGE.at(card.path, message), (BAD_PARAMS, BAD_REQUEST))]
    payload, findings = _check_parameters(call, body, definition, shapes)
    findings += _check_ranges(payload)
    return payload, objections + [Objection(finding, (BAD_PARAMS, BAD_REQUEST)) for finding in findings]


def old_rest_note(call: Call) -> Finding:
    message = "The shape of 0.3 HTTP+JSON bodies in ProtoJSON is not checked: the 0.3 schema covers its JSON-RPC form."
    return NOT_CHECKED.at(call.named_by, message)


def _definition(call: Call, body: Node | None) -> str | None:
    if call.operation:
        return call.operation.old_request if call.is_old else call.operation.request
    definition = objects.definition_of(body.value) if body else None
    return _OLD_NAMES.get(definition or "", definition) if call.is_old else definition


def _check_operation(call: Call, request: Side) -> Iterator[Finding]:
    if call.operation and call.binding == terms.REST and request.method:
        if request.method.value.upper() not in call.operation.verbs.split():
            uses = listed(f"{verb} for {one.name}" for one in call.operation.namesakes for verb in one.verbs.split())
            message = f"{call.operation.route} does not take {quote(request.method.value)}. Use {uses}."
            yield UNKNOWN_OPERATION.at(request.method.path, message)
    elif call.binding == terms.JSONRPC and request.method and request.method.value.upper() != "POST":
        yield UNKNOWN_OPERATION.at(
            request.method.path, f"JSON-RPC calls are POSTed, not {quote(request.method.value)}."
        )
    if call.operation or not call.binding:
        return
    if call.binding == terms.REST:
        yield UNKNOWN_OPERATION.at(call.named_by, "No operation has this path. POST a message to …/message:send.")
        return
    named = request.body.get("method") if call.binding == terms.JSONRPC and request.body else request.method
    name = named.value if named and isinstance(named.value, str) else ""
    meant = operations.RETIRED_METHODS.get(name) or closest(name, tuple(operations.BY_NAME))
    advice = f'Write "{meant}".' if meant else f"Write {listed(operations.BY_NAME)}."
    fix = [Edit("set", call.named_by, meant)] if meant and fold(meant) == fold(name) else []
    yield UNKNOWN_OPERATION.at(call.named_by, f"A2A has no method {quote(name)}. {advice}", *fix)


def _check_parameters(call: Call, body: Node, definition: str, shapes: Shapes) -> tuple[Payload, list[Finding]]:
    """For HTTP+JSON, the parameters in the path and the query are checked as one object with the body."""
    from_url = _url_parameters(call, call.operation) if call.operation and call.url_values else {}
    if not from_url or not isinstance(body.value, dict):
        return shapes.check(body, definition, call.is_old)
    in_body = set(map(fold, body.value))
    from_url = {key: value for key, value in from_url.items() if fold(key) not in in_body}

    def place(path: Path) -> Path:
        return call.named_by if body.path == call.named_by or (path and path[0] in from_url) else body.path + path

    payload, findings = shapes.check(Node(from_url | body.value, body.path), definition, call.is_old, place)
    return payload, [f._replace(fix=()) if f.path == call.named_by else f for f in findings]


def _url_parameters(call: Call, operation: Operation) -> dict[str, Json]:
    """Other query parameters are a gateway's or a credential's, not the request's."""
    fields, spellings = table().fields[operation.request], table().spellings[operation.request]
    return {
        key: {"true": True, "false": False}.get(value, value) if fields[spellings[fold(key)]] == "boolean" else value
        for key, value in call.url_values
        if fold(key) in spellings and not (terms.is_variable(value) and fields[spellings[fold(key)]] != "string")
    }


def _check_ranges(payload: Payload) -> Iterator[Finding]:
    for owner in (payload, payload.member("", "configuration")):
        if _number(owner.value.get("historyLength"), 0) < 0:
            yield VALUE_RANGE.at(owner.at("historyLength"), '"historyLength" is a count: write 0 or more.')
    if payload.definition == "ListTasksRequest" and not 1 <= _number(payload.value.get("pageSize"), 1) <= 100:
        yield VALUE_RANGE.at(payload.at("pageSize"), '"pageSize" runs from 1 to 100. Ask for more with "pageToken".')


def _number(value: Json, default: float) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return default
