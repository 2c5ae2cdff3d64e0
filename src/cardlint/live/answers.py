"""Has the traffic rules judge what an interface answered."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlint.live.exchanges import as_entry, as_json_file
from cardlint.live.questions import Question
from cardlint.model.document import ReadOptions
from cardlint.model.findings import Finding
from cardlint.readers.read import read
from cardlint.rules.settings import CardChoices, NamedCard, RuleSettings
from cardlint.rules.traffic.check import CheckedTraffic, check_traffic
from cardlint.spec.card import Card, Interface
from cardlint.spec.operations import TASK_NOT_FOUND
from cardlint.workspace.transport import HttpExchange

_CARD_NAME = "the card"


class Answer(NamedTuple):
    """What came back for one request. Where nothing did, `exchange` is None."""

    question: Question
    outcome: str
    """A clause for a message, such as "got the status 500"."""
    exchange: HttpExchange | None = None
    findings: Sequence[Finding] = ()
    """What the traffic rules say of the response. The paths are from the response."""
    is_refusal: bool = False
    has_succeeded: bool = False
    is_task_not_found: bool = False

    @property
    def status(self) -> int | None:
        return self.exchange.response.status if self.exchange else None

    @property
    def confirms(self) -> bool:
        """Whether the server took the question as an A2A call, and got as far as looking for its answer."""
        return self.has_succeeded or self.is_task_not_found

    @property
    def demands_credentials(self) -> bool:
        return self.status in (401, 403)

    @property
    def sentence(self) -> str:
        return f"{self.question} {self.outcome}."

    @property
    def faults(self) -> list[Finding]:
        """The errors that contradict the card: the server refuses what it offers, or what answers is not an agent."""
        errors = [finding for finding in self.findings if finding.level == "error"]
        if self.confirms or self.is_refusal:
            errors = [finding for finding in errors if finding.rule.layer == "capability"]
        return [self.with_question(finding) for finding in errors]

    def with_question(self, finding: Finding) -> Finding:
        return finding._replace(message=f"Asked {self.question}. {finding.message}")


def with_one_interface(card: Card, interface: Interface) -> Card:
    """A client must use the first interface that it speaks. A probe asks each one, so it hides the others."""
    entries = card.view["supportedInterfaces"]
    alone = [entry if position == interface.position else {} for position, entry in enumerate(entries)]
    return Card(card.raw, card.view | {"supportedInterfaces": alone}, lift=card.lift, is_dual=card.is_dual)


def judge(answer: Answer, *, earlier: Sequence[HttpExchange], card: Card, settings: RuleSettings) -> Answer:
    """The answer with what the traffic rules make of it, in the light of the exchanges before it."""
    assert answer.exchange
    cards = CardChoices(named=[NamedCard(card=card, name=_CARD_NAME)])
    checked = _check([*earlier, answer.exchange], cards=cards, settings=settings)
    index = len(earlier)
    findings = [
        finding._replace(path=finding.path[2:], offset=None, fix=(), related=())
        for finding in checked.findings
        if finding.path[:2] == (index, "response")
    ]
    choice = next((choice for choice in checked.choices if choice.named_by[0] == index), None)
    refusal = choice.refusal if choice else None
    return answer._replace(
        outcome=f"got {refusal.label}" if refusal else answer.outcome,
        findings=findings,
        is_refusal=refusal is not None,
        has_succeeded=choice is not None and choice.succeeded,
        is_task_not_found=refusal is not None and tuple(refusal.errors) == (TASK_NOT_FOUND,),
    )


def check_card_response(fetch: HttpExchange, *, settings: RuleSettings) -> list[Finding]:
    """What the traffic rules say of the headers that came with a card. The findings are on the card as a whole."""
    findings = _check([fetch], cards=CardChoices(), settings=settings).findings
    about_headers = [finding for finding in findings if finding.path[:3] == (0, "response", "headers")]
    return [finding._replace(path=(), fix=(), related=()) for finding in about_headers if not finding.secret]


def _check(exchanges: Sequence[HttpExchange], *, cards: CardChoices, settings: RuleSettings) -> CheckedTraffic:
    data = as_json_file([as_entry(exchange) for exchange in exchanges])
    document, *_ = read("probe.json", data, ReadOptions(expects="document", keeps_placeholders=True)).documents
    return check_traffic(document, cards, settings)
