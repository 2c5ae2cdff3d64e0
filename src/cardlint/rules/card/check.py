"""Runs every card rule on one card, layer by layer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardlint.model.document import Document
from cardlint.model.findings import Finding
from cardlint.model.unknown import unknown_paths
from cardlint.model.values import MISSING, Json, Node, Object
from cardlint.readers.recognise import could_be_card
from cardlint.rules import text
from cardlint.rules.card import interfaces, security, skills
from cardlint.rules.parsing import NOT_A_CARD, check_faults
from cardlint.rules.runner import attempt
from cardlint.rules.settings import RuleSettings
from cardlint.spec.card import Card
from cardlint.spec.schema import SchemaError, pinned_schema
from cardlint.spec.strict import fits_strict_schema
from cardlint.spec.table import CURRENT, OLD


class CheckedCard(NamedTuple):
    """`card` is None for a value that is no card at all. Findings are in the paths of the file."""

    card: Card | None
    findings: list[Finding]
    schema_errors: Sequence[SchemaError] = ()


def check_card_document(document: Document, settings: RuleSettings) -> CheckedCard:
    read_errors = check_faults(document.errors) if document.errors else []
    if document.value is MISSING:
        return CheckedCard(card=None, findings=read_errors)
    source = None if document.syntax.is_code else document.syntax.text
    checked = check_card(document.value, settings, source)
    return checked._replace(findings=read_errors + checked.findings) if read_errors else checked


def check_card(value: Json, options: RuleSettings, source: str | None = None) -> CheckedCard:
    """`source` is the card's JSON text, if there is one: a quick look at it can spare a look at every string."""
    card: Card | None
    findings: list[Finding]
    errors: Sequence[SchemaError] = ()
    if not options.bundle and not options.checks_as_0_3 and fits_strict_schema(value, "AgentCard"):
        card, findings = Card(value, value), []
    else:
        if could_be_card(value):
            from cardlint.rules.card.view import check_card_shape

            card, findings = check_card_shape(value, options)
        else:
            message = "This is not an A2A Agent Card. Write one here, or rename the file, or exclude it in the config."
            card, findings = None, [NOT_A_CARD.at((), message)]
        if options.wants_schema_errors:
            bundle = pinned_schema(OLD) if options.checks_as_0_3 else options.bundle or pinned_schema(CURRENT)
            errors = bundle.errors(value, "AgentCard")
    if card and next(unknown_paths(value), None) is not None:
        card = card.guarding_unknowns()
    if card and (on_view := _check_view(card, options)):
        findings += [finding.moved(card.source_path) for finding in on_view]
    if source is None or text.needs_a_look(source, is_card=True):
        said = {finding.path for finding in findings if finding.rule is interfaces.URL_CREDENTIALS}
        found = text.check_strings(Node(value, ()), is_card=True)
        findings += [finding for finding in found if finding.path not in said]
    return CheckedCard(card, distinct(findings) if findings else findings, errors)


def _check_view(card: Card, options: RuleSettings) -> list[Finding]:
    findings = [
        *attempt(interfaces.check_interfaces, card, options.is_published)[0],
        *attempt(skills.check_skills, card)[0],
        *attempt(security.check_security, card, options.checks_as_0_3)[0],
    ]
    if "signatures" in card.view or options.require_signature:
        findings += attempt(_check_signatures, card, options)[0]
    if options.clients:
        from cardlint.rules.card.clients import check_clients

        findings += attempt(check_clients, card, options.clients)[0]
    return findings


def _check_signatures(card: Card, options: RuleSettings) -> list[Finding]:
    from cardlint.rules.card.signatures import check_signatures

    findings = list(check_signatures(card, options.require_signature))
    if options.keys:
        from cardlint.rules.card.verification import check_verification

        signatures: list[Object] = card.value.get("signatures", [])
        malformed = {index for index, one in enumerate(signatures) if not one.get("signature", "").strip()}
        malformed |= {int(f.path[1]) for f in findings if f.rule.level == "error" and len(f.path) > 1}
        findings += check_verification(card, options.keys, malformed)
    return findings


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Two places in a view can come from one in the file, and so can two findings from one mistake."""
    unique: dict[object, Finding] = {}
    for finding in findings:
        is_per_place = finding.rule is text.SECRET
        unique.setdefault((finding.rule.id, finding.path, is_per_place or finding.message, finding.offset), finding)
    return list(unique.values())
