"""Edits to JSON text that touch the smallest range and copy the style of the text around them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cardlint.model.document import Splice
from cardlint.model.findings import Edit
from cardlint.model.values import MISSING, Json, Path, same, value_at
from cardlint.syntax.json.locate import JsonText, Span


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, done = [], 0
    for start, end, new in splices:
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


class Editor:
    """Turns edits of one document into splices of its text."""

    def __init__(self, source: JsonText, value: Json) -> None:
        self._source, self._text, self._value = source, source.text, value
        first = re.search(r"[\[{,](\r\n|\r|\n)([ \t]*)", self._text)
        self._newline, self._unit = first.groups() if first else ("\n", "")
        self._space = " " if first or '": ' in self._text else ""
        self._ascii = self._text.isascii()
        self._children: dict[int, list[tuple[str | int, Span]]] = {}
        self._indexes: dict[int, dict[str | int, int]] = {}

    def splices(self, edits: Iterable[Edit]) -> list[Splice]:
        """Splices in text order. No edit's path may lie under another's, except that a renamed member may be set."""
        splices: list[Splice] = []
        removed: dict[Path, set[str | int]] = defaultdict(set)
        added: dict[Path, list[tuple[str | int | None, Edit]]] = defaultdict(list)
        for after, edit in (step for whole in edits for step in self._smallest(whole, None)):
            span = self._source.locate(edit.path)
            if edit.action == "rename":
                splices.append(Splice(span.start, span.end, json.dumps(edit.value)))
            elif edit.action == "remove":
                removed[edit.path[:-1]].add(edit.path[-1])
            elif span.exact:
                splices.append(self._replace(span, edit.value))
            else:
                added[edit.path[:-1]].append((after, edit))
        for parent in removed.keys() | added.keys():
            splices += self._restock(parent, removed[parent], added[parent])
        return sorted(splices, key=lambda splice: splice[:2])

    def _smallest(self, edit: Edit, after: str | int | None) -> Iterator[tuple[str | int | None, Edit]]:
        """Breaks a "set" down to the members that differ, each with the member that it should follow if new."""
        old, new = value_at(self._value, edit.path), edit.value
        if edit.action == "set" and isinstance(old, dict) and isinstance(new, dict) and old.keys() & new.keys():
            yield from ((None, Edit("remove", (*edit.path, key))) for key in old if key not in new)
            members: Iterable[tuple[str | int, Json]] = new.items()
        elif edit.action == "set" and isinstance(old, list) and isinstance(new, list) and 0 < len(old) <= len(new):
            members = enumerate(new)
        else:
            if edit.action != "set" or not same(old, new):
                yield after, edit
            return
        after = None
        for key, value in members:
            yield from self._smallest(Edit("set", (*edit.path, key), value), after)
            after = after if value_at(old, (key,)) is MISSING else key

    def _indent(self, offset: int) -> str | None:
        """The indentation before an offset, or None when other text stands before it on its line."""
        start = offset
        while start and self._text[start - 1] in " \t":
            start -= 1
        return self._text[start:offset] if not start or self._text[start - 1] in "\r\n" else None

    def _render(self, value: Json, indent: str | None) -> str:
        colon = ":" + self._space
        if indent is None or not self._space or "\n" not in self._text:
            text = json.dumps(value, ensure_ascii=self._ascii, separators=("," + self._space, colon))
        else:
            text = json.dumps(value, ensure_ascii=self._ascii, separators=(",", colon), indent=self._unit)
        text = re.sub(r"[\ud800-\udfff]", lambda half: f"\\u{ord(half[0]):04x}", text)
        return text.replace("\n", self._newline + (indent or ""))

    def _replace(self, span: Span, value: Json) -> Splice:
        end = self._source.value_end(span.value)
        old = self._text[span.value : end]
        one_line = len(old) > 2 and "\n" not in old
        return Splice(span.value, end, self._render(value, None if one_line else self._indent(span.start)))

    def _restock(
        self, parent: Path, removed: set[str | int], added: list[tuple[str | int | None, Edit]]
    ) -> Iterator[Splice]:
        """Removes and adds the members of one container, with the commas that this takes."""
        container = self._source.locate(parent)
        if container.value not in self._children:
            self._children[container.value] = list(self._source.children(container.value))
            self._indexes[container.value] = {key: i for i, (key, _) in enumerate(self._children[container.value])}
        children, indexes = self._children[container.value], self._indexes[container.value]
        is_object = self._text[container.value] == "{"
        last = next((i for i in reversed(range(len(children))) if children[i][0] not in removed), None)
        if last is None:
            members = {edit.path[-1]: edit.value for _, edit in added}
            yield self._replace(container, members if is_object else list(members.values()))
            return

        def end(index: int) -> int:
            return self._source.value_end(children[index][1].value)

        for after, edit in added:
            index = last if after is None or after in removed else indexes[after]
            indent = self._indent(children[index][1].start)
            gap = self._space if indent is None else self._newline + indent
            key = f"{self._render(edit.path[-1], None)}:{self._space}" if is_object else ""
            yield Splice(end(index), end(index), f",{gap}{key}{self._render(edit.value, indent)}")
        for index in (indexes[key] for key in removed):
            if index < last:
                yield Splice(children[index][1].start, children[index + 1][1].start, "")
            else:
                yield Splice(end(index - 1), end(index), "")
