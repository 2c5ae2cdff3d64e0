"""Has the traffic rules judge what an interface answered."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlint.live.exchanges import as_entry, as_json_file
from cardlint.live.questions import Question
from cardlint.model.document import ReadOptions
from cardlint.model.findings import Finding
from cardlint.model.traffic import Side
from cardlint.model.values import Node, Object
from cardlint.readers.read import read
from cardlint.rules.settings import CardChoices, NamedCard, RuleSettings
from cardlint.rules.traffic.check import check_traffic
from cardlint.rules.traffic.served_cards import check_card_headers
from cardlint.spec.card import Card, Interface
from cardlint.spec.errors import TASK_NOT_FOUND
from cardlint.workspace.transport import HttpExchange, HttpResponse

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

    def as_entry(self) -> Object:
        """The binding is stated, since a GET of /v1/tasks/ID and its 404 could be any service's."""
        assert self.exchange
        return {"binding": self.question.binding, **as_entry(self.exchange)}

    @property
    def confirms(self) -> bool:
        """Whether the server took the question as an A2A call, and got as far as looking for its answer."""
        return self.has_succeeded or self.is_task_not_found

    @property
    def demands_credentials(self) -> bool:
        return self.status in (401, 403)

    @property
    def sentence(self) -> str:
        return f"The call {self.question} {self.outcome}."

    @property
    def faults(self) -> list[Finding]:
        """The errors that say that the server does not do what the card offers, or that its answer is too large."""
        if self.confirms:
            return []
        errors = [finding for finding in self.findings if finding.level == "error"]
        if self.is_refusal:
            errors = [finding for finding in errors if finding.rule.layer == "capability"]
        return [self.with_question(finding) for finding in errors]

    @property
    def is_from_something_else(self) -> bool:
        """Whether this is a success that no agent would give, such as a web page for any path."""
        if self.is_refusal or self.status not in range(200, 300):
            return False
        return not self.has_succeeded or any(finding.level == "error" for finding in self.findings)

    def with_question(self, finding: Finding) -> Finding:
        message = finding.message
        if message.startswith(_CARD_NAME):
            message = _CARD_NAME.capitalize() + message.removeprefix(_CARD_NAME)
        return finding._replace(message=f"On the call {self.question}: {message}")


def with_one_interface(card: Card, interface: Interface) -> Card:
    """A client must use the first interface that it speaks. A probe asks each one, so it hides the others."""
    entries = card.view["supportedInterfaces"]
    alone: list[Object] = [entry if position == interface.position else {} for position, entry in enumerate(entries)]
    narrowed = Card(card.raw, card.view | {"supportedInterfaces": alone}, lift=card.lift, is_dual=card.is_dual)
    return narrowed.guarding_unknowns() if card.has_unknowns else narrowed


def judge(answer: Answer, *, earlier: Sequence[Answer], card: Card, settings: RuleSettings) -> Answer:
    """The answer with what the traffic rules make of it, in the light of the answers before it."""
    assert answer.exchange
    cards = CardChoices(named=[NamedCard(card=card, name=_CARD_NAME)])
    data = as_json_file([one.as_entry() for one in (*earlier, answer)])
    document, *_ = read("probe.json", data, ReadOptions(expects="document", keeps_placeholders=True)).documents
    checked = check_traffic(document, cards, settings)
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
        has_succeeded=choice is not None and choice.succeeded and bool(answer.exchange.response.body),
        is_task_not_found=refusal is not None and refusal.error is TASK_NOT_FOUND,
    )


def check_card_response(response: HttpResponse) -> list[Finding]:
    """What the traffic rules say of the headers that came with a card. The findings are on the card as a whole."""
    headers = [(name, Node(value, ())) for name, value in response.headers.items()]
    return list(check_card_headers(Side(path=(), headers=headers)))
