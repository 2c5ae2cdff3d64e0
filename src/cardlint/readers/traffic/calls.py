"""Works out which exchanges of a fixture are A2A traffic.

Most say so themselves. The others are told by their neighbours: any service may have a /tasks, and it is A2A's when
another call to the same place is.
"""

import re
from array import array
from collections.abc import Sequence

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import value_at
from cardlint.readers import recognise
from cardlint.readers.traffic import bindings, objects, signs
from cardlint.readers.traffic.call import Call
from cardlint.spec import operations, terms
from cardlint.syntax.allowance import Allowance
from cardlint.syntax.lazy import LazyList, mapped

_PREFLIGHT_VERBS = ("OPTIONS", "HEAD")
_CARD_ADDRESS = "/.well-known/agent-card.json"
_ANY_CARD_ADDRESS = r"(?i)(?:agent[-_.]?card[\w.-]*|agent\.json|card\.json)/?$"
_COMMON_OPERATIONS = (operations.GET_TASK, operations.LIST_TASKS, operations.CANCEL_TASK)
_EVENTS = (*objects.UPDATES, "Task", "StreamResponse", "SendMessageResponse")


def could_be_call(request: Side) -> bool:
    """Whether a request's response is worth reading. `identify` has the last word."""
    verb = signs.verb_of(request)
    if verb in _PREFLIGHT_VERBS:
        return False
    if request.body or not request.is_whole or bindings.has_grpc_path(request) or bindings.has_grpc_name(request):
        return True
    location = signs.location_of(request) or ""
    if operations.find_route(location) or signs.has_a2a_header(request) or re.search(_ANY_CARD_ADDRESS, location):
        return True
    return any(word in location.lower() for word in ("task", "message"))


def identify(exchanges: Sequence[Exchange], *, text: str) -> list[Call]:
    """The calls in the exchanges of a file's text, in order. A lazy list of exchanges gives a lazy list of calls."""
    finder = CallFinder()
    allowance = Allowance(text, item_count=len(exchanges)) if isinstance(exchanges, LazyList) else None
    for index, exchange in enumerate(exchanges):
        finder.look_at(exchange, may_keep=allowance is None or allowance.has_room_for(index))
    return finder.calls(exchanges)


class CallFinder:
    """`identify` in two steps, for a reader that goes over a long recording anyway."""

    def __init__(self) -> None:
        self._neighbours = _Neighbours()
        self._is_plain: list[bool] = []
        self._kept: dict[int, Call] = {}

    def look_at(self, exchange: Exchange, *, may_keep: bool) -> None:
        """A call that is not kept is made again from its exchange when it is asked for."""
        call = _plain_call(exchange)
        if call:
            self._neighbours.add(call)
            if may_keep:
                self._kept[len(self._is_plain)] = call
        self._is_plain.append(call is not None)

    def calls(self, exchanges: Sequence[Exchange]) -> list[Call]:
        """`exchanges` are those that were looked at, in the same order."""
        explain = self._neighbours.explain

        def call_at(index: int) -> Call:
            if index in self._kept:
                return self._kept[index]
            call = _plain_call(exchanges[index]) if self._is_plain[index] else explain(exchanges[index])
            assert call is not None
            return call

        indexes = array("I", (index for index in range(len(exchanges)) if self.is_call(index, exchanges)))
        return mapped(indexes, call_at, like=exchanges)

    def is_call(self, index: int, exchanges: Sequence[Exchange]) -> bool:
        return self._is_plain[index] or self._neighbours.explain(exchanges[index]) is not None


def _plain_call(exchange: Exchange) -> Call | None:
    """The call, if the exchange alone shows that it is one."""
    request, response, binding = exchange
    if request is None:
        return _response_alone(response) if response else None
    if signs.verb_of(request) in _PREFLIGHT_VERBS:
        return None
    body = signs.body_of(request)
    if objects.is_rpc_request(body):
        call = bindings.rpc_call(request, response)
        return call if binding == terms.JSONRPC or _is_a2a_rpc(call, request) else None
    if isinstance(body, list) and _is_a2a_batch(request):
        return bindings.rpc_call(request, response)
    if binding == terms.GRPC or bindings.has_grpc_path(request):
        return bindings.grpc_call(request, response)
    if bindings.has_grpc_name(request):
        return bindings.grpc_call(request, response) if signs.shows_a2a(request, response) else None
    location = signs.location_of(request)
    if location is None:
        return _object_alone(request, response) if signs.has_a2a_body(request) else None
    if route := operations.find_route(location):
        is_common = route.operations[0] in _COMMON_OPERATIONS or location.endswith(operations.OLD_CARD_ROUTE)
        is_ours = not is_common or binding or signs.is_named_a2a(route.base) or signs.shows_a2a(request, response)
        return bindings.rest_call(request, response, route) if is_ours else None
    serves_a_card = response is not None and response.body is not None and recognise.is_card(response.body.value)
    if signs.verb_of(request) in ("GET", "") and (serves_a_card or location.endswith(_CARD_ADDRESS)):
        return _card_fetch(request, response)
    return None


def _is_a2a_rpc(call: Call, request: Side) -> bool:
    """MCP has tasks/get, tasks/cancel and tasks/list too. It calls their parameter taskId."""
    parameters = objects.without_envelope(signs.body_of(request))
    has_task_id = isinstance(parameters, dict) and "taskId" in parameters
    may_be_mcp = call.name == "tasks/list" or (call.name in ("tasks/get", "tasks/cancel") and has_task_id)
    if call.operation and not may_be_mcp:
        return True
    if signs.shows_a2a(request, call.response) or (may_be_mcp and signs.is_named_a2a(call.base)):
        return True
    return not may_be_mcp and signs.is_method_of_a2a_alone(call.name or "", parameters)


def _is_a2a_batch(request: Side) -> bool:
    items = request.body.items()[: signs.SAMPLE_SIZE] if request.body else []
    requests = (request._replace(body=item) for item in items if objects.is_rpc_request(item.value))
    return any(_is_a2a_rpc(bindings.rpc_call(one, None), one) for one in requests)


def _card_fetch(request: Side, response: Side | None) -> Call:
    assert request.url is not None
    return Call(request, response, named_by=request.url.path, kind="card fetch", base=signs.location_of(request))


def _object_alone(request: Side, response: Side | None) -> Call:
    """A request whose body is all that says what it is."""
    return Call(
        request=request,
        response=response if signs.has_a2a_result(response) or not request.is_whole else None,
        named_by=request.body.path if request.body else request.path,
        is_old=objects.is_old_object(signs.body_of(request)),
    )


def _response_alone(response: Side) -> Call | None:
    sample = signs.sample_of(response)
    if not signs.has_a2a_result(response) and not any(map(signs.is_a2a_error, sample)):
        return None
    if recognise.is_card(sample[0].value):
        return None  # With no request or envelope, it is an item of some list of cards, and not a reply.
    return Call(
        request=None,
        response=response,
        named_by=sample[0].path,
        binding=terms.JSONRPC if any(objects.is_rpc_response(node.value) for node in sample) else "",
        is_old=any(objects.is_old_object(objects.without_envelope(node.value)) for node in sample),
    )


class _Neighbours:
    """The places that a fixture's plain calls go to. Each maps to whether those calls are 0.3."""

    def __init__(self) -> None:
        self._has_calls = False
        self._rpc_urls: dict[str | None, bool] = {}
        self._rest_bases: dict[str | None, bool] = {}
        self._webhooks: dict[str, bool] = {}

    def add(self, call: Call) -> None:
        self._has_calls = True
        if not call.request:
            return
        if call.binding == terms.JSONRPC and (call.operation or call.base not in self._rpc_urls):
            self._rpc_urls[call.base] = call.is_old
        elif call.binding == terms.REST:
            self._rest_bases[call.base] = call.is_old
        parameters = objects.without_envelope(signs.body_of(call.request))
        keys = objects.push_config_keys(parameters)
        if keys is not None and isinstance(url := value_at(parameters, (*keys, "url")), str):
            self._webhooks[url.partition("?")[0].rstrip("/")] = call.is_old

    def explain(self, exchange: Exchange) -> Call | None:
        """The call, for an exchange that is not plainly one."""
        request, response, _ = exchange
        if request is None:
            return self._stray_value(response) if response else None
        verb, location = signs.verb_of(request), signs.location_of(request)
        if verb in _PREFLIGHT_VERBS:
            return None
        if location and verb != "GET" and location.rstrip("/") in self._webhooks:
            is_old = self._webhooks[location.rstrip("/")]
            return _object_alone(request, None)._replace(
                response=response, kind="push", is_old=is_old, is_registered=True
            )
        if self._is_for_rpc(request, response):
            call = bindings.rpc_call(request, response)
            return call if call.operation else call._replace(is_old=self._rpc_urls.get(location, call.is_old))
        if location is None or objects.is_rpc_request(signs.body_of(request)):
            return None
        if route := operations.find_route(location):
            call = bindings.rest_call(request, response, route)
            return call if call.base in self._rest_bases else None
        if verb == "GET" and re.search(_ANY_CARD_ADDRESS, location):
            return _card_fetch(request, response) if self._has_calls and "/.well-known/" in location else None
        return self._at_another_path(request, response)

    def _stray_value(self, response: Side) -> Call | None:
        """A value among A2A objects that is none itself. The reply to another protocol's request is no such value."""
        sample = signs.sample_of(response)
        if not self._has_calls or not sample or objects.is_rpc_response(sample[0].value):
            return None
        return None if recognise.is_card(sample[0].value) else Call(None, response, named_by=sample[0].path)

    def _is_for_rpc(self, request: Side, response: Side | None) -> bool:
        location, body = signs.location_of(request), signs.body_of(request)
        if location is None and not (isinstance(body, dict) and _is_near_method(body.get("method"))):
            return False  # A log of messages may mix protocols, and has no URLs to tell them by.
        if location in self._rpc_urls and request.body:
            return True
        is_answered_as_rpc = any(objects.is_rpc_response(node.value) for node in signs.sample_of(response))
        mentions_rpc = isinstance(body, str) and "jsonrpc" in body
        return (is_answered_as_rpc or mentions_rpc) and signs.shows_a2a(request, response)

    def _at_another_path(self, request: Side, response: Side | None) -> Call | None:
        definition = objects.definition_of(signs.body_of(request))
        call = bindings.unrouted_rest_call(request, response)
        if definition == "SendMessageRequest":
            return call
        if definition in _EVENTS:
            return _object_alone(request, None)._replace(response=response, kind="push")
        if meant := signs.meant_path(call.name or ""):
            is_beside_calls = self._is_under_a_rest_base(call.base or "")
            is_distinct = "message:" in meant and signs.shows_a2a(request, response)
            if is_beside_calls or is_distinct or signs.has_a2a_header(request):
                return call
        if signs.has_a2a_body(request):
            return _object_alone(request, response)
        if not signs.has_a2a_header(request):
            return None
        return call if request.is_whole else _object_alone(request, response)

    def _is_under_a_rest_base(self, url: str) -> bool:
        """An operation's path has at most five steps, with 0.3's prefix."""
        steps = url.split("/")
        return any("/".join(steps[:-count]) in self._rest_bases for count in range(1, 6))


def _is_near_method(method: object) -> bool:
    return isinstance(method, str) and signs.meant_method(method) is not None
