"""The media types of parts, against the modes of the card."""

from collections.abc import Iterator
from typing import NamedTuple

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Path
from cardlint.model.wording import quote, some
from cardlint.readers.traffic.objects import role_of
from cardlint.rules.traffic.agent_card import AgentCard
from cardlint.rules.traffic.context import CallContext, RequestFault
from cardlint.rules.traffic.payload import Payload
from cardlint.spec import errors, terms
from cardlint.spec.card import Direction

UNSUPPORTED_MEDIA = Rule(id="unsupported-media-type", level="error", layer="capability", section="§3.1.1")
IMPLIED_MEDIA = Rule(id="implied-media-type", level="warning", layer="capability", section="§3.1.1")
ACCEPTED_MODES = Rule(id="accepted-output-modes", level="warning", layer="capability", section="§3.2.2")


class _Media(NamedTuple):
    media_type: str
    steps: Path
    """The path from the part to the member that states or implies it."""
    is_stated: bool


_IMPLIED_BY_KEY = {
    "text": _Media("text/plain", steps=("text",), is_stated=False),
    "data": _Media("application/json", steps=("data",), is_stated=False),
}


def _media_of(part: Payload) -> _Media | None:
    if stated := part.value.get("mediaType"):
        return _Media(terms.meant_media_type(stated), steps=("mediaType",), is_stated=True)
    for key, implied in _IMPLIED_BY_KEY.items():
        if key in part.value:
            return implied
    if stated := part.member("file").text("mimeType"):
        return _Media(terms.meant_media_type(stated), steps=("file", "mimeType"), is_stated=True)
    return None


def check_part(
    part: Payload, card: AgentCard, direction: Direction, *, judges_implied: bool = True
) -> Iterator[Finding]:
    media = _media_of(part)
    if not media or not (media.is_stated or judges_implied) or card.allows_media(media.media_type, direction):
        return
    error_name = errors.CONTENT_TYPE_NOT_SUPPORTED.name
    if direction == "input":
        verb, outcome = "takes", f"the agent must return {error_name}"
    else:
        verb, outcome = "returns", f"clients are not ready for it ({error_name})"
    cause = "" if media.is_stated else f", which a {media.steps[0]} part implies"
    message = (
        f"{card.modes_owner} {verb} {some(card.modes(direction))}, not {quote(media.media_type)}{cause}, so {outcome}. "
        f"Use one of those, or add it to the card's {direction} modes."
    )
    rule = UNSUPPORTED_MEDIA if media.is_stated else IMPLIED_MEDIA
    yield rule.at(part.at(*media.steps), message)


def check_sent_parts(context: CallContext) -> Iterator[RequestFault]:
    card, message = context.card, context.message
    if card is None or message is None:
        return
    is_from_agent = context.request is message and role_of(message.value) == "agent"
    for part in message.parts():
        for finding in check_part(part, card, "output" if is_from_agent else "input"):
            yield RequestFault(finding, context.right_errors(errors.CONTENT_TYPE_NOT_SUPPORTED))


def check_accepted_modes(context: CallContext) -> Iterator[RequestFault]:
    card, request = context.card, context.request
    if card is None or request is None or "configuration" not in request.value:
        return
    configuration = request.member("configuration")
    accepted = {terms.meant_media_type(mode) for mode in configuration.value.get("acceptedOutputModes", ())}
    if not accepted or any(card.allows_media(mode, "output") for mode in accepted):
        return
    offered = card.modes("output")
    if not any(terms.is_covered(mode, accepted) for mode in offered):
        error = errors.CONTENT_TYPE_NOT_SUPPORTED
        message = (
            f"{card.modes_owner} returns {some(offered)}, and this accepts none of them, so the agent may return "
            f"{error.name}. Accept one of those."
        )
        yield RequestFault(ACCEPTED_MODES.at(configuration.at("acceptedOutputModes"), message), (error,))
