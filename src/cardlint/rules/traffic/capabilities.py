"""Whether a card's flags, extensions and modes allow a call."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.traffic import Side
from cardlint.model.values import UsageError
from cardlint.model.wording import did_you_mean, quote, some
from cardlint.readers.traffic.calls import Call
from cardlint.readers.traffic.objects import inner_role
from cardlint.rules.traffic.payload import Objection, Payload
from cardlint.spec import terms
from cardlint.spec.card import Card, Direction
from cardlint.spec.operations import BAD_CONTENT_TYPE, NEEDS_EXTENSION, REFUSALS

UNDECLARED_CAPABILITY = Rule(id="undeclared-capability", level="error", layer="capability", section="§3.3.4")
REQUIRED_EXTENSION = Rule(id="required-extension", level="error", layer="capability", section="§3.3.4")
UNSUPPORTED_MEDIA = Rule(id="unsupported-media-type", level="error", layer="capability", section="§3.1.1")
IMPLIED_MEDIA = Rule(id="implied-media-type", level="warning", layer="capability", section="§3.1.1")
ACCEPTED_MODES = Rule(id="accepted-output-modes", level="warning", layer="capability", section="§3.2.2")


class Offer:
    """What a card offers, or one skill of it, and the name by which findings call that card."""

    def __init__(self, card: Card, name: str, skill_id: str) -> None:
        self.card, self.name = card, name
        skills = [skill for skill in card.skills if skill.get("id") == skill_id] if skill_id else None
        if skills == []:
            advice = did_you_mean(skill_id, [skill.get("id", "") for skill in card.skills])
            raise UsageError(f"The config names the skill {quote(skill_id)}, which {name} does not have.{advice}")
        self._owner = f"the skill {quote(skill_id)} of {name}" if skill_id else name
        self._modes = {"input": card.modes("input", skills), "output": card.modes("output", skills)}

    def check_request(self, call: Call, request: Side, payload: Payload | None) -> Iterator[Objection]:
        operation = call.operation
        uses = [(operation.capability, call.named_by, operation.name)] if operation and operation.capability else []
        configuration = payload.member("", "configuration") if payload else None
        for key in ("taskPushNotificationConfig", "pushNotificationConfig"):
            if configuration and key in configuration.value:
                uses.append(("pushNotifications", configuration.at(key), "A push notification config"))
        for flag, path, use in uses:
            if not self.card.provides(flag):
                message = (
                    f'{use} needs "{flag}": true in the capabilities of {self.name}. Without it the agent must '
                    f"return {REFUSALS[flag].name}."
                )
                yield Objection(UNDECLARED_CAPABILITY.at(path, message), (REFUSALS[flag],))
        if call.operation and request.headers is not None:
            yield from self._check_extensions(call, request)
        if payload and configuration:
            found = [*self.check_parts(payload), *self._check_accepted(configuration)]
            yield from (Objection(finding, (BAD_CONTENT_TYPE,)) for finding in found)

    def _check_extensions(self, call: Call, request: Side) -> Iterator[Objection]:
        header = request.header("a2a-extensions") or (request.header("x-a2a-extensions") if call.is_old else None)
        named = [uri.strip() for uri in header.value.split(",")] if header else []
        required = [extension.get("uri") for extension in self.card.extensions if extension.get("required")]
        if lacking := [uri for uri in required if uri and uri not in named]:
            name = "X-A2A-Extensions" if call.is_old else "A2A-Extensions"
            message = (
                f"{self.name} requires {some(lacking)}. Name it in the {name} header, or the agent must return "
                f"{NEEDS_EXTENSION.name}."
            )
            path = header.path if header else (*request.headers_path, name)
            yield Objection(REQUIRED_EXTENSION.at(path, message), (NEEDS_EXTENSION,))

    def _check_accepted(self, configuration: Payload) -> Iterator[Finding]:
        listed, offered = configuration.value.get("acceptedOutputModes", ()), self._modes["output"]
        accepted = {terms.meant_media_type(mode) for mode in listed}
        if not accepted or not offered or any(map(terms.is_variable, listed)):
            return
        if not any(terms.is_covered(m, offered) for m in accepted) and not any(
            terms.is_covered(m, accepted) for m in offered
        ):
            message = (
                f"{self._owner} returns {some(offered)}, and this accepts none of them, so the agent may return "
                f"{BAD_CONTENT_TYPE.name}. Accept one of those."
            )
            yield ACCEPTED_MODES.at(configuration.at("acceptedOutputModes"), message)

    def check_parts(self, payload: Payload, is_reply: bool = False) -> Iterator[Finding]:
        """The parts of a message, or of what a task produces. A task's history is not what this call carries."""
        value = payload.value
        if "parts" in value:
            is_input = payload.definition == "Message" and not is_reply and inner_role(value) != "agent"
            yield from self._check_media(payload, "input" if is_input else "output", judge_implied=True)
        elif "message" in value:
            yield from self._check_media(payload.member("Message", "message"), "input", judge_implied=True)
        elif "artifact" in value:
            yield from self._check_media(payload.member("Artifact", "artifact"), "output", judge_implied=True)
        for artifact in payload.each("Artifact", "artifacts"):
            yield from self._check_media(artifact, "output", judge_implied=True)
        if isinstance(value.get("status"), dict) and "message" in value["status"]:
            # Any agent may say how it is doing in plain text, whatever it produces.
            message = payload.member("", "status").member("Message", "message")
            yield from self._check_media(message, "output", judge_implied=False)

    def _check_media(self, owner: Payload, direction: Direction, judge_implied: bool) -> Iterator[Finding]:
        modes = self._modes[direction]
        for index, part in enumerate(owner.value.get("parts", ()) if modes else ()):
            stated = part.get("mediaType") or part.get("file", {}).get("mimeType")
            key = "text" if "text" in part else "data" if "data" in part else ""
            media = terms.meant_media_type(stated) if stated else _IMPLIED.get(key) if judge_implied else None
            if not media or terms.is_covered(media, modes):
                continue
            verb = "takes" if direction == "input" else "returns"
            start = f"{self._owner} {verb} {some(modes)}, not {quote(media)}"
            outcome = "the agent must return" if direction == "input" else "this is a"
            end = f"{outcome} {BAD_CONTENT_TYPE.name}. Use one of those, or add it to the card's {direction} modes."
            if stated:
                at = owner.at("parts", index, *(["mediaType"] if "mediaType" in part else ["file", "mimeType"]))
                yield UNSUPPORTED_MEDIA.at(at, f"{start}, so {end}")
            else:
                yield IMPLIED_MEDIA.at(owner.at("parts", index, key), f"{start}, which a {key} part implies, so {end}")


_IMPLIED = {"text": "text/plain", "data": "application/json"}
