"""The shape of a card that the strict schema did not clear, and its 1.0 view."""

from cardlint.model.findings import Finding
from cardlint.model.values import Node, Object
from cardlint.rules.card import leftovers
from cardlint.rules.card.interfaces import BINDING_SPELLING, check_binding
from cardlint.rules.settings import RuleSettings
from cardlint.rules.shape import inspect as shape
from cardlint.rules.shape import keys
from cardlint.spec import mirror
from cardlint.spec.card import Card
from cardlint.spec.lift import Lift
from cardlint.spec.spelling import respell
from cardlint.spec.table import OLD, any_card_table


def check_card_shape(value: Object, options: RuleSettings) -> tuple[Card, list[Finding]]:
    """Findings are in the paths of the file."""
    respelt = respell(value, "AgentCard", any_card_table())
    lift = Lift(respelt.value, respelt.origins)
    view, on_view = shape.inspect(lift.value, "AgentCard", options.bundle)
    card = Card(value, view, lift, is_dual=mirror.gap(lift) is None)
    findings = [finding.moved(card.source_path) for finding in on_view]
    if options.checks_as_0_3:
        findings = [finding for finding in findings if finding.rule is keys.UNKNOWN_KEY]
        said = {finding.path for finding in findings}
        on_source = [f for f in _check_as_old(lift) if respelt.origins.resolve(f.path) not in said]
    else:
        on_source = list(leftovers.check_leftovers(lift, card.is_dual))
        # A scheme of an unknown type is in the view as an empty one, and has its finding.
        said = {respelt.origins.resolve(f.path) for f in on_source if f.rule is leftovers.FLAT_SCHEME}
        findings = [finding for finding in findings if finding.rule is not shape.ONE_OF or finding.path not in said]
    if card.is_dual:
        on_source += _check_mirrored_bindings(Node(lift.source, ()))
    findings += [finding.moved(respelt.origins.resolve) for finding in on_source]
    return card, [*keys.check_slips(respelt.slips), *findings]


def _check_as_old(lift: Lift) -> list[Finding]:
    if "url" not in lift.source and "supportedInterfaces" in lift.source:
        message = (
            'This is a 1.0 card, and protocol is "0.3": it has no root "url" for 0.3 clients. Add the 0.3 fields, '
            "or leave this file out of that setting."
        )
        return [leftovers.WRONG_PROTOCOL.at(("url",), message)]
    is_mixed = lift.source.get("supportedInterfaces") is not None
    findings = shape.inspect(lift.source, "AgentCard", version=OLD).findings
    # The view's own rule covers an API key's location, and 1.0 fields are no slip in a card that is 1.0 too.
    return [
        finding
        for finding in findings
        if not (finding.rule is shape.ENUM_NAME and finding.path[-1] == "in")
        and not (finding.rule is keys.IGNORED_KEY and (is_mixed or finding.path == ("supportedInterfaces",)))
    ]


def _check_mirrored_bindings(source: Node) -> list[Finding]:
    """The mirror is not in the view, and 0.3 clients match its bindings letter for letter too."""
    nodes = [
        source.get("preferredTransport"),
        *(e.get("transport") for e in source.get("additionalInterfaces").items()),
    ]
    found = (finding for name, path in nodes if isinstance(name, str) for finding in check_binding(name, path))
    return [finding for finding in found if finding.rule is BINDING_SPELLING]
