"""The outcome of a run: plain data, located and free of secrets, ready for any renderer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from cardlint.model.findings import LEVELS, Level, Rule
from cardlint.model.values import Json, Object

Impact = Literal["breaking", "risky", "compatible"]
IMPACTS: tuple[Impact, ...] = ("breaking", "risky", "compatible")


class Place(NamedTuple):
    """A position in a file, counted from 1 in code points, and the masked text around it."""

    line: int = 1
    column: int = 1
    before: str = ""
    marked: str = ""
    after: str = ""


class Replacement(NamedTuple):
    """Text to put between two (line, column) positions."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


class Problem(NamedTuple):
    """A finding at the level that the config gives it. `identity` stays the same when the lines move."""

    rule: Rule
    level: Level
    path: str
    place: Place
    message: str
    identity: str
    fixable: bool = False
    replacements: Sequence[Replacement] = ()

    @property
    def title(self) -> str:
        return self.rule.id

    @property
    def text(self) -> str:
        return self.message


class Difference(NamedTuple):
    """A change against the previous card. `accepted` says why it is; `accept` is the config that would do it."""

    id: str
    kind: str
    impact: Impact
    path: str
    old_path: str | None
    place: Place
    message: str
    old: Json
    new: Json
    accepted: str = ""
    accept: str = ""
    remedy: str = ""

    @property
    def level(self) -> Level:
        return "note" if self.accepted else LEVELS[IMPACTS.index(self.impact)]

    @property
    def title(self) -> str:
        return self.kind

    @property
    def identity(self) -> str:
        return self.id

    @property
    def sentence(self) -> str:
        """The message, with the reason that it is accepted or the way to accept it."""
        return f"{self.message} Accepted: {self.accepted}" if self.accepted else f"{self.message} {self.remedy}".strip()

    @property
    def text(self) -> str:
        return f"{self.sentence}\n{self.accept}" if self.accept else self.sentence


Item = Problem | Difference


class Evidence(NamedTuple):
    """The interface that a call had to use, beside what it used."""

    line: int
    operation: str
    card: str
    checked_at: str
    selected: Object | None
    observed: Object
    headers: dict[str, str]
    hold: str | None


class Report:
    """One file's result. Most files are clean, so an instance stores only what differs from these defaults."""

    parsed = True
    is_judged = True  # False when the layers after parse could not run.
    deleted = False
    compared = False
    bundle = ""
    definition = "AgentCard"
    schema_errors: Sequence[tuple[str, str]] = ()
    failed_checks: Sequence[str] = ()
    streaming: bool | None = None
    will_stream = False
    card: str | None = None
    previous: str | None = None
    problems: Sequence[Problem] = ()
    changes: Sequence[Difference] = ()
    exchanges: Sequence[Evidence] = ()
    patch = ""
    fix_patch = ""
    hidden = 0
    fixed = 0

    def __init__(self, target: str, document: Literal["card", "traffic"]) -> None:
        self.target = target
        self.document = document

    @property
    def items(self) -> list[Item]:
        return [*self.problems, *self.changes]


class Run(NamedTuple):
    reports: list[Report]
    skipped: list[tuple[str, str]]
    fail_on: Level = "error"

    def items(self) -> Iterator[tuple[Report, Item]]:
        return ((report, item) for report in self.reports if report.problems or report.changes for item in report.items)

    def fails(self, item: Item) -> bool:
        """A change that is compatible or accepted is news, not a fault: it fails at no setting."""
        news = isinstance(item, Difference) and item.level == "note"
        return not news and LEVELS.index(item.level) <= LEVELS.index(self.fail_on)

    @property
    def ok(self) -> bool:
        return not any(self.fails(item) for _, item in self.items())

    def counts(self) -> Counter[Level]:
        return Counter(item.level for _, item in self.items())
