"""Runs every traffic rule on the calls of one file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardlint.model.document import Document
from cardlint.model.findings import Finding, Rule
from cardlint.model.values import value_at
from cardlint.readers.traffic.calls import Call
from cardlint.rules import text
from cardlint.rules.card.check import distinct
from cardlint.rules.parsing import check_faults
from cardlint.rules.policy import NOT_CHECKED
from cardlint.rules.settings import CardChoices, NamedCard, RuleSettings
from cardlint.rules.shape import keys
from cardlint.rules.traffic import selection
from cardlint.rules.traffic.capabilities import Offer
from cardlint.rules.traffic.credentials import check_credentials
from cardlint.rules.traffic.envelope import Refusal
from cardlint.rules.traffic.lifecycle import Tasks
from cardlint.rules.traffic.payload import Objection, Payload, Shapes
from cardlint.rules.traffic.replies import Reply
from cardlint.rules.traffic.requests import check_request
from cardlint.spec import terms
from cardlint.spec.bundle import SchemaError
from cardlint.spec.card import Card
from cardlint.spec.operations import BAD_REPLY, BAD_VERSION, NO_METHOD

LEGACY_TRAFFIC = Rule(id="legacy-traffic", level="error", layer="traffic", section="§A.2")
VERSION_FALLBACK = Rule(id="version-fallback", level="error", layer="capability", section="§3.6.3")

_ABOUT_KEYS = (keys.CAMEL_CASE, keys.UNKNOWN_KEY, keys.IGNORED_KEY, text.SECRET, NOT_CHECKED, LEGACY_TRAFFIC)


class Pairing(NamedTuple):
    """A fixture's card, or why it has none. `is_guess` says that only its place in the tree chose the card."""

    card: Card | None
    name: str = ""
    is_guess: bool = False
    problem: str = ""


class CheckedTraffic(NamedTuple):
    """The findings of one fixture, its read errors included, and what the report says beside them."""

    findings: list[Finding]
    cards_used: Sequence[NamedCard]
    schema_errors: Sequence[SchemaError]
    definition: str
    is_0_3: bool
    will_stream: bool
    choices: Sequence[selection.Choice]


def check_traffic(document: Document, cards: CardChoices, settings: RuleSettings) -> CheckedTraffic:
    named, problem = (cards.named[0], "") if cards.named else cards.nearest()
    pairing = Pairing(named.card, named.name, not cards.named) if named else Pairing(None, problem=problem)
    traffic = Traffic(document, pairing, settings)
    definition, is_0_3 = traffic.shapes.first or ("", settings.checks_as_0_3)
    return CheckedTraffic(
        findings=check_faults(document.errors) + traffic.findings,
        cards_used=[named] if named else [],
        schema_errors=traffic.shapes.schema_errors,
        definition=definition,
        is_0_3=is_0_3,
        will_stream=traffic.will_stream,
        choices=traffic.choices,
    )


class Traffic:
    """The findings of one fixture, in the paths of its document, and what the report says beside them."""

    def __init__(self, document: Document, pairing: Pairing, options: RuleSettings) -> None:
        self.shapes = Shapes(options)
        self.choices: list[selection.Choice] = []
        self.will_stream = False
        self._pairing, self._options = pairing, options
        self._offer = Offer(pairing.card, pairing.name, options.skill) if pairing.card else None
        self._tasks = Tasks()
        self._refused: tuple[Call, Payload | None] | None = None
        found = [finding for call in document.calls for finding in self._check(call)]
        is_plain = document.name.endswith((".sse", ".jsonl", ".ndjson"))
        read_bodies = not is_plain or text.needs_a_look(document.syntax.text, is_card=False)
        found += check_credentials(document.calls, document.variables, pairing.card, read_bodies)
        said_once: set[str] = set()
        self.findings = []
        for finding in distinct(found):
            if finding.rule in (LEGACY_TRAFFIC, NOT_CHECKED):
                key = finding.message if finding.rule is NOT_CHECKED else finding.rule.id
                if key in said_once:
                    continue
                said_once.add(key)
            if finding.rule in _ABOUT_KEYS or not _is_unknown(document, finding):
                self.findings.append(finding)

    def _check(self, call: Call) -> Iterator[Finding]:
        offer, problem = self._offer, self._pairing.problem
        if offer and self._pairing.is_guess and selection.calls_someone_else(call, offer.card):
            problem = f"This calls a host that {offer.name} does not name"
            offer = None
        if not offer:
            message = f"{problem}, so flags, media types and the choice of interface were not checked."
            yield NOT_CHECKED.at(call.named_by, f"{message} Name the card with --card or in the config.")
        is_allowed = not call.is_old or self._options.checks_as_0_3 or bool(offer and offer.card.offers_old)
        request, objections = (
            check_request(call, call.request, self.shapes) if call.request and is_allowed else (None, [])
        )
        answer = (
            Reply(call, call.response, self.shapes if is_allowed else Shapes(RuleSettings())) if call.response else None
        )
        self.will_stream |= bool(call.operation and call.operation.streams) or bool(answer and answer.is_stream)
        fallback = list(self._check_fallback(call, request))
        if not is_allowed:
            objections = [_legacy(call, offer)] * (not fallback)
        elif call.request:
            objections += self._check_against_card(call, request, offer, is_fallback=bool(fallback))
            objections += self._tasks.check_request(call, request, answer.results if answer else ()) if request else ()
        refusal = answer.refusal if answer else None
        self._refused = (call, request) if refusal and refusal.types == (BAD_VERSION,) else None
        yield from fallback
        yield from _unanswered(objections, refusal, has_succeeded=bool(answer and answer.results))
        if answer and is_allowed:
            for finding in (*answer.findings, *self._tasks.check_results(request, answer.results, answer.is_stream)):
                is_malformed = finding.rule.level == "error"
                yield finding._replace(message=f"{finding.message} ({BAD_REPLY.name})") if is_malformed else finding
            for result in answer.results if offer else ():
                yield from offer.check_parts(result, is_reply=True) if offer and result else ()

    def _check_against_card(
        self, call: Call, request: Payload | None, offer: Offer | None, is_fallback: bool
    ) -> Iterator[Objection]:
        assert call.request is not None
        yield from selection.check_version_header(call, call.request)
        if not offer:
            return
        yield from offer.check_request(call, call.request, request)
        if call.operation and offer.card.interfaces:
            supports = tuple(binding_version for client in self._options.clients for binding_version in client.supports)
            choice, objections = selection.check_selection(call, request, offer.card, offer.name, supports)
            self.choices.append(choice)
            yield from () if is_fallback else objections
        elif request:
            yield from selection.check_bare_tenant(request, offer.card, offer.name)

    def _check_fallback(self, call: Call, request: Payload | None) -> Iterator[Finding]:
        if not self._refused or not call.operation or call.operation != self._refused[0].operation:
            return
        before, now = selection.spoken_version(self._refused[0]), selection.spoken_version(call)
        # A test may try a version that A2A never had, and then go on to other calls.
        is_retry = before in terms.VERSIONS or (
            request and self._refused[1] and request.value == self._refused[1].value
        )
        if is_retry and terms.version_order(now) < terms.version_order(before):
            message = (
                f"This retries at {now} after {BAD_VERSION.name} for {before}. Hold the call and report the error."
            )
            yield VERSION_FALLBACK.at(call.version.path if call.version else call.named_by, message)


def _is_unknown(document: Document, finding: Finding) -> bool:
    """Whether a finding judges a value that holds a variable."""
    value = value_at(document.value, finding.path)
    return terms.is_variable(value) and finding.path[-1:] not in (("url",), ("uri",))


def _legacy(call: Call, offer: Offer | None) -> Objection:
    reason = f"{offer.name} offers no 0.3 interface" if offer else "no card is known to offer 0.3"
    advice = (
        f"{call.operation.name} with A2A-Version: 1.0" if call.operation else 'no "kind", and enums such as ROLE_USER'
    )
    message = f'This is 0.3 traffic, and {reason}. Write it as 1.0 ({advice}), or set protocol = "0.3" in the config.'
    return Objection(LEGACY_TRAFFIC.at(call.named_by, message), (BAD_VERSION, NO_METHOD))


def _unanswered(objections: Sequence[Objection], refusal: Refusal | None, has_succeeded: bool) -> Iterator[Finding]:
    """A forbidden request with the prescribed error is a test of the refusal. An agent can give only one error."""
    is_test = refusal and any(error in refusal.types for objection in objections for error in objection.errors)
    for finding, errors in objections:
        is_prescribed = bool(errors) and errors[0].is_a2a and finding.rule.level == "error"
        if is_test and errors and (errors[0].is_a2a or (refusal and set(errors) & set(refusal.types))):
            continue
        if is_prescribed and (refusal or has_succeeded):
            outcome = f"is refused with {refusal.label} instead" if refusal else "succeeds instead"
            finding = finding._replace(message=f"{finding.message} The recorded call {outcome}.")
        yield finding
