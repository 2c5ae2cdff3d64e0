"""Fetches the cards of the agents that we call, and compares each with our pinned copy, as its caller sees it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from cardlint.config.settings import Dependency, Settings
from cardlint.model.diagnostics import Details, Report, Run
from cardlint.model.document import ReadOptions
from cardlint.model.masking import mask
from cardlint.model.values import UsageError
from cardlint.model.wording import listed
from cardlint.pipeline.analyse import Analysis
from cardlint.pipeline.collect import read_given
from cardlint.pipeline.file_reports import report_on_file
from cardlint.pipeline.pins import card_in, pin_content, require_place_for_pin
from cardlint.pipeline.request import Request
from cardlint.pipeline.review import Reviewer
from cardlint.pipeline.stages import Stages
from cardlint.rules.dependencies import MISSING_PIN, UNAVAILABLE_DEPENDENCY
from cardlint.spec import versions
from cardlint.spec.addresses import address
from cardlint.workspace.given import Given
from cardlint.workspace.http import card_url, fetch_card
from cardlint.workspace.tree import Tree, name_of, read_optional
from cardlint.workspace.write import write_files

_MOST_REQUESTS_AT_ONCE = 32


def chosen_dependencies(settings: Settings, *, url: str | None) -> list[Dependency]:
    """All the entries of [[depends]], or those that name the same card as the URL."""
    dependencies = list(settings.dependencies.values())
    if not dependencies:
        raise UsageError(
            "The config names no agent that you call. Add a [[depends]] entry with its url, and the file to pin its "
            "card in."
        )
    if url is None:
        return dependencies
    wanted = address(card_url(url))
    chosen = []
    for dependency in dependencies:
        with suppress(UsageError):  # An entry with a URL that cannot be fetched is not the one that was asked for.
            if address(card_url(dependency.url)) == wanted:
                chosen.append(dependency)
    if not chosen:
        urls = listed(dict.fromkeys(mask(dependency.url) for dependency in dependencies), "and")
        raise UsageError(f"No entry of [[depends]] has the URL {mask(url)}. The config has {urls}.")
    return chosen


def check_dependencies(
    settings: Settings,
    tree: Tree,
    dependencies: Sequence[Dependency],
    *,
    headers: Mapping[str, str],
    updates_pins: bool,
    details: Details,
) -> Run:
    """With `updates_pins`, the changes are still judged against the pins as they were."""
    pins = [_read_pin(tree, dependency, folder=settings.folder) for dependency in dependencies]
    judge = _Judge(settings, tree, details=details, updates_pins=updates_pins)
    with ThreadPoolExecutor(_MOST_REQUESTS_AT_ONCE) as pool:
        responses = list(pool.map(lambda dependency: _fetch(dependency, settings, headers), dependencies))
    reports = []
    updates = {}
    for dependency, pin, response in zip(dependencies, pins, responses, strict=True):
        if isinstance(response, str):
            reports.append(judge.unavailable(dependency, reason=response))
            continue
        reports.append(judge.report(dependency, pin=pin, served=response))
        if updates_pins and response.data != pin:
            updates[dependency.file] = response.data
    write_files(updates)
    notices = [f"Wrote {listed(map(name_of, updates), 'and')}."] if updates else []
    return Run(reports=reports, fail_on=settings.fail_on, notices=notices)


def _read_pin(tree: Tree, dependency: Dependency, *, folder: str) -> bytes | None:
    """None if there is no pin yet."""
    require_place_for_pin(dependency, folder=folder)
    data = read_optional(tree, dependency.file)
    if data is not None and card_in(data) is None:
        raise UsageError(
            f"{name_of(dependency.file)} is not a card that parses, so it is neither compared nor overwritten. Name "
            "another file under [[depends]], or delete this one and run `cardlint deps --update`."
        )
    return data


def _fetch(dependency: Dependency, settings: Settings, headers: Mapping[str, str]) -> Given | str:
    """The card as it would be pinned, or a sentence that says why there is none."""
    try:
        given = fetch_card(dependency.url, protocol=_protocol(dependency, settings), headers=headers)
    except UsageError as error:
        return str(error)
    content = pin_content(given.data)
    if content is None:
        return f"{given.name} answered with something that is not an Agent Card."
    return given._replace(data=content)


def _protocol(dependency: Dependency, settings: Settings) -> str:
    """A server may give each version its own card, so we ask as our client does."""
    if dependency.client and dependency.client.supports:
        return "0.3" if all(versions.is_old(spoken.version) for spoken in dependency.client.supports) else "1.0"
    return settings.checking.protocol_by_path.text_for(dependency.file) or settings.checking.protocol


class _Judge:
    def __init__(self, settings: Settings, tree: Tree, *, details: Details, updates_pins: bool) -> None:
        self._stages = Stages(settings, Request(tree=tree, details=details))
        self._reviewer = Reviewer(settings, self._stages.reporter)
        self._updates_pins = updates_pins

    def unavailable(self, dependency: Dependency, *, reason: str) -> Report:
        finding = UNAVAILABLE_DEPENDENCY.at((), f"It is not known whether this agent still serves you. {reason}")
        triage = self._stages.reporter.triage
        return report_on_file(finding, path=dependency.file, name=name_of(dependency.file), triage=triage)

    def report(self, dependency: Dependency, *, pin: bytes | None, served: Given) -> Report:
        """The lines in the report are those of the served card, which is in the pinned file only after an update."""
        pin_name = name_of(dependency.file)
        new = self._analyse(served._replace(name=pin_name) if self._updates_pins else served, dependency)
        old = None if pin is None else self._analyse(Given(name=pin_name, data=pin), dependency)
        remarks = []
        if pin is None and not self._updates_pins:
            message = f"There is no {pin_name} to compare this card with. Run `cardlint deps --update`, and commit it."
            remarks.append(MISSING_PIN.at((), message))
        # A client that the card cannot serve fails even if the pin could not serve it either, whatever only-new says.
        own_findings = self._stages.reporter.judge(new)
        report = self._reviewer.review(old, new, own_findings=own_findings, remarks=remarks, dependency=dependency)
        diagnostics = report.findings if remarks else report.diagnostics  # With no pin, the card is not a new one.
        return report._replace(previous=None, diagnostics=diagnostics, compared=not remarks)

    def _analyse(self, given: Given, dependency: Dependency) -> Analysis:
        """The config knows both copies by the pin's path. Our [vars] do not fill another team's placeholders."""
        (entry,) = read_given(given, ReadOptions())
        return self._stages.analyser.analyse(entry._replace(path=dependency.file))
