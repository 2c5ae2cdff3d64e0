"""The commit that a run compares with."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from cardlint.config.paths import is_within
from cardlint.model.values import UsageError
from cardlint.model.wording import quote
from cardlint.workspace.commit import CommitTree
from cardlint.workspace.repository import FileChange, GitError, Repository
from cardlint.workspace.tree import Unreadable

INDEX = "--cached"
FETCH_ADVICE = "Fetch it (git fetch origin REV), or check out with full history (fetch-depth: 0, or GIT_DEPTH: 0)."
_DEFAULT_BRANCH_NAMES = ("HEAD", "main", "master")


class Base:
    """The previous version of the repository, and what has changed since."""

    def __init__(
        self,
        repository: Repository,
        commit: str,
        *,
        new_side: str | None = None,
        last_commit: "Base | None" = None,
        caveat: str = "",
        also_new: Sequence[str] = (),
    ) -> None:
        self.repository = repository
        self.commit = commit
        self.tree = CommitTree(repository, commit)
        self._sides = [commit, new_side] if new_side else [commit]
        """`new_side` is a commit or INDEX. Without one, the new side is the disk."""
        self.last_commit = last_commit
        """In the hook, HEAD, if the base is older. A config can change since HEAD and be what it was at the base."""
        self.caveat = caveat
        """A sentence, if this is not the base that the run should have had."""
        self._also_new = also_new
        """Files that count as added if git neither tracks nor ignores them. `git diff` leaves those out."""

    @cached_property
    def changed(self) -> dict[str, FileChange]:
        untracked = self.repository.untracked(self._also_new)
        return dict.fromkeys(untracked, FileChange(status="added")) | self.repository.changes(*self._sides)

    def has_deleted(self, path: str) -> bool:
        """Whether a path that does not exist now was a file or folder in this commit."""
        return any(is_within(changed, path) for changed in self.changed)

    def files_with(self, words: Iterable[str], paths: Sequence[str]) -> set[str]:
        """Those of the paths whose previous version has one of the words."""
        if self._is_partial_clone:  # git would fetch each file by itself, or pass over those that it cannot get.
            return set(paths)
        return self.repository.files_with(words, commit=self.commit, paths=paths)

    def read_each(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        """The previous version of each file."""
        if paths and self._is_partial_clone:
            # A diff that reads content fetches all the missing files together.
            with suppress(GitError):
                options = ("--shortstat", "--no-renames", "--no-ext-diff", "--no-textconv")
                suffixes = sorted({"*" + os.path.splitext(path)[1] for path in paths})
                self.repository.run("diff", *options, *self._sides, "--", *suffixes)
        return self.tree.read_each(paths)

    @cached_property
    def _is_partial_clone(self) -> bool:
        packs = os.path.join(self.repository.root, ".git", "objects", "pack")
        return os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))


def find_commit(repository: Repository, revision: str) -> str:
    (commit,) = repository.commits(revision)
    if commit is None:
        raise UsageError(f"The base {quote(revision)} is not a commit in this repository. {FETCH_ADVICE}")
    return commit


def base_of_commit(repository: Repository) -> Base:
    """For a commit that is being made: where its branch left the default one, as the pull request will have it."""
    head, merging = repository.commits("HEAD", "MERGE_HEAD")
    if head is None:
        return Base(repository, _empty_tree(repository), new_side=INDEX)
    tips = [head, merging] if merging else [head]
    fork = _newest_fork_point(repository, tips=tips, branches=list(_default_branches(repository).values()))
    last_commit = Base(repository, head, new_side=INDEX)
    if fork is None:
        return Base(repository, head, new_side=INDEX, caveat=_shallow_caveat(repository, "the last commit"))
    if fork == head:
        return last_commit
    return Base(repository, fork, new_side=INDEX, last_commit=last_commit)


def base_of_range(repository: Repository, *, start: str, end: str) -> Base:
    """For `pre-commit run --from-ref START --to-ref END`. Both are commit ids."""
    return Base(repository, repository.merge_base(start, end) or start, new_side=end)


def base_of_push(repository: Repository, *, pushed: str, remote_tip: str | None, remote_branch: str) -> Base:
    """For a push. A skill that the branch added in one push and removes in the next was never on the default branch."""
    defaults = _default_branches(repository)
    branches = list(defaults.values())
    if remote_tip and remote_branch.removeprefix("refs/heads/") in {name.partition("/")[2] for name in defaults}:
        branches.append(remote_tip)  # It may be newer than our last fetch.
    fork = _newest_fork_point(repository, tips=[pushed], branches=branches)
    if fork:
        return Base(repository, fork, new_side=pushed)
    if remote_tip is None:
        return Base(repository, _empty_tree(repository), new_side=pushed)
    start = repository.merge_base(remote_tip, pushed) or remote_tip
    return Base(repository, start, new_side=pushed, caveat=_shallow_caveat(repository, "the last push"))


def _empty_tree(repository: Repository) -> str:
    """The base of a first commit, in which every file is new."""
    return repository.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def _default_branches(repository: Repository) -> dict[str, str]:
    """The tip of each remote's default branch, by a name such as origin/main."""
    patterns = [f"refs/remotes/*/{name}" for name in _DEFAULT_BRANCH_NAMES]
    listing = repository.run("for-each-ref", "--format=%(objectname) %(refname) %(symref)", *patterns)
    rows = [line.split() for line in os.fsdecode(listing).splitlines()]
    rows.sort(key=lambda row: _DEFAULT_BRANCH_NAMES.index(row[1].rpartition("/")[2]))
    by_remote: dict[str, tuple[str, str]] = {}
    for tip, *names in rows:
        name = names[-1].removeprefix("refs/remotes/")
        by_remote.setdefault(name.partition("/")[0], (name, tip))
    return dict(by_remote.values())


def _newest_fork_point(repository: Repository, *, tips: list[str], branches: list[str]) -> str | None:
    """`origin` may be a fork that is far behind, so every remote is tried."""
    if tips[0] in branches and len(tips) == 1:
        return tips[0]
    forks = [fork for branch in dict.fromkeys(branches) if (fork := repository.merge_base(branch, *tips))]
    if len(set(forks)) > 1:
        forks = repository.run("merge-base", "--independent", *forks).decode().split()
    return forks[0] if forks else None


def _shallow_caveat(repository: Repository, instead: str) -> str:
    if not repository.is_shallow:
        return ""
    return (
        f"This clone is shallow and hides where the branch left the default branch, so the card is compared with "
        f"{instead} only. To agree with the pull request, run `git fetch --unshallow` and fetch the default branch."
    )
