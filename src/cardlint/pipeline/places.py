"""Turns paths into lines, columns and excerpts. Whatever text leaves here is masked."""

import re
from collections.abc import Iterable
from functools import cached_property

from cardlint.model.findings import Finding
from cardlint.model.results import Place, Replacement
from cardlint.model.secrets import mask
from cardlint.model.values import MISSING, Json, Path, pointer, value_at
from cardlint.readers.draft import Document
from cardlint.rules.text import SECRET
from cardlint.syntax.json.locate import Lines

_AROUND = 100  # Characters of an excerpt on each side: a minified file is one long line.
_LINE_END = re.compile(r"[\r\n]|\Z")


class Places:
    """`findings` are all that the rules found, ignored ones too: an ignored secret is still never printed."""

    def __init__(self, document: Document, findings: Iterable[Finding]) -> None:
        self._document = document
        self._secrets = [finding.path for finding in findings if finding.rule is SECRET]

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._document.text)

    @cached_property
    def masked(self) -> str:
        document, known = self._document, []
        line_end = 0
        for start in sorted(document.locate(path).value for path in self._secrets):
            if document.is_json and not document.mounts:
                known.append((start + 1, document.source.value_end(start) - 1))
            elif start >= line_end:  # Inside other text the value's end is not known, so the rest of its line goes.
                line_end = _line_end(document.text, start)
                known.append((start, line_end))
        return mask(document.text, known, unparsed=any(fault.kind != "duplicate" for fault in document.faults))

    def line(self, path: Path) -> int:
        return self._lines.position(self._document.locate(path).start)[0]

    def place(self, path: Path, offset: int | None = None) -> Place:
        start, end = self._document.locate(path)[:2] if offset is None else (offset, offset + 1)
        line, column = self._lines.position(start)
        before = self.masked[start - min(column - 1, _AROUND) : start]
        rest = self.masked[start : start + 2 * _AROUND]
        rest = rest[: _line_end(rest, 0)]
        width = min(max(end - start, 1), _AROUND)
        after = rest[width:] + "…" * (len(rest) == 2 * _AROUND)
        return Place(line, column, "…" * (column - 1 > _AROUND) + before, rest[:width], after)

    def replacements(self, findings: Iterable[Finding]) -> list[list[Replacement]]:
        """For each finding, its fix as changes to the text; none where that would show a secret."""
        from cardlint.syntax.json.edit import Editor

        editor = Editor(self._document.source, self._document.value)
        position = self._lines.position
        return [
            [Replacement(position(start), position(end), text) for start, end, text in splices]
            if all(mask(splice.text) == splice.text for splice in splices)
            else []
            for splices in (editor.splices(finding.fix) for finding in findings)
        ]


def _line_end(text: str, start: int) -> int:
    found = _LINE_END.search(text, start)
    return found.start() if found else len(text)


def shown(path: Path) -> str:
    """A path as a JSON Pointer that is safe to print: a key can be a secret too."""
    return pointer(tuple(mask(step) if isinstance(step, str) and len(step) > 24 else step for step in path))


def existing(value: Json, path: Path) -> Path:
    """A path, or its nearest surviving parent."""
    while path and value_at(value, path) is MISSING:
        path = path[:-1]
    return path


def identity(value: Json, path: Path) -> str:
    """A pointer that survives a reordering: each index gives way to what identifies that item."""
    steps: list[str] = []
    for step in path:
        value = value_at(value, (step,))
        if isinstance(step, str):
            steps.append(step)
        elif isinstance(value, dict):
            steps.append(
                str(next((value[key] for key in ("id", "uri", "protocolBinding", "messageId") if key in value), "*"))
            )
        else:
            steps.append("*")
    return shown(tuple(steps))
