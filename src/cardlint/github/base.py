"""Finds the commit to compare with for each event, fetching only what the checkout lacks."""

import re
from contextlib import suppress

from cardlint.github.context import Event
from cardlint.model.values import Json, UsageError
from cardlint.model.wording import quote
from cardlint.workspace.repository import GitError, Repository

_DEPTHS = (50, 1000, 2**31 - 1)  # The last is git's own way to say "all of it".
_ADVICE = "Give actions/checkout fetch-depth: 0, or give this step a token that can read the repository."


def find_base(repository: Repository, event: Event, named: str) -> str | None:
    """None where the event has nothing to compare with, and every file is checked."""
    if named:
        return _required(repository, named)
    if event.get("pull_request"):
        head = event.get("pull_request", "head", "sha")
        # A shallow clone hides a commit's parents from everything but its raw text.
        header = repository.run("cat-file", "commit", "HEAD").partition(b"\n\n")[0].decode(errors="replace")
        parents = re.findall(r"(?m)^parent (\w+)$", header)
        if len(parents) == 2 and parents[1] == head:
            return _required(repository, parents[0])  # The event's base.sha can be stale.
        fork = _fork_point(repository, _required(repository, event.get("pull_request", "base", "sha")))
        if fork is None:
            raise UsageError(f"The pull request's merge-base could not be found. {_ADVICE}")
        return fork
    if event.name == "merge_group":
        return _required(repository, event.get("merge_group", "base_sha"))
    if event.name != "push":
        return None
    before, default = (
        str(event.get("before") or "").strip("0") and event.get("before"),
        event.get("repository", "default_branch"),
    )
    if before and not event.get("forced"):
        return _required(repository, before)
    if before and (commit := obtain(repository, before)):
        return commit
    # A new branch, or a forced push whose old tip is gone.
    is_default = event.get("ref") == f"refs/heads/{default}"
    tip = obtain(repository, default) if default and not is_default else None
    fork = _fork_point(repository, tip) if tip else None
    return _required(repository, before) if before and not fork else fork


def _required(repository: Repository, revision: Json) -> str:
    commit = obtain(repository, revision) if isinstance(revision, str) else None
    if commit is None:
        raise UsageError(f"The base {quote(revision)} is not in the checkout, and could not be fetched. {_ADVICE}")
    return commit


def obtain(repository: Repository, revision: str) -> str | None:
    """A commit by id, branch or tag, from the checkout or else from origin."""
    found = next(filter(None, repository.commits(revision, f"refs/remotes/origin/{revision}")), None)
    if found or not re.fullmatch(r"\w[\w./+@-]*", revision):
        return found
    # --depth would make a full clone shallow.
    is_fetched = _fetch(repository, 1 if repository.is_shallow else None, revision.removeprefix("origin/"))
    return repository.commits("FETCH_HEAD")[0] if is_fetched else None


def _fetch(repository: Repository, depth: int | None, *revisions: str) -> bool:
    options = ["--no-tags", "--no-recurse-submodules", "--no-auto-gc", *([f"--depth={depth}"] if depth else [])]
    with suppress(GitError):
        repository.run("fetch", *options, "origin", *revisions)
        return True
    return False


def _fork_point(repository: Repository, other: str) -> str | None:
    head = str(repository.commits("HEAD")[0])
    for depth in _DEPTHS:
        fork = repository.merge_base(head, other)
        if fork or not repository.is_shallow or not _fetch(repository, depth, head, other):
            return fork
    return repository.merge_base(head, other)
