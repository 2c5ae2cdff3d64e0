"""Secrets in fixtures: in headers, URLs, bodies and .http variables."""

from collections.abc import Iterable, Iterator, Sequence

from cardlint.model import secrets
from cardlint.model.findings import Finding
from cardlint.model.values import MISSING, Node
from cardlint.readers.traffic.calls import Call
from cardlint.rules import text
from cardlint.spec import schemes
from cardlint.spec.card import Card


def check_credentials(
    calls: Iterable[Call], variables: Sequence[tuple[str, Node]], card: Card | None, read_bodies: bool
) -> Iterator[Finding]:
    declared = card.value.get("securitySchemes", {}).values() if card else ()
    key_names = {scheme.get(schemes.API_KEY, {}).get("name", "").lower() for scheme in declared}
    reported = []
    for name, node in variables:
        for finding in text.check_named_value(name, node, secrets.names_a_credential(name, header=True)):
            reported.append(node.value)
            yield finding
    for side in (side for call in calls for side in (call.request, call.response) if side):
        for name, node in [*(side.headers or ()), *([("", side.url)] if side.url else ())]:
            is_credential = secrets.names_a_credential(name, header=True) or (bool(name) and name in key_names)
            for finding in text.check_named_value(name, node, is_credential) if len(node.value) > 7 else ():
                # A variable's secret is reported where it is defined, not again at each use.
                if not any(value in node.value for value in reported):
                    yield finding
        for node in side.payloads if read_bodies else ():
            if node.value is not MISSING:
                yield from text.check_strings(node, is_card=False)
