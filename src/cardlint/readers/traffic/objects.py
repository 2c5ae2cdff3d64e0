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
"""The members of a StreamResponse, with the definition of each."""
WRAPPER_KEY_OF = {definition: key for key, definition in WRAPPERS.items()}
UPDATES = ("TaskStatusUpdateEvent", "TaskArtifactUpdateEvent")

_WRAPPERS_BY_FOLDED_KEY = {fold(key): key for key in WRAPPERS}
_KEYS_BESIDE_A_MESSAGE = frozenset({"configuration", "tenant", "metadata"})
_KEYS_OF_A_TASK_LIST = frozenset({"tasks", "nextpagetoken", "pagesize", "totalsize"})
_KEYS_OF_A_PUSH_CONFIG = frozenset({"tenant", "id", "taskid", "url", "token", "authentication"})

PUSH_CONFIG_OWNERS = ("configuration", "config")
PUSH_CONFIG_KEYS = ("taskPushNotificationConfig", "pushNotificationConfig", "pushNotification")
"""Where a request may hold a webhook's config: under one of these keys, which may be inside one of the owners."""


def is_rpc_request(value: Json) -> bool:
    if not isinstance(value, dict):
        return False
    if "method" in value:
        return "jsonrpc" in value or "params" in value
    return "jsonrpc" in value and "params" in value


def is_rpc_response(value: Json) -> bool:
    if not isinstance(value, dict) or "method" in value:
        return False
    if "jsonrpc" in value:
        return "params" not in value
    return len(value) == 2 and "id" in value and ("result" in value or "error" in value)


def without_envelope(value: Json) -> Json:
    """The result of a JSON-RPC response, the parameters of a request, and any other value as it is."""
    if is_rpc_response(value):
        return value.get("result")
    return value.get("params") if is_rpc_request(value) else value


def definition_of(value: Json) -> str | None:
    """The 1.0 definition that a value is meant to be, however faulty. None for what is not A2A."""
    members = _folded(value)
    if not members:
        return None
    if _has_task_status(members):
        return "TaskStatusUpdateEvent" if "taskid" in members and "id" not in members else "Task"
    if "artifact" in members and "taskid" in members and ("contextid" in members or definition_of(members["artifact"])):
        return "TaskArtifactUpdateEvent"
    if _is_message(members):
        return "Message"
    if "artifactid" in members and "parts" in members:
        return "Artifact"
    if "contextid" in members and "id" in members and ("artifacts" in members or "history" in members):
        return "Task"
    return _wrapping_definition(members) or _list_definition(members) or _push_config_definition(members)


def _folded(value: Json) -> Object:
    return {fold(key): member for key, member in value.items()} if isinstance(value, dict) else {}


def _is_state_name(value: Json) -> bool:
    return isinstance(value, str) and value.startswith("TASK_STATE_")


def _has_task_status(members: Object) -> bool:
    status = members.get("status")
    if isinstance(status, dict) and _is_state_name(status.get("state")):
        return True
    is_about_a_task = "contextid" in members or members.get("kind") in ("task", "status-update")
    return is_about_a_task and (isinstance(status, dict) or _is_state_name(status))


def _is_message(members: Object) -> bool:
    """Chat messages of other APIs have a role and parts too, so it takes two of A2A's three signs."""
    parts = members.get("parts")
    has_parts = isinstance(parts, list) and all(isinstance(part, dict) for part in parts[:1])
    has_old_role = members.get("kind") == "message" and "role" in members
    has_role = has_old_role or members.get("role") in ("ROLE_USER", "ROLE_AGENT")
    return sum(["messageid" in members, has_parts, has_role]) >= 2


def _wrapping_definition(members: Object) -> str | None:
    """For an object that has a task, a message or an update as a member."""
    for folded_key, key in _WRAPPERS_BY_FOLDED_KEY.items():
        inner = members.get(folded_key)
        if not isinstance(inner, dict) or not _may_stand_under(key, inner):
            continue
        if key == "message" and (members.keys() & _KEYS_BESIDE_A_MESSAGE or role_of(inner) != "agent"):
            return "SendMessageRequest" if members.keys() <= {"message", *_KEYS_BESIDE_A_MESSAGE} else None
        if members.keys() <= _WRAPPERS_BY_FOLDED_KEY.keys():
            return "StreamResponse" if WRAPPERS[key] in UPDATES else "SendMessageResponse"
    return None


def _may_stand_under(key: str, inner: Object) -> bool:
    if WRAPPERS[key] in UPDATES and "taskid" in _folded(inner):
        return True
    return definition_of(inner) == WRAPPERS[key] or (key == "message" and is_card(inner))


def _list_definition(members: Object) -> str | None:
    tasks = members.get("tasks")
    if isinstance(tasks, list) and members.keys() <= _KEYS_OF_A_TASK_LIST:
        is_ours = definition_of(tasks[0]) if tasks else members.keys() == _KEYS_OF_A_TASK_LIST
        return "ListTasksResponse" if is_ours else None
    configs = members.get("configs")
    if isinstance(configs, list) and configs and _push_config_definition(_folded(configs[0])):
        return "ListTaskPushNotificationConfigsResponse"
    return None


def _push_config_definition(members: Object) -> str | None:
    is_config = {"taskid", "url"} < members.keys() <= _KEYS_OF_A_PUSH_CONFIG
    is_old_config = members.keys() == {"taskid", "pushnotificationconfig"}
    return "TaskPushNotificationConfig" if is_config or is_old_config else None


def role_of(message: Json) -> str:
    """Who speaks in a message, whichever way it is spelt: "user", "agent", or something else."""
    return str(message.get("role")).lower().removeprefix("role_") if isinstance(message, dict) else ""


def wrapper_key(value: Json) -> str | None:
    """Which one of the four members of a StreamResponse a value has, if it has nothing else."""
    if not isinstance(value, dict) or len(value) != 1:
        return None
    (key,) = value
    return key if key in WRAPPERS else _WRAPPERS_BY_FOLDED_KEY.get(fold(key))


def is_old_object(value: Json) -> bool:
    """Whether an object is in 0.3's JSON-RPC form. A stray `kind` beside 1.0 enum names is only a leftover."""
    if not isinstance(value, dict):
        return False
    if isinstance(value.get("message"), dict) and "status" not in value:
        return is_old_object(value["message"])
    status = value.get("status")
    enum_name = status.get("state") if isinstance(status, dict) else value.get("role")
    if isinstance(enum_name, str) and enum_name.startswith(("TASK_STATE_", "ROLE_")):
        return False
    kind, parts = value.get("kind"), value.get("parts")
    if (isinstance(kind, str) and kind in OLD_KINDS) or "pushNotificationConfig" in value:
        return True
    if "kind" in value and isinstance(enum_name, str) and enum_name.islower() and definition_of(value):
        return True
    return isinstance(parts, list) and any(isinstance(part, dict) and "kind" in part for part in parts)


def message_member(request_body: Json, key: str) -> Json:
    """A member of the message that a request sends. `parts` shows 1.0, and `content` shows 0.3's ProtoJSON."""
    message = request_body.get("message") if isinstance(request_body, dict) else None
    return message.get(key) if isinstance(message, dict) else None


def push_config_keys(request_body: Json) -> tuple[str, ...] | None:
    """The keys that lead from a request's parameters to the object with its webhook's `url`, in any dialect."""
    if not isinstance(request_body, dict):
        return None
    if "url" in request_body:
        return ()
    for key in (*PUSH_CONFIG_OWNERS, *PUSH_CONFIG_KEYS):
        if key in request_body and (rest := push_config_keys(request_body[key])) is not None:
            return (key, *rest)
    return None
