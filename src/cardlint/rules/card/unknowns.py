"""The two things that are said about unknown values: a placeholder is not checked, and a default can never work."""

from collections.abc import Container, Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.unknown import Hole, Unknown, unknown_paths
from cardlint.model.values import Json, Path, value_at
from cardlint.model.wording import listed, quote
from cardlint.rules.card.urls import UNREACHABLE_URL
from cardlint.rules.settings import RuleSettings
from cardlint.spec.addresses import address
from cardlint.spec.card import Card

TEMPLATE_VALUE = Rule(id="template-value", level="warning", layer="spec", section="advice")

_ANY_HOST_OR_PORT = "1"


def check_unknowns(card: Card, settings: RuleSettings) -> list[Finding]:
    """Findings are in the paths of the file. It is normal for code to compute a value, so that alone gets none."""
    findings = [finding.moved(card.source_path) for finding in _check_url_defaults(card)]
    if not settings.is_code:
        findings += _check_placeholders(card.raw, settings, explained={finding.path for finding in findings})
    return findings


def _check_url_defaults(card: Card) -> Iterator[Finding]:
    for interface in card.known_interfaces:
        if isinstance(interface.url, Unknown) and (hole := _hole_with_wildcard_default(interface.url)):
            message = (
                f"When {quote(hole.variable or hole.expression)} is not set, this URL falls back on "
                f"{quote(hole.default)}. That is where a server listens, not an address that clients can call. "
                "Default to localhost, or require the variable."
            )
            yield UNREACHABLE_URL.at((*interface.path, "url"), message, level="warning")


def _hole_with_wildcard_default(url: Unknown) -> Hole | None:
    """The variable whose default makes the URL's host 0.0.0.0 or [::]."""
    pieces = [part if isinstance(part, str) else _default_text(part) for part in url.parts]
    found = address("".join(pieces))
    if found is None or found.reach != "wildcard":
        return None
    return next((hole for hole in url.holes if hole.default and found.host in hole.default), None)


def _default_text(hole: Hole) -> str:
    return _ANY_HOST_OR_PORT if hole.default is None else hole.default


def _check_placeholders(raw: Json, settings: RuleSettings, *, explained: Container[Path]) -> Iterator[Finding]:
    for path in unknown_paths(raw):
        value = value_at(raw, path)
        if isinstance(value, Unknown) and path not in explained:
            advice = _advice(value, settings)
            yield TEMPLATE_VALUE.at(path, f"{quote(value.written)} has a placeholder, so it is not checked. {advice}")


def _advice(value: Unknown, settings: RuleSettings) -> str:
    if settings.served_from:
        return "Clients get it as it is: fill it in before the card is served."
    variables = dict.fromkeys(hole.variable for hole in value.holes if hole.variable)
    if not variables:
        return "Check the rendered card too."
    return f"Set {listed(map(quote, variables), 'and')} under [vars] in the config, or check the rendered card too."
