"""GitHub's inline annotations, and the workflow commands that post them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardlint.model.diagnostics import Run
from cardlint.model.findings import Level
from cardlint.model.wording import counted
from cardlint.reports.escape import plain
from cardlint.reports.summary import sentence, tally, worst_first

KEPT_PER_LEVEL = 10  # The runner drops the rest.
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


class Annotation(NamedTuple):
    """`line` is None for a deleted file, and `column` where it would not be true of the lines that GitHub shows."""

    file: str
    line: int | None
    column: int | None
    width: int
    level: Level
    title: str
    message: str


def annotations(run: Run) -> list[Annotation]:
    """Worst first."""
    found = []
    for report, item in worst_first(run):
        lines = (sentence(item), *item.change.accept_entry.splitlines()) if item.change else (item.message,)
        line, column = (None, None) if report.deleted else item.place[:2]
        title = f"cardlint: {item.code} ({item.change.impact if item.change else item.layer})"
        message = "\n".join(map(plain, lines))
        found.append(
            Annotation(report.target, line, column, max(len(item.place.marked), 1), item.level, title, message)
        )
    return found


def command(name: str, message: str, **properties: object) -> str:
    def escape(text: str) -> str:
        return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")

    pairs = (
        f"{key}={escape(plain(str(value))).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value is not None
    )
    return f"::{name} {','.join(pairs)}::{escape(message)}\n"


def commands(posted: Iterable[Annotation], where_else: str = "the log") -> Iterator[str]:
    """Where a level has too many, the last one that GitHub keeps says how many more there are."""
    posted = list(posted)
    totals: Counter[str] = Counter(one.level for one in posted)
    seen: Counter[str] = Counter()
    for file, line, column, width, level, title, message in posted:
        seen[level] += 1
        place = plain(f"{file}:{line}" if line else file)
        if seen[level] > KEPT_PER_LEVEL:
            yield plain(f"cardlint: {place}: {level}: {message.splitlines()[0]}") + "\n"
            continue
        if seen[level] == KEPT_PER_LEVEL < totals[level]:
            more = counted(totals[level] - KEPT_PER_LEVEL, f"more {_COMMANDS[level]}")
            message += f"\n\nGitHub shows only {KEPT_PER_LEVEL}: see {where_else} for {more}."
        end = column + width - 1 if column else None
        # The log shows a command's message without its file and line, so the message repeats them.
        yield command(
            _COMMANDS[level], f"{place}: {message}", file=file, line=line, col=column, endColumn=end, title=title
        )


def render(run: Run) -> Iterator[str]:
    yield from commands(annotations(run))
    yield tally(run) + "\n"
