"""What the checks of one call know, and the groups that those checks belong to."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

from cardlint.model.findings import Finding
from cardlint.model.guard import peek
from cardlint.model.values import Path
from cardlint.readers.traffic.call import Call
from cardlint.rules.runner import Checks
from cardlint.rules.settings import RuleSettings
from cardlint.rules.traffic.agent_card import AgentCard
from cardlint.rules.traffic.memory import Memory
from cardlint.rules.traffic.payload import Payload
from cardlint.spec import errors, terms, versions
from cardlint.spec.card import Interface
from cardlint.spec.clients import BindingVersion
from cardlint.spec.errors import ErrorType

Subject = TypeVar("Subject")


class RequestFault(NamedTuple):
    """A finding about a request. It is dropped when the request is refused with one of these errors."""

    finding: Finding
    right_errors: tuple[ErrorType, ...] = ()
    predicts_refusal: bool = True
    """The finding says how the agent answers such a request, so it may go on to say what the agent did instead."""


class Refusal(NamedTuple):
    """An error that a call was answered with."""

    errors: tuple[ErrorType, ...]
    """What it may be: one error where the response says which, and otherwise all that have its status."""
    label: str
    """How a message names it."""
    path: Path
    status: int | None = None
    """Its HTTP status, or the one that stands for its gRPC status. A JSON-RPC error has none."""
    is_unrouted: bool = False
    """The server has no such endpoint, so the call reached no agent."""

    @property
    def error(self) -> ErrorType | None:
        """The error, if there is no doubt about it."""
        return self.errors[0] if len(self.errors) == 1 and not self.is_unrouted else None


class CallContext:
    """One call while it is being checked. The members from `request` on are filled in as it is read."""

    def __init__(self, call: Call, *, card: AgentCard | None, memory: Memory, settings: RuleSettings) -> None:
        self.call = call
        self.operation = call.operation
        self.card = card
        self.memory = memory
        """What earlier calls to the same agent have shown."""
        self.settings = settings
        self.request: Payload | None = None
        self.message: Payload | None = None
        """The message that the request sends."""
        self.request_findings: list[Finding] = []
        """What is wrong with the shape of the request."""
        self.is_allowed_by_card = False
        """The request is known to be well formed, and to ask for nothing that the card forbids."""
        self.is_addressed_rightly = False
        """The request is known to use the URL, binding, version and tenant of the interface that it had to."""
        self.names_wrong_task = False
        """The request has a finding for the task that it names: one that has ended, one that is missing, or two."""
        self.refusal: Refusal | None = None
        self.succeeded = False

    def set_request(self, request: Payload | None, findings: list[Finding]) -> None:
        self.request, self.request_findings = request, findings
        if request and request.definition == "Message":
            self.message = request
        elif request and isinstance(peek(request.value, "message"), dict):
            self.message = request.member("message", "Message")

    @property
    def operation_name(self) -> str:
        """What a message calls the operation. 0.3's JSON-RPC has names of its own."""
        assert self.operation is not None
        is_old_rpc = self.call.is_old and self.call.binding == terms.JSONRPC
        return self.operation.old_method if is_old_rpc else self.operation.name

    @property
    def task_id(self) -> str:
        """The task that the request is about, if it names one."""
        if self.message:
            return self.message.task_id
        if self.request is None or "message" in self.request.value:
            return ""
        is_about_a_config = self.operation is not None and self.operation.capability == "pushNotifications"
        if is_about_a_config and not self.request.definition.endswith("Params"):
            return self.request.text("taskId")
        return self.request.text("id") or self.request.text("name").removeprefix("tasks/")

    @property
    def spoken(self) -> BindingVersion:
        """What the request is written in: its dialect's version, or its header's where that is of the same dialect."""
        stated = versions.major_minor(self.call.version.value) if self.call.version else None
        if not stated or versions.is_old(stated) != self.call.is_old:
            stated = "0.3" if self.call.is_old else "1.0"
        return BindingVersion(self.call.binding, stated)

    @property
    def own_versions(self) -> tuple[BindingVersion, ...]:
        """The interfaces that the request suits. 0.2 has the methods of 0.3, and neither has to name its version."""
        spoken = self.spoken
        return (spoken, spoken._replace(version="0.2")) if self.call.is_old else (spoken,)

    @property
    def client_versions(self) -> tuple[BindingVersion, ...]:
        """What the user says that the client speaks. It is empty when they do not say."""
        clients = self.settings.clients
        return tuple(supported for client in clients for supported in client.supports) if clients else ()

    @cached_property
    def interface(self) -> Interface | None:
        """The interface that the client had to select."""
        if self.card is None or self.operation is None:
            return None
        return self.card.select(self.client_versions or self.own_versions)

    def right_errors(self, error: ErrorType) -> tuple[ErrorType, ...]:
        """The answers to a call that the card forbids. 0.3 has an error for only some of them."""
        if not self.call.is_old:
            return (error,)
        if error is errors.UNSUPPORTED_OPERATION:
            return errors.ERRORS
        return (error, errors.UNSUPPORTED_OPERATION, errors.METHOD_NOT_FOUND)


class Result(NamedTuple):
    """A task, a message, an update or a list that an agent returned, with the call that it answers."""

    payload: Payload
    context: CallContext


RequestCheck = Callable[[CallContext], Iterable[RequestFault]]

RESULT_CHECKS: dict[str, Checks[Result, Finding]] = {
    definition: Checks()
    for definition in (
        "Task",
        "Message",
        "Artifact",
        "TaskStatusUpdateEvent",
        "TaskArtifactUpdateEvent",
        "ListTasksResponse",
        "TaskPushNotificationConfig",
    )
}
"""For each definition, the checks of one result or event of that kind."""

RESPONSE_CHECKS: Checks[CallContext, Finding] = Checks()
"""The checks of a whole response, once its results have been read."""


def itself(subject: Subject) -> tuple[Subject]:
    """For `each`, where the whole is the one subject."""
    return (subject,)


def refused_call(context: CallContext) -> list[tuple[CallContext, Refusal]]:
    """For `each`: the call with its refusal, if it has one."""
    return [(context, context.refusal)] if context.refusal else []
