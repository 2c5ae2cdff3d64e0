"""The report for a terminal: the entries, worst first, and a last paragraph that sums them up."""

import unicodedata
from collections.abc import Iterator

from cardlint.model.diagnostics import Diagnostic, Run
from cardlint.reports.describe import location, message_lines, related_lines
from cardlint.reports.entries import Entry, entries
from cardlint.reports.escape import plain, plain_patch
from cardlint.reports.next_step import next_step
from cardlint.reports.repeats import describe_repeats
from cardlint.reports.style import Style
from cardlint.reports.summary import statistics_lines, tally

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "strong": "1", "faint": "2", "good": "32"}


def render(run: Run, style: Style) -> Iterator[str]:
    for report in run.reports:
        if report.fix_patch:
            yield plain_patch(report.fix_patch) + "\n"
    shows_entries = style.verbose or not style.statistics
    listed = entries(run, verbose=style.verbose) if shows_entries else []
    for entry in listed:
        yield "\n".join(_entry_lines(entry, style)) + "\n\n"
    if style.statistics and (table := statistics_lines(run)):
        yield "\n".join(table) + "\n\n"
    for notice in run.notices:
        yield plain(notice) + "\n"
    summary = tally(run)
    if any(entry.repeats for entry in listed):
        summary += " --verbose shows each repeat."
    yield _paint(summary, "good" if run.ok else "strong", style) + "\n"
    if step := next_step(run, offers_init=style.offers_init):
        yield step + "\n"


def _paint(text: str, role: str, style: Style) -> str:
    return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if style.colour else text


def _entry_lines(entry: Entry, style: Style) -> Iterator[str]:
    report, diagnostic = entry.report, entry.diagnostic
    where = _paint(plain(location(report, diagnostic)) + ":", "strong", style)
    what = _paint(f"{diagnostic.level} {diagnostic.code}", diagnostic.level, style)
    yield f"{where} {what} ({_tags(diagnostic)})"
    number = f"{diagnostic.place.line:>4}"
    gutter = " " * len(number)
    if _has_excerpt(entry):
        source, marker = _excerpt(diagnostic, style)
        yield _paint(f"{number} |", "faint", style) + source
        yield _paint(f"{gutter} |", "faint", style) + marker
    paragraphs = [message_lines(diagnostic), *([line] for line in related_lines(report, diagnostic))]
    if entry.repeats:
        paragraphs.append(describe_repeats(entry).lines)
    for first, *others in paragraphs:
        yield _paint(f"{gutter} =", "faint", style) + " " + plain(first)
        for line in others:
            yield f"{gutter}   {plain(line)}"


def _tags(diagnostic: Diagnostic) -> str:
    if diagnostic.change:
        return f"{diagnostic.layer}, {diagnostic.change.impact}"
    if diagnostic.is_fixable:
        return f"{diagnostic.layer}, fixable"
    return diagnostic.layer


def _has_excerpt(entry: Entry) -> bool:
    change, place = entry.diagnostic.change, entry.diagnostic.place
    if entry.report.deleted or (change and change.impact == "compatible"):
        return False
    return bool(place.before or place.marked or place.after)


def _excerpt(diagnostic: Diagnostic, style: Style) -> tuple[str, str]:
    """The line of the file and the line of carets under it, each as it follows the gutter's bar."""
    place = diagnostic.place
    source = _after_bar(f" {place.before}{place.marked}{place.after}")
    indent = " " * _width(_after_bar(f" {place.before}"))
    carets = "^" * max(_width(_after_bar(place.marked)), 1)
    return source, indent + _paint(carets, diagnostic.level, style)


def _after_bar(text: str) -> str:
    """Text that does not start its line, so that a `::` at its front is no command and needs no escape."""
    return plain("|" + text.replace("\t", "  ")).removeprefix("|")


def _width(text: str) -> int:
    """In the cells of a terminal."""
    if text.isascii():
        return len(text)
    visible = [character for character in text if not unicodedata.combining(character)]
    wide = [character for character in visible if unicodedata.east_asian_width(character) in ("W", "F")]
    return len(visible) + len(wide)
