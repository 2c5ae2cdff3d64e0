"""Asks one interface a few questions, and works out what its answers show about the card."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from cardlint.live.answers import Answer, judge, with_one_interface
from cardlint.live.questions import (
    CAPABILITY_QUESTIONS,
    GET_EXTENDED_CARD,
    GET_TASK,
    Endpoint,
    Question,
    ways_to_ask,
)
from cardlint.model.findings import Finding
from cardlint.model.guard import peek
from cardlint.model.values import Object, Path, pointer
from cardlint.model.wording import quote
from cardlint.pipeline.locate import safe_pointer
from cardlint.rules import probe as rules
from cardlint.rules.settings import RuleSettings
from cardlint.spec import terms
from cardlint.spec.card import Card, Interface
from cardlint.spec.operations import Operation
from cardlint.workspace.http import send
from cardlint.workspace.transport import HttpExchange, NoAnswer

_ERROR_INFO = b"google.rpc.ErrorInfo"
_LARGEST_ANSWER = 8 * 1024 * 1024  # The right answer is one error, or one card.


class Prober(NamedTuple):
    """What all the interviews of one probe share."""

    card: Card
    settings: RuleSettings
    private_headers: Mapping[str, str]
    show_progress: Callable[[str], None]


class Interview:
    """Call `run` once, and then read its attributes. Findings are in the paths of the card's 1.0 view."""

    def __init__(self, prober: Prober, interface: Interface, endpoint: Endpoint) -> None:
        self.findings: dict[str, Finding] = {}
        """By their cause. Other interfaces may show the same cause, which is then reported once."""
        self.results: list[str] = []
        """A few words on each thing that was asked."""
        self.entries: list[Object] = []
        """What was asked and answered, as entries of an exchange file."""
        self._prober = prober
        self._card = with_one_interface(prober.card, interface)
        self._endpoint = endpoint
        self._url_path: Path = (*interface.path, "url")

    def run(self) -> None:
        first = self._ask(GET_TASK)
        if first.demands_credentials:
            self._stop_at_credentials(first)
        elif self._is_served(first):
            is_open = self._check_credentials_are_demanded(first)
            for operation in CAPABILITY_QUESTIONS:
                if peek(peek(self._card.view, "capabilities"), operation.capability) is True:
                    self._check_capability(operation, after=first, is_open=is_open)

    def _is_served(self, first: Answer) -> bool:
        """GetTask shows whether the interface is there and speaks its version."""
        if fault := self._fault_of_interface(first):
            self._add(fault._replace(path=self._url_path), cause=pointer(self._url_path))
            self.results.append("not served as the card says")
            return False
        if not first.confirms:
            self._add(rules.inconclusive(self._url_path, first.sentence, claim="this interface works"))
            self.results.append("not confirmed")
            return False
        self._add_other_findings(first)
        self.results.append("answers")
        return True

    def _fault_of_interface(self, first: Answer) -> Finding | None:
        if first.is_from_something_else:
            return rules.not_an_agent(first.sentence)
        if first.faults:
            return first.faults[0]
        return rules.old_paths_not_served() if self._takes_v1_for_a_tenant(first) else None

    def _takes_v1_for_a_tenant(self, first: Answer) -> bool:
        """A server that has only 1.0's paths takes the /v1 of 0.3's for a tenant, and so seems to answer 0.3."""
        is_old_rest = (self._endpoint.binding, self._endpoint.protocol) == (terms.REST, "0.3")
        if not (is_old_rest and first.exchange and _ERROR_INFO in first.exchange.response.body):
            return False
        if self._send(ways_to_ask(GET_EXTENDED_CARD, self._endpoint)[0]).status != 404:
            return False
        as_tenant = self._endpoint._replace(protocol="1.0", tenant="v1")
        return self._send(ways_to_ask(GET_EXTENDED_CARD, as_tenant)[0]).status in (200, 400)

    def _check_credentials_are_demanded(self, first: Answer) -> bool:
        """Whether the interface was found to be open although the card says otherwise."""
        anonymous = self._without_credentials(GET_TASK, first)
        if anonymous.demands_credentials and not rules.declares_schemes(self._card):
            self._stop_at_credentials(anonymous)
        elif anonymous.demands_credentials:
            self._add_other_findings(anonymous)
            self.results.append("demands credentials")
        elif anonymous.confirms and rules.requires_credentials(self._card):
            self._add(rules.call_needs_no_credentials(str(anonymous.question)), cause="open")
            self.results.append("demands no credentials")
            return True
        return False

    def _check_capability(self, operation: Operation, *, after: Answer, is_open: bool) -> None:
        capability = operation.capability
        path = ("capabilities", capability)
        answer = self._ask(operation, after=after)
        if answer.demands_credentials:
            self._stop_at_credentials(answer, capability=capability)
        elif answer.faults:
            self._add(answer.faults[0]._replace(path=path), cause=capability)
            self.results.append(f"{capability} refused")
        elif not answer.confirms:
            self._add(rules.inconclusive(path, answer.sentence, claim=f"{quote(capability)} works"))
            self.results.append(f"{capability} not confirmed")
        else:
            self.results.append(f"{capability} accepted")
            if operation is GET_EXTENDED_CARD:
                self._check_extended_card(answer, path=path, is_open=is_open)
            else:
                self._add_other_findings(answer)

    def _check_extended_card(self, answer: Answer, *, path: Path, is_open: bool) -> None:
        root = ("body", "result") if self._endpoint.binding == terms.JSONRPC else ("body",)
        for finding in answer.findings:
            inner = finding.path[len(root) :] if finding.path[: len(root)] == root else ()
            where = f" at {safe_pointer(inner)}" if inner else ""
            placed = finding._replace(path=path, message=f"In the extended card{where}: {finding.message}")
            self._add(placed, cause=finding.message)
        if rules.declares_schemes(self._card) and not is_open:
            anonymous = self._without_credentials(GET_EXTENDED_CARD, answer)
            if anonymous.has_succeeded:
                self._add(rules.extended_card_needs_no_credentials(str(anonymous.question)), cause="open card")

    def _stop_at_credentials(self, answer: Answer, *, capability: str = "") -> None:
        if rules.declares_schemes(self._card):
            self._add_other_findings(answer)
            has_headers = bool(self._prober.private_headers)
            self._add(rules.needs_credentials(self._url_path, answer.sentence, has_headers=has_headers), cause="locked")
            self.results.append(f"{capability} not confirmed without credentials".lstrip())
        else:
            fault = answer.faults[0] if answer.faults else rules.forbidden_with_no_scheme(answer.sentence)
            self._add(fault._replace(path=self._url_path), cause="undeclared credentials")
            self.results.append("demands credentials that the card does not declare")

    def _add(self, finding: Finding, *, cause: str = "") -> None:
        self.findings.setdefault(cause or finding.message, finding)

    def _add_other_findings(self, answer: Answer) -> None:
        """An answer may confirm what was asked, and still be malformed."""
        for finding in answer.findings:
            self._add(answer.with_question(finding)._replace(path=self._url_path), cause=finding.message)

    def _without_credentials(self, operation: Operation, answer: Answer) -> Answer:
        return self._ask(operation, is_anonymous=True) if self._prober.private_headers else answer

    def _ask(self, operation: Operation, *, after: Answer | None = None, is_anonymous: bool = False) -> Answer:
        earlier = [after] if after else []
        for question in ways_to_ask(operation, self._endpoint):
            answer = self._send(question, is_anonymous=is_anonymous)
            if answer.exchange:
                answer = judge(answer, earlier=earlier, card=self._card, settings=self._prober.settings)
            if answer.confirms or answer.status not in (404, 405):
                break
        if answer.exchange:
            self.entries.append(answer.as_entry())
        return answer

    def _send(self, question: Question, *, is_anonymous: bool = False) -> Answer:
        self._prober.show_progress(f"Asking {question}")
        try:
            response = send(question.request, private_headers={} if is_anonymous else self._prober.private_headers)
        except NoAnswer as error:
            return Answer(question=question, outcome=f"failed: {error}")
        if len(response.body) > _LARGEST_ANSWER:
            return Answer(question=question, outcome="got too much", findings=[rules.answer_too_large(_LARGEST_ANSWER)])
        exchange = HttpExchange(question.request, response)
        return Answer(question=question, outcome=f"got the status {response.status}", exchange=exchange)
