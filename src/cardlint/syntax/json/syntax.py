"""The Syntax of a JSON file."""

from collections.abc import Iterable
from functools import cached_property

from cardlint.model.document import Span, Splice
from cardlint.model.findings import Edit
from cardlint.model.values import Json, Path
from cardlint.syntax.json.edit import JsonEditor
from cardlint.syntax.json.locate import JsonText, inside_string
from cardlint.syntax.offsets import OffsetMap


class JsonSyntax:
    """Valid JSON text, with the value that was parsed from it."""

    is_code = False

    def __init__(self, text: str, value: Json) -> None:
        self.text = text
        self.value = value

    @cached_property
    def _source(self) -> JsonText:
        return JsonText(self.text)

    @cached_property
    def _editor(self) -> JsonEditor:
        return JsonEditor(self._source, self.value)

    def locate(self, path: Path) -> Span:
        return self._source.locate(path)

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        return self._editor.splices(edits)

    def string_offsets(self, path: Path) -> OffsetMap:
        return inside_string(self.text, self.locate(path).value_start)
