"""Whether a card can serve the clients that the user names."""

from collections.abc import Iterable, Iterator

from cardlint.model.findings import Example, Finding, Rule
from cardlint.model.wording import quote
from cardlint.spec.card import Card, Client
from cardlint.spec.operations import REFUSALS

NO_INTERFACE = Rule(
    "no-common-interface", "error", "capability", "§8.3.2",
    "No interface has a binding and version that the client speaks, so its calls are held.",
    Example('"name": "Tides"', options="--client GRPC@1.0"), Example('"name": "Tides"', options="--client JSONRPC@1.0"),
)  # fmt: skip
UNMET_NEED = Rule(
    "unmet-need", "error", "capability", "§3.3.4",
    "A client needs a capability or extension that the card does not declare.",
    Example('"capabilities": {}', options="--needs streaming"),
    Example('"capabilities": {"streaming": true}', options="--needs streaming"),
)  # fmt: skip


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
