"""The eleven operations (§5.3), with their names and messages in every binding of 1.0 and 0.3."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from cardlint.model.wording import closest

OLD_KINDS = {
    "task": "Task",
    "message": "Message",
    "status-update": "TaskStatusUpdateEvent",
    "artifact-update": "TaskArtifactUpdateEvent",
}
"""0.3's JSON-RPC form has no wrapper around a result. The object's own `kind` says what it is."""


class Messages(NamedTuple):
    """The definitions of an operation's request and response. One that is empty is left open by the specification."""

    request: str = ""
    response: str = ""


class Operation(NamedTuple):
    name: str
    """Its JSON-RPC method and its gRPC name in 1.0."""
    verbs: tuple[str, ...]
    route: str
    """Its HTTP+JSON path. 0.3 puts /v1 before it."""
    messages: Messages
    old_method: str
    old_messages: Messages
    """In 0.3's JSON-RPC form. A response that ends in [] is an array."""
    old_proto_messages: Messages
    """In 0.3's ProtoJSON form, which its gRPC and HTTP+JSON bindings use."""
    old_grpc_names: tuple[str, ...] = ()
    """Where 0.3 has other names than 1.0. Its proto and its prose differ, too."""
    capability: str = ""
    """The flag that a card must declare for it."""

    @property
    def streams(self) -> bool:
        return self.messages.response == "StreamResponse"

    @property
    def sends_message(self) -> bool:
        return self.messages.request == "SendMessageRequest"


_CONFIG = "TaskPushNotificationConfig"
_CONFIGS_ROUTE = "/tasks/{taskId}/pushNotificationConfigs"

SEND_MESSAGE = Operation(
    name="SendMessage",
    verbs=("POST",),
    route="/message:send",
    messages=Messages("SendMessageRequest", "SendMessageResponse"),
    old_method="message/send",
    old_messages=Messages("MessageSendParams", "SendMessageResponse"),
    old_proto_messages=Messages("SendMessageRequest", "SendMessageResponse"),
)
SEND_STREAMING_MESSAGE = Operation(
    name="SendStreamingMessage",
    verbs=("POST",),
    route="/message:stream",
    messages=Messages("SendMessageRequest", "StreamResponse"),
    old_method="message/stream",
    old_messages=Messages("MessageSendParams", "StreamResponse"),
    old_proto_messages=Messages("SendMessageRequest", "StreamResponse"),
    capability="streaming",
)
CANCEL_TASK = Operation(
    name="CancelTask",
    verbs=("POST",),
    route="/tasks/{id}:cancel",
    messages=Messages("CancelTaskRequest", "Task"),
    old_method="tasks/cancel",
    old_messages=Messages("TaskIdParams", "Task"),
    old_proto_messages=Messages("TaskRequest", "Task"),
)
SUBSCRIBE_TO_TASK = Operation(
    name="SubscribeToTask",
    verbs=("GET", "POST"),  # §5.3 says POST and the proto says GET.
    route="/tasks/{id}:subscribe",
    messages=Messages("SubscribeToTaskRequest", "StreamResponse"),
    old_method="tasks/resubscribe",
    old_messages=Messages("TaskIdParams", "StreamResponse"),
    old_proto_messages=Messages("TaskRequest", "StreamResponse"),
    old_grpc_names=("TaskSubscription",),
    capability="streaming",
)
CREATE_PUSH_CONFIG = Operation(
    name=f"Create{_CONFIG}",
    verbs=("POST",),
    route=_CONFIGS_ROUTE,
    messages=Messages(_CONFIG, _CONFIG),
    old_method="tasks/pushNotificationConfig/set",
    old_messages=Messages(_CONFIG, _CONFIG),
    old_proto_messages=Messages(f"Create{_CONFIG}Request", _CONFIG),
    old_grpc_names=("CreateTaskPushNotification",),
    capability="pushNotifications",
)
LIST_PUSH_CONFIGS = Operation(
    name=f"List{_CONFIG}s",
    verbs=("GET",),
    route=_CONFIGS_ROUTE,
    messages=Messages(f"List{_CONFIG}sRequest", f"List{_CONFIG}sResponse"),
    old_method="tasks/pushNotificationConfig/list",
    old_messages=Messages(f"List{_CONFIG}Params", f"{_CONFIG}[]"),
    old_proto_messages=Messages(f"List{_CONFIG}Request", f"List{_CONFIG}Response"),
    old_grpc_names=(f"List{_CONFIG}", "ListTaskPushNotification"),
    capability="pushNotifications",
)
GET_PUSH_CONFIG = Operation(
    name=f"Get{_CONFIG}",
    verbs=("GET",),
    route=_CONFIGS_ROUTE + "/{id}",
    messages=Messages(f"Get{_CONFIG}Request", _CONFIG),
    old_method="tasks/pushNotificationConfig/get",
    old_messages=Messages(f"Get{_CONFIG}Params", _CONFIG),
    old_proto_messages=Messages("PushConfigRequest", _CONFIG),
    old_grpc_names=("GetTaskPushNotification",),
    capability="pushNotifications",
)
DELETE_PUSH_CONFIG = Operation(
    name=f"Delete{_CONFIG}",
    verbs=("DELETE",),
    route=_CONFIGS_ROUTE + "/{id}",
    messages=Messages(request=f"Delete{_CONFIG}Request"),
    old_method="tasks/pushNotificationConfig/delete",
    old_messages=Messages(request=f"Delete{_CONFIG}Params"),
    old_proto_messages=Messages(request="PushConfigRequest"),
    old_grpc_names=("DeleteTaskPushNotification",),
    capability="pushNotifications",
)
GET_EXTENDED_CARD = Operation(
    name="GetExtendedAgentCard",
    verbs=("GET",),
    route="/extendedAgentCard",
    messages=Messages("GetExtendedAgentCardRequest", "AgentCard"),
    old_method="agent/getAuthenticatedExtendedCard",
    old_messages=Messages(response="AgentCard"),
    old_proto_messages=Messages(response="AgentCard"),
    old_grpc_names=("GetAgentCard",),
    capability="extendedAgentCard",
)
GET_TASK = Operation(
    name="GetTask",
    verbs=("GET",),
    route="/tasks/{id}",
    messages=Messages("GetTaskRequest", "Task"),
    old_method="tasks/get",
    old_messages=Messages("TaskQueryParams", "Task"),
    old_proto_messages=Messages("TaskRequest", "Task"),
)
LIST_TASKS = Operation(
    name="ListTasks",
    verbs=("GET",),
    route="/tasks",
    messages=Messages("ListTasksRequest", "ListTasksResponse"),
    old_method="tasks/list",  # 0.3 makes it optional, and defines no messages for it.
    old_messages=Messages(),
    old_proto_messages=Messages(),
    old_grpc_names=("ListTask",),
)

OPERATIONS = (
    SEND_MESSAGE,
    SEND_STREAMING_MESSAGE,
    CANCEL_TASK,
    SUBSCRIBE_TO_TASK,
    CREATE_PUSH_CONFIG,
    LIST_PUSH_CONFIGS,
    GET_PUSH_CONFIG,
    DELETE_PUSH_CONFIG,
    GET_EXTENDED_CARD,
    GET_TASK,
    LIST_TASKS,
)
"""A path belongs to the first of these whose route it matches."""

BY_NAME = {operation.name: operation for operation in OPERATIONS}
BY_OLD_METHOD = {operation.old_method: operation for operation in OPERATIONS}
BY_OLD_GRPC_NAME = {name: operation for operation in OPERATIONS for name in operation.old_grpc_names}
BY_RETIRED_METHOD = {
    "tasks/send": SEND_MESSAGE,
    "tasks/sendSubscribe": SEND_STREAMING_MESSAGE,
    "tasks/pushNotification/set": CREATE_PUSH_CONFIG,
    "tasks/pushNotification/get": GET_PUSH_CONFIG,
}
"""The methods of 0.1, with the operations that replaced them."""

OLD_PATH_PREFIX = "/v1"
OLD_CARD_ROUTE = "/card"
ACTIONS = ("cancel", "subscribe")
"""What may follow a task's id and a colon."""


class Route(NamedTuple):
    """An HTTP+JSON URL, split into the interface's part and the operation's."""

    base: str
    operations: tuple[Operation, ...]
    """Those that have this path. The verb tells them apart."""
    parameters: dict[str, str]


@cache
def _route_patterns() -> list[tuple[re.Pattern[str], tuple[Operation, ...]]]:
    patterns = []
    for path in dict.fromkeys(operation.route for operation in OPERATIONS):
        pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]{1,2048})", path)
        if path == GET_EXTENDED_CARD.route:
            pattern += f"|(?<={OLD_PATH_PREFIX}){OLD_CARD_ROUTE}"
        operations = tuple(operation for operation in OPERATIONS if operation.route == path)
        patterns.append((re.compile(f"(?:{pattern})$"), operations))
    return patterns


def meant_action(step: str) -> str | None:
    """The action that the end of a step such as `t-1:subscibe` is a typo for."""
    _, colon, action = step.rpartition(":")
    return closest(action, ACTIONS) if colon else None


@lru_cache(maxsize=256)
def find_route(url: str) -> Route | None:
    """The route of a URL that has no query."""
    url = url.replace("%3A", ":").replace("%3a", ":").rstrip("/")
    for pattern, operations in _route_patterns():
        if match := pattern.search(url):
            if ":" in match.groupdict().get("id", "") and meant_action(match["id"]):
                return None
            return Route(base=url[: match.start()], operations=operations, parameters=match.groupdict())
    return None
