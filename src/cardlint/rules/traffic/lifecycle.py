"""Each task's ids and state, across all the calls to one agent."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Object, Path
from cardlint.model.wording import quote
from cardlint.rules.traffic.context import CallContext, RequestFault
from cardlint.rules.traffic.memory import TaskRecord
from cardlint.rules.traffic.payload import TERMINAL_STATES, Payload, differ, state_of
from cardlint.rules.traffic.streams import TERMINAL_STATE
from cardlint.rules.traffic.tasks import TASK_IDENTITY
from cardlint.spec import errors, operations, terms

FINISHED_TASK = Rule(id="finished-task", level="error", layer="traffic", section="§3.1")

_ABOUT_ONE_TASK = ("Task", "Message", "TaskStatusUpdateEvent", "TaskArtifactUpdateEvent")


def _task_id_path(context: CallContext) -> Path:
    assert context.request is not None
    return context.message.at("taskId") if context.message else context.request.at("id")


def check_task_is_open(context: CallContext, first_result: Payload | None) -> Iterator[RequestFault]:
    """For a request that sends to, subscribes to or cancels a task. The first result shows when it was answered."""
    operation = context.operation
    acts_on_task = operation in (operations.SUBSCRIBE_TO_TASK, operations.CANCEL_TASK)
    if operation is None or not (acts_on_task or operation.sends_message) or not context.task_id:
        return
    if context.task_id in context.memory.missing_tasks and operation.sends_message and context.succeeded:
        message = (
            "The agent has just said that it has no such task, and a client cannot make one by naming it, so the agent "
            f"must return {errors.TASK_NOT_FOUND.name}."
        )
        context.names_wrong_task = True
        yield RequestFault(TASK_IDENTITY.at(_task_id_path(context), message), (errors.TASK_NOT_FOUND,))
    record = context.memory.tasks.get(context.task_id)
    sent = None if context.call.is_old else context.message  # 0.3 does not say what to do with another context.
    if record and sent and differ(sent.text("contextId"), record.context_id):
        message = f"This task is in the context {quote(record.context_id)}, so the agent must reject the message."
        rejections = (*errors.MALFORMED, errors.UNSUPPORTED_OPERATION, errors.TASK_NOT_FOUND)
        yield RequestFault(TASK_IDENTITY.at(sent.at("contextId"), message), rejections)
    if state := _finished_state(context, record, first_result):
        error = errors.TASK_NOT_CANCELABLE if operation is operations.CANCEL_TASK else errors.UNSUPPORTED_OPERATION
        # 0.3 names no exact error for a finished task.
        answer = "refuse the call" if context.call.is_old else f"return {error.name}"
        right_errors = errors.ERRORS if context.call.is_old else (error, errors.TASK_NOT_FOUND)
        context.names_wrong_task = True
        message = f"This task is already {state}, so the agent must {answer}."
        yield RequestFault(FINISHED_TASK.at(_task_id_path(context), message), right_errors)
        if record and context.succeeded:
            record.end = None  # What the agent did next is the same mistake.


def _finished_state(context: CallContext, record: TaskRecord | None, first_result: Payload | None) -> str:
    """The terminal state that the task had when the request came, if that forbids the request."""
    is_subscription = context.operation is operations.SUBSCRIBE_TO_TASK
    if is_subscription and context.call.is_old:
        return ""  # 0.3 leaves it to the server what a late subscriber gets.
    if record is None or not record.end:
        return ""
    first_status = first_result.status if first_result else {}
    if context.operation is operations.CANCEL_TASK and record.end_state == "TASK_STATE_CANCELED":
        return ""  # Cancelling is idempotent.
    return "" if _may_precede_end(context, record, first_status) else record.end_state


def _may_precede_end(context: CallContext, record: TaskRecord, status: Object) -> bool:
    """A subscription is made to run beside a stream, and 0.3's SDK sends no timestamps over HTTP+JSON."""
    is_subscription = context.operation is operations.SUBSCRIBE_TO_TASK
    is_old_rest = context.call.is_old and context.call.binding == terms.REST
    return record.may_precede_end(status, trusts_missing_timestamps=is_subscription or is_old_rest)


def _may_be_sent_again(message: Payload, result: Payload, earlier: TaskRecord) -> bool:
    """An agent that gets the same message twice may return the task that it started the first time."""
    if differ(result.text("contextId"), earlier.context_id):
        return False
    message_id = message.text("messageId")
    if earlier.first_message_id:
        return not differ(message_id, earlier.first_message_id)
    # The call that started the task is not in the fixture, so only the task's history can show the message.
    return not message_id or any(turn.text("messageId") == message_id for turn in result.each("history"))


def remember_missing_task(context: CallContext) -> tuple[()]:
    """An error about a push config may mean that only the config is missing."""
    operation, refusal = context.operation, context.refusal
    is_about_task = operation is not None and operation.capability != "pushNotifications"
    if is_about_task and refusal and refusal.error is errors.TASK_NOT_FOUND and context.task_id:
        context.memory.missing_tasks.add(context.task_id)
    return ()


class TaskTracker:
    """Checks the results of one call against its request and the earlier calls, and adds them to the memory."""

    def __init__(self, context: CallContext, *, is_stream: bool) -> None:
        self._context = context
        self._memory = context.memory
        self._is_stream = is_stream
        self._is_first = True
        self._task_id = ""
        self._context_id = ""
        self._previous_ids: tuple[str, str] | None = None
        self._has_ended_task = False
        self._runs_beside_stream = False
        """This is a subscription that opened before the end which an earlier stream has shown."""

    def check_result(self, result: Payload) -> Iterator[Finding]:
        if result.definition == "ListTasksResponse":
            for task in result.each("tasks", "Task"):
                yield from self._check_state(task, task.task_id)
        elif result.definition in _ABOUT_ONE_TASK:
            if self._is_first:
                self._is_first = False
                yield from self._start(result)
            yield from self._check_ids(result)

    def _start(self, result: Payload) -> Iterator[Finding]:
        context = self._context
        message = context.message
        if context.names_wrong_task:
            return  # Whichever task the agent answers with, it is the same mistake.
        self._task_id = context.task_id
        # A task that is known keeps its own context. A message that names another has a finding already.
        may_be_known = self._task_id in self._memory.tasks or (self._task_id and self._memory.has_forgotten)
        if message and not may_be_known:
            self._context_id = message.text("contextId")
        if not message or not context.operation or self._task_id or result.definition == "Message":
            return
        earlier = self._memory.tasks.get(result.task_id) if result.task_id else None
        if earlier and not _may_be_sent_again(message, result, earlier):
            text = f"This new task has the id {quote(result.task_id)}, as an earlier task has. Give each its own id."
            yield TASK_IDENTITY.at(result.at(result.task_id_key), text)
        record = self._memory.tasks[result.task_id] = TaskRecord()
        record.first_message_id = message.text("messageId")

    def _check_ids(self, result: Payload) -> Iterator[Finding]:
        task_id, context_id = result.task_id, result.text("contextId")
        if result.definition == "TaskArtifactUpdateEvent" and (task_id, context_id) == self._previous_ids:
            return  # A long stream is mostly chunks, each with the ids of the one before.
        self._previous_ids = (task_id, context_id)
        if differ(task_id, self._task_id):
            message = f"This is about the task {quote(task_id)}, which is not the call's. Write {quote(self._task_id)}."
            yield TASK_IDENTITY.at(result.at(result.task_id_key), message)
        elif differ(context_id, self._context_id):
            message = f"This is in the context {quote(context_id)}, not the call's. Write {quote(self._context_id)}."
            yield TASK_IDENTITY.at(result.at("contextId"), message)
        elif result.definition != "Message":
            yield from self._check_context(result, self._task_id or task_id)
        self._task_id = self._task_id or task_id
        self._context_id = self._context_id or context_id
        if result.definition in ("Task", "TaskStatusUpdateEvent"):
            yield from self._check_state(result, self._task_id)

    def _record(self, task_id: str) -> TaskRecord:
        if task_id not in self._memory.tasks:
            self._memory.tasks[task_id] = TaskRecord()
        return self._memory.tasks[task_id]

    def _check_context(self, result: Payload, task_id: str) -> Iterator[Finding]:
        if not task_id:
            return
        record, context_id, sent = self._record(task_id), result.text("contextId"), self._context.message
        if differ(context_id, record.context_id) and not (sent and sent.text("contextId") == context_id):
            message = f"This task was in the context {quote(record.context_id)}, and a task keeps its context."
            yield TASK_IDENTITY.at(result.at("contextId"), message)
        record.context_id = context_id or record.context_id

    def _check_state(self, result: Payload, task_id: str) -> Iterator[Finding]:
        if not task_id:
            return
        self._memory.missing_tasks.discard(task_id)
        record, status = self._record(task_id), result.status
        state = state_of(status)
        if record.end and state and state != record.end_state:
            if not self._has_ended_task and _may_precede_end(self._context, record, status):
                is_subscription = self._context.operation is operations.SUBSCRIBE_TO_TASK
                self._runs_beside_stream = is_subscription and bool(record.stream)
                return
            if self._runs_beside_stream and state in TERMINAL_STATES and result.definition != "Task":
                self._runs_beside_stream = False
                return  # Two streams that end differently have a finding when they are compared.
            message = f"The task goes from {record.end_state} to {state}, and that state is final. Start a new task."
            yield TERMINAL_STATE.at(result.at("status", "state"), message)
            record.end = None
        if state in TERMINAL_STATES:
            self._has_ended_task = self._is_stream
            if not record.end:
                record.end = {"state": state, "timestamp": status.get("timestamp")}
                record.end_was_streamed = self._is_stream
