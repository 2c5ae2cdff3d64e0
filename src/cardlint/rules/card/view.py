"""Checks the shape of a card that the strict schema did not clear, and makes its 1.0 view for the other rules."""

from cardlint.model.findings import Finding
from cardlint.model.values import Node, Object
from cardlint.rules.card import leftovers
from cardlint.rules.card.dual_version import check_old_fields
from cardlint.rules.card.interfaces import BINDING_SPELLING, check_binding
from cardlint.rules.settings import RuleSettings
from cardlint.rules.shape import keys
from cardlint.rules.shape.inspect import inspect
from cardlint.rules.shape.required import ONE_OF
from cardlint.rules.shape.values import ENUM_NAME
from cardlint.spec import mirror
from cardlint.spec.card import Card
from cardlint.spec.legacy.card import lift_card
from cardlint.spec.legacy.partial import member
from cardlint.spec.lift import Lift
from cardlint.spec.spelling import respell
from cardlint.spec.table import OLD, any_card_table


def check_card_shape(value: Object, settings: RuleSettings) -> tuple[Card, list[Finding]]:
    """`value` is not guarded. The findings are in the paths of the file."""
    respelt = respell(value, "AgentCard", any_card_table())
    lift = lift_card(respelt.value, respelt.origins)
    view, on_view = inspect(lift.value, "AgentCard", settings.bundle)
    card = Card(value, view, lift, is_dual=mirror.is_complete(lift) is True)
    on_view = [finding.moved(lift.origins.resolve) for finding in on_view]

    def in_file(findings: list[Finding]) -> list[Finding]:
        return [finding.moved(respelt.origins.resolve) for finding in findings]

    def as_0_3() -> list[Finding]:
        unknown_keys = [finding for finding in on_view if finding.rule is keys.UNKNOWN_KEY]
        reported = {finding.path for finding in unknown_keys}
        return unknown_keys + [finding for finding in in_file(_check_as_0_3(lift)) if finding.path not in reported]

    def as_1_0() -> list[Finding]:
        on_source = in_file(list(check_old_fields(lift, is_code=settings.is_code)))
        # A scheme of an unknown type is an empty one in the view. That is no second mistake.
        reported = {finding.path for finding in on_source if finding.rule is leftovers.FLAT_SCHEME}
        on_view_only = [one for one in on_view if one.rule is not ONE_OF or one.path not in reported]
        return on_view_only + on_source

    if settings.checks_as_0_3:
        findings = as_0_3()
    elif settings.is_code and not lift.is_version_known:
        wrong_as_0_3 = {finding.path for finding in as_0_3()}
        findings = [finding for finding in as_1_0() if finding.path in wrong_as_0_3]
    elif settings.is_code and lift.is_old:
        findings = as_0_3() + in_file([leftovers.legacy_card(is_code=True)])
    else:
        findings = as_1_0()
    if card.is_dual:
        findings += in_file(_check_mirrored_bindings(lift.source))
    return card, [*keys.check_spelling(respelt.misspelt_keys), *findings]


def _check_as_0_3(lift: Lift) -> list[Finding]:
    source = lift.source
    if "url" not in source and "supportedInterfaces" in source:
        return [leftovers.not_a_0_3_card()] if member(source, "url") is None else []
    may_be_dual = member(source, "supportedInterfaces") is not None
    findings = []
    for finding in inspect(source, "AgentCard", version=OLD).findings:
        has_rule_of_its_own = finding.rule is ENUM_NAME and finding.path[-1] == "in"
        is_1_0_field = finding.rule is keys.IGNORED_KEY and (may_be_dual or finding.path == ("supportedInterfaces",))
        if not has_rule_of_its_own and not is_1_0_field:
            findings.append(finding)
    return findings


def _check_mirrored_bindings(source: Object) -> list[Finding]:
    """The mirror is not in the view, and 0.3 clients match its bindings letter for letter too."""
    root = Node(source, ())
    bindings = [root.get("preferredTransport")]
    bindings += [entry.get("transport") for entry in root.get("additionalInterfaces").items()]
    findings = [finding for name, path in bindings if isinstance(name, str) for finding in check_binding(name, path)]
    return [finding for finding in findings if finding.rule is BINDING_SPELLING]
