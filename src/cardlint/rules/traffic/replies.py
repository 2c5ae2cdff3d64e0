"""The shape of a response: its envelope, its errors, and each result or event."""

from collections.abc import Sequence

from cardlint.model.findings import Finding, Rule
from cardlint.model.traffic import Side
from cardlint.model.values import MISSING, Json, Node
from cardlint.model.wording import quote
from cardlint.readers.recognise import is_card
from cardlint.readers.traffic import objects
from cardlint.readers.traffic.calls import Call, is_rpc_response
from cardlint.rules import text
from cardlint.rules.card import interfaces, leftovers
from cardlint.rules.card.check import check_card
from cardlint.rules.traffic import envelope
from cardlint.rules.traffic.envelope import ENVELOPE, Refusal
from cardlint.rules.traffic.payload import Payload, Shapes
from cardlint.rules.traffic.requests import old_rest_note
from cardlint.spec import operations, terms

REPLY_SHAPE = Rule(id="reply-shape", level="error", layer="traffic", section="§3.1")

_WRAPPER_OF = {definition: key for key, definition in objects.WRAPPERS.items()}
_WRAPPING = ("SendMessageResponse", "StreamResponse")
# A recorded extended card is a recording: where it was made is no fault, and its text is read with the rest.
_NOT_IN_RECORDINGS = (interfaces.LOOPBACK_URL, interfaces.PRIVATE_URL, leftovers.DUAL_VERSION_CARD, text.SECRET)


class Reply:
    """`results` are unwrapped: Tasks, Messages, events and so on. None stands for one that could not be read."""

    def __init__(self, call: Call, response: Side, shapes: Shapes) -> None:
        self.results: list[Payload | None] = []
        self.findings: list[Finding] = []
        self.refusal: Refusal | None = None
        self._call, self._shapes = call, shapes
        operation, status = call.operation, response.status.value if response.status else None
        nodes = response.payloads if response.is_whole else ()
        self.is_stream = operation.streams if operation else response.events is not None
        if response.body and isinstance(response.body.value, list) and self.is_stream:
            nodes = response.body.items()
        if response.events is not None and not self.is_stream and operation:
            self.findings.append(REPLY_SHAPE.at(response.path, f"{operation.name} returns one result, not a stream."))
        if call.binding == terms.JSONRPC and (status in (None, 200) or any(is_rpc_response(n.value) for n in nodes)):
            self._read_rpc(nodes)
        elif response.is_whole and envelope.is_failure(response, call.binding == terms.GRPC):
            self._read_status(response, response.body)
        else:
            for node in nodes:
                if isinstance(node.value, dict) and "error" in node.value:
                    self._read_status(response._replace(status=None), node)
                elif call.binding and is_rpc_response(node.value):
                    message = f'Only JSON-RPC has an envelope. Over {call.binding}, send the value of "result" alone.'
                    self.findings.append(REPLY_SHAPE.at(node.path, message))
                    self.results.append(None)
                else:
                    self._read_result(node)

    def _read_status(self, response: Side, body: Node | None) -> None:
        call = self._call
        is_judged = not call.is_old and call.binding != terms.JSONRPC
        self.refusal, findings = envelope.read_status_error(response, body, call.binding == terms.GRPC, is_judged)
        self.findings += findings

    def _read_rpc(self, nodes: Sequence[Node]) -> None:
        request = self._call.request
        wanted_id = request.body.get("id").value if request and request.body else None
        for node in nodes:
            if node.value is MISSING:
                self.results.append(None)
            elif not is_rpc_response(node.value) and not (isinstance(node.value, dict) and "result" in node.value):
                message = 'A JSON-RPC reply is an envelope: {"jsonrpc": "2.0", "id": …, "result": …}.'
                self.findings.append(ENVELOPE.at(node.path, message))
                self.results.append(None)
            else:
                self.findings += envelope.check_reply_envelope(node, wanted_id)
                wanted_id = node.value.get("id") if wanted_id is None else wanted_id
                if node.value.get("error") is not None:
                    self.refusal, findings = envelope.read_rpc_error(node.get("error"), self._call.is_old)
                    self.findings += findings
                elif "result" in node.value:
                    self._read_result(node.get("result"))

    def _definition(self, value: Json) -> str:
        operation, is_old = self._call.operation, self._call.is_old
        if operation:
            return operation.old_response if is_old else operation.response
        if is_card(value):
            return "AgentCard"
        if self.is_stream:
            return operations.EVENT if is_old else "StreamResponse"
        return objects.definition_of(value) or ""

    def _read_result(self, node: Node) -> None:
        definition, is_old = self._definition(node.value), self._call.is_old
        if node.value is MISSING:
            self.results.append(None)
        elif is_old and self._call.binding == terms.REST and not objects.is_old_object(node.value):
            self.findings.append(old_rest_note(self._call))
        elif definition == "AgentCard":
            self._read_card(node)
        elif definition.endswith("[]") and isinstance(node.value, list):
            self.results += [self._check(item, definition[:-2]) for item in node.items()]
        elif definition.endswith("[]"):
            self.findings.append(REPLY_SHAPE.at(node.path, f"In 0.3 this result is an array of {definition[:-2]}."))
        elif is_old and definition in (operations.EVENT, operations.RESULT, *_WRAPPING):
            self.results.append(self._read_old_event(node, definition == operations.RESULT))
        elif definition in _WRAPPING:
            self.results.append(self._read_wrapped(node, definition))
        elif definition == "Task" and objects.wrapper_key(node.value) == "task":
            self.findings.append(REPLY_SHAPE.at(node.path, 'This operation returns the Task itself. Remove "task".'))
            self.results.append(self._check(node.members()[0][1], definition))
        elif definition:
            self.results.append(self._check(node, definition))

    def _check(self, node: Node, definition: str) -> Payload:
        payload, findings = self._shapes.check(node, definition, self._call.is_old)
        self.findings += findings
        return payload

    def _read_card(self, node: Node) -> None:
        self._shapes.first = self._shapes.first or ("AgentCard", self._call.is_old)
        options = self._shapes.options._replace(checks_as_0_3=self._call.is_old, clients=(), is_published=False)
        checked = check_card(node.value, options._replace(keys=None, require_signature=False))
        place, is_signed = node.path.__add__, bool(node.get("signatures").value)
        self._shapes.schema_errors += [error._replace(path=place(error.path)) for error in checked.schema_errors]
        kept = (finding for finding in checked.findings if finding.rule not in _NOT_IN_RECORDINGS)
        self.findings += [(finding._replace(fix=()) if is_signed else finding).moved(place) for finding in kept]

    def _read_wrapped(self, node: Node, definition: str) -> Payload | None:
        allowed = list(objects.WRAPPERS)[: 4 if definition == "StreamResponse" else 2]
        bare = None if objects.wrapper_key(node.value) else objects.definition_of(node.value)
        if bare and _WRAPPER_OF.get(bare) in allowed:
            wrapper = _WRAPPER_OF[bare]
            message = f'In 1.0 this {bare} is wrapped: write {{"{wrapper}": {{…}}}}.'
            self.findings.append(REPLY_SHAPE.at(node.path, message))
            return self._check(node, bare)
        payload = self._check(node, definition)
        key = next((key for key in allowed if key in payload.value), None)
        return payload.member(objects.WRAPPERS[key], key) if key else None

    def _read_old_event(self, node: Node, is_result: bool) -> Payload | None:
        kinds = list(operations.OLD_KINDS)[: 2 if is_result else 4]
        kind = node.get("kind").value
        definition = operations.OLD_KINDS[kind] if kind in kinds else objects.definition_of(node.value)
        if definition in [operations.OLD_KINDS[one] for one in kinds]:
            return self._check(node, str(definition))
        message = f'In 0.3 this is a bare object whose "kind" is one of {quote(kinds)}.'
        self.findings.append(REPLY_SHAPE.at(node.path, message))
        return None
