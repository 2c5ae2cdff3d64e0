"""The verdict in one sentence, and the order of importance. Every format shares them."""

from cardlint.model.diagnostics import Diagnostic, Report, Run
from cardlint.model.findings import LEVELS
from cardlint.model.wording import counted, listed


def tally(run: Run) -> str:
    counts = run.counts()
    cards = sum(report.document == "card" for report in run.reports)
    files = [counted(n, noun) for n, noun in ((cards, "card"), (len(run.reports) - cards, "fixture")) if n]
    if not files:
        return "No Agent Card or A2A fixture to check."
    found = listed([counted(counts[level], level) for level in LEVELS if counts[level]], "and")
    sentence = f"{found or 'No findings'} in {listed(files, 'and')}."
    if hidden := sum(report.hidden for report in run.reports):
        sentence += f" {counted(hidden, 'finding')} hidden by the config or --only-new."
    if fixed := sum(report.fixed for report in run.reports):
        sentence += f" Fixed {fixed:,}."
    if fixable := sum(not item.change and item.is_fixable for _, item in run.diagnostics()):
        sentence += f" {fixable:,} fixable with --fix."
    return sentence


def sentence(item: Diagnostic) -> str:
    """The message, with the reason that a change is accepted or the way to accept it."""
    if item.change and item.change.accepted_because:
        return f"{item.message} Accepted: {item.change.accepted_because}"
    return f"{item.message} {item.change.remedy}".strip() if item.change else item.message


def full_text(item: Diagnostic) -> str:
    has_entry = item.change and item.change.accept_entry
    return f"{sentence(item)}\n{item.change.accept_entry}" if item.change and has_entry else sentence(item)


def worst_first(run: Run) -> list[tuple[Report, Diagnostic]]:
    """By level; within one, secrets and unreadable files, then breaks, then the rest in the order of the files."""

    def rank(entry: tuple[Report, Diagnostic]) -> tuple[int, int]:
        item = entry[1]
        is_grave = item.code == "secret" or item.layer == "parse"
        is_break = item.change and item.change.impact == "breaking"
        return LEVELS.index(item.level), 0 if is_grave else 1 if is_break else 2

    return sorted(run.diagnostics(), key=rank)


def location(report: Report, item: Diagnostic) -> str:
    return report.target if report.deleted else f"{report.target}:{item.place.line}:{item.place.column}"
