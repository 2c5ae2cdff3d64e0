"""The parts of a recorded request, and the signs that an exchange is A2A's and not another protocol's."""

from urllib.parse import parse_qsl

from cardlint.model.traffic import Side
from cardlint.model.values import Json, Node
from cardlint.model.wording import closest, fold
from cardlint.readers import recognise
from cardlint.readers.traffic import objects
from cardlint.spec import errors, operations

SAMPLE_SIZE = 50
"""How many events of a stream are looked at to tell what it is."""

_PATH_WORDS = ("tasks", "message:send", "message:stream", "pushNotificationConfigs", "extendedAgentCard")
_TASK_PARAMETERS = frozenset({"id", "tenant", "historyLength", "metadata", "contextId", "pageSize", "pageToken"})


def verb_of(request: Side) -> str:
    return str(request.method.value).upper() if request.method else ""


def location_of(request: Side) -> str | None:
    """The URL without its query."""
    return str(request.url.value).partition("#")[0].partition("?")[0] if request.url else None


def query_of(request: Side) -> list[tuple[str, str]]:
    if not request.url or "?" not in request.url.value:
        return []
    return parse_qsl(request.url.value.partition("#")[0].partition("?")[2], keep_blank_values=True)


def body_of(request: Side) -> Json:
    return request.body.value if request.body else None


def version_of(request: Side) -> Node | None:
    if header := request.header("a2a-version"):
        return header
    for name, value in query_of(request):
        if name.lower() == "a2a-version" and request.url:
            return Node(value, request.url.path)
    return None


def has_a2a_header(request: Side) -> bool:
    if any("a2a-" in name or "/a2a+json" in node.value for name, node in request.headers or ()):
        return True
    return any(name.lower() == "a2a-version" or value.startswith("TASK_STATE_") for name, value in query_of(request))


def is_named_a2a(base: str | None) -> bool:
    """Whether the URL of an endpoint ends in /a2a, with or without 0.3's prefix after it."""
    return (base or "").lower().rstrip("/").removesuffix(operations.OLD_PATH_PREFIX).endswith("/a2a")


def has_a2a_body(request: Side) -> bool:
    body = body_of(request)
    if isinstance(body, str):
        return not request.is_whole and recognise.mentions_traffic(body)
    return objects.definition_of(objects.without_envelope(body)) is not None


def has_a2a_result(response: Side | None) -> bool:
    results = (objects.without_envelope(node.value) for node in sample_of(response))
    return any(objects.definition_of(result) or recognise.is_card(result) for result in results)


def shows_a2a(request: Side, response: Side | None) -> bool:
    """Whether an exchange is A2A's, going by everything but its method and its path."""
    if has_a2a_header(request) or has_a2a_body(request) or has_a2a_result(response):
        return True
    return any(_has_a2a_error_info(node) for node in sample_of(response))


def sample_of(response: Side | None) -> list[Node]:
    return list(response.payloads[:SAMPLE_SIZE]) if response else []


def _has_a2a_error_info(body: Node) -> bool:
    error = body.get("error")
    details = [*error.get("data").items(), *error.get("details").items()]
    return any(detail.get("domain").value == errors.DOMAIN for detail in details)


def is_a2a_error(body: Node) -> bool:
    """Other protocols use the same codes, so an error with no request is ours only when nothing in it is foreign."""
    if _has_a2a_error_info(body):
        return True
    error = body.get("error")
    known = errors.with_code(error.get("code").value)
    return objects.is_rpc_response(body.value) and bool(known and known.is_a2a) and error.get("data").value is None


def meant_method(name: str) -> operations.Operation | None:
    """The operation that a JSON-RPC method or gRPC name is a typo or an earlier name for."""
    if name in operations.BY_RETIRED_METHOD:
        return operations.BY_RETIRED_METHOD[name]
    by_any_name = operations.BY_NAME | operations.BY_OLD_METHOD
    meant = closest(name, tuple(by_any_name))
    return by_any_name[meant] if meant else None


def is_method_of_a2a_alone(name: str, parameters: Json) -> bool:
    """Whether a method that is no operation is so near to one that no other protocol would have it."""
    if name in operations.BY_RETIRED_METHOD:
        return True
    meant = meant_method(name)
    if not meant:
        return False
    if "AgentCard" in meant.name or "Push" in meant.name:
        return fold(name) == fold(meant.name)
    if name[:1].isupper() and "Task" in name:
        return True
    # Task trackers have a getTask too, with parameters of their own.
    has_our_parameters = isinstance(parameters, dict) and parameters.keys() <= _TASK_PARAMETERS and bool(parameters)
    return has_our_parameters and fold(name) in (fold(meant.name), fold(meant.old_method))


def meant_path(path_end: str) -> str | None:
    """The end of a path with its typo put right, if that gives an operation's path."""
    joined = path_end.replace("message/s", "message:s")
    for action in operations.ACTIONS:
        joined = joined.replace(f"/{action}", f":{action}")
    if meant_action := operations.meant_action(joined):
        joined = f"{joined.rpartition(':')[0]}:{meant_action}"
    steps = [closest(step, _PATH_WORDS) or step for step in joined.split("/")]
    meant = "/" + "/".join(steps)
    route = operations.find_route(meant)
    return meant.removeprefix(route.base) if route else None
