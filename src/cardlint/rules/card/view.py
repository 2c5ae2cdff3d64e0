"""Checks the shape of a card that the strict schema did not clear, and makes its 1.0 view for the other rules."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardlint.model.findings import Finding
from cardlint.model.unknown import Unknown, member
from cardlint.model.values import Node, Object, Origins
from cardlint.model.wording import type_name
from cardlint.rules.card import leftovers
from cardlint.rules.card.dual_version import check_old_fields
from cardlint.rules.card.interfaces import BINDING_SPELLING, check_binding
from cardlint.rules.settings import RuleSettings
from cardlint.rules.shape import keys
from cardlint.rules.shape.inspect import inspect
from cardlint.rules.shape.required import ONE_OF
from cardlint.rules.shape.values import ENUM_NAME, WRONG_TYPE
from cardlint.spec import mirror
from cardlint.spec.card import Card
from cardlint.spec.legacy.card import lift_card
from cardlint.spec.lift import Lift
from cardlint.spec.spelling import respell
from cardlint.spec.table import OLD, any_card_table


class _Reading(NamedTuple):
    """A card that has been lifted, and what is wrong with the shape of its view."""

    lift: Lift
    source_origins: Origins
    """Maps a path of `lift.source` to its path in the file."""
    view_findings: list[Finding]
    is_dual: bool

    def in_file(self, findings: Iterable[Finding]) -> list[Finding]:
        return [finding.moved(self.source_origins.resolve) for finding in findings]


def check_card_shape(value: Object, settings: RuleSettings) -> tuple[Card, list[Finding]]:
    """`value` is not guarded. The findings are in the paths of the file."""
    respelt = respell(value, "AgentCard", any_card_table())
    lift = lift_card(respelt.value, respelt.origins)
    view, view_findings = inspect(lift.value, "AgentCard", settings.schema)
    reading = _Reading(
        lift=lift,
        source_origins=respelt.origins,
        view_findings=[finding.moved(lift.origins.resolve) for finding in view_findings],
        is_dual=mirror.is_complete(lift) is True,
    )
    findings = keys.check_spelling(respelt.misspelt_keys) + _check_as_its_version(reading, settings)
    if reading.is_dual:
        findings += reading.in_file(_check_mirror_values(lift.source))
    return Card(value, view, lift, is_dual=reading.is_dual), findings


def _check_as_its_version(reading: _Reading, settings: RuleSettings) -> list[Finding]:
    """A card is checked as 1.0, unless the user stays on 0.3 or it is a 0.x card in code."""
    if settings.checks_as_0_3:
        return _check_as_0_3(reading)
    if settings.is_code and not reading.lift.is_version_known:
        wrong_as_0_3 = {finding.path for finding in _check_as_0_3(reading)}
        return [finding for finding in _check_as_1_0(reading, is_code=True) if finding.path in wrong_as_0_3]
    if settings.is_code and reading.lift.is_old:
        return _check_as_0_3(reading) + reading.in_file([leftovers.legacy_card(is_code=True)])
    return _check_as_1_0(reading, is_code=settings.is_code)


def _check_as_1_0(reading: _Reading, *, is_code: bool) -> list[Finding]:
    if not reading.lift.leftovers:
        return reading.view_findings
    on_old_fields = reading.in_file(check_old_fields(reading.lift, is_dual=reading.is_dual, is_code=is_code))
    # A scheme of an unknown type is an empty one in the view. That is no second mistake.
    flat_schemes = {finding.path for finding in on_old_fields if finding.rule is leftovers.FLAT_SCHEME}
    on_view = [one for one in reading.view_findings if one.rule is not ONE_OF or one.path not in flat_schemes]
    return on_view + on_old_fields


def _check_as_0_3(reading: _Reading) -> list[Finding]:
    """A key that neither version has is an error, as it is in a 1.0 card. The rest is held to the 0.3 schema."""
    unknown_keys = [finding for finding in reading.view_findings if finding.rule is keys.UNKNOWN_KEY]
    reported = {finding.path for finding in unknown_keys}
    on_source = reading.in_file(_check_against_0_3_schema(reading.lift.source))
    return unknown_keys + [finding for finding in on_source if finding.path not in reported]


def _check_against_0_3_schema(source: Object) -> list[Finding]:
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


def _check_mirror_values(source: Object) -> Iterator[Finding]:
    """The mirror is not in the view. These are the faults that it can have and still agree with the 1.0 fields."""
    root = Node(source, ())
    bindings = [root.get("preferredTransport")]
    bindings += [entry.get("transport") for entry in root.get("additionalInterfaces").items()]
    for name, path in bindings:
        if isinstance(name, str):
            yield from (finding for finding in check_binding(name, path) if finding.rule is BINDING_SPELLING)
    flag, path = root.get("capabilities").get("stateTransitionHistory")
    if not isinstance(flag, bool | Unknown | None):
        yield WRONG_TYPE.at(path, f'"stateTransitionHistory" must be true or false, not {type_name(flag)}.')
