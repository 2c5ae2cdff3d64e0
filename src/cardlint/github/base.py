"""Finds the commit to compare with for each event, and fetches only what the checkout lacks."""

import re

from cardlint.github.event import Event
from cardlint.model.values import UsageError
from cardlint.model.wording import quote
from cardlint.workspace.repository import GitError, Repository

_DEPTHS = (50, 1000, 2**31 - 1)  # The last is git's own way to say "all of it".
_FETCHABLE = r"\w[\w./+@-]*"  # Nothing that git could take for an option or a refspec.
_ADVICE = "Give actions/checkout fetch-depth: 0, or give this step a token that can read the repository."


def find_base(repository: Repository, event: Event, *, named: str) -> str | None:
    """None where the event has nothing to compare with."""
    if named:
        return _named_base(repository, event, named)
    if event.is_on_pull_request:
        return _target_of_test_merge(repository, event) or pull_request_fork(repository, event, tip="HEAD")
    if event.name == "merge_group":
        return _require(repository, event.text("merge_group", "base_sha"))
    if event.name == "push":
        return _base_of_push(repository, event)
    return None


def _named_base(repository: Repository, event: Event, named: str) -> str:
    """On a push to main, `base: main` is the commit itself. What the push broke shows only against the old tip."""
    commit = _require(repository, named)
    before = event.text("before")
    if event.name == "push" and before.strip("0") and repository.commits("HEAD") == [commit]:
        return obtain(repository, before) or commit
    return commit


def pull_request_fork(repository: Repository, event: Event, *, tip: str) -> str:
    """The commit at which `tip` left the branch that the pull request goes into."""
    target = _target_of_test_merge(repository, event) or _require(repository, event.text("pull_request", "base", "sha"))
    fork = _merge_base(repository, _require(repository, tip), target)
    if fork is None:
        raise UsageError(f"The pull request's merge-base could not be found. {_ADVICE}")
    return fork


def _target_of_test_merge(repository: Repository, event: Event) -> str | None:
    """The first parent of HEAD, if HEAD is the pull request's test merge. The event's own base.sha can be stale."""
    # A shallow clone hides a commit's parents from everything but its raw text.
    header, _, _ = repository.run("cat-file", "commit", "HEAD").decode(errors="replace").partition("\n\n")
    parents = re.findall(r"(?m)^parent (\w+)$", header)
    if len(parents) == 2 and parents[1] == event.head:
        return _require(repository, parents[0])
    return None


def _base_of_push(repository: Repository, event: Event) -> str | None:
    before = event.text("before")
    is_new_ref = not before.strip("0")
    if is_new_ref:
        return _fork_from_default_branch(repository, event)
    if not event.is_set("forced"):
        return _require(repository, before)
    # After a forced push, the remote may no longer have the old tip.
    base = obtain(repository, before) or _fork_from_default_branch(repository, event)
    if base is None:
        raise _not_found(before)
    return base


def _fork_from_default_branch(repository: Repository, event: Event) -> str | None:
    branch = event.text("repository", "default_branch")
    if not branch or event.text("ref") == f"refs/heads/{branch}":
        return None
    tip = obtain(repository, branch)
    return _merge_base(repository, _require(repository, "HEAD"), tip) if tip else None


def obtain(repository: Repository, revision: str) -> str | None:
    """The id of a commit, branch or tag, from the checkout or else from origin."""
    local, remote = repository.commits(revision, f"refs/remotes/origin/{revision}")
    if local or remote:
        return local or remote
    if not re.fullmatch(_FETCHABLE, revision):
        return None
    depth = 1 if repository.is_shallow else None  # A depth would make a full clone shallow.
    if not _fetch(repository, [revision.removeprefix("origin/")], depth=depth):
        return None
    return repository.commits("FETCH_HEAD")[0]


def _require(repository: Repository, revision: str) -> str:
    commit = obtain(repository, revision)
    if commit is None:
        raise _not_found(revision)
    return commit


def _not_found(revision: str) -> UsageError:
    return UsageError(f"The base {quote(revision)} is not in the checkout, and could not be fetched. {_ADVICE}")


def _fetch(repository: Repository, revisions: list[str], *, depth: int | None) -> bool:
    """Whether it worked."""
    options = ["--no-tags", "--no-recurse-submodules", "--no-auto-gc"]
    if depth:
        options.append(f"--depth={depth}")
    try:
        repository.run("fetch", *options, "origin", *revisions)
    except GitError:
        return False
    return True


def _merge_base(repository: Repository, one: str, other: str) -> str | None:
    """A shallow clone is deepened until the two commits meet."""
    for depth in _DEPTHS:
        fork = repository.merge_base(one, other)
        if fork or not repository.is_shallow or not _fetch(repository, [one, other], depth=depth):
            return fork
    return repository.merge_base(one, other)
