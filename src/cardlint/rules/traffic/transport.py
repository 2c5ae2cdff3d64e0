"""What HTTP itself says about a response: its Content-Type, and the challenge of a 401."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import quote
from cardlint.readers.traffic import objects
from cardlint.readers.traffic.call import Call
from cardlint.rules.traffic.context import RESPONSE_CHECKS, CallContext, Refusal, refused_call
from cardlint.spec import terms

CONTENT_TYPE = Rule(id="content-type", level="error", layer="traffic", section="§9.1, §11.7")
MISSING_CHALLENGE = Rule(id="missing-challenge", level="warning", layer="traffic", section="§3.3.2")

_EVENT_STREAM = "text/event-stream"


def is_json_type(content_type: str) -> bool:
    media_type = terms.media_type(content_type.partition(",")[0]) or ""
    return media_type == "application/json" or media_type.endswith("+json")


def check_content_type(call: Call) -> Iterator[Finding]:
    """An error page may be of any type, so only results and JSON-RPC's own errors are judged."""
    response, operation = call.response, call.operation
    if not response or not operation or call.binding == terms.GRPC:
        return
    header = response.header("content-type")
    if not header or (response.status and response.status.value not in range(200, 300)):
        return
    body = response.body.value if response.body else None
    is_error = isinstance(body, dict) and "error" in body and (objects.is_rpc_response(body) or call.is_old)
    if operation.streams and not is_error:
        is_recorded = body is not None or response.events is not None or not response.is_whole
        if is_recorded and terms.media_type(header.value.partition(",")[0]) != _EVENT_STREAM:
            message = (
                f"The stream is sent as {quote(header.value)}, and clients read only Server-Sent Events. Send it as "
                f'{_EVENT_STREAM}, with "data: " before each event and a blank line after it.'
            )
            yield CONTENT_TYPE.at(header.path, message)
    elif body is not None and not is_json_type(header.value):
        message = (
            f"The reply is sent as {quote(header.value)}, which clients do not parse. Send it as application/json."
        )
        yield CONTENT_TYPE.at(header.path, message)


@RESPONSE_CHECKS.check(each=refused_call)
def check_challenge(subject: tuple[CallContext, Refusal]) -> Iterator[Finding]:
    context, refusal = subject
    response = context.call.response
    if refusal.status != 401 or context.call.binding == terms.GRPC or not response or response.headers is None:
        return
    if all(name != "www-authenticate" for name, _ in response.headers):
        message = "This 401 does not say how to authenticate. Add a WWW-Authenticate header that names the scheme."
        yield MISSING_CHALLENGE.at(refusal.path, message)
