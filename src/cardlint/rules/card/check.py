"""Runs every card rule on one card: its shape, then the checks of its 1.0 view, then its text."""

import importlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from cardlint.model.document import Document
from cardlint.model.findings import Finding
from cardlint.model.unknown import unknown_paths
from cardlint.model.values import MISSING, Json, Node
from cardlint.readers.recognise import could_be_card
from cardlint.rules import text
from cardlint.rules.card import interfaces, security, skills, urls  # noqa: F401 (they add to CARD_CHECKS)
from cardlint.rules.card.subjects import CARD_CHECKS, Subject
from cardlint.rules.parsing import NOT_A_CARD, findings_of_read_errors
from cardlint.rules.settings import RuleSettings
from cardlint.spec.card import Card
from cardlint.spec.schema import SchemaError, pinned_schema
from cardlint.spec.strict import fits_strict_schema
from cardlint.spec.table import CURRENT, OLD
from cardlint.syntax.json.syntax import JsonSyntax

_OCCASIONAL_STEPS = {
    "shape": ("cardlint.rules.card.view", "check_card_shape"),
    "signatures": ("cardlint.rules.card.signatures", "check_signatures"),
    "clients": ("cardlint.rules.card.clients", "check_clients"),
    "unknowns": ("cardlint.rules.card.unknowns", "check_unknowns"),
}
"""Most cards need none of these, so each is imported when it is first used."""


class CheckedCard(NamedTuple):
    card: Card | None
    """None for a value that is no card at all."""
    findings: list[Finding]
    """In the paths of the file."""
    schema_errors: Sequence[SchemaError] = ()


def check_card_document(document: Document, settings: RuleSettings) -> CheckedCard:
    read_errors = findings_of_read_errors(document.errors) if document.errors else []
    if document.value is MISSING:
        return CheckedCard(card=None, findings=read_errors)
    json_text = document.syntax.text if isinstance(document.syntax, JsonSyntax) else None
    checked = _check(document.value, settings, json_text=json_text, has_unknowns=bool(document.unknown))
    return checked._replace(findings=read_errors + checked.findings) if read_errors else checked


def check_card(value: Json, settings: RuleSettings, source: str | None = None) -> CheckedCard:
    """Checks a card that is not a document of its own. `source` is its JSON text, if there is one."""
    return _check(value, settings, json_text=source, has_unknowns=next(unknown_paths(value), None) is not None)


def _check(value: Json, settings: RuleSettings, *, json_text: str | None, has_unknowns: bool) -> CheckedCard:
    card: Card | None
    findings: list[Finding]
    schema_errors: Sequence[SchemaError] = ()
    if not settings.schema and not settings.checks_as_0_3 and fits_strict_schema(value, "AgentCard"):
        card, findings = Card(value, value), []
    else:
        card, findings = _check_shape(value, settings)
    if settings.wants_schema_errors:
        schema = pinned_schema(OLD) if settings.checks_as_0_3 else settings.schema or pinned_schema(CURRENT)
        schema_errors = schema.errors(value, "AgentCard")
    if card and has_unknowns:
        card = card.guarding_unknowns()
        findings += _step("unknowns")(card, settings)
    if card and (in_view := _check_view(card, settings)):
        findings += [finding.moved(card.source_path) for finding in in_view]
    # A quick look at the JSON text spares most cards a look at every string.
    if json_text is None or text.needs_a_look(json_text, is_card=True):
        findings += _check_strings(value, earlier=findings)
    return CheckedCard(card, distinct(findings) if findings else findings, schema_errors)


@cache
def _step(name: str) -> Any:
    module, function = _OCCASIONAL_STEPS[name]
    return getattr(importlib.import_module(module), function)


def _check_shape(value: Json, settings: RuleSettings) -> tuple[Card | None, list[Finding]]:
    if not settings.is_code and not could_be_card(value):  # The reader of code has decided that already.
        message = (
            "This is not an A2A Agent Card. Replace it with one. If it is a file that is not meant to be a card, "
            "rename it or exclude it in the config."
        )
        return None, [NOT_A_CARD.at((), message)]
    card, findings = _step("shape")(value, settings)
    return card, findings


def _check_view(card: Card, settings: RuleSettings) -> list[Finding]:
    root = Subject(card.value, (), card, settings)
    findings = CARD_CHECKS.run(root)
    if "signatures" in card.view or settings.require_signature:
        findings += _step("signatures")(root)
    if settings.clients:
        findings += _step("clients")(root)
    return findings


def _check_strings(value: Json, *, earlier: list[Finding]) -> list[Finding]:
    """A password in an interface's URL has its finding already."""
    explained = {finding.path for finding in earlier if finding.rule is urls.URL_CREDENTIALS}
    return [finding for finding in text.check_strings(Node(value, ()), is_card=True) if finding.path not in explained]


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Drops repeats: two places in a view can come from one in the file. One place gets one finding for its secret."""
    unique: dict[object, Finding] = {}
    for finding in findings:
        message = "" if finding.rule is text.SECRET else finding.message
        unique.setdefault((finding.rule.id, finding.path, finding.offset, message), finding)
    return list(unique.values())
