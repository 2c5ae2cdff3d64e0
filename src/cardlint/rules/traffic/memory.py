"""What the earlier calls of a fixture have shown of one agent's tasks."""

from cardlint.model.values import Object
from cardlint.rules.traffic.payload import TERMINAL_STATES, state_of
from cardlint.spec.scalars import instant


class TaskRecord:
    __slots__ = ("context_id", "end", "end_was_streamed", "first_message_id", "stream", "was_subscribed")

    def __init__(self) -> None:
        self.context_id = ""
        self.first_message_id = ""
        """The message that started it, if that call is in the fixture."""
        self.end: Object | None = None
        """The state and timestamp of its terminal status, once there is one."""
        self.end_was_streamed = False
        self.stream: list[int] = []
        """A hash of each update of the longest stream that has followed it to its end."""
        self.was_subscribed = False
        """That stream was a subscription."""

    @property
    def end_state(self) -> str:
        return state_of(self.end) if self.end else ""

    def may_precede_end(self, status: Object, *, trusts_missing_timestamps: bool) -> bool:
        """Whether a status that is recorded after the task's end may be from before it.

        A recording lists calls as they start, so a call that is made during a stream stands after that stream's end.
        `trusts_missing_timestamps` says to assume that it was, where no timestamp can tell.
        """
        if not self.end or state_of(status) in ("", *TERMINAL_STATES):
            return False
        moment, end = instant(status.get("timestamp")), instant(self.end.get("timestamp"))
        if moment and end:
            return moment < end or (moment == end and self.end_was_streamed)
        return self.end_was_streamed and (end is not None or trusts_missing_timestamps)


class Memory:
    def __init__(self) -> None:
        self.tasks: dict[str, TaskRecord] = {}
        self.missing_tasks: set[str] = set()
        """The ids that the agent has said that it does not know."""
        self.push_configs: dict[str, dict[str, str | None]] = {}
        """For each task, the webhook of each config by its id. A config that has been deleted has None."""
        self.has_forgotten = False

    def forget(self) -> None:
        """After a call that could not be read in full, which may have changed anything."""
        self.has_forgotten = True
        self.tasks.clear()
        self.missing_tasks.clear()
        self.push_configs.clear()
