"""The verdict in one sentence, and the order of importance. Every format shares them."""

from cardlint.model.findings import LEVELS
from cardlint.model.results import Difference, Item, Problem, Report, Run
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
    if fixable := sum(isinstance(item, Problem) and item.fixable for _, item in run.items()):
        sentence += f" {fixable:,} fixable with --fix."
    return sentence


def layer(item: Item) -> str:
    return item.rule.layer if isinstance(item, Problem) else "diff"


def worst_first(run: Run) -> list[tuple[Report, Item]]:
    """By level; within one, secrets and unreadable files, then breaks, then the rest in the order of the files."""

    def rank(entry: tuple[Report, Item]) -> tuple[int, int]:
        item = entry[1]
        is_grave = item.title == "secret" or layer(item) == "parse"
        is_break = isinstance(item, Difference) and item.impact == "breaking"
        return LEVELS.index(item.level), 0 if is_grave else 1 if is_break else 2

    return sorted(run.items(), key=rank)


def location(report: Report, item: Item) -> str:
    return report.target if report.deleted else f"{report.target}:{item.place.line}:{item.place.column}"
