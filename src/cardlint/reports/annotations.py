"""GitHub's inline annotations, and the workflow commands that post them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardlint.model.diagnostics import Diagnostic, Run
from cardlint.model.findings import Level
from cardlint.model.wording import counted
from cardlint.reports.describe import is_served, message_lines, related_lines
from cardlint.reports.entries import Entry, entries
from cardlint.reports.escape import plain
from cardlint.reports.repeats import describe_repeats
from cardlint.reports.style import Style
from cardlint.reports.summary import statistics_lines, tally

KEPT_PER_LEVEL = 10  # The runner drops the rest.
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


class Annotation(NamedTuple):
    level: Level
    title: str
    message: str
    where: str
    """The place in words, for the log."""
    file: str | None = None
    """None for a document that came from a URL."""
    line: int | None = None
    """None for a card that is gone."""
    column: int | None = None
    last_column: int | None = None


def render(run: Run, style: Style) -> Iterator[str]:
    yield from commands(annotations(run, verbose=style.verbose), rest_is_in="the log")
    if style.statistics:
        yield from (line + "\n" for line in statistics_lines(run))
    for notice in run.notices:
        yield log_line(notice)
    yield tally(run) + "\n"


def annotations(run: Run, *, verbose: bool = False) -> list[Annotation]:
    """Worst first."""
    return [_annotation(entry) for entry in entries(run, verbose=verbose) if not _is_only_wording(entry.diagnostic)]


def _is_only_wording(diagnostic: Diagnostic) -> bool:
    """A reviewer sees new wording in the diff. It gets an annotation only if the config raises its level."""
    return diagnostic.code == "wording-changed" and diagnostic.level == "note"


def _annotation(entry: Entry) -> Annotation:
    report, diagnostic = entry.report, entry.diagnostic
    lines = [*message_lines(diagnostic), *related_lines(report, diagnostic)]
    if entry.repeats:
        lines += describe_repeats(entry).lines
    category = diagnostic.change.impact if diagnostic.change else diagnostic.layer
    annotation = Annotation(
        level=diagnostic.level,
        title=f"cardlint: {diagnostic.code} ({category})",
        message="\n".join(map(plain, lines)),
        where=plain(report.target),
    )
    if is_served(report):
        return annotation
    if report.deleted:
        return annotation._replace(file=report.target)
    place = diagnostic.place
    return annotation._replace(
        where=plain(f"{report.target}:{place.line}"),
        file=report.target,
        line=place.line,
        column=place.column,
        last_column=place.end_column - 1,
    )


def commands(posted: Sequence[Annotation], *, rest_is_in: str) -> Iterator[str]:
    """Where a level has too many, the last one that GitHub keeps says how many more there are."""
    totals = Counter(annotation.level for annotation in posted)
    seen: Counter[Level] = Counter()
    for annotation in posted:
        level = annotation.level
        seen[level] += 1
        if seen[level] > KEPT_PER_LEVEL:
            yield log_line(f"{annotation.where}: {level}: {' '.join(annotation.message.splitlines())}")
            continue
        # The log shows a command's message without its file and line, so the message repeats them.
        message = f"{annotation.where}: {annotation.message}"
        if seen[level] == KEPT_PER_LEVEL < totals[level]:
            more = counted(totals[level] - KEPT_PER_LEVEL, f"more {_COMMANDS[level]}")
            message += f"\n\nGitHub shows only {KEPT_PER_LEVEL}: see {rest_is_in} for {more}."
        yield command(
            _COMMANDS[level],
            message,
            file=annotation.file,
            line=annotation.line,
            col=annotation.column,
            endColumn=annotation.last_column,
            title=annotation.title,
        )


def command(name: str, message: str, **properties: str | int | None) -> str:
    """One workflow command. A property that is None is left out."""
    pairs = [f"{key}={_escape_property(str(value))}" for key, value in properties.items() if value is not None]
    return f"::{name} {','.join(pairs)}::{_escape_message(message)}\n"


def log_line(text: str) -> str:
    """A line for a CI log that no runner takes for a command."""
    return plain(f"cardlint: {text}") + "\n"


def _escape_message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape_message(plain(text)).replace(":", "%3A").replace(",", "%2C")
