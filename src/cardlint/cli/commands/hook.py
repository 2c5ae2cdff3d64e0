"""cardlint hook: what pre-commit runs, before a commit or a push."""

import os
from argparse import ArgumentParser, Namespace
from functools import cache

from cardlint.cli import options
from cardlint.cli.output import Output
from cardlint.cli.progress import progress_counter
from cardlint.pipeline import run as pipeline
from cardlint.pipeline.request import History, Request
from cardlint.readers.registry import is_candidate
from cardlint.workspace.base import INDEX, Base, base_of_commit, base_of_push, base_of_range, find_commit
from cardlint.workspace.batches import claim_first_batch
from cardlint.workspace.commit import CommitTree
from cardlint.workspace.disk import DiskTree, absolute
from cardlint.workspace.repository import Repository
from cardlint.workspace.tree import Tree


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="FILE")
    options.add_checking(parser)


def run(arguments: Namespace) -> bool:
    repository = Repository(os.getcwd())
    commit = _commit_to_check(repository)
    base = _base(repository, named=arguments.base, commit=commit)
    paths = list(dict.fromkeys(map(absolute, arguments.paths)))
    fix = options.fix_mode(arguments)
    tree: Tree = DiskTree(repository)
    if commit and (fix == "no" or repository.commits("HEAD") != [commit]):
        tree, fix = CommitTree(repository, commit), "no"
    paths += _changed_and_not_on_disk(base)
    settings = options.settings_from(arguments, tree)
    output = Output(arguments, settings, inputs=paths)
    history = History(
        base=base,
        scope=[os.getcwd()],
        follows_changes=True,
        folds_unchanged_code=True,
        is_first_batch=cache(lambda: claim_first_batch(base, options=repr(settings.options), files=arguments.paths)),
    )
    request = Request(
        tree=tree,
        files=paths,
        history=history,
        fix=fix,
        details=output.details,
        file_progress=progress_counter("file"),
        call_progress=progress_counter("call or event"),
    )
    result = pipeline.run(settings, request)
    # The hook is verbose, so that warnings show on a commit that passes. With nothing to say, it says nothing.
    has_news = result.notices or any(report.diagnostics or report.fixed for report in result.reports)
    return output.emit(result) if has_news or not output.is_only_text else True


def _commit_to_check(repository: Repository) -> str | None:
    """The commit that is pushed, or the end of a range. It need not be the one on disk. None before a commit."""
    revision = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    return find_commit(repository, revision) if revision else None


def _base(repository: Repository, *, named: str | None, commit: str | None) -> Base:
    if named:
        return Base(repository, find_commit(repository, named), new_side=commit or INDEX)
    if commit is None:
        return base_of_commit(repository)
    revision = os.environ.get("PRE_COMMIT_FROM_REF")
    start = find_commit(repository, revision) if revision else None
    remote_branch = os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "")
    if start and not remote_branch:
        return base_of_range(repository, start=start, end=commit)
    return base_of_push(repository, pushed=commit, remote_tip=start, remote_branch=remote_branch)


def _changed_and_not_on_disk(base: Base) -> list[str]:
    """pre-commit passes only files that are on disk. Those of another branch, or outside a sparse checkout, are not."""
    here = os.path.join(os.getcwd(), "")
    return [
        path
        for path, change in base.changed.items()
        if change.status != "deleted" and path.startswith(here) and is_candidate(path) and not os.path.lexists(path)
    ]
