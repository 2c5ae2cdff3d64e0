"""What action.yml runs: finds the base, checks what changed, and publishes the result."""

import os
from functools import partial

from cardlint.config.load import load_settings
from cardlint.config.paths import repository_root
from cardlint.config.settings import Options
from cardlint.github.base import find_base
from cardlint.github.context import Event, Inputs, read_inputs
from cardlint.github.head_lines import move_to_head
from cardlint.github.publish import append, publish
from cardlint.model.diagnostics import Run
from cardlint.model.values import UsageError
from cardlint.model.wording import quote
from cardlint.pipeline.request import History, Request
from cardlint.pipeline.run import run
from cardlint.reports.annotations import command
from cardlint.reports.escape import plain
from cardlint.reports.formats import FORMATS, details_for
from cardlint.reports.markdown_escape import prose
from cardlint.workspace.base import Base
from cardlint.workspace.disk import DiskTree
from cardlint.workspace.repository import Repository
from cardlint.workspace.tree import read_optional


def run_action() -> bool:
    try:
        inputs, event = read_inputs(), Event()
        notes: list[str] = []
        is_deletion = event.name == "push" and event.get("deleted")
        result = Run([], []) if is_deletion else _check(inputs, event, notes)
        publish(result, event, inputs, notes)
    except UsageError as error:
        print(command("error", plain(str(error)), title="cardlint could not run"), end="", flush=True)
        append("GITHUB_STEP_SUMMARY", f"## ❌ cardlint could not run\n\n{prose(str(error))}\n")
        raise
    return result.ok


def _check(inputs: Inputs, event: Event, notes: list[str]) -> Run:
    if event.name == "pull_request_target":
        raise UsageError(
            "cardlint does not run on pull_request_target: its checkout is the default branch, so the pull request's "
            "changes would pass unseen, and its token can write. Use the pull_request event, which works for forks too."
        )
    folder = os.path.join(os.environ.get("GITHUB_WORKSPACE", ""), inputs.working_directory) or "."
    root = repository_root(os.path.realpath(folder)) if os.path.isdir(folder) else None
    if root is None:
        raise UsageError(
            f"{quote(inputs.working_directory or '.')} is not a folder of a git checkout. Run actions/checkout first, "
            "and if it has a path:, give the same as working-directory."
        )
    os.chdir(folder)
    repository = Repository(root, event.git_settings(root, inputs.token))
    tree = DiskTree(repository, stays_inside=True)
    if inputs.sarif_file and tree.leaves_repository(os.path.abspath(inputs.sarif_file)):
        raise UsageError(f"{inputs.sarif_file} is a link that leaves the repository, so it is not followed.")
    commit = find_base(repository, event, inputs.base)
    base = Base(repository, commit) if commit else None
    if base is None:
        notes.append("This event has no base, so every file is checked and none is compared. The base input names one.")
    scope = [os.path.abspath(line.strip()) for line in inputs.paths.splitlines() if line.strip()] or [os.getcwd()]
    options = Options(
        config=inputs.config or None,
        jwks=inputs.jwks or None,
        require_signature=inputs.require_signature,
        fail_on=inputs.level,
        only_new=inputs.only_new,
    )
    request = Request(
        tree=tree,
        files=_paths(repository, scope, None if inputs.all_files else base, base),
        history=History(base, scope, follows_changes=True, folds_unchanged_code=not inputs.all_files) if base else None,
        details=details_for(FORMATS),
        surveys_repository=True,
    )
    result = run(load_settings(options, read=partial(read_optional, tree)), request)
    notes += [reason for _, reason in result.skipped if " link " in reason]
    reports = move_to_head(result.reports, repository, event.head, tree) if event.pull_request else result.reports
    return result._replace(
        reports=[one._replace(target=repository.name(os.path.abspath(one.target)) or one.target) for one in reports]
    )


def _paths(repository: Repository, scope: list[str], since: Base | None, base: Base | None) -> list[str]:
    """The tracked files in scope that changed, or with no `since` all of them. A file that is named is always taken."""
    paths = []
    for path in scope:
        if os.path.isdir(path):
            paths += [one for one in repository.tracked_under(path) if not since or one in since.changed]
        elif os.path.lexists(path):
            paths.append(path)
        elif not base or not base.has_deleted(path):
            raise UsageError(
                f"The input paths names {quote(os.path.relpath(path))}, which does not exist. Give one path a line."
            )
    return list(dict.fromkeys(paths))
