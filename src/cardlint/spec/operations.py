"""The eleven operations (§5.3) and the errors (§5.4), for every binding."""

import re
from functools import lru_cache
from typing import NamedTuple

EVENT, RESULT = "event", "result"  # 0.3 has no wrapper for these: the object's own `kind` says what it is.
OLD_KINDS = {
    "task": "Task",
    "message": "Message",
    "status-update": "TaskStatusUpdateEvent",
    "artifact-update": "TaskArtifactUpdateEvent",
}
TERMINAL_STATES = tuple(f"TASK_STATE_{name}" for name in ("COMPLETED", "FAILED", "CANCELED", "REJECTED"))


class Operation(NamedTuple):
    """A request or response is a definition's name, or empty where the specification leaves it open."""

    name: str
    request: str
    response: str
    verbs: str
    route: str
    capability: str = ""
    old_method: str = ""
    old_request: str = ""
    old_response: str = ""

    @property
    def streams(self) -> bool:
        return self.response == "StreamResponse"

    @property
    def namesakes(self) -> "list[Operation]":
        """The operations at this REST path, this one among them."""
        return [other for other in OPERATIONS if other.route == self.route]


_CONFIG, _CONFIGS = "TaskPushNotificationConfig", "/tasks/{taskId}/pushNotificationConfigs"
_PUSH, _OLD_PUSH = "pushNotifications", "tasks/pushNotificationConfig"

# fmt: off
OPERATIONS = (
    Operation("SendMessage", "SendMessageRequest", "SendMessageResponse", "POST", "/message:send",
              "", "message/send", "MessageSendParams", RESULT),
    Operation("SendStreamingMessage", "SendMessageRequest", "StreamResponse", "POST", "/message:stream",
              "streaming", "message/stream", "MessageSendParams", EVENT),
    Operation("CancelTask", "CancelTaskRequest", "Task", "POST", "/tasks/{id}:cancel",
              "", "tasks/cancel", "TaskIdParams", "Task"),
    # §5.3 says POST and the proto says GET.
    Operation("SubscribeToTask", "SubscribeToTaskRequest", "StreamResponse", "GET POST", "/tasks/{id}:subscribe",
              "streaming", "tasks/resubscribe", "TaskIdParams", EVENT),
    Operation(f"Create{_CONFIG}", _CONFIG, _CONFIG, "POST", _CONFIGS,
              _PUSH, f"{_OLD_PUSH}/set", _CONFIG, _CONFIG),
    Operation(f"List{_CONFIG}s", f"List{_CONFIG}sRequest", f"List{_CONFIG}sResponse", "GET", _CONFIGS,
              _PUSH, f"{_OLD_PUSH}/list", f"List{_CONFIG}Params", f"{_CONFIG}[]"),
    Operation(f"Get{_CONFIG}", f"Get{_CONFIG}Request", _CONFIG, "GET", _CONFIGS + "/{id}",
              _PUSH, f"{_OLD_PUSH}/get", f"Get{_CONFIG}Params", _CONFIG),
    Operation(f"Delete{_CONFIG}", f"Delete{_CONFIG}Request", "", "DELETE", _CONFIGS + "/{id}",
              _PUSH, f"{_OLD_PUSH}/delete", f"Delete{_CONFIG}Params"),
    Operation("GetExtendedAgentCard", "GetExtendedAgentCardRequest", "AgentCard", "GET", "/extendedAgentCard",
              "extendedAgentCard", "agent/getAuthenticatedExtendedCard", "", "AgentCard"),
    Operation("GetTask", "GetTaskRequest", "Task", "GET", "/tasks/{id}",
              "", "tasks/get", "TaskQueryParams", "Task"),
    Operation("ListTasks", "ListTasksRequest", "ListTasksResponse", "GET", "/tasks"),
)
# fmt: on
BY_NAME = {operation.name: operation for operation in OPERATIONS}
BY_OLD_METHOD = {operation.old_method: operation for operation in OPERATIONS if operation.old_method}
RETIRED_METHODS = {
    "tasks/send": "SendMessage",
    "tasks/sendSubscribe": "SendStreamingMessage",
    "tasks/pushNotification/set": f"Create{_CONFIG}",
    "tasks/pushNotification/get": f"Get{_CONFIG}",
    "tasks/list": "ListTasks",
}


class Route(NamedTuple):
    """A REST URL, split into the interface's part, the operation and the path's parameters."""

    base: str
    operation: Operation
    parameters: dict[str, str]


@lru_cache(maxsize=256)
def route(verb: str, url: str) -> Route | None:
    """The operation of a URL without its query. Where no operation has that verb, the first with that path."""
    found: list[Route] = []
    url = re.sub(r"(?i)%3A", ":", url).rstrip("/")
    for operation in OPERATIONS:
        pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]{1,2048})", operation.route)
        if operation.response == "AgentCard":
            pattern += "|(?<=/v1)/card"  # As 0.3 has it.
        match = re.search(f"(?:{pattern})$", url)
        if match and (not found or found[0].operation.route == operation.route):
            found.append(Route(url[: match.start()], operation, match.groupdict()))
    return next((one for one in found if verb in one.operation.verbs.split()), found[0] if found else None)


class ErrorType(NamedTuple):
    name: str
    code: int
    grpc: str
    http: int

    @property
    def reason(self) -> str:
        """Its name in a google.rpc.ErrorInfo."""
        return re.sub(r"(?<=.)([A-Z])", r"_\1", self.name.removesuffix("Error")).upper()

    @property
    def is_a2a(self) -> bool:
        """Whether A2A defines it, and not JSON-RPC."""
        return self.code > -32100


ERRORS = (
    TASK_NOT_FOUND := ErrorType("TaskNotFoundError", -32001, "NOT_FOUND", 404),
    NOT_CANCELABLE := ErrorType("TaskNotCancelableError", -32002, "FAILED_PRECONDITION", 400),
    NO_PUSH := ErrorType("PushNotificationNotSupportedError", -32003, "FAILED_PRECONDITION", 400),
    UNSUPPORTED := ErrorType("UnsupportedOperationError", -32004, "FAILED_PRECONDITION", 400),
    BAD_CONTENT_TYPE := ErrorType("ContentTypeNotSupportedError", -32005, "INVALID_ARGUMENT", 400),
    BAD_REPLY := ErrorType("InvalidAgentResponseError", -32006, "INTERNAL", 500),
    ErrorType("ExtendedAgentCardNotConfiguredError", -32007, "FAILED_PRECONDITION", 400),
    NEEDS_EXTENSION := ErrorType("ExtensionSupportRequiredError", -32008, "FAILED_PRECONDITION", 400),
    BAD_VERSION := ErrorType("VersionNotSupportedError", -32009, "FAILED_PRECONDITION", 400),
    BAD_PARAMS := ErrorType("InvalidParamsError", -32602, "INVALID_ARGUMENT", 400),
    BAD_REQUEST := ErrorType("InvalidRequestError", -32600, "INVALID_ARGUMENT", 400),
    NO_METHOD := ErrorType("MethodNotFoundError", -32601, "UNIMPLEMENTED", 404),
    ErrorType("InternalError", -32603, "INTERNAL", 500),
    ErrorType("JSONParseError", -32700, "INVALID_ARGUMENT", 400),
)
ERROR_DOMAIN = "a2a-protocol.org"
GRPC_STATUSES = (
    *("OK", "CANCELLED", "UNKNOWN", "INVALID_ARGUMENT", "DEADLINE_EXCEEDED", "NOT_FOUND", "ALREADY_EXISTS"),
    *("PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION", "ABORTED", "OUT_OF_RANGE", "UNIMPLEMENTED"),
    *("INTERNAL", "UNAVAILABLE", "DATA_LOSS", "UNAUTHENTICATED"),
)
REFUSALS = {"streaming": UNSUPPORTED, "pushNotifications": NO_PUSH, "extendedAgentCard": UNSUPPORTED}  # §3.3.4
