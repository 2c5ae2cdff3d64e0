"""The order of a stream, and each task's state across the exchanges of one file."""

from collections.abc import Iterator, Sequence

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Json
from cardlint.model.wording import quote
from cardlint.readers.traffic.calls import Call
from cardlint.rules.shape.inspect import instant
from cardlint.rules.traffic.payload import Objection, Payload
from cardlint.spec import terms
from cardlint.spec.operations import BAD_PARAMS, NOT_CANCELABLE, TASK_NOT_FOUND, TERMINAL_STATES, UNSUPPORTED

STREAM_ORDER = Rule(id="stream-order", level="error", layer="traffic", section="§3.1.2")
TASK_IDENTITY = Rule(id="task-identity", level="error", layer="traffic", section="§3.4")
TERMINAL_STATE = Rule(id="terminal-state", level="error", layer="traffic", section="§4.1.3")
UNKNOWN_ARTIFACT = Rule(id="unknown-artifact", level="warning", layer="traffic", section="§4.2.2")
FINISHED_TASK = Rule(id="finished-task", level="error", layer="traffic", section="§3.1")


def _state(status: Json) -> str:
    """By its 1.0 name, whichever dialect it is in."""
    state: str = status.get("state", "")
    return state if not state.islower() else "TASK_STATE_" + state.upper().replace("-", "_")


def _differ(left: str, right: str) -> bool:
    return bool(left and right) and left != right and not terms.is_variable(left) and not terms.is_variable(right)


def _task_id(result: Payload) -> tuple[str, str]:
    """The key that names a result's task, and its value."""
    key = "id" if result.definition == "Task" else "taskId"
    return key, result.value.get(key, "")


class _Task:
    def __init__(self) -> None:
        self.context = ""
        self.end: Json = None  # The terminal status, once there is one.
        self.artifacts: set[str] = set()

    def is_before_end(self, status: Json) -> bool:
        """A recording lists calls as they start, so a call made during a stream stands after that stream's end."""
        moment, end = instant(status.get("timestamp")), instant(self.end.get("timestamp"))
        return moment is not None and end is not None and moment < end


class Tasks:
    """What one file has shown of each task so far."""

    def __init__(self) -> None:
        self._tasks: dict[str, _Task] = {}

    def check_request(self, call: Call, request: Payload, results: Sequence[Payload | None]) -> Iterator[Objection]:
        name = call.operation.name if call.operation else ""
        about, key = (request.member("Message", "message"), "taskId") if name.startswith("Send") else (request, "id")
        known = self._tasks.get(about.value.get(key, ""))
        if not known or not name.startswith(("Send", "Subscribe", "Cancel")):
            return
        if _differ(about.value.get("contextId", ""), known.context):
            message = f"This task is in the context {quote(known.context)}, so the agent must reject the message."
            yield Objection(TASK_IDENTITY.at(about.at("contextId"), message), (BAD_PARAMS, UNSUPPORTED, TASK_NOT_FOUND))
        first = results[0].value.get("status", {}) if results and results[0] else {}
        if not known.end or known.is_before_end(first) or (name == "CancelTask" and "CANCELED" in _state(known.end)):
            return
        error = NOT_CANCELABLE if name == "CancelTask" else UNSUPPORTED
        message = f"This task is already {_state(known.end)}, so the agent must return {error.name}."
        yield Objection(FINISHED_TASK.at(about.at(key), message), (error, TASK_NOT_FOUND))
        if results:
            known.end = None  # What the agent did next is the same mistake.

    def check_results(
        self, request: Payload | None, results: Sequence[Payload | None], is_stream: bool
    ) -> Iterator[Finding]:
        if is_stream:
            yield from _check_order(results)
        task_id, context = _asked_for(request)
        ended: set[str] = set()
        for result in results:
            if result and result.definition == "ListTasksResponse":
                yield from (
                    f
                    for one in result.each("Task", "tasks")
                    for f in self._observe(one, one.value.get("id", ""), set())
                )
            if not result or not result.definition.startswith(("Task", "Message")) or "Push" in result.definition:
                continue
            key, own_id = _task_id(result)
            own_context = result.value.get("contextId", "")
            if _differ(own_id, task_id):
                message = f"This is about the task {quote(own_id)}, and the call is about {quote(task_id)}."
                yield TASK_IDENTITY.at(result.at(key), message)
            elif _differ(own_context, context):
                message = f"This is in the context {quote(own_context)}, and the call is in {quote(context)}."
                yield TASK_IDENTITY.at(result.at("contextId"), message)
                result = result._replace(value={**result.value, "contextId": ""})
            task_id, context = task_id or own_id, context or own_context
            if result.definition != "Message":
                yield from self._observe(result, task_id, ended)

    def _observe(self, result: Payload, task_id: str, ended: set[str]) -> Iterator[Finding]:
        """`ended` has the tasks that this very reply has finished."""
        if not task_id or terms.is_variable(task_id):
            return
        value = result.value
        known = self._tasks.get(task_id) or self._tasks.setdefault(task_id, _Task())
        if _differ(value.get("contextId", ""), known.context):
            message = f"This task was in the context {quote(known.context)}, and a task keeps its context."
            yield TASK_IDENTITY.at(result.at("contextId"), message)
        known.context = known.context or value.get("contextId", "")
        if "artifact" in value:
            name = value["artifact"].get("artifactId", "")
            if task_id in ended and known.end:
                message = f"The stream must close at {_state(known.end)}. Send this artifact before that."
                yield TERMINAL_STATE.at(result.at(), message)
            elif value.get("append") and name and name not in known.artifacts:
                message = f'The task has no artifact {quote(name)} to append to. Leave "append" out of its first chunk.'
                yield UNKNOWN_ARTIFACT.at(result.at("append"), message)
            known.artifacts.add(name)
            return
        known.artifacts.update(artifact.get("artifactId", "") for artifact in value.get("artifacts", ()))
        status = value.get("status", {})
        state = _state(status)
        if known.end and state and state != _state(known.end):
            if task_id not in ended and known.is_before_end(status):
                return
            message = f"The task goes from {_state(known.end)} to {state}, and that state is final. Start a new task."
            yield TERMINAL_STATE.at(result.at("status", "state"), message)
            known.end = None
        if state in TERMINAL_STATES:
            known.end = known.end or status
            ended.add(task_id)


def _asked_for(request: Payload | None) -> tuple[str, str]:
    """The task and the context that a request names."""
    if request is None or "Push" in request.definition or request.definition.startswith("List"):
        return "", ""
    message = request.value.get("message")
    return (message.get("taskId", ""), message.get("contextId", "")) if message else (request.value.get("id", ""), "")


def _check_order(results: Sequence[Payload | None]) -> Iterator[Finding]:
    first, rest = results[0] if results else None, [result for result in results[1:] if result]
    if first and first.definition == "Message":
        if rest:
            yield STREAM_ORDER.at(
                rest[0].at(), "A stream that opens with a Message ends there. Open with a Task instead."
            )
        return
    if first and first.definition != "Task":
        yield STREAM_ORDER.at(first.at(), "A stream opens with the Task, or is a single Message. Send the Task first.")
    for result in rest:
        if result.definition == "Message":
            yield STREAM_ORDER.at(result.at(), "A task's stream holds no bare Message. Put it in a status update.")
