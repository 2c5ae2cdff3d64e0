"""Applies the fixes of one file's findings, before the file is reported."""

import codecs
from typing import NamedTuple

from cardlint.model.document import Document, ReadOptions
from cardlint.model.findings import Finding
from cardlint.pipeline.analyse import Analyser
from cardlint.pipeline.collect import CollectedFile, Entry
from cardlint.pipeline.patches import patch_of_file
from cardlint.pipeline.triage import Triage
from cardlint.readers.read import read
from cardlint.repair.fix import fix
from cardlint.workspace.tree import Tree, read_required
from cardlint.workspace.write import write_files

BYTE_ORDER_MARK = "\ufeff"


class FixedFile(NamedTuple):
    file: CollectedFile
    """The file as it now is on disk."""
    fixed: int = 0
    patch: str = ""


class Fixer(NamedTuple):
    tree: Tree
    analyser: Analyser
    triage: Triage
    options: ReadOptions
    is_preview: bool
    """Write nothing, and give the patch instead."""

    def fix_file(self, file: CollectedFile) -> FixedFile:
        original = read_required(self.tree, file.path)
        mark = BYTE_ORDER_MARK if original.startswith(codecs.BOM_UTF8) else ""
        text = file.entries[0].document.syntax.text
        count = 0
        for entry in file.entries:
            if not entry.document.errors:
                text, fixed = self._fix_document(entry, text)
                count += fixed
        if not count:
            return FixedFile(file)
        data = (mark + text).encode()
        result = file._replace(reading=read(file.name, data, self.options))
        if self.is_preview:
            before, after = (self.analyser.analyse(version.entries[0]) for version in (file, result))
            return FixedFile(file, patch=patch_of_file(before, after, byte_order_mark=mark))
        write_files({file.path: data})
        return FixedFile(result, fixed=count)

    def _fix_document(self, entry: Entry, text: str) -> tuple[str, int]:
        """Works on the text as it is written, so that a fix never copies the value of one of the config's [vars]."""

        def reread(new_text: str) -> Document | None:
            documents = read(entry.document.name, new_text.encode(), ReadOptions()).documents
            return next((document for document in documents if document.anchor == entry.document.anchor), None)

        def check(document: Document) -> list[Finding]:
            analysis = self.analyser.analyse(entry._replace(document=document))
            return [
                self._without_unwanted_fix(finding, entry.path, analysis.is_signed) for finding in analysis.findings
            ]

        document = reread(text)
        if document is None:
            return text, 0
        fixed, count = fix(document, reread=reread, check=check)
        return fixed.syntax.text, count

    def _without_unwanted_fix(self, finding: Finding, path: str, is_signed: bool) -> Finding:
        """A hidden finding stays in the list, so that no fix may add one."""
        is_wanted = not is_signed and self.triage.counted([finding], path)
        return finding if is_wanted else finding._replace(fix=())
