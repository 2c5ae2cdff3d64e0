"""Reads the error that a call was answered with, in any binding, and checks how it is written."""

import re
from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.traffic import Side
from cardlint.model.values import Json, Node, walk
from cardlint.model.wording import quote
from cardlint.readers.traffic.call import Call
from cardlint.rules.traffic.context import Refusal
from cardlint.rules.traffic.variables import known
from cardlint.spec import errors, terms
from cardlint.spec.errors import ErrorType

ERROR_BODY = Rule(id="error-body", level="error", layer="traffic", section="§9.5, §10.6, §11.6")
ERROR_CODE = Rule(id="error-code", level="error", layer="traffic", section="§5.4")

_RESERVED_CODES = range(-32768, -32099)
_STATUSES_OF_A2A_ERRORS = ("NOT_FOUND", "FAILED_PRECONDITION")
_AGENT_STATUSES = (200, 400, 404, 409, 500)
"""Any other HTTP status may come from a gateway, whose errors have a format of their own."""
_BAD_REQUEST_STATUSES = (400, 409, 415, 422)
_REDIRECTS = (301, 302, 303, 307, 308)
_NOT_SUPPORTED = (errors.METHOD_NOT_FOUND, errors.UNSUPPORTED_OPERATION, errors.PUSH_NOT_SUPPORTED)


def read_rpc_error(node: Node, *, is_old: bool) -> tuple[Refusal, list[Finding]]:
    """`node` is the `error` of a JSON-RPC response."""
    error = Node(known(node.value), node.path)
    code = error.get("code")
    by_code = errors.with_code(code.value)
    findings = list(_check_members(error))
    if not is_old:
        findings += _check_details(error.get("data"))
        named = _named_in_details(error.get("data"))
        if named and type(code.value) is int and named is not by_code:
            message = f"{named.name} has the code {named.code}, not {code.value}. Clients go by the code."
            findings.append(ERROR_CODE.at(code.path, message))
    if not by_code and not findings and code.value in _RESERVED_CODES:
        message = f"JSON-RPC reserves the code {code.value}. Use one of the codes of §5.4 or §9.5."
        findings.append(ERROR_CODE.at(code.path, message))
    label = by_code.name if by_code else f"the code {quote(code.value)}"
    return Refusal(errors=(by_code,) if by_code else (), label=label, path=code.path), findings


def is_failure(response: Side, *, is_grpc: bool) -> bool:
    """Whether the status, or else the body, is that of an error."""
    status = response.status.value if response.status else None
    if status not in (None, 200) and type(status) is int and status >= 300:
        return True
    if is_grpc and errors.grpc_status_name(status) not in (None, "OK"):
        return True
    body = response.body.value if response.body else None
    return isinstance(body, dict) and ("error" in body or ("code" in body and "message" in body))


class StatusError:
    """An error as HTTP and gRPC send it: a status, and a body that should be a google.rpc.Status."""

    def __init__(self, call: Call, *, status: Node | None, body: Node | None, may_name_task: bool) -> None:
        """`may_name_task` says that the request names a task, so that a 404 may be about that task."""
        self._call = call
        self._is_grpc = call.binding == terms.GRPC
        self._may_name_task = may_name_task
        response_path = call.response.path if call.response else ()
        self._body = Node(known(body.value), body.path) if body else Node(None, response_path)
        is_wrapped = isinstance(self._body.get("error").value, dict)
        self._error = self._body.get("error") if is_wrapped or not self._is_grpc else self._body
        has_status = status is not None and (not self._is_grpc or errors.grpc_status_name(status.value))
        self._status = status if status and has_status else self._error.get("code")
        if self._is_grpc and not self._grpc_status and self._error.get("status").value is not None:
            self._status = self._error.get("status")  # A gateway's JSON has the HTTP status in "code".

    @property
    def _grpc_status(self) -> str | None:
        return errors.grpc_status_name(self._status.value if self._is_grpc else self._error.get("status").value)

    @property
    def _http_status(self) -> int | None:
        if self._is_grpc:
            return errors.HTTP_STATUS_OF.get(self._grpc_status or "")
        return self._status.value if type(self._status.value) is int else None

    @property
    def _is_problem_details(self) -> bool:
        """§6.4 shows RFC 9457 problem details where §11.6 asks for a google.rpc.Status, so both are taken."""
        return isinstance(self._body.value, dict) and "title" in self._body.value

    @property
    def _has_own_format(self) -> bool:
        return self._call.is_old or self._call.binding == terms.JSONRPC

    def _named_error(self) -> ErrorType | None:
        if named := _named_in_details(self._error.get("details")):
            return named
        if self._is_problem_details:
            return errors.with_name(str(self._body.get("type").value).rpartition("/")[2])
        # 0.3's SDKs may put a JSON-RPC code in the body. With a 401, it is whichever code the middleware chose.
        if self._has_own_format and self._http_status != 401:
            return errors.with_code(self._body.get("code").value) or errors.with_code(self._error.get("code").value)
        return None

    def _is_unrouted(self) -> bool:
        status = self._http_status
        if status in _REDIRECTS or status == 405:
            return True
        if status != 404 or self._named_error():
            return False
        if self._call.binding == terms.JSONRPC or not self._may_name_task:
            return True
        is_status_message = self._is_grpc or type(self._error.get("code").value) is int
        if self._body.value is None:  # Unless the body is known to be empty, it may just not be recorded.
            length = self._call.response.header("content-length") if self._call.response else None
            return length is not None and length.value == "0"
        return not is_status_message and not _mentions_a_task(self._body)

    def refusal(self) -> Refusal:
        status, path = self._http_status, self._status.path
        if named := self._named_error():
            return Refusal(errors=(named,), label=named.name, path=path, status=status)
        label = f"the status {self._grpc_status if self._is_grpc else quote(self._status.value)}"
        if self._is_unrouted():
            fitting = () if status in _REDIRECTS else (errors.METHOD_NOT_FOUND,)
            return Refusal(errors=fitting, label=label, path=path, status=status, is_unrouted=True)
        return Refusal(errors=self._errors_with_status(), label=label, path=path, status=status)

    def _errors_with_status(self) -> tuple[ErrorType, ...]:
        status = self._http_status
        if status == 501:
            return _NOT_SUPPORTED if self._call.is_old else (errors.METHOD_NOT_FOUND,)
        if self._is_grpc:
            fitting = [error for error in errors.ERRORS if error.grpc_status == self._grpc_status]
        else:
            like = 400 if status in _BAD_REQUEST_STATUSES else status
            fitting = [error for error in errors.ERRORS if error.http_status == like]
        # A2A's own errors share statuses. A body that is in order, and names none of them, is some other error.
        may_be_a2a = self._call.is_old or self._body.value is None or self._lacks_error_info() or status == 404
        return tuple(error for error in fitting if may_be_a2a or not error.is_a2a)

    def _lacks_error_info(self) -> bool:
        is_a2a_error = self._grpc_status in _STATUSES_OF_A2A_ERRORS or self._http_status in (404, 409)
        details = self._error.get("details").items()
        has_error_info = any(detail.get("reason").value is not None for detail in details)
        return is_a2a_error and not has_error_info and not self._is_problem_details

    def check(self) -> Iterator[Finding]:
        if self._has_own_format or self._body.value is None or self._is_unrouted():
            return
        named = self._named_error()
        if self._is_problem_details:
            yield from self._check_status_of(named)
            return
        is_page = self._http_status == 500 and not isinstance(self._body.value, dict)
        if not named and not self._is_grpc and (self._http_status not in _AGENT_STATUSES or is_page):
            return
        if self._error.value is None:
            message = 'Clients read an HTTP+JSON error as {"error": {"code", "message", "details"}}. Write it so.'
            yield ERROR_BODY.at(self._body.path, message)
            return
        findings = [
            *_check_members(self._error, has_code=not self._is_grpc),
            *_check_details(self._error.get("details")),
        ]
        yield from findings or self._check_status_of(named) or self._check_statuses_agree()

    def _check_status_of(self, named: ErrorType | None) -> list[Finding]:
        found = self._grpc_status if self._is_grpc else self._http_status
        if named and found and found != (wanted := named.grpc_status if self._is_grpc else named.http_status):
            return [ERROR_CODE.at(self._status.path, f"{named.name} has the status {wanted}, not {quote(found)}.")]
        return []

    def _check_statuses_agree(self) -> Iterator[Finding]:
        found = self._http_status
        code, status_name = self._error.get("code"), self._error.get("status")
        if not self._is_grpc and code.value != found:
            yield ERROR_CODE.at(code.path, f'"code" repeats the HTTP status. Write {quote(found)}.')
        elif not self._is_grpc and self._grpc_status and errors.HTTP_STATUS_OF[self._grpc_status] != found:
            meant = errors.HTTP_STATUS_OF[self._grpc_status]
            message = f"{self._grpc_status} stands for the HTTP status {meant}, and this is {found}. Make them agree."
            yield ERROR_CODE.at(status_name.path, message)
        elif self._lacks_error_info():
            message = (
                "A2A's errors share their statuses, so a client cannot tell which one this is. Add a google.rpc."
                f'ErrorInfo to "details", with a "reason" such as "TASK_NOT_FOUND" and the "domain" "{errors.DOMAIN}".'
            )
            yield ERROR_BODY.at((*self._error.path, "details"), message)


def _mentions_a_task(body: Node) -> bool:
    """A framework's own 404 may repeat the path, which says nothing of the task."""
    texts = (value for value, _ in walk(body) if isinstance(value, str))
    words = (word for text in texts for word in text[:1000].lower().split() if "/" not in word)
    return any(re.search("task|config", word) for word in words)


def _check_members(error: Node, *, has_code: bool = True) -> Iterator[Finding]:
    if not isinstance(error.value, dict):
        yield ERROR_BODY.at(error.path, 'An error is an object. Write {"code": …, "message": "…"}.')
        return
    if has_code and type(error.value.get("code")) is not int:
        yield ERROR_BODY.at((*error.path, "code"), 'Clients tell errors apart by "code". Write it as an integer.')
    if not isinstance(error.value.get("message"), str):
        yield ERROR_BODY.at((*error.path, "message"), 'An error needs a "message" string that says what went wrong.')


def _named_in_details(details: Node) -> ErrorType | None:
    named = (errors.with_name(detail.get("reason").value) for detail in details.items())
    return next(filter(None, named), None)


def _check_details(details: Node) -> Iterator[Finding]:
    if not isinstance(details.value, list | None):
        yield ERROR_BODY.at(details.path, 'Error details are an array of objects, each with an "@type".')
    for detail in details.items():
        reason: Json = detail.get("reason").value
        named = errors.with_name(reason)
        if not isinstance(detail.get("@type").value, str):
            yield ERROR_BODY.at((*detail.path, "@type"), 'Each error detail is an object with an "@type".')
        elif named and reason != named.reason:
            message = f'Clients match the reason letter for letter. For {named.name}, write "{named.reason}".'
            yield ERROR_BODY.at((*detail.path, "reason"), message)
        elif named and detail.get("domain").value != errors.DOMAIN:
            message = f'Clients know an A2A error by its domain. Write "{errors.DOMAIN}".'
            yield ERROR_BODY.at((*detail.path, "domain"), message)
