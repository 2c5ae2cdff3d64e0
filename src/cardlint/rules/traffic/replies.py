"""Reads a response: its envelope or its error, and the shape of each result or event."""

from collections.abc import Iterable, Iterator, Sequence

from cardlint.model.findings import Finding, Rule
from cardlint.model.progress import report_progress
from cardlint.model.traffic import Side
from cardlint.model.values import MISSING, Json, Node
from cardlint.model.wording import closest, listed, quote
from cardlint.readers.recognise import is_card
from cardlint.readers.traffic import objects
from cardlint.rules.policy import NOT_CHECKED
from cardlint.rules.runner import attempt
from cardlint.rules.traffic import envelope, error_bodies, served_cards
from cardlint.rules.traffic.context import CallContext
from cardlint.rules.traffic.payload import Payload
from cardlint.rules.traffic.shapes import Form, Shapes, form_of, messages_of
from cardlint.rules.traffic.variables import known
from cardlint.spec import operations, terms

REPLY_SHAPE = Rule(id="reply-shape", level="error", layer="traffic", section="§3.1")

_WRAPPER_KEYS = {"SendMessageResponse": ("task", "message"), "StreamResponse": tuple(objects.WRAPPERS)}
_KIND_OF = {definition: kind for kind, definition in operations.OLD_KINDS.items()}
_PROGRESS_STEP = 1000


class ReplyReader:
    """Goes over a response once. It sets the context's `refusal` and `succeeded`, and gathers `findings`."""

    def __init__(self, context: CallContext, response: Side, shapes: Shapes) -> None:
        self._context = context
        self._call = context.call
        self._response = response
        self._shapes = shapes
        self._request_id: Json = None
        self.is_stream = context.operation.streams if context.operation else response.events is not None
        self.findings: list[Finding] = []
        self.is_undecided = False
        """Part of the response, which may be an error, is in a variable or in a body that could not be unpacked."""

    def results(self) -> Iterator[Payload | None]:
        """The tasks, messages, events and so on, unwrapped. None stands for one that could not be read."""
        call, response = self._call, self._response
        if call.request and call.request.body:
            self._request_id = call.request.body.get("id").value
        nodes, is_decided = attempt(self._nodes_with_results)
        self.is_undecided = not is_decided
        for group in nodes:
            for index, node in enumerate(group):
                if index % _PROGRESS_STEP == _PROGRESS_STEP - 1:
                    report_progress(index, len(group))
                results, is_decided = attempt(self._read, node)
                self.is_undecided |= not is_decided
                yield from results if is_decided else [None]
        if not response.is_whole:
            self.is_undecided |= response.body is None and self._context.refusal is None
            yield None

    def _nodes_with_results(self) -> Iterator[Sequence[Node]]:
        """Yields the body or the events, unless the whole response is an error."""
        call, response = self._call, self._response
        body = response.body if response.is_whole else None
        if self._is_failure(body):
            self._read_status_error(status=response.status, body=body)
            return
        if response.events is not None and not self.is_stream and call.operation:
            message = f"{call.operation.name} returns one result, and its client reads no stream. Send a JSON body."
            self.findings.append(REPLY_SHAPE.at(response.path, message))
            return  # That its events are no result of this operation is the same mistake.
        if body and isinstance(body.value, list) and self.is_stream:
            yield body.items()
        elif response.is_whole and response.payloads:
            yield response.payloads
        elif response.is_whole and response.status and call.binding != terms.JSONRPC:
            self._context.succeeded = True  # JSON-RPC sends its errors with a 200 too.

    def _is_failure(self, body: Node | None) -> bool:
        """Whether HTTP or gRPC refuses the call. A JSON-RPC reply speaks for itself, unless it comes with a 401."""
        binding, response = self._call.binding, self._response
        if binding == terms.JSONRPC:
            status = response.status.value if response.status else 200
            if status == 200 or (body is not None and objects.is_rpc_response(body.value) and status != 401):
                return False
        return error_bodies.is_failure(response, is_grpc=binding == terms.GRPC)

    def _read_status_error(self, *, status: Node | None, body: Node | None) -> None:
        context = self._context
        operation = context.operation
        if operation is None or (operation.sends_message and context.request is None):
            may_name_task = operation is not None
        else:
            may_name_task = "{" in operation.route or (operation.sends_message and bool(context.task_id))
        error = error_bodies.StatusError(self._call, status=status, body=body, may_name_task=may_name_task)
        context.refusal = error.refusal()
        self.findings += error.check()

    def _read(self, node: Node) -> Iterable[Payload | None]:
        call, value = self._call, node.value
        if value is MISSING:
            return [None]
        if call.binding == terms.JSONRPC:
            return self._read_rpc(node)
        if isinstance(value, dict) and "error" in value:
            self._read_status_error(status=None, body=node)
            return []
        if call.binding and objects.is_rpc_response(value):
            message = f'Only JSON-RPC has an envelope. Over {call.binding}, send the value of "result" alone.'
            self.findings.append(REPLY_SHAPE.at(node.path, message))
            return [None]
        return self._read_result(node)

    def _read_rpc(self, node: Node) -> Iterable[Payload | None]:
        value, is_old = node.value, self._call.is_old
        if isinstance(value, list) and self._call.name is None:
            return []  # The replies to a batch, which has its own finding.
        if not (isinstance(value, dict) and "result" in value) and not objects.is_rpc_response(value):
            self.findings += envelope.not_a_response(node)
            return [None]
        if not envelope.is_plain_result(value, request_id=self._request_id):
            found, _ = attempt(envelope.check_response_envelope, node, request_id=self._request_id, is_old=is_old)
            self.findings += found
        if self._request_id is None:
            self._request_id = value.get("id")
        if value.get("error") is not None:
            self._context.refusal, found = error_bodies.read_rpc_error(node.get("error"), is_old=is_old)
            self.findings += found
            return []
        return self._read_result(Node(value["result"], (*node.path, "result"))) if "result" in value else [None]

    def _read_result(self, node: Node) -> Iterable[Payload | None]:
        self._context.succeeded = True
        form = form_of(self._call, node.value)
        definition = self._definition(node, form)
        if not definition:
            return []
        if isinstance(node.value, str):
            known(node.value)
        if definition == "AgentCard":
            self.findings += served_cards.check_extended_card(self._context, node, self._shapes, form=form)
            return []
        if definition in _WRAPPER_KEYS:
            read = self._read_by_kind if form == "0.3" else self._read_wrapped
            return [read(node, definition, form)]
        if self._context.operation is operations.LIST_PUSH_CONFIGS and self._call.is_old:
            return self._read_old_config_list(node, definition, form)
        if definition == "Task" and objects.wrapper_key(node.value) == "task":
            self.findings.append(REPLY_SHAPE.at(node.path, 'This operation returns the Task itself. Remove "task".'))
            _, node = node.members()[0]
        return [self._check(node, definition, form)]

    def _definition(self, node: Node, form: Form) -> str:
        call = self._call
        if call.operation:
            return messages_of(call.operation, form).response
        if call.request and call.binding:
            return ""  # Nothing says what an unknown method returns.
        if self.is_stream:
            return "StreamResponse"
        if is_card(node.value):
            return "AgentCard"
        definition = objects.definition_of(node.value)
        if not definition:
            self.findings.append(NOT_CHECKED.at(node.path, "This is not an A2A object, so it was not checked."))
        return definition or ""

    def _check(self, node: Node, definition: str, form: Form) -> Payload:
        payload, findings = self._shapes.check(node, definition, form)
        self.findings += findings
        return payload

    def _read_old_config_list(self, node: Node, definition: str, form: Form) -> list[Payload | None]:
        if isinstance(node.value, list):
            return [
                self._check(item, "TaskPushNotificationConfig", form_of(self._call, item.value))
                for item in node.items()
            ]
        if form == "0.3 ProtoJSON":
            return [self._check(node, definition, form)]
        self.findings.append(REPLY_SHAPE.at(node.path, "In 0.3 this result is an array of configs. Write [{…}]."))
        return [None]

    def _read_wrapped(self, node: Node, definition: str, form: Form) -> Payload | None:
        keys = _WRAPPER_KEYS[definition]
        if not objects.wrapper_key(node.value):
            unwrapped = objects.definition_of(node.value) or ""
            if objects.WRAPPER_KEY_OF.get(unwrapped) in keys:
                key = objects.WRAPPER_KEY_OF[unwrapped]
                message = f'Clients look for this {unwrapped} under a key. Write {{"{key}": {{…}}}}.'
                self.findings.append(REPLY_SHAPE.at(node.path, message))
                return self._check(node, unwrapped, form)
            if renamed := self._read_under_another_key(node, keys, form):
                return renamed
            if unknown := _only_unknown_member(node, keys):
                self.findings.append(_unknown_result(unknown, keys))
                return None
        payload = self._check(node, definition, form)
        for key in keys:
            if key in payload.value:
                return payload.member(key, objects.WRAPPERS[key])
        return None

    def _read_under_another_key(self, node: Node, keys: tuple[str, ...], form: Form) -> Payload | None:
        members = node.members()
        if len(members) != 1:
            return None
        wrong_key, inner = members[0]
        definition = objects.definition_of(inner.value) or ""
        right_key = objects.WRAPPER_KEY_OF.get(definition)
        if right_key not in keys:
            return None
        message = f'Clients drop a result under the key {quote(wrong_key)}. Write "{right_key}".'
        self.findings.append(REPLY_SHAPE.at(inner.path, message))
        return self._check(inner, definition, form)

    def _read_by_kind(self, node: Node, definition: str, form: Form) -> Payload | None:
        allowed = [objects.WRAPPERS[key] for key in _WRAPPER_KEYS[definition]]
        if self._call.binding in (terms.REST, terms.GRPC) and objects.wrapper_key(node.value):
            _, node = node.members()[0]
        kind = known(node.get("kind").value)
        own = operations.OLD_KINDS.get(kind) if isinstance(kind, str) else None
        own = own or objects.definition_of(node.value)
        if own and own in allowed:
            return self._check(node, own, form)
        kinds = listed(quote(_KIND_OF[one]) for one in allowed)
        self.findings.append(REPLY_SHAPE.at(node.path, f'In 0.3 this is a bare object whose "kind" is {kinds}.'))
        return None


def _only_unknown_member(node: Node, keys: tuple[str, ...]) -> Node | None:
    """The one member of a result, if its key is none of these and no typo of one."""
    members = node.members()
    if len(members) != 1 or closest(members[0][0], keys):
        return None
    return members[0][1]


def _unknown_result(member: Node, keys: tuple[str, ...]) -> Finding:
    message = f"Clients drop a result under the key {quote(member.path[-1])}. Send {listed(map(quote, keys))}."
    return REPLY_SHAPE.at(member.path, message)
