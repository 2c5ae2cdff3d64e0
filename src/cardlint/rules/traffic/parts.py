"""Lists the parts that an agent returns, and runs the checks of a part on each."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.findings import Finding
from cardlint.rules.traffic import media, webhooks
from cardlint.rules.traffic.context import RESULT_CHECKS, CallContext, Result
from cardlint.rules.traffic.payload import Payload


class ReturnedPart(NamedTuple):
    part: Payload
    context: CallContext
    is_in_status: bool


def returned_parts(result: Result) -> Iterator[ReturnedPart]:
    """A task's history is not among them: it is not what this call returns."""
    payload, context = result
    if payload.definition == "Task":
        owners = list(payload.each("artifacts"))
    elif payload.definition == "TaskArtifactUpdateEvent":
        owners = [payload.member("artifact")]
    elif payload.definition == "TaskStatusUpdateEvent":
        owners = []
    else:
        owners = [payload]
    for owner in owners:
        for part in owner.parts():
            yield ReturnedPart(part, context, is_in_status=False)
    if "message" in payload.status:
        for part in payload.member("status").member("message").parts():
            yield ReturnedPart(part, context, is_in_status=True)


def check_media_type(subject: ReturnedPart) -> Iterator[Finding]:
    """Any agent may say how it is doing in plain text, whatever it produces."""
    if card := subject.context.card:
        yield from media.check_part(subject.part, card, "output", judges_implied=not subject.is_in_status)


def check_file_url(subject: ReturnedPart) -> Iterator[Finding]:
    return webhooks.check_file_url(subject.part, subject.context.settings)


for _definition in ("Task", "Message", "Artifact", "TaskStatusUpdateEvent", "TaskArtifactUpdateEvent"):
    RESULT_CHECKS[_definition].check(each=returned_parts)(check_media_type)
    RESULT_CHECKS[_definition].check(each=returned_parts)(check_file_url)
