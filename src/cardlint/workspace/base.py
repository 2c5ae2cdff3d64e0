"""The commit that a run compares with."""

import os
from collections.abc import Iterable
from functools import cached_property

from cardlint.model.values import UsageError
from cardlint.model.wording import quote
from cardlint.workspace.repository import GitError, Repository

FETCH_ADVICE = "Fetch it (git fetch origin REV), or check out with full history (fetch-depth: 0, or GIT_DEPTH: 0)."


class Base:
    """A commit as the engine's previous version. `other` is the new side for `git diff`; none means the disk."""

    def __init__(self, repository: Repository, commit: str, *other: str) -> None:
        self.repository, self.commit = repository, commit
        self._sides = (commit, *other)

    @cached_property
    def changed(self) -> dict[str, str]:
        return self.repository.changes(*self._sides)

    def has_deleted(self, path: str) -> bool:
        """Whether a path that does not exist was a file or folder of ours in this commit."""
        return any(one == path or one.startswith(os.path.join(path, "")) for one in self.changed)

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        paths = sorted(paths)
        try:
            if paths:
                self.repository.prefetch(*self._sides)
            blobs = self.repository.blobs(self.commit, paths)
        except GitError as error:
            raise UsageError(
                f"The previous versions cannot be read: {error} A partial clone must reach its remote."
            ) from None
        return blobs


class NoHistory:
    """Before the first commit, every file is new."""

    changed: dict[str, str] = {}  # noqa: RUF012

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        return {}


def named_base(repository: Repository, revision: str, *other: str) -> Base:
    (commit,) = repository.commits(revision)
    if commit is None:
        raise UsageError(f"The base {quote(revision)} is not a commit in this repository. {FETCH_ADVICE}")
    return Base(repository, commit, *other)


def hook_base(repository: Repository) -> Base | NoHistory:
    """Where the branch left the remote's default branch, else HEAD, so that the hook agrees with the pull request."""
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        first, last = (named_base(repository, revision).commit for revision in (start, end))
        return Base(repository, repository.merge_base(first, last) or first, last)
    head, merging = repository.commits("HEAD", "MERGE_HEAD")
    if head is None:
        return NoHistory()
    default = _default_branch(repository)
    is_ahead = default is not None and default != head
    # During a merge, git takes the commits after the first as if they were merged already.
    fork = repository.merge_base(default, head, *filter(None, [merging])) if default and is_ahead else None
    return Base(repository, fork or head, "--cached")


def _default_branch(repository: Repository) -> str | None:
    names = ("HEAD", "main", "master")
    lines = repository.run(
        "for-each-ref", "--format=%(objectname) %(refname)", *(f"refs/remotes/*/{name}" for name in names)
    )
    refs = [line.decode(errors="replace").split(" ", 1) for line in lines.splitlines()]
    ranked = sorted(
        refs, key=lambda ref: (not ref[1].startswith("refs/remotes/origin/"), names.index(ref[1].rpartition("/")[2]))
    )
    return ranked[0][0] if ranked else None
