"""Whether a card can serve the clients that the user names."""

from collections.abc import Iterable, Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import quote
from cardlint.spec.card import Card
from cardlint.spec.clients import Client
from cardlint.spec.operations import REFUSALS

NO_INTERFACE = Rule(id="no-common-interface", level="error", layer="capability", section="§8.3.2")
UNMET_NEED = Rule(id="unmet-need", level="error", layer="capability", section="§3.3.4")


def check_clients(card: Card, clients: Iterable[Client]) -> Iterator[Finding]:
    for client in clients:
        if client.supports and card.interfaces and not card.select(client.supports):
            reason = card.hold_reason(client.supports)
            message = f"Calls from {client.label} are held: {reason}. Add an interface that it speaks."
            yield NO_INTERFACE.at(("supportedInterfaces",), message)
        for need in client.needs:
            if card.provides(need):
                continue
            start = f"The card does not declare {quote(need)}, which {client.label} needs"
            if need in REFUSALS:
                message = (
                    f'{start}, so the agent must return {REFUSALS[need].name}. Set "{need}": true once it is supported.'
                )
                yield UNMET_NEED.at(("capabilities", need), message)
            else:
                yield UNMET_NEED.at(("capabilities", "extensions"), f"{start}. Add the extension once it is supported.")
