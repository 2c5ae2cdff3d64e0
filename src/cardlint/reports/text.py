"""The report for a terminal."""

from collections.abc import Iterator

from cardlint.model.diagnostics import Diagnostic, Report, Run
from cardlint.reports.escape import plain, plain_patch
from cardlint.reports.summary import location, sentence, tally

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "strong": "1", "faint": "2", "good": "32"}


def render(run: Run, colour: bool = False) -> Iterator[str]:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if colour else text

    for report in run.reports:
        if report.fix_patch:
            yield plain_patch(report.fix_patch) + "\n"
    for report, item in run.diagnostics():
        tags = f"{item.layer}, {item.change.impact}" if item.change else item.layer + ", fixable" * item.is_fixable
        where, what = plain(location(report, item)) + ":", f"{item.level} {item.code}"
        yield f"{paint(where, 'strong')} {paint(what, item.level)} ({tags})\n"
        number = f"{item.place.line:>4}"
        gutter = " " * len(number)
        if _has_excerpt(report, item):
            before, marked, after = (part.replace("\t", "  ") for part in item.place[2:])
            indent = _width(plain(f"|{before}")) - 1
            yield f"{paint(number + ' |', 'faint')}{plain(f'| {before}{marked}{after}')[1:]}\n"
            carets = paint("^" * max(_width(plain(marked)), 1), item.level)
            yield f"{paint(gutter + ' |', 'faint')} {' ' * indent}{carets}\n"
        first, *rest = (sentence(item), *item.change.accept_entry.splitlines()) if item.change else (item.message,)
        yield f"{paint(gutter + ' =', 'faint')} {plain(first)}\n"
        yield from (f"{gutter}   {plain(line)}\n" for line in rest)
        yield "\n"
    yield from (plain(notice) + "\n" for notice in run.notices)
    yield paint(tally(run), "good" if run.ok else "strong") + "\n"


def _has_excerpt(report: Report, item: Diagnostic) -> bool:
    is_news = item.change and item.change.impact == "compatible"
    return not report.deleted and not is_news and any(item.place[2:])


def _width(text: str) -> int:
    """In terminal cells."""
    if text.isascii():
        return len(text)
    import unicodedata

    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
