"""Edits to JSON text that touch the smallest range and copy the style of the text around them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from cardlint.model.document import Span, Splice
from cardlint.model.findings import Edit
from cardlint.model.values import Json, Path
from cardlint.syntax.edits import Step, smallest_steps
from cardlint.syntax.json.locate import JsonText


class _Style(NamedTuple):
    """How a text is laid out."""

    newline: str
    indent_unit: str
    space: str
    """What follows a colon or a comma."""
    is_indented: bool


class _Siblings(NamedTuple):
    """The members or items of one container, in text order."""

    keys: list[str | int]
    spans: list[Span]
    index_of: dict[str | int, int]


class JsonEditor:
    """Turns edits of one document into splices of its text."""

    def __init__(self, source: JsonText, value: Json) -> None:
        self._source = source
        self._text = source.text
        self._value = value
        self._siblings: dict[int, _Siblings] = {}

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        """Splices in text order, or None if an edit is about something that is not there.

        No edit's path may lie under another's, except that a renamed member may also be set.
        """
        splices: list[Splice] = []
        removed: dict[Path, set[str | int]] = defaultdict(set)
        added: dict[Path, list[Step]] = defaultdict(list)
        for step in smallest_steps(self._value, edits):
            action, path, value = step.edit
            span = self._source.locate(path)
            if not span.exact:
                if action != "set" or not self._can_add(path):
                    return None
                added[path[:-1]].append(step)
            elif action == "set":
                splices.append(self._replace(span, value))
            elif action == "rename":
                splices.append(Splice(start=span.start, end=span.end, text=json.dumps(value)))
            else:
                removed[path[:-1]].add(path[-1])
        for parent in removed.keys() | added.keys():
            splices += self._change_members(parent, removed=removed[parent], added=added[parent])
        return sorted(splices, key=lambda splice: (splice.start, splice.end))

    def _can_add(self, path: Path) -> bool:
        parent = self._source.locate(path[:-1])
        bracket = "{" if isinstance(path[-1], str) else "["
        return parent.exact and self._text[parent.value_start] == bracket

    def _replace(self, span: Span, value: Json) -> Splice:
        """A value that was written on one line stays on one line. An empty container says nothing either way."""
        old = self._text[span.value_start : span.value_end]
        is_one_line = len(old) > len("[]") and "\n" not in old
        indent = None if is_one_line else self._indent_before(span.start)
        return Splice(start=span.value_start, end=span.value_end, text=self._render(value, indent=indent))

    def _change_members(self, parent: Path, *, removed: set[str | int], added: list[Step]) -> Iterator[Splice]:
        """Removes and adds the members of one container, with the commas that this takes."""
        container = self._source.locate(parent)
        keys, spans, index_of = self._siblings_in(container)
        last_kept = next((index for index in reversed(range(len(keys))) if keys[index] not in removed), None)
        if last_kept is None:
            members = {step.edit.path[-1]: step.edit.value for step in added}
            is_object = self._text[container.value_start] == "{"
            yield self._replace(container, members if is_object else list(members.values()))
            return
        for edit, after in added:
            index = last_kept if after is None or after in removed else index_of[after]
            yield self._insert(edit, after=spans[index])
        for key in removed:
            index = index_of[key]
            if index < last_kept:
                yield Splice(start=spans[index].start, end=spans[index + 1].start, text="")
            else:
                yield Splice(start=spans[index - 1].value_end, end=spans[index].value_end, text="")

    def _siblings_in(self, container: Span) -> _Siblings:
        start = container.value_start
        if start not in self._siblings:
            children = self._source.children(start)
            index_of = {key: index for index, key in enumerate(children)}
            self._siblings[start] = _Siblings(keys=list(children), spans=list(children.values()), index_of=index_of)
        return self._siblings[start]

    def _insert(self, edit: Edit, *, after: Span) -> Splice:
        indent = self._indent_before(after.start)
        text = "," + (self._style.space if indent is None else self._style.newline + indent)
        if isinstance(edit.path[-1], str):
            text += self._render(edit.path[-1], indent=None) + ":" + self._style.space
        return Splice(start=after.value_end, end=after.value_end, text=text + self._render(edit.value, indent=indent))

    def _indent_before(self, offset: int) -> str | None:
        """None when other text stands before the offset on its line."""
        start = offset
        while start > 0 and self._text[start - 1] in " \t":
            start -= 1
        is_first_on_line = start == 0 or self._text[start - 1] in "\r\n"
        return self._text[start:offset] if is_first_on_line else None

    def _render(self, value: Json, *, indent: str | None) -> str:
        """A value as JSON, over several lines at this indentation, or on one line if there is none."""
        style, is_ascii = self._style, self._text.isascii()
        colon = ":" + style.space
        if indent is not None and style.is_indented and isinstance(value, dict | list):
            text = json.dumps(value, ensure_ascii=is_ascii, separators=(",", colon), indent=style.indent_unit)
            text = text.replace("\n", style.newline + indent)
        else:
            text = json.dumps(value, ensure_ascii=is_ascii, separators=("," + style.space, colon))
        # Half of a surrogate pair cannot be saved as UTF-8, so it goes back to being an escape.
        return text.encode(errors="backslashreplace").decode()

    @cached_property
    def _style(self) -> _Style:
        first_break = re.search(r"[\[{,](\r\n|\r|\n)([ \t]*)", self._text)
        if first_break:
            return _Style(newline=first_break[1], indent_unit=first_break[2], space=" ", is_indented=True)
        space = " " if '": ' in self._text else ""
        return _Style(newline="\n", indent_unit="", space=space, is_indented=False)
