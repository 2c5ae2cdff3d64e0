"""Turns paths into lines, columns and excerpts. All text that leaves here is masked."""

import re
from collections.abc import Sequence
from functools import cached_property

from cardlint.model.diagnostics import Diagnostic, Place, RelatedPlace, Replacement
from cardlint.model.document import Document
from cardlint.model.findings import Finding
from cardlint.model.masking import mask
from cardlint.model.secrets import credential_ranges_in_code
from cardlint.model.values import MISSING, Json, Path, pointer, value_at
from cardlint.pipeline.fingerprint import fingerprint
from cardlint.syntax.json.locate import Lines

_CONTEXT = 100  # Characters of an excerpt on each side of the mark, since a minified file is one long line.
_LINE_END = re.compile(r"[\r\n]|\Z")
_SIGNED = " The card is signed, so --fix leaves it alone: edit it, then sign it again."


class Locator:
    """Positions in one document. Use it inside `masking.hiding` of the document's secrets."""

    def __init__(self, document: Document, findings: Sequence[Finding]) -> None:
        """`findings` are all that the rules found, hidden ones too: an ignored secret is still never printed."""
        self._document = document
        self._syntax = document.syntax
        self._secret_paths = [finding.path for finding in findings if finding.rule.id == "secret"]

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._syntax.text)

    @cached_property
    def masked_text(self) -> str:
        """The whole file, with stars over each secret and each value that might be one."""
        text = self._syntax.text
        spans = [self._syntax.locate(path) for path in self._secret_paths]
        ranges = [(span.value_start + text.startswith('"', span.value_start), span.value_end) for span in spans]
        if self._syntax.is_code:
            return mask(text, ranges=[*ranges, *credential_ranges_in_code(text)])
        is_unparsed = any(error.kind != "duplicate" for error in self._document.errors)
        return mask(text, ranges=ranges, hides_random_words=is_unparsed)

    def line(self, path: Path) -> int:
        return self._lines.position(self._syntax.locate(path).start)[0]

    def place(self, path: Path, offset: int | None = None) -> Place:
        if offset is None:
            span = self._syntax.locate(path)
            start, width = span.start, span.end - span.start
        else:
            start, width = offset, 1
        line, column = self._lines.position(start)
        before = self.masked_text[start - min(column - 1, _CONTEXT) : start]
        if column - 1 > _CONTEXT:
            before = "…" + before
        rest = self.masked_text[start : start + 2 * _CONTEXT]
        line_end = _LINE_END.search(rest)
        rest = rest[: line_end.start()] if line_end else rest
        width = min(max(width, 1), _CONTEXT)
        after = rest[width:] + "…" if len(rest) == 2 * _CONTEXT else rest[width:]
        return Place(line=line, column=column, before=before, marked=rest[:width], after=after)

    def diagnostic(self, finding: Finding, *, may_fix: bool, is_signed: bool, wants_replacements: bool) -> Diagnostic:
        splices = None
        if finding.fix and may_fix and not is_signed and not self._document.errors:
            splices = self._syntax.splices(finding.fix)
        replacements = []
        if splices and wants_replacements and all(mask(splice.text) == splice.text for splice in splices):
            position = self._lines.position
            replacements = [Replacement(position(start), position(end), text) for start, end, text in splices]
        return Diagnostic(
            code=finding.rule.id,
            level=finding.level,
            layer=finding.rule.layer,
            path=safe_pointer(finding.path),
            place=self.place(finding.path, finding.offset),
            message=finding.message + _SIGNED if is_signed and finding.fix else finding.message,
            fingerprint=fingerprint(finding, self._document),
            related=[RelatedPlace(self.place(path), label) for path, label in finding.related],
            is_fixable=bool(splices),
            replacements=replacements,
        )


def safe_pointer(path: Path) -> str:
    """A path as a JSON Pointer that is safe to print: a key can be a secret too."""
    return pointer(tuple(mask(step) if isinstance(step, str) else step for step in path))


def existing_part(value: Json, path: Path) -> Path:
    """A path, or its nearest parent that exists."""
    while path and value_at(value, path) is MISSING:
        path = path[:-1]
    return path
