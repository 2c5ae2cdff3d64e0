"""Works out which exchanges are A2A calls, and for each its operation, binding and dialect."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import Json, Node, Path
from cardlint.model.wording import closest, fold
from cardlint.readers import recognise
from cardlint.readers.traffic import objects
from cardlint.spec import operations, terms
from cardlint.spec.operations import Operation

_GRPC_PATH = r"/[\w.]*A2AService/(\w+)$"


class Call(NamedTuple):
    """An A2A exchange. Bare objects have no operation, and often no binding.

    `named_by` is where the fixture names the operation. `base` is the part of the URL that must be an
    interface's; `url_values` are the parameters that the rest of the URL carries.
    """

    request: Side | None
    response: Side | None
    named_by: Path
    operation: Operation | None = None
    binding: str = ""
    is_old: bool = False
    base: str | None = None
    url_values: tuple[tuple[str, str], ...] = ()

    @property
    def version(self) -> Node | None:
        """The A2A-Version of the request, from its header or its query (§3.6.1)."""
        return _version(self.request) if self.request else None


def is_rpc_request(value: Json) -> bool:
    if not isinstance(value, dict) or is_rpc_response(value):
        return False
    return ("method" in value and ("jsonrpc" in value or "params" in value)) or {"jsonrpc", "params"} <= value.keys()


def is_rpc_response(value: Json) -> bool:
    if not isinstance(value, dict) or "method" in value:
        return False
    has_outcome = "result" in value or "error" in value
    return ("jsonrpc" in value and "params" not in value) or (has_outcome and "id" in value and len(value) == 2)


def _query(request: Side) -> list[tuple[str, str]]:
    url = request.url.value if request.url else ""
    return parse_qsl(url.partition("#")[0].partition("?")[2], keep_blank_values=True) if "?" in url else []


def _version(request: Side) -> Node | None:
    in_query = (value for name, value in _query(request) if name.lower() == "a2a-version")
    return request.header("a2a-version") or next((Node(v, request.url.path) for v in in_query if request.url), None)


def _location(request: Side) -> str | None:
    return request.url.value.partition("#")[0].partition("?")[0] if request.url else None


def _route(request: Side) -> operations.Route | None:
    location = _location(request)
    return operations.route(request.method.value.upper() if request.method else "", location) if location else None


def _speaks_a2a(request: Side) -> bool:
    """Evidence that needs no method name."""
    named = any("a2a-" in name or "/a2a+json" in node.value for name, node in request.headers or ())
    if named or _version(request) or any(value.startswith("TASK_STATE_") for _, value in _query(request)):
        return True
    body = request.body.value if request.body else None
    if isinstance(body, str):
        return not request.is_whole and recognise.mentions_traffic(body)
    return objects.definition_of(Node(body, ()).get("params").value if is_rpc_request(body) else body) is not None


def could_be_call(request: Side) -> bool:
    """Whether a request is worth reading further. A fetch of the public card is discovery, not a call."""
    if "/.well-known/" in (_location(request) or ""):
        return False
    if request.body and is_rpc_request(request.body.value):
        return _rpc_call(Exchange(request), request.body) is not None
    is_grpc = request.method is not None and request.method.value.rpartition("/")[2] in operations.BY_NAME
    return is_grpc or _route(request) is not None or _speaks_a2a(request)


def identify(exchanges: list[Exchange]) -> list[Call]:
    found = [_identify(exchange) for exchange in exchanges]
    # Any service may have a /tasks. It is A2A's when something else at the same base is.
    bases = {call.base for call, is_certain in found if call and is_certain and call.binding == terms.REST}
    return [call for call, is_certain in found if call and (is_certain or call.base in bases)]


def _identify(exchange: Exchange) -> tuple[Call | None, bool]:
    request, response, binding = exchange
    if request is None:
        return _reply_alone(response) if response else None, True
    body = request.body or Node(None, request.path)
    if is_rpc_request(body.value):
        return _rpc_call(exchange, body), True
    location = _location(request)
    in_path = re.search(_GRPC_PATH, location) if location and "A2AService/" in location else None
    name = in_path[1] if in_path else request.method.value.rpartition("/")[2] if request.method else ""
    if binding == terms.GRPC or in_path or name in operations.BY_NAME:
        base = location[: in_path.start()] if location and in_path else location
        named_by = request.url.path if in_path and request.url else (*request.path, "method")
        call = Call(request, response, named_by, operations.BY_NAME.get(name), terms.GRPC, base=base)
        return call, bool(binding or in_path) or _speaks_a2a(request) or _replies_a2a(response)
    route = _route(request)
    if route and request.url:
        values = (*((key, unquote(value)) for key, value in route.parameters.items()), *_query(request))
        is_old = _is_old_rest(request, route)
        base = route.base.removesuffix("/v1") if is_old else route.base
        operation = route.operation
        is_distinct = operation.name not in ("GetTask", "ListTasks", "CancelTask") and "/card" not in (location or "")
        is_certain = is_distinct or bool(binding) or _speaks_a2a(request) or _replies_a2a(response)
        # With a wrong verb, a path that two operations share does not say what a success should hold.
        is_guess = len(operation.namesakes) > 1 and name and name.upper() not in operation.verbs.split()
        if is_guess and response and response.status and str(response.status.value).startswith("2"):
            response = None
        return Call(request, response, request.url.path, operation, terms.REST, is_old, base, values), is_certain
    if not request.body or not _speaks_a2a(request):
        return None, False
    definition = objects.definition_of(body.value)
    if definition == "SendMessageRequest" and request.url and not terms.is_variable(request.url.value.split("/")[-1]):
        return Call(request, response, request.url.path, binding=terms.REST), True
    # An object alone, a body that does not parse, or an event on its way to a webhook, whose reply is not A2A's.
    call = Call(
        request, response if _replies_a2a(response) else None, body.path, is_old=objects.is_old_object(body.value)
    )
    return call, definition is not None or not request.is_whole


def _is_old_rest(request: Side, route: operations.Route) -> bool:
    """0.3 has /v1 before every path, but so may a 1.0 interface's own URL. The body and the header decide first."""
    body, version = request.body.value if request.body else None, _version(request)
    if objects.is_old_object(body):
        return True
    if version and version.value and not terms.is_old(version.value):
        return False
    return route.base.endswith("/v1") and not isinstance(Node(body, ()).get("message").get("parts").value, list)


def _rpc_call(exchange: Exchange, body: Node) -> Call | None:
    request, response, _ = exchange
    assert request is not None
    method, params = body.get("method"), body.get("params")
    name = method.value if isinstance(method.value, str) else ""
    operation = operations.BY_NAME.get(name) or operations.BY_OLD_METHOD.get(name)
    # MCP has tasks/get and tasks/cancel too, and calls their parameter taskId.
    is_mcp = name.startswith("tasks/") and name.count("/") == 1 and params.get("taskId").value is not None
    if (not operation or is_mcp) and not _speaks_a2a(request) and not _replies_a2a(response):
        is_near = name[:1].isupper() and closest(name, tuple(operations.BY_NAME)) and "Task" in name
        if is_mcp or not (
            is_near or name in list(operations.RETIRED_METHODS)[:-1] or fold(name) == "getextendedagentcard"
        ):
            return None
    is_old = name in operations.BY_OLD_METHOD
    return Call(request, response, method.path, operation, terms.JSONRPC, is_old, _location(request))


def _content(node: Node) -> Json:
    return node.value.get("result") if is_rpc_response(node.value) else node.value


def _is_a2a_error(value: Json) -> bool:
    """Other protocols use the same codes, so an error alone is ours only when nothing in it is foreign."""
    error = Node(value, ()).get("error")
    details = [*error.get("data").items(), *error.get("details").items()]
    if any(detail.get("domain").value == operations.ERROR_DOMAIN for detail in details):
        return True
    codes = [known.code for known in operations.ERRORS if known.is_a2a]
    return is_rpc_response(value) and error.get("code").value in codes and error.get("data").value is None


def _replies_a2a(response: Side | None) -> bool:
    payloads = response.payloads[:50] if response else ()
    return any(objects.definition_of(_content(node)) or recognise.is_card(_content(node)) for node in payloads)


def _reply_alone(response: Side) -> Call | None:
    first = response.payloads[:50]
    if not _replies_a2a(response) and not any(_is_a2a_error(node.value) for node in first):
        return None
    if recognise.is_card(first[0].value):
        return None  # With no request or envelope, it is an item of some list of cards, and not a reply.
    binding = terms.JSONRPC if any(is_rpc_response(node.value) for node in first) else ""
    is_old = any(objects.is_old_object(_content(node)) for node in first)
    return Call(None, response, first[0].path, binding=binding, is_old=is_old)
