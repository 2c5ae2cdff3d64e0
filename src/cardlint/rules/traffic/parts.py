"""Lists the parts that an agent returns, and runs the checks of a part on each."""

from collections.abc import Iterator

from cardlint.model.findings import Finding
from cardlint.model.values import Object
from cardlint.rules.traffic import media, webhooks
from cardlint.rules.traffic.agent_card import AgentCard
from cardlint.rules.traffic.context import RESULT_CHECKS, Result
from cardlint.rules.traffic.payload import Payload


def returned_parts(result: Result) -> list[tuple[Payload, Result, bool]]:
    """Each part, its result, and whether it is in a status. A task's history is not what this call returns."""
    payload = result.payload
    if payload.definition == "TaskArtifactUpdateEvent":
        if _is_allowed_text(payload.value.get("artifact", {}), result.context.card):
            return []
        return [(part, result, False) for part in payload.member("artifact").parts()]
    if payload.definition in ("Message", "Artifact"):
        return [(part, result, False) for part in payload.parts()]
    parts = [(part, result, False) for artifact in payload.each("artifacts") for part in artifact.parts()]
    if "message" in payload.status:
        parts += [(part, result, True) for part in payload.member("status").member("message").parts()]
    return parts


def _is_allowed_text(artifact: Object, card: AgentCard | None) -> bool:
    """A quick test that no part has anything to check. Nearly every chunk of a long stream passes it."""
    for part in artifact.get("parts", ()):
        if "text" not in part or "mediaType" in part:
            return False
    return "parts" in artifact and (card is None or card.allows_media("text/plain", "output"))


def check_part(subject: tuple[Payload, Result, bool]) -> Iterator[Finding]:
    part, (_, context), is_in_status = subject
    yield from webhooks.check_file_url(part, context.settings)
    if context.card:
        # Any agent may say how it is doing in plain text, whatever it produces.
        yield from media.check_part(part, context.card, "output", judges_implied=not is_in_status)


for _definition in ("Task", "Message", "Artifact", "TaskStatusUpdateEvent", "TaskArtifactUpdateEvent"):
    RESULT_CHECKS[_definition].check(each=returned_parts)(check_part)
