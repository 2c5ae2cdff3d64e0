"""Tells what an A2A object is from the object alone, and tells it from the look-alikes of other protocols."""

from cardlint.model.values import Json, Object
from cardlint.model.wording import fold
from cardlint.readers.recognise import is_card
from cardlint.spec.operations import OLD_KINDS

WRAPPERS = {
    "task": "Task",
    "message": "Message",
    "statusUpdate": "TaskStatusUpdateEvent",
    "artifactUpdate": "TaskArtifactUpdateEvent",
}
_FOLDED_WRAPPERS = {fold(key): key for key in WRAPPERS}
_REQUEST_KEYS = frozenset({"configuration", "tenant", "metadata"})


def _folded(value: Json) -> Object:
    return {fold(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def _has_parts(members: Object) -> bool:
    parts = members.get("parts")
    return isinstance(parts, list) and all(isinstance(part, dict) for part in parts[:1])


def definition_of(value: Json) -> str | None:
    """The 1.0 definition that a value is meant to be, however faulty; None for what is not A2A."""
    members = _folded(value)
    status, kind = members.get("status"), members.get("kind")
    state = status.get("state") if isinstance(status, dict) else None
    has_context = "contextid" in members
    if str(state).startswith("TASK_STATE_") or (
        status is not None and (has_context or kind in ("task", "status-update"))
    ):
        if isinstance(status, dict) or str(status).startswith("TASK_STATE_"):
            return "TaskStatusUpdateEvent" if "taskid" in members and "id" not in members else "Task"
        return None
    if "artifact" in members and "taskid" in members and (has_context or definition_of(members["artifact"])):
        return "TaskArtifactUpdateEvent"
    has_role = members.get("role") in ("ROLE_USER", "ROLE_AGENT")
    signs = ("messageid" in members) + _has_parts(members) + (has_role or (kind == "message" and "role" in members))
    if signs >= 2:
        return "Message"
    if "artifactid" in members and "parts" in members:
        return "Artifact"
    if has_context and "id" in members and not members.keys().isdisjoint(("artifacts", "history")):
        return "Task"
    return _container(members)


def _container(members: Object) -> str | None:
    for folded, key in _FOLDED_WRAPPERS.items():
        inner = members.get(folded)
        is_update = key.endswith("Update") and "taskid" in _folded(inner)
        is_card_sent = key == "message" and is_card(inner)
        if is_update or is_card_sent or (isinstance(inner, dict) and definition_of(inner) == WRAPPERS[key]):
            if key == "message" and (members.keys() & _REQUEST_KEYS or inner_role(inner) != "agent"):
                return "SendMessageRequest" if members.keys() <= {"message", *_REQUEST_KEYS} else None
            if members.keys() <= _FOLDED_WRAPPERS.keys():
                return "StreamResponse" if key.endswith("Update") else "SendMessageResponse"
    tasks, configs = members.get("tasks"), members.get("configs")
    if isinstance(tasks, list) and members.keys() <= {"tasks", "nextpagetoken", "pagesize", "totalsize"}:
        return "ListTasksResponse" if (definition_of(tasks[0]) if tasks else len(members) == 4) else None
    if isinstance(configs, list) and configs and definition_of(configs[0]) == "TaskPushNotificationConfig":
        return "ListTaskPushNotificationConfigsResponse"
    is_config = {"taskid", "url"} < members.keys() <= {"tenant", "id", "taskid", "url", "token", "authentication"}
    is_old_config = members.keys() == {"taskid", "pushnotificationconfig"}
    return "TaskPushNotificationConfig" if is_config or is_old_config else None


def inner_role(message: Json) -> str:
    """Who speaks in a message, in any spelling: "user", "agent", or something else."""
    return str(message.get("role")).lower().removeprefix("role_") if isinstance(message, dict) else ""


def wrapper_key(value: Json) -> str | None:
    """For a stream's event: which of its four members it has."""
    if isinstance(value, dict) and len(value) == 1:
        return _FOLDED_WRAPPERS.get(fold(next(iter(value))))
    return None


def is_old_object(value: Json) -> bool:
    """Whether an object is in the 0.3 dialect. A stray `kind` beside 1.0 enum names is only a leftover."""
    if not isinstance(value, dict):
        return False
    if isinstance(value.get("message"), dict) and "status" not in value:
        return is_old_object(value["message"])
    status = value.get("status")
    if str(status.get("state") if isinstance(status, dict) else value.get("role")).startswith(("TASK_STATE_", "ROLE_")):
        return False
    parts = value["parts"] if isinstance(value.get("parts"), list) else []
    has_kind = value.get("kind") in list(OLD_KINDS) or any(isinstance(part, dict) and "kind" in part for part in parts)
    return has_kind or "pushNotificationConfig" in value
