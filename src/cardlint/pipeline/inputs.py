"""Keeps a report from being written over a file that cardlint reads."""

import os
from collections.abc import Iterable

from cardlint.config.load import OWN_FILE, SHARED_FILE
from cardlint.model.document import ReadOptions
from cardlint.model.values import UsageError
from cardlint.pipeline.collect import read_files
from cardlint.readers.registry import is_candidate, is_source
from cardlint.workspace.disk import DiskTree
from cardlint.workspace.tree import name_of


def require_not_an_input(path: str, named_inputs: Iterable[str]) -> None:
    """Refuses a file that the user named, and any card, fixture, source file or config, under any link to it."""
    if not os.path.isfile(path):
        return
    is_named = any(os.path.exists(other) and os.path.samefile(path, other) for other in named_inputs)
    if is_named or _is_ours(path) or _is_ours(os.path.realpath(path)):
        raise UsageError(
            f"{name_of(path)} is a file that cardlint reads, so no report is written over it. Name another."
        )
    if os.stat(path).st_nlink > 1:
        raise UsageError(f"{name_of(path)} is a hard link, so a report would overwrite another file too. Name another.")


def _is_ours(path: str) -> bool:
    if os.path.basename(path) in (OWN_FILE, SHARED_FILE) or is_source(path):
        return True
    files = read_files(DiskTree().read_each([path]), ReadOptions()) if is_candidate(path) else ()
    return any(file.reading.documents for file in files)
