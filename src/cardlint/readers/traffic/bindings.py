"""Reads an exchange as a call of one binding: JSON-RPC, gRPC or HTTP+JSON."""

import re
from urllib.parse import unquote

from cardlint.model.traffic import Side
from cardlint.model.values import Node
from cardlint.readers.traffic import objects, signs
from cardlint.readers.traffic.call import Call
from cardlint.spec import operations, terms, versions
from cardlint.spec.operations import OLD_PATH_PREFIX, Route

_GRPC_PATH = r"/([\w.]*)A2AService/(\w+)$"
_OLD_GRPC_PACKAGE = "a2a.v1."
_OLD_METHOD_IN_TEXT = r'"(?:message|tasks|agent)/\w+'


def rpc_call(request: Side, response: Side | None) -> Call:
    """The body may be anything that was posted to a JSON-RPC endpoint."""
    body = request.body or Node(None, request.path)
    named_by, name, operation = body.path, None, None
    if objects.is_rpc_request(body.value):
        method = body.value.get("method")
        named_by = (*body.path, "method")
        name = method if isinstance(method, str) else ""
        operation = operations.BY_NAME.get(name) or operations.BY_OLD_METHOD.get(name)
    if operation:
        is_old = name != operation.name
    elif isinstance(body.value, str):
        is_old = re.search(_OLD_METHOD_IN_TEXT, body.value) is not None
    elif isinstance(body.value, list):
        is_old = any(str(item.get("method").value) in operations.BY_OLD_METHOD for item in body.items())
    else:
        is_old = objects.is_old_object(objects.without_envelope(body.value))
    return Call(
        request=request,
        response=response,
        named_by=named_by,
        name=name,
        operation=operation,
        binding=terms.JSONRPC,
        is_old=is_old,
        base=signs.location_of(request),
        verbs=("POST",),
        version=signs.version_of(request),
    )


def has_grpc_path(request: Side) -> bool:
    return request.url is not None and "A2AService/" in request.url.value


def has_grpc_name(request: Side) -> bool:
    """An exchange file gives the name of the RPC as the request's method."""
    name = request.method.value.rpartition("/")[2] if request.method else ""
    return name in operations.BY_NAME or name in operations.BY_OLD_GRPC_NAME


def grpc_call(request: Side, response: Side | None) -> Call:
    base = signs.location_of(request)
    full_name = request.method.value if request.method else ""
    named_by = request.method.path if request.method else (*request.path, "method")
    in_url = re.search(_GRPC_PATH, base or "")
    if in_url and base and request.url:
        base, full_name, named_by = base[: in_url.start()], in_url[0], request.url.path
    name = full_name.rpartition("/")[2]
    version = signs.version_of(request)
    body = signs.body_of(request)
    has_old_name = name in operations.BY_OLD_GRPC_NAME or full_name.lstrip("/").startswith(_OLD_GRPC_PACKAGE)
    has_old_body = isinstance(body, dict) and ("name" in body or "parent" in body or _has_content(request))
    is_old = not _states_new_version(version) and (has_old_name or has_old_body)
    return Call(
        request=request,
        response=response,
        named_by=named_by,
        name=name,
        operation=operations.BY_NAME.get(name) or (operations.BY_OLD_GRPC_NAME.get(name) if is_old else None),
        binding=terms.GRPC,
        is_old=is_old,
        base=base,
        version=version,
    )


def rest_call(request: Side, response: Side | None, route: Route) -> Call:
    assert request.url is not None
    verb = signs.verb_of(request)
    # With a wrong verb, a path that two operations share does not say which one is meant.
    fitting = [one for one in route.operations if verb in one.verbs or len(route.operations) == 1]
    version = signs.version_of(request)
    is_old = _is_old_rest(request, route, version)
    in_path = [(key, unquote(value)) for key, value in route.parameters.items()]
    return Call(
        request=request,
        response=response,
        named_by=request.url.path,
        name=route.operations[0].route,
        operation=fitting[0] if fitting else None,
        binding=terms.REST,
        is_old=is_old,
        base=route.base.removesuffix(OLD_PATH_PREFIX) if is_old else route.base,
        url_parameters=(*in_path, *signs.query_of(request)),
        verbs=tuple(verb for operation in route.operations for verb in operation.verbs),
        version=version,
    )


def unrouted_rest_call(request: Side, response: Side | None) -> Call:
    """A request that is meant for an HTTP+JSON interface, and whose path is no operation's."""
    assert request.url is not None
    location = signs.location_of(request) or ""
    after_host = location.rpartition("://")[2].split("/")
    body = signs.body_of(request)
    return Call(
        request=request,
        response=response,
        named_by=request.url.path,
        name="/".join(after_host[1:] or after_host),
        binding=terms.REST,
        is_old=objects.is_old_object(body) or _has_content(request),
        base=location,
        version=signs.version_of(request),
    )


def _has_content(request: Side) -> bool:
    return isinstance(objects.message_member(signs.body_of(request), "content"), list)


def _states_new_version(version: Node | None) -> bool:
    return version is not None and bool(version.value) and not versions.is_old(version.value)


def _is_old_rest(request: Side, route: Route, version: Node | None) -> bool:
    """0.3 has /v1 before every path, but so may a 1.0 interface's own URL. The body and the header decide first."""
    body = signs.body_of(request)
    if objects.is_old_object(body):
        return True
    if _states_new_version(version):
        return False
    return route.base.endswith(OLD_PATH_PREFIX) and not isinstance(objects.message_member(body, "parts"), list)
