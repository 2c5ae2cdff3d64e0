"""Turns paths into lines, columns and excerpts. All text that leaves here is masked."""

import re
from collections.abc import Sequence
from functools import cached_property

from cardlint.model.diagnostics import Details, Diagnostic, Place, RelatedPlace, Replacement
from cardlint.model.document import Document, Span
from cardlint.model.findings import Finding
from cardlint.model.masking import KindOfText, mask
from cardlint.model.values import Node, Path, pointer, walk
from cardlint.pipeline.fingerprint import fingerprint
from cardlint.syntax.lines import Lines

_CONTEXT = 100  # Characters of an excerpt on each side of the mark, since a minified file is one long line.
_BLOCK = 256 * 1024  # A large file is masked in blocks, and only where it has findings.
_MARGIN = 32 * 1024  # A secret that starts in the block before must still be seen for one.
_STRING_IN_CODE = r"""(["'`])(.*?)\1"""
_SIGNED = " The card is signed, so --fix leaves it alone: edit it, then sign it again."


class Locator:
    """Positions in one document. Use it inside `masking.hiding` of the document's secrets."""

    def __init__(self, document: Document, findings: Sequence[Finding]) -> None:
        """`findings` are all that the rules found, hidden ones too: an ignored secret is still never printed."""
        self._document = document
        self._syntax = document.syntax
        self._secret_ranges = [
            _inside_quotes(self._syntax.text, self._syntax.locate(finding.path))
            for finding in findings
            if finding.rule.id == "secret"
        ]
        self._masked_blocks: dict[int, str] = {}

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._syntax.text)

    @property
    def masked_text(self) -> str:
        """The whole file, with stars over each secret and each value that might be one."""
        return self._masked(0, len(self._syntax.text))

    def _masked(self, start: int, end: int) -> str:
        first = start // _BLOCK
        blocks = [self._masked_block(index) for index in range(first, max(end - 1, start) // _BLOCK + 1)]
        return "".join(blocks)[start - first * _BLOCK : end - first * _BLOCK]

    def _masked_block(self, index: int) -> str:
        if index not in self._masked_blocks:
            start = index * _BLOCK
            low, high = max(start - _MARGIN, 0), start + _BLOCK + _MARGIN
            ranges = [(max(a - low, 0), b - low) for a, b in self._secret_ranges if a < high and b > low]
            with_margins = mask(self._syntax.text[low:high], ranges=ranges, syntax=self._kind_of_text)
            self._masked_blocks[index] = with_margins[start - low : start - low + _BLOCK]
        return self._masked_blocks[index]

    @property
    def _kind_of_text(self) -> KindOfText:
        if self._syntax.is_code:
            return "code"
        if any(error.kind != "duplicate" for error in self._document.errors):
            return "unparsed"
        return "traffic" if self._document.kind == "traffic" else "data"

    def line(self, path: Path) -> int:
        return self._lines.position(self._syntax.locate(path).start)[0]

    def place(self, path: Path, offset: int | None = None) -> Place:
        if offset is None:
            span = self._syntax.locate(path)
        else:
            span = Span(start=offset, end=offset + 1, value_start=offset, value_end=offset + 1)
        line, column = self._lines.position(span.start)
        before_length = min(column - 1, _CONTEXT)
        around = self._masked(span.start - before_length, span.start + 2 * _CONTEXT)
        before = around[:before_length]
        if column - 1 > _CONTEXT:
            before = "…" + before
        rest = _first_line(around[before_length:])
        if len(rest) == 2 * _CONTEXT:
            rest += "…"
        width = min(max(span.end - span.start, 1), _CONTEXT)
        if self._syntax.is_code:
            own_length = max(span.value_end - span.start, width)
            if not self._is_only_card(before):
                before = before[: len(before) - len(before.lstrip())] + "…"
            if not self._is_only_card(rest[own_length:]):
                rest = rest[:own_length] + "…"
        return Place(line=line, column=column, before=before, marked=rest[:width], after=rest[width:])

    def _is_only_card(self, code: str) -> bool:
        """Whether some code has no comment, and no string or long number but the card's own, so no secret either."""
        rest = re.sub(_STRING_IN_CODE, lambda string: "" if string[2] in self._own_strings else string[0], code)
        return not re.search(r"""["'`#]|//|/\*|[0-9]{6}""", rest)

    @cached_property
    def _own_strings(self) -> set[str]:
        nodes = list(walk(Node(self._document.value, ())))
        texts = [*(node.value for node in nodes), *(node.path[-1] for node in nodes if node.path)]
        return {"", *(text for text in texts if isinstance(text, str))}

    def diagnostic(self, finding: Finding, *, may_fix: bool, is_signed: bool, details: Details) -> Diagnostic:
        splices = None
        if finding.fix and may_fix and not is_signed and not self._document.errors:
            splices = self._syntax.splices(finding.fix)
        replacements = []
        if splices and details.replacements and all(mask(splice.text) == splice.text for splice in splices):
            position = self._lines.position
            replacements = [Replacement(position(start), position(end), text) for start, end, text in splices]
        return Diagnostic(
            code=finding.rule.id,
            level=finding.level,
            layer=finding.rule.layer,
            path=safe_pointer(finding.path),
            place=self.place(finding.path, finding.offset),
            message=finding.message + _SIGNED if is_signed and finding.fix else finding.message,
            fingerprint=fingerprint(finding, self._document) if details.fingerprints else "",
            related=[RelatedPlace(self.place(path), label) for path, label in finding.related],
            is_fixable=bool(splices),
            replacements=replacements,
        )


def _first_line(text: str) -> str:
    return text.partition("\n")[0].partition("\r")[0]


def _inside_quotes(text: str, span: Span) -> tuple[int, int]:
    start, end = span.value_start, span.value_end
    is_quoted = end - start >= 2 and text[start] in "\"'" and text[end - 1] == text[start]
    return (start + 1, end - 1) if is_quoted else (start, end)


def safe_pointer(path: Path) -> str:
    """A path as a JSON Pointer that is safe to print: a key can be a secret too."""
    return pointer(tuple(mask(step) if isinstance(step, str) else step for step in path))
