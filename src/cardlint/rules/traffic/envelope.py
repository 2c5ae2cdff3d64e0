"""The JSON-RPC envelope of a request and of a response."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Json, Node, Object, same
from cardlint.model.wording import did_you_mean, quote
from cardlint.rules.traffic.variables import known

ENVELOPE = Rule(id="jsonrpc-envelope", level="error", layer="traffic", section="§9.3")
REPLY_ID = Rule(id="reply-id", level="error", layer="traffic", section="§9.3")

_REQUEST_KEYS = ("jsonrpc", "id", "method", "params")
_RESPONSE_KEYS = ("jsonrpc", "id", "result", "error")


def not_a_request(body: Node) -> Iterator[Finding]:
    """For a body that was posted to a JSON-RPC endpoint and is no request object."""
    if isinstance(known(body.value), list):
        message = "A2A has no batches, and its servers refuse an array of requests. Send each request by itself."
    else:
        message = 'A JSON-RPC request is an envelope. Write {"jsonrpc": "2.0", "id": …, "method": …, "params": …}.'
    yield ENVELOPE.at(body.path, message)


def not_a_response(body: Node) -> Iterator[Finding]:
    known(body.value)
    yield ENVELOPE.at(body.path, 'A JSON-RPC reply is an envelope. Write {"jsonrpc": "2.0", "id": …, "result": …}.')


def check_request_envelope(request: Node, *, is_old: bool) -> Iterator[Finding]:
    yield from _check_keys(request, _REQUEST_KEYS, is_old=is_old)
    yield from _check_id(request)
    yield from _check_version(request)


def is_plain_result(response: Object, *, request_id: Json) -> bool:
    """A quick test that a response's envelope is right. Nearly every event of a long stream passes it."""
    own_id = response.get("id")
    has_right_id = type(own_id) in (str, int) and own_id == request_id
    return has_right_id and len(response) == 3 and response.get("jsonrpc") == "2.0" and "result" in response


def check_response_envelope(response: Node, *, request_id: Json, is_old: bool) -> Iterator[Finding]:
    """`request_id` is None where the fixture does not show it."""
    members = response.value
    yield from _check_keys(response, _RESPONSE_KEYS, is_old=is_old)
    if ("result" in members) == ("error" in members):
        yield ENVELOPE.at(response.path, 'A JSON-RPC response has exactly one of "result" and "error".')
    own_id = members.get("id")
    # A server that cannot read a request cannot repeat its id. It writes null, and 0.3's SDK leaves it out.
    could_not_read = own_id is None and "error" in members and ("id" in members or is_old or request_id is None)
    if not could_not_read:
        yield from _check_id(response)
    yield from _check_version(response)
    is_other = own_id is not None and request_id is not None and not same(own_id, request_id)
    if is_other and known(own_id) is not None and known(request_id) is not None:
        message = f"This reply has the id {quote(own_id)}, so no client can match it. Repeat {quote(request_id)}."
        yield REPLY_ID.at((*response.path, "id"), message)


def _check_keys(envelope: Node, keys: tuple[str, ...], *, is_old: bool) -> Iterator[Finding]:
    """0.3 lets an envelope have more members (its §3.4.3), so only a typo is reported there."""
    for key in envelope.value:
        if key in keys:
            continue
        suggestion = did_you_mean(key, [right for right in keys if right not in envelope.value])
        if suggestion or not is_old:
            message = f"A JSON-RPC envelope has no key {quote(key)}.{suggestion or ' Remove it.'}"
            yield ENVELOPE.at((*envelope.path, key), message)


def _check_id(envelope: Node) -> Iterator[Finding]:
    if type(envelope.value.get("id")) not in (str, int, float):
        message = 'Every A2A call has a reply, which is matched by "id". Write a string or a number.'
        yield ENVELOPE.at((*envelope.path, "id"), message)


def _check_version(envelope: Node) -> Iterator[Finding]:
    version = envelope.value.get("jsonrpc")
    if version != "2.0" and known(version) != "2.0":
        yield ENVELOPE.at((*envelope.path, "jsonrpc"), 'A2A uses JSON-RPC 2.0. Write "jsonrpc": "2.0".')
