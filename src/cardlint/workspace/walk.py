"""Lists the files in a folder that could be ours: those that git tracks, and others that .gitignore lets through."""

import os
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from cardlint.config.paths import compile_patterns, repository_root, upwards
from cardlint.model.values import UsageError
from cardlint.readers.registry import is_candidate
from cardlint.workspace.repository import GitError, Repository

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_ENTERED = (".git", "node_modules")
_MARK_OF_VIRTUAL_ENVIRONMENT = "pyvenv.cfg"


class _IgnoreFile(NamedTuple):
    prefix: str
    """The folder that its patterns are relative to, with a separator at the end."""
    spec: "GitIgnoreSpec"


def list_folder(folder: str) -> list[str]:
    """Absolute paths, in order. Links to folders are not entered. A folder that is itself ignored is still listed."""
    try:
        paths = _ask_git(folder) if repository_root(folder) else []
    except GitError:  # There is no git here, or it does not trust this repository.
        paths = []
    return sorted(set(paths or _walk(folder, _ignore_files_above(folder), is_top=True)))


def _ask_git(folder: str) -> list[str]:
    repository = Repository(folder)
    pathspec = f":(literal){repository.name(folder) or '.'}"
    has_submodules = os.path.exists(repository.path(".gitmodules"))

    @cache
    def is_installed_code(parent: str) -> bool:
        if len(parent) <= len(folder):
            return False
        if os.path.basename(parent) in _NEVER_ENTERED:
            return True
        is_environment = os.path.exists(os.path.join(parent, _MARK_OF_VIRTUAL_ENVIRONMENT))
        return is_environment or is_installed_code(os.path.dirname(parent))

    paths: list[str] = []
    for entry in repository.fields(
        "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--", pathspec
    ):
        is_tracked, name = entry[0] != "?", entry[2:]
        may_be_repository = name.endswith("/") or (has_submodules and is_tracked)
        if not may_be_repository and not is_candidate(name):
            continue
        path = repository.path(name.rstrip("/"))
        if not is_tracked and is_installed_code(path.rpartition(os.sep)[0]):
            continue
        if may_be_repository and os.path.exists(os.path.join(path, ".git")) and not os.path.islink(path):
            paths += _walk(path, [], is_top=True)
        elif is_candidate(name):
            paths.append(path)
    return paths


def _ignore_files_above(folder: str) -> list[_IgnoreFile]:
    """Outermost first, without those that ignore the folder itself."""
    if not repository_root(folder):
        return []
    found = [ignore for parent in reversed(list(upwards(folder))[1:]) for ignore in _load_ignore_file(parent)]
    return [ignore for ignore in found if not _is_ignored(os.path.join(folder, ""), [ignore])]


def _load_ignore_file(folder: str) -> list[_IgnoreFile]:
    try:
        with open(os.path.join(folder, ".gitignore"), encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = [line for line in file.read().splitlines() if _is_pattern(line)]
    except OSError:
        return []
    return [_IgnoreFile(prefix=os.path.join(folder, ""), spec=compile_patterns(lines))] if lines else []


def _is_pattern(line: str) -> bool:
    if not line.strip() or line.startswith("#"):
        return False
    try:
        compile_patterns([line])
    except ValueError:  # git passes over a malformed pattern too.
        return False
    return True


def _is_ignored(path: str, ignore_files: list[_IgnoreFile]) -> bool:
    for prefix, spec in reversed(ignore_files):
        if len(path) > len(prefix):
            verdict = spec.check_file(path[len(prefix) :]).include
            if verdict is not None:
                return verdict
    return False


def _walk(folder: str, ignore_files: list[_IgnoreFile], *, is_top: bool = False) -> Iterator[str]:
    try:
        with os.scandir(folder) as listing:
            is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
    except OSError as error:
        raise UsageError(f"Cannot list {os.path.relpath(folder)}: {error.strerror}. Ignore or exclude it.") from None
    if _MARK_OF_VIRTUAL_ENVIRONMENT in is_folder and not is_top:
        return
    if ".gitignore" in is_folder:
        ignore_files = ignore_files + _load_ignore_file(folder)
    prefix = os.path.join(folder, "")
    for name in is_folder:
        path = prefix + name
        if is_folder[name]:
            if name not in _NEVER_ENTERED and not _is_ignored(path + os.sep, ignore_files):
                yield from _walk(path, ignore_files)
        elif is_candidate(name) and not (ignore_files and _is_ignored(path, ignore_files)):
            yield path
