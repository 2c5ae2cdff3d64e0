"""Lists the files of a folder that could be ours, honouring .gitignore. It needs no git."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from cardlint.config.find import repository_root, upwards
from cardlint.model.values import UsageError
from cardlint.readers.recognise import is_candidate

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Ignores = list[tuple[str, "GitIgnoreSpec"]]  # Each with the folder that it is relative to, innermost last.

_NEVER = (".git", "node_modules")


def walk(folder: str) -> Iterator[str]:
    """Absolute paths, in order, for an absolute folder. Links to folders are not entered."""
    ignores: Ignores = []
    if root := repository_root(folder):
        ignores = _load(root, os.path.join(".git", "info", "exclude"))
        for parent in reversed(list(upwards(folder))[1:]):
            ignores += _load(parent, ".gitignore")
    # A folder that is asked for by name is walked even if it is ignored.
    return _walk(folder, [one for one in ignores if not _is_ignored(os.path.join(folder, ""), [one])], is_top=True)


def _load(folder: str, name: str) -> Ignores:
    try:
        with open(os.path.join(folder, name), encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = [line for line in file.read().splitlines() if line.strip() and not line.startswith("#")]
    except OSError:
        return []
    if not lines:
        return []
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:  # git passes over a malformed pattern too.
            continue
    return [(os.path.join(folder, ""), GitIgnoreSpec(patterns))]


def _is_ignored(path: str, ignores: Ignores) -> bool:
    for prefix, spec in reversed(ignores):
        if len(path) > len(prefix) and (verdict := spec.check_file(path[len(prefix) :]).include) is not None:
            return verdict
    return False


def _walk(folder: str, ignores: Ignores, is_top: bool = False) -> Iterator[str]:
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
    except OSError as error:
        raise UsageError(f"Cannot list {os.path.relpath(folder)}: {error.strerror}. Ignore or exclude it.") from None
    if "pyvenv.cfg" in entries and not is_top:
        return
    if ".gitignore" in entries:
        ignores = ignores + _load(folder, ".gitignore")
    prefix = os.path.join(folder, "")
    for name in sorted(entries):
        if entries[name]:
            if name not in _NEVER and not _is_ignored(prefix + name + os.sep, ignores):
                yield from _walk(prefix + name, ignores)
        elif is_candidate(name) and not (ignores and _is_ignored(prefix + name, ignores)):
            yield prefix + name
