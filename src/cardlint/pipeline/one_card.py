"""The commands that work on cards that the user hands over: diff, select, canonical and show."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlint.config.settings import Dependency, Settings
from cardlint.model.diagnostics import Details, Run
from cardlint.model.document import ReadOptions
from cardlint.model.masking import hiding, masked
from cardlint.model.values import Object, UsageError
from cardlint.model.wording import listed, some
from cardlint.pipeline.analyse import Analyser, Analysis
from cardlint.pipeline.collect import Entry, read_given
from cardlint.pipeline.match_cards import match_moved
from cardlint.pipeline.report import Verdict
from cardlint.pipeline.request import Request
from cardlint.pipeline.review import Reviewer
from cardlint.pipeline.stages import Stages
from cardlint.rules.runner import attempt
from cardlint.spec.card import Card
from cardlint.spec.clients import Client
from cardlint.workspace.given import Given
from cardlint.workspace.tree import Tree


class Selection(NamedTuple):
    """The interface that a client must use, or why it cannot make the call."""

    interface: Object | None = None
    obstacle: str | None = None


def _cards(given: Given, options: ReadOptions) -> list[Entry]:
    entries = read_given(given, options)
    if not entries[0].is_card:
        raise UsageError(f"{given.name} is traffic, not an Agent Card.")
    return entries


def _only_card(given: Given, analyser: Analyser, options: ReadOptions) -> tuple[Card, Analysis]:
    first, *others = _cards(given, options)
    if others:
        choices = listed([f"{given.name}#{entry.document.anchor}" for entry in (first, *others)])
        raise UsageError(f"{given.name} holds several cards. Name one: {choices}.")
    analysis = analyser.analyse(first)
    if not analysis.card or first.document.errors:
        raise UsageError(f"{given.name} cannot be used as a card. {analysis.findings[0].message}")
    return analysis.card, analysis


def diff_cards(
    settings: Settings,
    tree: Tree,
    *,
    old: Given,
    new: Given,
    details: Details,
    dependency: Dependency | None = None,
) -> Run:
    """The changes alone. A card's own faults are for `check`, unless they stop the comparison."""
    stages = Stages(settings, Request(tree=tree, details=details))
    reviewer = Reviewer(settings, stages.reporter)
    olds, news = _cards(old, stages.read_options), _cards(new, stages.read_options)
    previous = _pair(olds, news)
    reports = []
    for entry in news:
        analysis = stages.analyser.analyse(entry)
        obstacles = [finding for finding in analysis.findings if not analysis.card or finding.rule.layer == "parse"]
        reports.append(
            reviewer.review(
                stages.analyser.analyse(previous[entry.id]) if entry.id in previous else None,
                analysis,
                own_findings=Verdict(stages.reporter.triage.counted(obstacles, entry.path)),
                dependency=dependency,
            )
        )
    paired = {entry.id for entry in previous.values()}
    for entry in olds:
        if entry.id not in paired and (report := reviewer.removal(stages.analyser.analyse(entry))):
            reports.append(report)
    return Run(reports=reports, fail_on=settings.fail_on)


def _pair(olds: list[Entry], news: list[Entry]) -> dict[tuple[str, str], Entry]:
    """The previous version of each new card that has one, by the new card's id."""
    if len(olds) == len(news) == 1:
        return {news[0].id: olds[0]}
    by_anchor = {entry.document.anchor: entry for entry in olds}
    previous = {new.id: by_anchor.pop(new.document.anchor) for new in news if new.document.anchor in by_anchor}
    moved = match_moved(list(by_anchor.values()), [new for new in news if new.id not in previous])
    return previous | {new.id: old for old, new in moved}


def select_interface(settings: Settings, tree: Tree, given: Given) -> Selection:
    clients = settings.checking.asked_clients
    if not any(client.supports for client in clients):
        raise UsageError("Say what the client speaks, such as --client JSONRPC@1.0.")
    options = ReadOptions(variables=settings.reading.variables)
    card, analysis = _only_card(given, Analyser(tree, settings), options)
    with hiding(analysis.secrets):
        selections, is_decided = attempt(lambda: [_select(card, clients)])
    if not is_decided:
        raise UsageError(
            f"The choice depends on a value of {given.name} that cannot be read. `cardlint show` lists those values, "
            "and [vars] in the config can fill them."
        )
    return selections[0]


def _select(card: Card, clients: Sequence[Client]) -> Selection:
    supports = [spoken for client in clients for spoken in client.supports]
    interface = card.select(supports)
    if interface is None:
        return Selection(obstacle=card.why_no_interface(supports))
    lacking = [need for client in clients for need in client.needs if not card.provides(need)]
    if lacking:
        return Selection(obstacle=f"the client needs {some(lacking)}, which the card does not declare")
    return Selection(interface=masked(interface.as_json()))


def canonical_forms(settings: Settings, tree: Tree, given: Given) -> dict[str, bytes]:
    """The bytes to sign in each form, of the card exactly as it is written."""
    from cardlint.spec.canonical import FORMS, canonical_bytes

    card, analysis = _only_card(given, Analyser(tree, settings), ReadOptions(keeps_placeholders=True))
    if analysis.entry.document.syntax.is_code:
        raise UsageError(f"{given.name} is code, and only the card that is served can be signed. Give that as JSON.")
    if any(finding.rule.id in ("secret", "url-credentials") for finding in analysis.findings):
        raise UsageError(f"{given.name} holds a secret, which is never printed. `cardlint check` says where.")
    try:
        return {form: canonical_bytes(card, form) for form in FORMS}
    except ValueError:
        raise UsageError(f"{given.name} has text that RFC 8785 cannot write. `cardlint check` says where.") from None
