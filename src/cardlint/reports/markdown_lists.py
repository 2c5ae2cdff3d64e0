"""The headline and the lists of a review in Markdown. Both come from the same sections, so their counts agree."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from cardlint.model.diagnostics import Diagnostic, Report, Run
from cardlint.model.wording import counted, listed
from cardlint.reports.describe import accept_entry, is_accepted, is_break, is_served, sentence
from cardlint.reports.entries import Entry
from cardlint.reports.markdown_escape import code, code_block, prose
from cardlint.reports.repeats import describe_repeats
from cardlint.reports.summary import ACCEPTED_BREAK, BREAK

Link = Callable[[str, int | None], str]
"""Gives the URL of a file, or of a line in it."""

MARKS = {"error": "❌", "warning": "⚠️", "note": "💬"}
_FINDING = "finding"
_ALWAYS_IN_HEADLINE = (BREAK, ACCEPTED_BREAK, _FINDING)
_NOUNS = (*_ALWAYS_IN_HEADLINE, "risky change", "compatible change")


class Section(NamedTuple):
    """The entries of one kind, such as the breaking changes."""

    noun: str
    entries: list[Entry]

    @property
    def size(self) -> int:
        return sum(entry.size for entry in self.entries)

    @property
    def heading(self) -> str:
        return f"\n### {self.noun.capitalize()}s ({self.size:,})\n\n"

    def is_in_headline(self, run: Run) -> bool:
        return self.noun in _ALWAYS_IN_HEADLINE or any(run.fails(entry.diagnostic) for entry in self.entries)


def sections(entries: Iterable[Entry]) -> list[Section]:
    """Those that have any entries, the most important first."""
    by_noun: dict[str, list[Entry]] = {noun: [] for noun in _NOUNS}
    for entry in entries:
        by_noun[_noun(entry.diagnostic)].append(entry)
    return [Section(noun=noun, entries=members) for noun, members in by_noun.items() if members]


def _noun(diagnostic: Diagnostic) -> str:
    if diagnostic.change is None:
        return _FINDING
    if is_break(diagnostic) and is_accepted(diagnostic):
        return ACCEPTED_BREAK
    return f"{diagnostic.change.impact} change"


def counts_of(some_sections: Iterable[Section]) -> str:
    """Such as `2 breaking changes and 1 finding`."""
    return listed([counted(section.size, section.noun) for section in some_sections], "and")


def verdict(run: Run, all_sections: Iterable[Section]) -> str:
    counts = counts_of(section for section in all_sections if section.is_in_headline(run))
    if not run.ok:
        return f"## ❌ cardlint failed: {counts}\n"
    if counts:
        return f"## ✅ cardlint passed, with {counts}\n"
    return "## ✅ cardlint passed\n"


def notices(sentences: Iterable[str]) -> str:
    return "".join(f"\n> {prose(notice)}\n" for notice in sentences)


def place(report: Report, line: int | None, *, link: Link | None) -> str:
    """A file or a line of it, as a link where there is something to link to."""
    if report.deleted:
        return code(report.target)
    label = code(f"{report.target}:{line}" if line else report.target)
    if link is None or is_served(report):
        return label
    return f"[{label}]({link(report.target, line)})"


def short_item(entry: Entry, *, link: Link | None) -> str:
    """One line, without the way to accept a break and without the places of repeats."""
    diagnostic = entry.diagnostic
    text = prose(sentence(diagnostic) if is_accepted(diagnostic) else diagnostic.message)
    file_count = len({entry.report.target, *(repeat.report.target for repeat in entry.repeats)})
    in_files = f" in {file_count:,} files" if file_count > 1 else ""
    count = f" ({entry.size:,} times{in_files})" if entry.repeats else ""
    return f"{_lead(entry, link=link)}{count}: {text}\n"


def full_item(entry: Entry, *, link: Link | None) -> str:
    diagnostic = entry.diagnostic
    first_line = f"{_lead(entry, link=link)}: {prose(sentence(diagnostic))}"
    if diagnostic.is_fixable:
        first_line += " Fixable with `--fix`."
    indented = []
    if config := accept_entry(diagnostic):
        indented += code_block(config, language="toml").splitlines()
    for related in diagnostic.related:
        indented.append(f"- {place(entry.report, related.place.line, link=link)}: {prose(related.label)}")
    if entry.repeats:
        indented.append(f"- {_repeats(entry, link=link)}")
    return first_line + "\n" + "".join(f"  {line}\n" for line in indented)


def _lead(entry: Entry, *, link: Link | None) -> str:
    diagnostic = entry.diagnostic
    where = place(entry.report, diagnostic.place.line, link=link)
    return f"- {MARKS[diagnostic.level]} {where} **{diagnostic.code}**"


def _repeats(entry: Entry, *, link: Link | None) -> str:
    repeats = describe_repeats(entry)
    places = []
    for file in repeats.files:
        if link is None or is_served(file.report):
            places.append(code(file.text))
        else:
            places.append(f"[{code(file.text)}]({link(file.report.target, file.first_line)})")
    return f"{repeats.lead} {', '.join(places)} {repeats.rest}".rstrip()
