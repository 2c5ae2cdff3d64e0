"""The errors of A2A and JSON-RPC, with their codes in every binding (§5.4, §9.5)."""

import re
from typing import NamedTuple

from cardlint.model.values import Json
from cardlint.model.wording import fold

DOMAIN = "a2a-protocol.org"
"""The domain of a google.rpc.ErrorInfo that names an A2A error."""

_LOWEST_A2A_CODE = -32099


class ErrorType(NamedTuple):
    name: str
    code: int
    """Its JSON-RPC code."""
    grpc_status: str

    @property
    def http_status(self) -> int:
        return HTTP_STATUS_OF[self.grpc_status]

    @property
    def reason(self) -> str:
        """Its name in a google.rpc.ErrorInfo, such as TASK_NOT_FOUND."""
        return re.sub(r"(?<=.)([A-Z])", r"_\1", self.name.removesuffix("Error")).upper()

    @property
    def is_a2a(self) -> bool:
        """Whether A2A defines it. JSON-RPC defines the others."""
        return self.code >= _LOWEST_A2A_CODE


HTTP_STATUS_OF = {
    "OK": 200,
    "CANCELLED": 499,
    "UNKNOWN": 500,
    "INVALID_ARGUMENT": 400,
    "DEADLINE_EXCEEDED": 504,
    "NOT_FOUND": 404,
    "ALREADY_EXISTS": 409,
    "PERMISSION_DENIED": 403,
    "RESOURCE_EXHAUSTED": 429,
    "FAILED_PRECONDITION": 400,
    "ABORTED": 409,
    "OUT_OF_RANGE": 400,
    "UNIMPLEMENTED": 501,
    "INTERNAL": 500,
    "UNAVAILABLE": 503,
    "DATA_LOSS": 500,
    "UNAUTHENTICATED": 401,
}
"""Each gRPC status, in the order of their numbers, with the HTTP status that stands for it."""

TASK_NOT_FOUND = ErrorType("TaskNotFoundError", -32001, "NOT_FOUND")
TASK_NOT_CANCELABLE = ErrorType("TaskNotCancelableError", -32002, "FAILED_PRECONDITION")
PUSH_NOT_SUPPORTED = ErrorType("PushNotificationNotSupportedError", -32003, "FAILED_PRECONDITION")
UNSUPPORTED_OPERATION = ErrorType("UnsupportedOperationError", -32004, "FAILED_PRECONDITION")
CONTENT_TYPE_NOT_SUPPORTED = ErrorType("ContentTypeNotSupportedError", -32005, "INVALID_ARGUMENT")
INVALID_AGENT_RESPONSE = ErrorType("InvalidAgentResponseError", -32006, "INTERNAL")
EXTENDED_CARD_NOT_CONFIGURED = ErrorType("ExtendedAgentCardNotConfiguredError", -32007, "FAILED_PRECONDITION")
EXTENSION_REQUIRED = ErrorType("ExtensionSupportRequiredError", -32008, "FAILED_PRECONDITION")
VERSION_NOT_SUPPORTED = ErrorType("VersionNotSupportedError", -32009, "FAILED_PRECONDITION")
INVALID_REQUEST = ErrorType("InvalidRequestError", -32600, "INVALID_ARGUMENT")
METHOD_NOT_FOUND = ErrorType("MethodNotFoundError", -32601, "UNIMPLEMENTED")
INVALID_PARAMS = ErrorType("InvalidParamsError", -32602, "INVALID_ARGUMENT")
INTERNAL_ERROR = ErrorType("InternalError", -32603, "INTERNAL")
PARSE_ERROR = ErrorType("JSONParseError", -32700, "INVALID_ARGUMENT")

ERRORS = (
    TASK_NOT_FOUND,
    TASK_NOT_CANCELABLE,
    PUSH_NOT_SUPPORTED,
    UNSUPPORTED_OPERATION,
    CONTENT_TYPE_NOT_SUPPORTED,
    INVALID_AGENT_RESPONSE,
    EXTENDED_CARD_NOT_CONFIGURED,
    EXTENSION_REQUIRED,
    VERSION_NOT_SUPPORTED,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    INVALID_PARAMS,
    INTERNAL_ERROR,
    PARSE_ERROR,
)
MALFORMED = (INVALID_PARAMS, INVALID_REQUEST)
"""Servers differ on which of these a malformed request gets, and either one is right."""

REFUSALS = {
    "streaming": UNSUPPORTED_OPERATION,
    "pushNotifications": PUSH_NOT_SUPPORTED,
    "extendedAgentCard": UNSUPPORTED_OPERATION,
}
"""For each capability flag, the error that a call gets when the card does not declare it (§3.3.4)."""

_BY_CODE = {error.code: error for error in ERRORS}
_BY_FOLDED_NAME = {fold(error.name).removesuffix("error"): error for error in ERRORS if error.is_a2a}


def with_code(code: Json) -> ErrorType | None:
    return _BY_CODE.get(code) if isinstance(code, int) else None


def with_name(text: Json) -> ErrorType | None:
    """The A2A error that a text names in any spelling: TASK_NOT_FOUND, task-not-found or TaskNotFoundError."""
    return _BY_FOLDED_NAME.get(fold(text).removesuffix("error")) if isinstance(text, str) else None


def grpc_status_name(status: Json) -> str | None:
    """The name of a gRPC status that is given by its name or its number."""
    if type(status) is int and 0 <= status < len(HTTP_STATUS_OF):
        return list(HTTP_STATUS_OF)[status]
    return status if isinstance(status, str) and status in HTTP_STATUS_OF else None
