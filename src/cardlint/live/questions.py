"""The requests that a probe makes. Each only reads, and names a task that does not exist, so none runs the agent."""

import json
import uuid
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, urlsplit, urlunsplit

from cardlint.model.masking import mask
from cardlint.model.values import Object
from cardlint.spec import terms
from cardlint.spec.operations import BY_NAME, Operation
from cardlint.workspace.http import version_headers
from cardlint.workspace.transport import HttpRequest

GET_TASK = BY_NAME["GetTask"]
SUBSCRIBE = BY_NAME["SubscribeToTask"]
GET_PUSH_CONFIG = BY_NAME["GetTaskPushNotificationConfig"]
GET_EXTENDED_CARD = BY_NAME["GetExtendedAgentCard"]
CAPABILITY_QUESTIONS = (SUBSCRIBE, GET_PUSH_CONFIG, GET_EXTENDED_CARD)

# The id is new in each process, so no task has it. Messages leave it out, and so read the same on every run.
_TASK_ID = str(uuid.uuid4())
_CONFIG_ID = "cardlint-probe"
_LONGEST_PATH_SHOWN = 200


class Endpoint(NamedTuple):
    """Where and how one interface is asked."""

    url: str
    """On the origin that the user typed."""
    binding: str
    protocol: str
    """Either "1.0" or "0.3"."""
    tenant: str
    extensions: Sequence[str]
    """The extensions that the card requires. Without them a server refuses every call."""


class Question(NamedTuple):
    name: str
    """The operation, as the interface's version calls it."""
    binding: str
    request: HttpRequest

    def __str__(self) -> str:
        path = mask(urlsplit(self.request.url).path.replace(_TASK_ID, "{id}"))
        return f"{self.name} ({self.request.method} {path[:_LONGEST_PATH_SHOWN]})"


def ways_to_ask(operation: Operation, endpoint: Endpoint) -> list[Question]:
    """There is one, but for subscribing over HTTP+JSON: the specification gives two verbs, and servers differ."""
    name = operation.old_method if endpoint.protocol == "0.3" else operation.name
    requests = _requests(operation, endpoint)
    return [Question(name=name, binding=endpoint.binding, request=request) for request in requests]


def _requests(operation: Operation, endpoint: Endpoint) -> list[HttpRequest]:
    headers = _headers(operation, endpoint)
    if endpoint.binding == terms.JSONRPC:
        body = json.dumps(_jsonrpc_body(operation, endpoint)).encode()
        headers["Content-Type"] = "application/json"
        return [HttpRequest(method="POST", url=endpoint.url, headers=headers, body=body)]
    # POST comes first, because a server with no GET for it takes "ID:subscribe" for the id of a task.
    methods = ("POST", "GET") if operation is SUBSCRIBE else ("GET",)
    return [HttpRequest(method=method, url=_rest_url(operation, endpoint), headers=headers) for method in methods]


def _headers(operation: Operation, endpoint: Endpoint) -> dict[str, str]:
    headers = {"Accept": "text/event-stream" if operation.streams else "application/json"}
    headers |= version_headers(endpoint.protocol)
    if endpoint.extensions:
        name = "X-A2A-Extensions" if endpoint.protocol == "0.3" else "A2A-Extensions"
        headers[name] = ", ".join(endpoint.extensions)
    return headers


def _jsonrpc_body(operation: Operation, endpoint: Endpoint) -> Object:
    is_0_3 = endpoint.protocol == "0.3"
    params = {"tenant": endpoint.tenant} if endpoint.tenant and not is_0_3 else {}
    if operation is GET_PUSH_CONFIG and is_0_3:
        params |= {"id": _TASK_ID, "pushNotificationConfigId": _CONFIG_ID}
    elif operation is GET_PUSH_CONFIG:
        params |= {"taskId": _TASK_ID, "id": _CONFIG_ID}
    elif operation is not GET_EXTENDED_CARD:
        params["id"] = _TASK_ID
    body: Object = {"jsonrpc": "2.0", "id": 1, "method": operation.old_method if is_0_3 else operation.name}
    if params or not is_0_3:
        body["params"] = params
    return body


def _rest_url(operation: Operation, endpoint: Endpoint) -> str:
    if operation is GET_PUSH_CONFIG:
        route = operation.route.format(taskId=_TASK_ID, id=_CONFIG_ID)
    else:
        route = operation.route.format(id=_TASK_ID)
    if endpoint.protocol == "0.3":
        route = "/v1/card" if operation is GET_EXTENDED_CARD else f"/v1{route}"
    elif endpoint.tenant:
        route = f"/{quote(endpoint.tenant, safe='', errors='replace')}{route}"
    parts = urlsplit(endpoint.url)
    return urlunsplit(parts._replace(path=parts.path.rstrip("/") + route))
