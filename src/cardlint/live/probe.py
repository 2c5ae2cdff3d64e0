"""Holds a running agent to its card, without running the agent. All findings are placed in the card that it serves."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from cardlint.config.settings import Settings
from cardlint.live.answers import check_card_response
from cardlint.live.exchanges import as_entry, as_json_file, json_in, without_credentials
from cardlint.live.interview import Interview, Prober
from cardlint.live.targets import Target, targets
from cardlint.model.diagnostics import Details, Report, Run
from cardlint.model.findings import Finding
from cardlint.model.masking import hiding, mask, masked
from cardlint.model.values import MISSING, Json, Object, UsageError
from cardlint.pipeline.collect import read_given
from cardlint.pipeline.one_card import diff_cards
from cardlint.pipeline.request import Request
from cardlint.pipeline.stages import Stages
from cardlint.rules.policy import NOT_CHECKED
from cardlint.workspace.disk import NamedFilesOnly
from cardlint.workspace.given import Given
from cardlint.workspace.http import as_given, request_card

_LONGEST_LINE_LAID_OUT = 256 * 1024  # Indentation can make deeply nested JSON a hundred times as large.


class Probed(NamedTuple):
    run: Run
    entries: list[Object]
    """All that was asked and answered, as an exchange file with credentials masked."""
    card: Json
    """The card as it was served. It is MISSING if that was not a card."""


class _Interviews(NamedTuple):
    findings: list[Finding]
    lines: list[str]
    entries: list[Object]


def probe(url: str, settings: Settings, *, details: Details) -> Run:
    """Raises UsageError if the card cannot be fetched. The run's notices have a line for each interface."""
    return probe_and_record(url, settings, details=details).run


def probe_and_record(
    url: str,
    settings: Settings,
    *,
    details: Details,
    private_headers: Mapping[str, str] = MappingProxyType({}),
    committed: Given | None = None,
    show_progress: Callable[[str], None] = lambda _: None,
) -> Probed:
    """`committed` is a card to compare the served one with."""
    stages = Stages(settings, Request(tree=NamedFilesOnly(), details=details))
    protocol = settings.checking.protocol
    show_progress("Fetching the card")
    fetch = request_card(url, protocol=protocol, headers=private_headers, stays_on_origin=True)
    served = _laid_out(as_given(url, fetch.response))
    analysis = stages.analyser.analyse(read_given(served, stages.read_options)[0])
    if analysis.card is None:
        run = Run(reports=[stages.reporter.report(analysis)], fail_on=settings.fail_on)
        return Probed(run=run, entries=[], card=MISSING)
    prober = Prober(
        card=analysis.card,
        settings=stages.analyser.shared._replace(clients=(), wants_schema_errors=False),
        private_headers=private_headers,
        show_progress=show_progress,
    )
    card = json_in(served.data)
    with hiding(analysis.secrets):
        interviews = _interview_each(prober, typed_url=url, protocol=protocol, known=analysis.findings)
        findings = [*analysis.findings, *check_card_response(fetch.response), *interviews.findings]
        entries = without_credentials([as_entry(fetch), *interviews.entries], cards=[card])
    report = stages.reporter.report(analysis._replace(findings=findings))
    if committed:
        compared = diff_cards(settings, NamedFilesOnly(), old=committed, new=served, details=details)
        report = _with_changes(report, compared, committed=committed)
    run = Run(reports=[report], fail_on=settings.fail_on, notices=interviews.lines)
    return Probed(run=run, entries=entries, card=card)


def _laid_out(served: Given) -> Given:
    """Servers send a card on one line. Findings are easier to read in it as --save-card writes it."""
    is_one_short_line = len(served.data) <= _LONGEST_LINE_LAID_OUT and b"\n" not in served.data.strip()
    value = json_in(served.data) if is_one_short_line else MISSING
    return served if value is MISSING else served._replace(data=as_json_file(value))


def _interview_each(prober: Prober, *, typed_url: str, protocol: str, known: list[Finding]) -> _Interviews:
    """`known` are the card's own findings. The extended card usually has them too, and they are not repeated."""
    by_cause: dict[str, Finding] = {}
    lines, entries = [], []
    for target in targets(prober.card, typed_url=typed_url, protocol=protocol):
        if target.endpoint is None:
            note = NOT_CHECKED.at((*target.interface.path, "url"), f"This interface was not probed. {target.obstacle}")
            by_cause[str(target.interface.position)] = note
            lines.append(f"{_label(target)}: not probed.")
            continue
        interview = Interview(prober, target.interface, target.endpoint)
        interview.run()
        by_cause = interview.findings | by_cause
        lines.append(f"{_label(target)}: {', '.join(interview.results)}.")
        entries += interview.entries
    said = {finding.message for finding in known}
    findings = [finding.moved(prober.card.source_path) for cause, finding in by_cause.items() if cause not in said]
    return _Interviews(findings=findings, lines=lines, entries=entries)


def _label(target: Target) -> str:
    """The interface, at the URL where it was asked."""
    interface = masked(target.interface.as_json())
    url = mask(target.endpoint.url) if target.endpoint else interface["url"]
    tenant = f" for the tenant {interface['tenant']}" if "tenant" in interface else ""
    return f"{interface['protocolBinding']} {interface['protocolVersion']} at {url}{tenant}"


def _with_changes(report: Report, compared: Run, *, committed: Given) -> Report:
    if len(compared.reports) > 1:
        raise UsageError(
            f"{committed.name} holds several cards. Name one as {committed.name}#ANCHOR. `cardlint show` lists them."
        )
    (comparison,) = compared.reports
    new = [diagnostic for diagnostic in comparison.diagnostics if diagnostic not in report.diagnostics]
    return report._replace(
        diagnostics=[*report.diagnostics, *new],
        compared=comparison.compared,
        patch=comparison.patch,
        hidden=report.hidden + comparison.hidden,
    )
