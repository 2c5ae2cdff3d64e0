"""The order of one stream's events."""

from collections.abc import Iterator
from datetime import datetime

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import quote
from cardlint.rules.traffic.context import CallContext
from cardlint.rules.traffic.payload import RUNNING_STATES, TERMINAL_STATES, Payload, state_of
from cardlint.spec import operations
from cardlint.spec.errors import UNSUPPORTED_OPERATION
from cardlint.spec.scalars import instant

STREAM_ORDER = Rule(id="stream-order", level="error", layer="traffic", section="§3.1.2, §3.1.6")
TERMINAL_STATE = Rule(id="terminal-state", level="error", layer="traffic", section="§4.1.3")
UNKNOWN_ARTIFACT = Rule(id="unknown-artifact", level="warning", layer="traffic", section="§4.2.2")
EVENT_ORDER = Rule(id="event-order", level="warning", layer="traffic", section="§3.5.2")
UNFINISHED_STREAM = Rule(id="unfinished-stream", level="warning", layer="traffic", section="§3.1.2, §11.7")


class Stream:
    """Follows a stream one event at a time. What 0.3 does not state is asked of 1.0 only."""

    def __init__(self, context: CallContext) -> None:
        self._context = context
        self._is_old = context.call.is_old
        self._is_subscription = context.operation is operations.SUBSCRIBE_TO_TASK
        self._count = 0
        self._opening = ""
        """The definition of the first event."""
        self._last: Payload | None = None
        self._state = ""
        self._latest: datetime | None = None
        self._artifacts: dict[str, bool] = {}
        """For each artifact so far, whether its last chunk has come."""
        self._has_gap = False
        self._updates: list[int] = []

    def skip_event(self) -> None:
        """For an event that cannot be read. What it may have said is no longer held against the others."""
        self._count += 1
        self._has_gap = True

    def check_event(self, event: Payload) -> Iterator[Finding]:
        self._count += 1
        self._last = event
        if self._count == 1:
            self._opening = event.definition
            yield from self._check_opening(event)
        elif self._opening == "Message":
            if self._count == 2 and not self._is_subscription:
                message = "A stream that opens with a Message ends there. Open with a Task instead."
                yield STREAM_ORDER.at(event.at(), message)
            return
        elif event.definition == "Message" and not self._is_old:
            yield STREAM_ORDER.at(event.at(), "A task's stream holds no bare Message. Put it in a status update.")
        if event.definition == "TaskArtifactUpdateEvent":
            yield from self._check_chunk(event)
        elif event.definition != "Message":
            yield from self._check_status(event)

    def _check_opening(self, event: Payload) -> Iterator[Finding]:
        if self._is_old:
            self._opening = "" if event.definition == "Message" else event.definition
        elif self._is_subscription and event.definition != "Task":
            yield STREAM_ORDER.at(event.at(), "A subscription opens with the Task as it is now. Send the Task first.")
        elif self._is_subscription and state_of(event.status) in TERMINAL_STATES:
            if self._context.task_id and not self._context.names_wrong_task:
                message = f"This task has ended, so nothing can follow. Return {UNSUPPORTED_OPERATION.name} instead."
                yield STREAM_ORDER.at(event.at("status", "state"), message)
        elif event.definition not in ("Task", "Message"):
            message = "A stream opens with the Task, or is a single Message. Send the Task first."
            yield STREAM_ORDER.at(event.at(), message)

    def _check_status(self, event: Payload) -> Iterator[Finding]:
        status = event.status
        state = state_of(status)
        if event.definition == "Task":
            for artifact in event.value.get("artifacts", ()):
                self._artifacts.setdefault(artifact.get("artifactId", ""), False)
        else:
            self._updates.append(hash((state, status.get("timestamp"))))
            if state == self._state and state in TERMINAL_STATES and not self._is_old:
                message = f"The task is already {state}, and the stream must close there. Remove this update."
                yield TERMINAL_STATE.at(event.at(), message)
        self._state = state
        if not self._is_old and "timestamp" in status and (moment := instant(status["timestamp"])):
            if self._latest and moment < self._latest:
                message = "This is earlier than the status before it. Send events in the order in which they happen."
                yield EVENT_ORDER.at(event.at("status", "timestamp"), message)
            self._latest = moment

    def _check_chunk(self, event: Payload) -> Iterator[Finding]:
        artifact = event.value.get("artifact", {})
        artifact_id = artifact.get("artifactId", "")
        texts = [part.get("text") for part in artifact.get("parts", ())]
        self._updates.append(hash((artifact_id, *texts)))
        if self._state in TERMINAL_STATES:
            message = f"The task is already {self._state}, and the stream must close there. Send this artifact before."
            yield TERMINAL_STATE.at(event.at(), message)
        elif artifact_id and event.value.get("append") and not self._has_gap:
            yield from self._check_append(event, artifact_id)
        self._has_gap |= not artifact_id
        self._artifacts[artifact_id] = bool(event.value.get("lastChunk"))

    def _check_append(self, event: Payload, artifact_id: str) -> Iterator[Finding]:
        if artifact_id not in self._artifacts and self._opening == "Task":
            message = f'The task has no artifact {quote(artifact_id)} yet. Leave "append" out of its first chunk.'
            yield UNKNOWN_ARTIFACT.at(event.at("append"), message)
        elif self._artifacts.get(artifact_id) and not self._is_old:
            message = f'An earlier chunk of {quote(artifact_id)} has "lastChunk": true. Set it on the last one only.'
            yield EVENT_ORDER.at(event.at("append"), message)

    def check_end(self) -> Iterator[Finding]:
        """A stream with no request may be an excerpt, so only one that answers a call has to be whole."""
        context, last = self._context, self._last
        response = context.call.response
        if self._is_old or self._has_gap or not context.operation or context.refusal or not response:
            return
        if response.events is None and not (response.body and isinstance(response.body.value, list)):
            return  # The fixture has one result or none, and not the stream.
        if last is None:
            message = "The stream succeeds and has no event, so its client learns nothing. Send the Task first."
            yield STREAM_ORDER.at(response.path, message)
        elif self._state in RUNNING_STATES:
            message = (
                f"The stream stops while the task is {self._state}. Unless the client left, end it with a status that "
                "is terminal or asks for input, or with an error."
            )
            yield UNFINISHED_STREAM.at(last.at(), message)
        elif self._state in TERMINAL_STATES:
            yield from self._compare_with_other_stream(last)

    def _compare_with_other_stream(self, last: Payload) -> Iterator[Finding]:
        """A subscriber may have joined late, so the shorter of two whole streams is the end of the longer one."""
        record = self._context.memory.tasks.get(last.task_id)
        if record is None:
            return
        shared = min(len(record.stream), len(self._updates))
        were_concurrent = self._is_subscription or record.was_subscribed
        if shared and were_concurrent and record.stream[-shared:] != self._updates[-shared:]:
            message = "An earlier stream of this task had other events. Send each stream the same, in the same order."
            yield EVENT_ORDER.at(last.at(), message)
        if len(self._updates) > len(record.stream):
            record.stream, record.was_subscribed = self._updates, self._is_subscription
