"""One A2A object of a call, after its shape has been checked, and the words that every dialect shares."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cardlint.model.values import Json, Object, Path

TERMINAL_STATES = ("TASK_STATE_COMPLETED", "TASK_STATE_FAILED", "TASK_STATE_CANCELED", "TASK_STATE_REJECTED")
RUNNING_STATES = ("TASK_STATE_SUBMITTED", "TASK_STATE_WORKING")


class Payload(NamedTuple):
    """A request's parameters, a result, an event, or a member of one of those."""

    definition: str
    value: Object
    """A view: only known keys, in camelCase, with values of the right type. Any member may be absent."""
    path: Path
    resolve: Callable[[Path], Path] | None = None
    """Gives the file's path for a path of the view, where the two differ."""

    def at(self, *steps: str | int) -> Path:
        """Where a member is, or would be, in the file."""
        return self.resolve(self.path + steps) if self.resolve else self.path + steps

    def member(self, key: str, definition: str = "") -> "Payload":
        """An object under a key. It is empty if it is absent."""
        return Payload(definition, self.value.get(key, {}), (*self.path, key), self.resolve)

    def each(self, key: str, definition: str = "") -> Iterator["Payload"]:
        for index, item in enumerate(self.value.get(key, ())):
            yield Payload(definition, item, (*self.path, key, index), self.resolve)

    def parts(self) -> Iterator["Payload"]:
        """0.3's ProtoJSON calls a message's parts its content."""
        return self.each("content" if "content" in self.value else "parts", "Part")

    @property
    def task_id_key(self) -> str:
        return "id" if self.definition == "Task" else "taskId"

    @property
    def task_id(self) -> str:
        """Of a task, an update or a message."""
        found: str = self.value.get("id" if self.definition == "Task" else "taskId", "")
        return found

    def text(self, key: str) -> str:
        found: str = self.value.get(key, "")
        return found

    @property
    def status(self) -> Object:
        found: Object = self.value.get("status", {})
        return found


def state_of(status: Object) -> str:
    """A status's state by its 1.0 name, whichever dialect it is in. It is empty if the status has none."""
    state: str = status.get("state", "")
    if state.islower():
        return "TASK_STATE_" + state.upper().replace("-", "_")
    return "TASK_STATE_CANCELED" if state == "TASK_STATE_CANCELLED" else state


def differ(left: str, right: str) -> bool:
    """Whether two ids are both given, and are not the same."""
    return bool(left and right) and left != right


def whole_number(value: Json) -> int | None:
    """ProtoJSON may write an integer as a string, and a query always does."""
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        return None
