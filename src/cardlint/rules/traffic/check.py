"""Runs every traffic rule on the calls of one fixture."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import urljoin

from cardlint.model.document import Document, ReadError
from cardlint.model.findings import Finding
from cardlint.model.progress import report_progress
from cardlint.model.values import Path
from cardlint.readers.traffic import signs
from cardlint.readers.traffic.call import Call
from cardlint.rules.card.check import distinct
from cardlint.rules.parsing import findings_of_read_errors
from cardlint.rules.policy import NOT_CHECKED
from cardlint.rules.runner import attempt
from cardlint.rules.settings import CardChoices, NamedCard, RuleSettings
from cardlint.rules.traffic import variables, versions, webhooks
from cardlint.rules.traffic.agent_card import AgentCard
from cardlint.rules.traffic.choose_card import CardChooser, public_host_of
from cardlint.rules.traffic.context import CallContext
from cardlint.rules.traffic.credentials import SecretFinder, stream_needs_a_look
from cardlint.rules.traffic.memory import Memory
from cardlint.rules.traffic.one_call import CallChecker
from cardlint.rules.traffic.selection import Choice, Members, choice_of
from cardlint.rules.traffic.served_cards import FetchedCards
from cardlint.rules.traffic.shapes import Shapes
from cardlint.rules.traffic.transport import CONTENT_TYPE
from cardlint.spec import terms
from cardlint.spec.schema import SchemaError

_PLAIN_STREAM_SUFFIXES = (".sse", ".jsonl", ".ndjson")
_PROGRESS_STEP = 100


class CheckedTraffic(NamedTuple):
    """The findings of one fixture, its read errors included, and what the report says beside them."""

    findings: list[Finding]
    cards_used: Sequence[NamedCard]
    schema_errors: Sequence[SchemaError]
    definition: str
    """That of the first payload."""
    is_0_3: bool
    will_stream: bool
    choices: Sequence[Choice]


def check_traffic(document: Document, cards: CardChoices, settings: RuleSettings) -> CheckedTraffic:
    return _FixtureChecker(document, cards, settings).check()


class _FixtureChecker:
    """Goes over the calls once, and keeps none of them: a long recording is parsed as it is read."""

    def __init__(self, document: Document, cards: CardChoices, settings: RuleSettings) -> None:
        self._document = document
        self._settings = settings
        self._mentions_variables = variables.MARK in document.syntax.text
        self._shapes = Shapes(settings, has_variables=False)
        self._chooser = CardChooser(cards, skill_id=settings.skill, count_hosts=self._count_hosts)
        self._fetched_cards = FetchedCards(self._chooser, self._shapes, settings)
        self._memories: dict[tuple[str, str], Memory] = {}
        self._findings: list[Finding] = []
        self._choices: list[Choice] = []
        self._shared_members: dict[Members, Members] = {}
        self._explained_sides: set[Path] = set()
        """The requests and responses whose read errors are no findings."""
        self._will_stream = False
        self._refused_version: versions.RefusedVersion | None = None
        self._redirect_target = ""

    def check(self) -> CheckedTraffic:
        document = self._document
        is_plain_stream = document.name.endswith(_PLAIN_STREAM_SUFFIXES)
        reads_bodies = not is_plain_stream or stream_needs_a_look(document.syntax.text)
        secrets = SecretFinder(reads_bodies=reads_bodies)
        self._findings += secrets.check_variables(document.variables)
        for index, call in enumerate(document.calls):
            if index % _PROGRESS_STEP == _PROGRESS_STEP - 1:
                report_progress(index, len(document.calls))
            card = self._check_any(call)
            self._findings += secrets.check_call(call, card)
        self._findings += secrets.check_remaining_bodies()
        read_errors = [error for error in document.errors if not self._is_explained(error)]
        return CheckedTraffic(
            findings=findings_of_read_errors(read_errors) + _each_said_once(distinct(self._findings)),
            cards_used=self._chooser.cards_used,
            schema_errors=self._shapes.schema_errors,
            definition=self._shapes.first_definition,
            is_0_3=self._shapes.first_is_old,
            will_stream=self._will_stream,
            choices=self._choices,
        )

    def _count_hosts(self) -> int:
        return len({public_host_of(call.base) for call in self._document.calls} - {""})

    def _check_any(self, recorded: Call) -> AgentCard | None:
        """Returns the card that says which of the call's values are API keys."""
        self._shapes.has_variables = self._mentions_variables and variables.may_have_variables(recorded)
        call = variables.call_with_variables(recorded) if self._shapes.has_variables else recorded
        if call.kind == "push":
            self._findings += attempt(webhooks.check_push_payload, call, self._shapes)[0]
            self._findings += attempt(webhooks.check_push_status, call)[0]
            return None
        if call.kind == "card fetch":
            self._findings += attempt(self._fetched_cards.check, call, recorded.base or "")[0]
            return self._chooser.card_for(recorded.base).card
        card, problem = self._chooser.card_for(recorded.base)
        if card and call.binding == terms.REST:
            (call,) = attempt(versions.in_dialect_of_interface, call, card)[0] or [call]
        elif not card:
            message = f"{problem}, so flags, media types and the choice of interface were not checked."
            self._findings.append(
                NOT_CHECKED.at(call.named_by, f"{message} Name the card with --card or in the config.")
            )
        context = CallContext(call, card=card, memory=self._memory_of(recorded, card), settings=self._settings)
        self._check_call(context, recorded)
        return card

    def _memory_of(self, recorded: Call, card: AgentCard | None) -> Memory:
        """Two agents may use the same task id, so each has a memory of its own."""
        host = (recorded.base or "").rpartition("://")[2].partition("/")[0]
        key = (host, card.name if card else recorded.base or "")
        if variables.MARK in host:  # This may be any of the agents, so the call may change what is known of any.
            self._memories = {key: self._memories.get(key, Memory())}
        if key not in self._memories:
            self._memories[key] = Memory()
        return self._memories[key]

    def _check_call(self, context: CallContext, recorded: Call) -> None:
        call = context.call
        target = self._redirect_target
        follows_redirect = bool(target) and (target == _location(recorded) or variables.MARK in target)
        checker = CallChecker(context, self._shapes)
        findings = checker.check(after=self._refused_version, follows_redirect=follows_redirect)
        self._findings += findings
        self._refused_version, self._redirect_target = None, ""
        if context.refusal:
            self._refused_version = next(iter(attempt(versions.refused_version, context)[0]), None)
            self._redirect_target = _redirect_target(recorded)
        self._choices += attempt(choice_of, context, self._shared_members)[0]
        if call.operation:
            self._will_stream |= call.operation.streams
        elif call.response:
            self._will_stream |= call.response.events is not None
        if call.request and not call.request.is_whole and checker.may_be_refused_as_malformed:
            self._explained_sides.add(call.request.path)
        if self._shapes.has_variables:
            self._explained_sides.update(variables.sides_that_are_a_variable(call))
        if call.response and findings and any(finding.rule is CONTENT_TYPE for finding in findings):
            self._explained_sides.add(call.response.path)

    def _is_explained(self, error: ReadError) -> bool:
        if error.kind != "syntax" or not self._explained_sides:
            return False
        return any(error.path[:length] in self._explained_sides for length in range(1, len(error.path) + 1))


def _location(recorded: Call) -> str:
    return (signs.location_of(recorded.request) if recorded.request else None) or ""


def _redirect_target(recorded: Call) -> str:
    """A client that follows a redirect goes to a URL that is not the card's. That is the redirect's mistake."""
    header = recorded.response.header("location") if recorded.response else None
    try:
        return urljoin(_location(recorded), header.value).partition("?")[0] if header else ""
    except ValueError:
        return ""


def _each_said_once(findings: Iterable[Finding]) -> list[Finding]:
    """What holds for a whole fixture is said at its first call only."""
    said = set()
    kept = []
    for finding in findings:
        if finding.rule in (versions.LEGACY_TRAFFIC, NOT_CHECKED):
            key = finding.message if finding.rule is NOT_CHECKED else finding.rule.id
            if key in said:
                continue
            said.add(key)
        kept.append(finding)
    return kept
