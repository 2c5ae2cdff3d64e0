"""A file of ours, as one tree of values with a position for every path."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from cardlint.model import document
from cardlint.model.document import ReadError
from cardlint.model.findings import Edit
from cardlint.model.values import MISSING, Json, Node, Path
from cardlint.syntax.json.locate import JsonText, Locator, OffsetMap, Span, inside_string, shifted

if TYPE_CHECKING:
    from cardlint.readers.traffic.calls import Call
    from cardlint.syntax.json.edit import Editor

BOM = "\ufeff"


class Draft:
    """JSON that is embedded in something else (a HAR string, an SSE event) stands parsed in `value`.

    So a path runs on into it, and `mounts` knows how to find that part of the path in the file.
    """

    kind: Literal["card", "traffic"] = "card"
    value: Json = MISSING
    is_json = False
    calls: "Sequence[Call]" = ()
    variables: Sequence[tuple[str, Node]] = ()

    def __init__(self, name: str, text: str, bom: str = "") -> None:
        self.name = name
        self.text = text
        self.bom = bom
        self.faults: list[ReadError] = []
        self.mounts: dict[Path, Locator] = {}

    @cached_property
    def source(self) -> JsonText:
        """The text of a JSON file."""
        return JsonText(self.text, any(fault.kind == "duplicate" for fault in self.faults))

    def locate(self, path: Path) -> Span:
        """Where a path is in the file, or else its nearest existing parent."""
        for length in range(len(path), -1, -1) if self.mounts else ():
            if path[:length] in self.mounts:
                return self.mounts[path[:length]](path[length:])
        return self.source.locate(path) if self.is_json else Span(0, 0, 0, exact=False)

    def as_document(self) -> "document.Document":
        return document.Document(
            self.name, self.kind, self.value, _Syntax(self), "", self.faults, (), self.calls, self.variables
        )

    def is_editable(self, path: Path) -> bool:
        """Whether a path lies in the file's own JSON, and not in JSON inside a string."""
        return self.is_json and not any(path[:length] in self.mounts for length in range(len(path) + 1))

    def string_offsets(self, path: Path) -> OffsetMap:
        """Maps offsets in the string at a path to offsets in the file."""
        return inside_string(self.text, self.source.locate(path).value)

    def mount(self, path: Path, inner: Locator, offsets: Callable[[], OffsetMap]) -> None:
        """Says that the value at a path is embedded text. The offsets are worked out if a finding needs them."""
        known: list[OffsetMap] = []

        def locate(rest: Path) -> Span:
            if not known:
                known.append(offsets())
            return shifted(inner(rest), known[0])

        self.mounts[path] = locate

    def refuse(self, path: Path, message: str) -> None:
        """Records that a fixture is not laid out as its format says."""
        self.faults.append(ReadError("layout", message, None, path))


class _Syntax:
    is_code = False

    def __init__(self, draft: Draft) -> None:
        self._draft, self.text = draft, draft.text

    def locate(self, path: Path) -> document.Span:
        draft, span = self._draft, self._draft.locate(path)
        if draft.is_json and not draft.mounts:
            end = draft.source.value_end(span.value) if self.text[span.value] not in "[{" else span.value + 1
        else:
            end = self.text.find("\n", span.value, span.value + 10_000)
            end = end if end >= 0 else min(len(self.text), span.value + 10_000)
        return document.Span(span.start, span.end, span.value, end, span.exact)

    @cached_property
    def _editor(self) -> "Editor":
        from cardlint.syntax.json.edit import Editor

        return Editor(self._draft.source, self._draft.value)

    def splices(self, edits: Iterable[Edit]) -> list[document.Splice] | None:
        edits = list(edits)
        return self._editor.splices(edits) if all(self._draft.is_editable(edit.path) for edit in edits) else None
