"""The files on disk, as a Tree."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cardlint.config.paths import is_within, repository_root
from cardlint.model.values import MAX_BYTES, UsageError
from cardlint.readers.recognise import SAMPLE_BYTES, is_worth_reading
from cardlint.readers.registry import is_candidate
from cardlint.workspace.tree import Unreadable, dangling, missing, name_of

if TYPE_CHECKING:
    from cardlint.workspace.repository import Repository

_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG, errno.EINVAL)
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)


class DiskTree:
    """With a `repository`, as in the hook and the Action, only the files in its index are listed.

    With `stays_inside`, no link is followed out of that repository or into its .git.
    """

    def __init__(self, repository: "Repository | None" = None, *, stays_inside: bool = False) -> None:
        self._repository = repository
        self._fence = os.path.realpath(repository.root) if repository and stays_inside else None

    def files_under(self, folder: str) -> Sequence[str]:
        if self._repository:
            return self._repository.tracked_under(folder)
        from cardlint.workspace.walk import list_folder

        return list_folder(folder)

    def identity(self, path: str) -> str:
        return os.path.realpath(path)

    def leaves_repository(self, path: str) -> bool:
        if not self._fence or not is_within(path, self._fence):
            return False
        real = os.path.realpath(path)
        return not is_within(real, self._fence) or ".git" in real.removeprefix(self._fence).split(os.sep)

    def read_each(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        for path in paths:
            yield path, self._read(path)

    def _read(self, path: str) -> bytes | Unreadable:
        if self._fence and self.leaves_repository(path):
            return Unreadable(
                "refused", f"{name_of(path)} is a link that leaves the repository, so it is not followed."
            )
        try:
            descriptor = os.open(path, _OPEN_FLAGS)
            try:
                return _read_open_file(descriptor, path)
            finally:
                os.close(descriptor)
        except OSError as error:
            if os.path.exists(path) or error.errno not in _NOT_THERE:
                raise UsageError(f"Cannot read {name_of(path)}: {error.strerror}.") from None
        if self._left_out and os.path.realpath(path) in self._left_out:
            return self._left_out[os.path.realpath(path)]
        return dangling(path) if os.path.islink(path) else missing(path)

    @cached_property
    def _left_out(self) -> dict[str, bytes | Unreadable]:
        """The files that a sparse checkout tracks and keeps off the disk, as they are in the index."""
        root = repository_root(os.getcwd())
        if root is None or not _looks_sparse(root):
            return {}
        from cardlint.workspace.commit import CommitTree
        from cardlint.workspace.repository import Repository

        repository = self._repository or Repository(root)
        paths = [path for path in repository.left_out_of_checkout() if is_candidate(path) or path.endswith(".toml")]
        return dict(CommitTree(repository, commit="").read_each(paths))


class NamedFilesOnly(DiskTree):
    """For a document in memory, which has no folder in which to look for other files."""

    def files_under(self, folder: str) -> Sequence[str]:
        return ()


def _looks_sparse(root: str) -> bool:
    """A quick test that needs no process."""
    git_folder = os.path.join(root, ".git")
    if os.path.isfile(git_folder):  # In a linked worktree or a submodule, this file names the real folder.
        with open(git_folder, "rb") as file:
            git_folder = os.path.join(root, os.fsdecode(file.readline()).removeprefix("gitdir:").strip())
    return os.path.exists(os.path.join(git_folder, "info", "sparse-checkout"))


def _read_open_file(descriptor: int, path: str) -> bytes | Unreadable:
    """At most a little more than the size limit, and nothing of a large file whose two ends show it is not ours."""
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode):
        return Unreadable("refused", f"{name_of(path)} is not a regular file.")
    if status.st_size <= 2 * SAMPLE_BYTES:
        return os.read(descriptor, status.st_size + 1)
    with open(descriptor, "rb", closefd=False) as file:
        head = file.read(SAMPLE_BYTES)
        file.seek(-SAMPLE_BYTES, os.SEEK_END)
        if not is_worth_reading(path, head, file.read()):
            return b""
        file.seek(0)
        return file.read(MAX_BYTES + 1)


def absolute(argument: str) -> str:
    """A path as git knows it, even when it is named through a link to a folder that lies outside the repository."""
    path = os.path.abspath(argument)
    root = repository_root(os.getcwd()) or os.getcwd()
    if is_within(path, root):
        return path
    steps = path.split(os.sep)
    for length in range(2, len(steps) + 1):
        real = os.path.realpath(os.sep.join(steps[:length]))
        if is_within(real, root):
            return os.path.join(real, *steps[length:])
    return path
