"""Secrets in a fixture: in its variables, URLs, headers and bodies."""

import json
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from cardlint.model import secrets
from cardlint.model.findings import Finding
from cardlint.model.traffic import Side
from cardlint.model.values import MISSING, Node
from cardlint.readers.traffic.call import Call
from cardlint.rules import text
from cardlint.rules.traffic.agent_card import AgentCard

_SHORTEST_SECRET = 8
_BODIES_AT_ONCE = 100
_MOST_REMEMBERED = 1000
_BLOCK = 256 * 1024
_OVERLAP = 16 * 1024

KeyNames = set[tuple[str, str]]


def stream_needs_a_look(source: str) -> bool:
    """Whether a file of JSON Lines or SSE may hold a secret.

    The search copies its text several times, so it is given blocks. Each goes on to the end of a line.
    """
    start = 0
    while (end := source.find("\n", start + _BLOCK)) >= 0:
        if text.needs_a_look(source[start:end], is_card=False):
            return True
        start = end - _OVERLAP
    return text.needs_a_look(source[start:], is_card=False)


class SecretFinder:
    """Takes calls as they are recorded, with their variables still as text."""

    def __init__(self, *, reads_bodies: bool) -> None:
        """`reads_bodies` is False when a look at the whole file has shown that no body holds a secret."""
        self._reads_bodies = reads_bodies
        self._in_variables: set[str] = set()
        self._bodies: list[Node] = []
        """Those that have not been looked at yet. One look at many is much quicker than a look at each."""
        self._harmless: set[tuple[str, str, AgentCard | None]] = set()

    def check_variables(self, variables: Sequence[tuple[str, Node]]) -> Iterator[Finding]:
        for name, node in variables:
            for finding in text.check_named_value(name, node, secrets.names_a_credential(name, header=True)):
                self._in_variables.update(finding.secret.splitlines())
                yield finding

    def check_call(self, call: Call, card: AgentCard | None) -> list[Finding]:
        """The findings of a body may come with a later call, or from `check_remaining_bodies`."""
        findings = []
        for side in (call.request, call.response):
            if side is None:
                continue
            findings += self._check_url_and_headers(side, card)
            if self._reads_bodies:
                for body in side.payloads:
                    self._bodies.append(body)
                    if len(self._bodies) == _BODIES_AT_ONCE:
                        findings += self.check_remaining_bodies()
        return findings

    def check_remaining_bodies(self) -> list[Finding]:
        bodies = [body for body in self._bodies if body.value is not MISSING]
        self._bodies = []
        if not text.needs_a_look(json.dumps([body.value for body in bodies], default=str), is_card=False):
            return []
        findings = (finding for body in bodies for finding in text.check_strings(body, is_card=False))
        return [finding for finding in findings if not self._comes_from_a_variable(finding)]

    def _comes_from_a_variable(self, finding: Finding) -> bool:
        """A variable's secret is reported where it is defined, and not again at each use."""
        found = finding.secret.splitlines()
        others = [line for line in found if line not in self._in_variables]
        return bool(found) and all(any(known in line for known in self._in_variables) for line in others)

    def _check_url_and_headers(self, side: Side, card: AgentCard | None) -> list[Finding]:
        findings = []
        named_values = [("", side.url)] if side.url else []
        for name, node in (*named_values, *(side.headers or ())):
            key = (name, node.value, card)
            if len(node.value) < _SHORTEST_SECRET or key in self._harmless:
                continue
            finding = _secret_in(name, node, card.api_key_names() if card else set())
            if finding and not self._comes_from_a_variable(finding):
                findings.append(finding)
            elif len(self._harmless) < _MOST_REMEMBERED:  # A long recording repeats the same few values.
                self._harmless.add(key)
        return findings


def _secret_in(name: str, node: Node, key_names: KeyNames) -> Finding | None:
    """`name` is a header's, or empty for a URL. One finding has all the secrets of the value."""
    is_credential = secrets.names_a_credential(name, header=True) or ("header", name) in key_names
    finding = next(text.check_named_value(name, node, is_credential), None)
    own_keys = [value for value in _own_keys(name, node.value, key_names) if secrets.is_credential("", unquote(value))]
    if not own_keys:
        return finding
    finding = finding or text.secret(node.path, "the API key that the card asks for", "")
    return finding._replace(secret="\n".join(filter(None, [finding.secret, *own_keys, *map(unquote, own_keys)])))


def _own_keys(name: str, value: str, key_names: KeyNames) -> Iterator[str]:
    """The values in a URL's query, or in a cookie header, that stand under the name of one of the card's API keys."""
    if not name:
        location, pairs = "query", value.partition("#")[0].partition("?")[2].split("&")
    elif name in ("cookie", "set-cookie"):
        location, pairs = "cookie", value.split(";")
    else:
        return
    for pair in pairs:
        key, _, text_of_key = pair.strip().partition("=")
        if (location, unquote(key).lower()) in key_names:
            yield text_of_key
