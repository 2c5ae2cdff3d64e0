"""The checkout as the step sees it, and the runs of the pipeline over it."""

import os
from functools import partial
from typing import NamedTuple

from cardlint.config.load import load_settings
from cardlint.config.settings import Settings
from cardlint.github.base import find_base, obtain
from cardlint.github.checkout import enter_checkout
from cardlint.github.event import Event
from cardlint.github.inputs import Inputs
from cardlint.github.scope import Scope, cards_left_out, find_scope
from cardlint.model.diagnostics import Details, Report, Run
from cardlint.pipeline import run as pipeline
from cardlint.pipeline.request import History, Request
from cardlint.workspace.base import Base
from cardlint.workspace.disk import DiskTree
from cardlint.workspace.repository import Repository
from cardlint.workspace.tree import read_optional

_NO_BASE = "This event has no base, so every file is checked and none is compared. The input base names one."
_BASE_IS_HEAD = "The base is this commit itself, so every file is checked."
_NAMED_BASE_IS_HEAD = f"{_BASE_IS_HEAD} Cards are compared with the commit before this push."


class Workspace(NamedTuple):
    """The checkout, and what the step is asked to do in it."""

    repository: Repository
    tree: DiskTree
    settings: Settings
    base: Base | None
    scope: Scope
    named_base: str = ""
    """The input base, as it is written."""

    def name(self, target: str) -> str:
        """A report's target as GitHub names the file: from the root of the repository."""
        return self.repository.name(os.path.abspath(target)) or target

    def with_names_from_root(self, run: Run) -> Run:
        return run._replace(
            reports=[self._renamed(report) for report in run.reports],
            skipped=[(self.name(target), reason) for target, reason in run.skipped],
        )

    def _renamed(self, report: Report) -> Report:
        previous = self.name(report.previous) if report.previous else None
        return report._replace(target=self.name(report.target), previous=previous)


def open_workspace(inputs: Inputs, event: Event) -> Workspace:
    repository = enter_checkout(inputs, event)
    tree = DiskTree(repository, stays_inside=True)
    commit = None if event.deletes_ref else find_base(repository, event, named=inputs.base)
    base = Base(repository, commit) if commit else None
    return Workspace(
        repository=repository,
        tree=tree,
        settings=load_settings(inputs.options, read=partial(read_optional, tree)),
        base=base,
        scope=find_scope(repository, inputs.paths, base=base),
        named_base=inputs.base,
    )


def check_event(workspace: Workspace, event: Event, *, all_files: bool, details: Details) -> Run:
    """The files that the event changed, or all of them where that would check nothing that the event is about."""
    base = workspace.base
    notices = list(workspace.scope.notices)
    if base is None:
        notices.append(_NO_BASE)
    elif workspace.repository.commits("HEAD") == [base.commit]:
        notices.append(_BASE_IS_HEAD)
        all_files = True
    else:
        if _names_head(workspace):
            notices.append(_NAMED_BASE_IS_HEAD)
            all_files = True
        notices += cards_left_out(workspace.scope, base, workspace.settings)
    run = check_files(workspace, all_files=all_files or event.pushes_tag, details=details)
    refused_links = [reason for _, reason in run.skipped if " link " in reason]
    return run._replace(notices=[*run.notices, *notices, *refused_links])


def _names_head(workspace: Workspace) -> bool:
    repository, named = workspace.repository, workspace.named_base
    return bool(named) and [obtain(repository, named)] == repository.commits("HEAD")


def check_files(workspace: Workspace, *, all_files: bool, details: Details) -> Run:
    base, scope = workspace.base, workspace.scope
    history = None
    if base:
        history = History(base=base, scope=scope.roots, follows_changes=True, folds_unchanged_code=not all_files)
    request = Request(
        tree=workspace.tree,
        files=scope.all_files if all_files or base is None else scope.files_changed_since(base),
        history=history,
        details=details,
        surveys_repository=True,
    )
    return pipeline.run(workspace.settings, request)
