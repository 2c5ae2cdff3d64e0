"""The files that the input `paths` takes in, and what it leaves out."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from cardlint.config.paths import is_within
from cardlint.config.settings import Settings
from cardlint.model.values import UsageError
from cardlint.model.wording import quote, some
from cardlint.pipeline.collect import collect
from cardlint.workspace.base import Base
from cardlint.workspace.disk import absolute
from cardlint.workspace.repository import Repository


class Scope(NamedTuple):
    """All paths are absolute."""

    roots: list[str]
    """The files and folders whose cards must not go missing."""
    named_files: list[str]
    """These are checked whether or not they changed."""
    tracked_files: list[str]
    """The files in the folders that could be ours."""
    notices: list[str]

    @property
    def all_files(self) -> list[str]:
        return list(dict.fromkeys([*self.named_files, *self.tracked_files]))

    def files_changed_since(self, base: Base) -> list[str]:
        changed = [path for path in self.tracked_files if path in base.changed]
        return list(dict.fromkeys([*self.named_files, *changed]))


def find_scope(repository: Repository, names: Sequence[str], *, base: Base | None) -> Scope:
    """With no names, it is the working directory."""
    scope = Scope(roots=[], named_files=[], tracked_files=[], notices=[])
    for name in names or ["."]:
        path = absolute(name)
        real_path = os.path.realpath(path)  # git lists no file under a link to a folder.
        if not is_within(path, repository.root):
            raise UsageError(f"The input paths names {quote(name)}, which is outside the repository.")
        scope.roots.append(path)
        if tracked := repository.tracked_under(real_path):
            scope.roots.append(real_path)
            scope.tracked_files.extend(tracked)
        elif os.path.isdir(path):
            if names:
                scope.notices.append(f"git tracks no file that cardlint reads in {quote(name)}, so none is checked.")
        elif os.path.lexists(path) or path in repository.tracked_under(os.path.dirname(path)):
            scope.named_files.append(path)
        elif base is None or not base.has_deleted(path):
            raise UsageError(f"The input paths names {quote(name)}, which does not exist. Give one path a line.")
    return scope._replace(roots=list(dict.fromkeys(scope.roots)))


def cards_left_out(scope: Scope, base: Base, settings: Settings) -> list[str]:
    """A notice, if files that held a card changed outside the scope. The same commit may have narrowed `paths`."""
    outside = [
        path
        for path, change in base.changed.items()
        if change.status != "added"
        and is_within(path, os.getcwd())
        and not any(is_within(path, root) for root in scope.roots)
    ]
    names = [file.name for file in collect(base.tree, outside, settings.reading) if file.cards]
    if not names:
        return []
    return [f"These files held a card and are changed or gone, and the input paths leaves them out: {some(names)}."]
