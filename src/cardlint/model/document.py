"""A card or a fixture as the rules get it, whichever syntax it was written in."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from cardlint.model.findings import Edit
from cardlint.model.values import Json, Node, Path

if TYPE_CHECKING:
    from cardlint.readers.traffic.call import Call

DocumentKind = Literal["card", "traffic"]
NOT_OURS = "not an Agent Card or A2A traffic"


class Span(NamedTuple):
    """Where a path is in a text, as offsets in code points.

    `start` to `end` is what a finding marks: a member's key, or else the start of the value. `value_start` to
    `value_end` is the whole value. `exact` is False when the path does not exist and this is its nearest parent.
    """

    start: int
    end: int
    value_start: int
    value_end: int
    exact: bool = True


class Splice(NamedTuple):
    """Text to put in place of the range from `start` to `end`."""

    start: int
    end: int
    text: str


class Syntax(Protocol):
    """All that the pipeline asks of JSON, YAML, source code or a fixture's own format."""

    @property
    def text(self) -> str:
        """The whole file, without a byte order mark. All offsets are into this."""

    @property
    def is_code(self) -> bool:
        """Whether the file is a program, in which the document is only one part."""

    def locate(self, path: Path) -> Span:
        """Where a path is, or else its nearest existing parent."""

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        """The changes to the text that make these edits, in text order. None when there is no safe way."""


class ReadError(NamedTuple):
    """Something wrong with a file's text or layout. Without an offset, the path says where."""

    kind: Literal["encoding", "syntax", "duplicate", "limit", "layout", "link", "yaml", "unread"]
    """The kind "unread" is a part that we cannot read through no fault of the file, such as a body in brotli."""
    message: str
    offset: int | None = None
    path: Path = ()


class Document(NamedTuple):
    """One card or one fixture. A file may hold several, which `anchor` tells apart."""

    name: str
    """The file, as reports name it."""
    kind: DocumentKind
    value: Json
    """In the protocol's own names. MISSING when the text could not be read."""
    syntax: Syntax
    anchor: str = ""
    """In code, the variable or function that holds the card. It never depends on a line."""
    errors: Sequence[ReadError] = ()
    unknown: Sequence[Path] = ()
    """The paths of the unknown values and open objects in `value`."""
    calls: Sequence["Call"] = ()
    variables: Sequence[tuple[str, Node]] = ()
    """The variables that a fixture defines."""
    supplied: Sequence[Path] = ()
    """In code, the paths whose values the SDK chose of its own accord. A fault there is not the author's."""


class ReadOptions(NamedTuple):
    """What a reader may know beside a file's name and bytes."""

    variables: Mapping[str, str] = MappingProxyType({})
    """The config's [vars], which fill placeholders and environment variables."""
    keeps_placeholders: bool = False
    """Read `${NAME}` as plain text, for a command that works on the file exactly as it is written."""
    expects: Literal["anything", "document", "card"] = "anything"
    """What the user says that the file is. A file that is not what is expected gets an error, and is not skipped."""


class Reading(NamedTuple):
    """What a reader found in one file. With no documents, the file is skipped."""

    documents: Sequence[Document] = ()
    problem: str = ""
    """A sentence that says why a file that mentions a card could not be read: it does not parse, say."""
    unreadable_anchors: Sequence[str] = ()
    """Places in code that build a card and say nothing of their own, as `AgentCard(**config)` does."""
    imports_a2a: bool = False
    """Whether the file is code that uses an A2A library."""
