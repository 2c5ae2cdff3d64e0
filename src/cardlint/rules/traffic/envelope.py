"""The JSON-RPC envelope, and the errors of every binding."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.findings import Finding, Rule
from cardlint.model.traffic import Side
from cardlint.model.values import Json, Node, same
from cardlint.model.wording import did_you_mean, fold, quote
from cardlint.spec import operations, terms
from cardlint.spec.operations import ERROR_DOMAIN, ERRORS, ErrorType

ENVELOPE = Rule(id="jsonrpc-envelope", level="error", layer="traffic", section="§9.3")
REPLY_ID = Rule(id="reply-id", level="error", layer="traffic", section="§9.3")
ERROR_BODY = Rule(id="error-body", level="error", layer="traffic", section="§9.5, §10.6, §11.6")
ERROR_CODE = Rule(id="error-code", level="error", layer="traffic", section="§5.4")


class Refusal(NamedTuple):
    """A recorded error. `types` are the errors that it may be: one where it says which, else all that fit."""

    types: tuple[ErrorType, ...]
    label: str


def check_envelope(message: Node, keys: tuple[str, ...]) -> Iterator[Finding]:
    value, path = message
    if value.get("jsonrpc") != "2.0":
        yield ENVELOPE.at((*path, "jsonrpc"), 'A JSON-RPC message has "jsonrpc": "2.0".')
    identifier = value.get("id")
    is_unread = identifier is None and "error" in value and "id" in value  # The server could not read the request.
    if not is_unread and type(identifier) not in (str, int, float):
        yield ENVELOPE.at((*path, "id"), 'Every A2A call has a reply, so it needs an "id": a string or a number.')
    for key in value.keys() - {"jsonrpc", "id", *keys}:
        advice = did_you_mean(key, ("jsonrpc", "id", *keys)) or " Remove it."
        yield ENVELOPE.at((*path, key), f"This JSON-RPC message takes no {quote(key)}.{advice}")


def check_reply_envelope(message: Node, wanted_id: Json) -> Iterator[Finding]:
    value, path = message
    yield from check_envelope(message, ("result", "error"))
    if ("result" in value) == ("error" in value):
        yield ENVELOPE.at(path, 'A JSON-RPC response has exactly one of "result" and "error".')
    found = value.get("id")
    if None not in (wanted_id, found) and not same(found, wanted_id) and not terms.is_variable(wanted_id):
        yield REPLY_ID.at((*path, "id"), f"This reply has the id {quote(found)}. Its call has {quote(wanted_id)}.")


def read_rpc_error(error: Node, is_old: bool) -> tuple[Refusal, list[Finding]]:
    code = error.get("code")
    known = next((one for one in ERRORS if one.code == code.value), None)
    findings = list(_check_members(error))
    if not is_old:
        stated, found = _read_details(error.get("data"))
        findings += found
        if stated and type(code.value) is int and stated is not known:
            findings.append(ERROR_CODE.at(code.path, f"{stated.name} has the code {stated.code}, not {code.value}."))
    if not known and type(code.value) is int and -32768 <= code.value < -32099 and not findings:
        findings.append(
            ERROR_CODE.at(code.path, f"JSON-RPC reserves {code.value}. Use one of the codes of §5.4 or §9.5.")
        )
    return Refusal((known,) if known else (), known.name if known else f"the code {quote(code.value)}"), findings


def _check_members(error: Node) -> Iterator[Finding]:
    if not isinstance(error.value, dict):
        yield ERROR_BODY.at(error.path, 'An error is an object with a "code" and a "message".')
        return
    if type(error.value.get("code")) is not int:
        yield ERROR_BODY.at((*error.path, "code"), 'An error needs an integer "code".')
    if not isinstance(error.value.get("message"), str):
        yield ERROR_BODY.at((*error.path, "message"), 'An error needs a "message" string that says what went wrong.')


def _read_details(details: Node) -> tuple[ErrorType | None, list[Finding]]:
    """The A2A error that an ErrorInfo among the details names."""
    if not isinstance(details.value, list | None):
        return None, [ERROR_BODY.at(details.path, 'Error details are an array of objects, each with an "@type".')]
    stated, findings = None, []
    for detail in details.items():
        kind, reason, domain = detail.get("@type"), detail.get("reason"), detail.get("domain")
        named = next((one for one in ERRORS if one.is_a2a and _is_name_of(one, reason.value)), None)
        stated = stated or named
        if not isinstance(kind.value, str):
            findings.append(ERROR_BODY.at(kind.path, 'Each error detail is an object with an "@type".'))
        elif named and reason.value != named.reason:
            findings.append(ERROR_BODY.at(reason.path, f'The reason for {named.name} is "{named.reason}".'))
        elif named and domain.value != ERROR_DOMAIN:
            findings.append(
                ERROR_BODY.at(domain.path, f'The ErrorInfo of an A2A error has the domain "{ERROR_DOMAIN}".')
            )
    return stated, findings


def _is_name_of(error: ErrorType, text: Json) -> bool:
    return isinstance(text, str) and fold(text).removesuffix("error") == fold(error.reason)


def _grpc_name(status: Json) -> str | None:
    names = operations.GRPC_STATUSES
    return names[status] if type(status) is int and 0 <= status < len(names) else status if status in names else None


def is_failure(response: Side, is_grpc: bool) -> bool:
    status = response.status.value if response.status else None
    if type(status) is int and status >= 300:
        return True
    body = response.body.value if response.body else None
    is_status = isinstance(body, dict) and ("error" in body or (is_grpc and "code" in body))
    return is_status or (is_grpc and _grpc_name(status) not in (None, "OK"))


def read_status_error(
    response: Side, body: Node | None, is_grpc: bool, is_judged: bool
) -> tuple[Refusal, list[Finding]]:
    """A google.rpc.Status, as HTTP+JSON and gRPC send it. `is_judged` is False where the format is not A2A 1.0's."""
    body = body or Node(None, response.path)
    error = body.get("error") if body.get("error").value is not None or not is_grpc else body
    code, status = error.get("code"), response.status or error.get("code")
    if is_grpc and not _grpc_name(status.value):
        status = code
    found = _grpc_name(status.value) if is_grpc else status.value
    stated, findings = _read_details(error.get("details"))
    # §6.4 shows RFC 9457 problem details where §11.6 asks for a google.rpc.Status, so both are taken.
    problem = str(body.get("type").value).rpartition("/")[2]
    is_problem = "title" in (body.value if isinstance(body.value, dict) else ())
    stated = stated or next((one for one in ERRORS if is_problem and _is_name_of(one, problem)), None)
    fitting = tuple(one for one in ERRORS if (one.grpc if is_grpc else one.http) == found)
    is_gateway = not is_grpc and (
        found not in (400, 404, 500, 200) or (found == 500 and not isinstance(body.value, dict))
    )
    if is_judged and body.value is not None and not is_problem and not (is_gateway and not stated):
        if is_grpc:
            findings += [finding for finding in _check_members(error) if finding.path != code.path]
        elif error.value is None:
            findings.append(
                ERROR_BODY.at(body.path, 'An HTTP+JSON error is {"error": {"code", "message", "details"}}.')
            )
        else:
            findings += _check_members(error)
        if stated and stated not in fitting:
            wanted = stated.grpc if is_grpc else stated.http
            findings.append(ERROR_CODE.at(status.path, f"{stated.name} has the status {wanted}, not {quote(found)}."))
        elif not is_grpc and type(code.value) is int and code.value != found and not findings:
            findings.append(ERROR_CODE.at(code.path, f'"code" must repeat the HTTP status, {quote(found)}.'))
    if stated:
        return Refusal((stated,), stated.name), findings if is_judged else []
    # A2A's own errors share statuses, so a body that is recorded must name one in an ErrorInfo.
    is_open = body.value is None or not is_judged
    label = f"the status {quote(found)}" + ("" if is_open else " and no A2A ErrorInfo")
    return Refusal(tuple(one for one in fitting if is_open or not one.is_a2a), label), findings if is_judged else []
