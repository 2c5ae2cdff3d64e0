"""The outcome of a run: plain data, with positions and without secrets, ready for any report format."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from cardlint.model.findings import LEVELS, Layer, Level
from cardlint.model.values import Json, Object

Impact = Literal["breaking", "risky", "compatible"]
IMPACTS: tuple[Impact, ...] = ("breaking", "risky", "compatible")


class Place(NamedTuple):
    """A range on one line of a file, and the masked text around it. Both numbers count from 1, in code points."""

    line: int = 1
    column: int = 1
    before: str = ""
    marked: str = ""
    after: str = ""

    @property
    def end_column(self) -> int:
        """The column just after the range."""
        return self.column + max(len(self.marked), 1)


class RelatedPlace(NamedTuple):
    place: Place
    label: str


class Replacement(NamedTuple):
    """Text to put between two (line, column) positions."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


class ChangeDetails(NamedTuple):
    """What a diagnostic has in addition when it is a change against the previous card."""

    id: str
    impact: Impact
    old_path: str | None
    old: Json
    new: Json
    accepted_because: str = ""
    """A sentence, if the change is accepted."""
    remedy: str = ""
    """A sentence that says how to accept a break."""
    accept_entry: str = ""
    """The config entry that would accept it, ready to paste."""


class Diagnostic(NamedTuple):
    """One result: a finding of a rule, or a change against the previous card."""

    code: str
    """A rule's id, or a kind of change."""
    level: Level
    layer: Layer
    path: str
    """A JSON Pointer."""
    place: Place
    message: str
    fingerprint: str
    """Stays the same within a file when lines move or wording changes. Empty unless `Details` asks for it."""
    related: Sequence[RelatedPlace] = ()
    is_fixable: bool = False
    replacements: Sequence[Replacement] = ()
    """The fix as changes to the text. It is worked out only on request, and never where it would show a secret."""
    change: ChangeDetails | None = None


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


class Details(NamedTuple):
    """The parts of a report that cost time, and that only some formats show."""

    schema_errors: bool = False
    evidence: bool = False
    replacements: bool = False
    fingerprints: bool = False
    patches: bool = False


class Report(NamedTuple):
    """The result for one card or fixture."""

    target: str
    document: Literal["card", "traffic"]
    diagnostics: Sequence[Diagnostic] = ()
    anchor: str = ""
    """For a card in code, the variable or function that holds it."""
    line: int | None = None
    """For a card in code, the line where it starts."""
    unknown: Sequence[str] = ()
    """The pointers of the values that could not be read."""
    parsed: bool = True
    is_judged: bool = True
    """False when the layers after parse could not run."""
    is_skipped: bool = False
    """The file only mentions a card and could not be read. It has a note, and does not count as a card."""
    is_signed: bool = False
    deleted: bool = False
    compared: bool = False
    previous: str | None = None
    """The file that the card was in before, if it moved."""
    schema_name: str = ""
    definition: str = "AgentCard"
    schema_errors: Sequence[tuple[str, str]] = ()
    """The schema's own verdict, as pointers and keywords."""
    raw_findings: Sequence[tuple[str, str, Level]] = ()
    """The rule, pointer and level of all that the rules found in a card, before the config hid or changed any."""
    streaming: bool | None = None
    will_stream: bool = False
    card: str | None = None
    """The card that a fixture was checked against."""
    exchanges: Sequence[Evidence] = ()
    patch: str = ""
    """The difference from the previous version, as text."""
    fix_patch: str = ""
    hidden: int = 0
    """How many findings the config or only-new hid."""
    fixed: int = 0

    @property
    def findings(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.change is None]

    @property
    def changes(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.change is not None]


class Run(NamedTuple):
    reports: list[Report]
    skipped: Sequence[tuple[str, str]] = ()
    """Each file that was not checked, and why."""
    fail_on: Level = "error"
    notices: Sequence[str] = ()
    """Sentences about the run as a whole, such as what a changed config now hides. Every format shows them."""

    def diagnostics(self) -> Iterator[tuple[Report, Diagnostic]]:
        for report in self.reports:
            for diagnostic in report.diagnostics:
                yield report, diagnostic

    def fails(self, diagnostic: Diagnostic) -> bool:
        """A change that is only a note (compatible or accepted) fails at no setting."""
        if diagnostic.change and diagnostic.level == "note":
            return False
        return LEVELS.index(diagnostic.level) <= LEVELS.index(self.fail_on)

    @property
    def ok(self) -> bool:
        return not any(self.fails(diagnostic) for _, diagnostic in self.diagnostics())

    def counts(self) -> Counter[Level]:
        return Counter(diagnostic.level for _, diagnostic in self.diagnostics())
