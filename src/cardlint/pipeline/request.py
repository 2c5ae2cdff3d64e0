"""What a run is asked to look at. The hook, the Action, the command and the Python API each make one of these."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from cardlint.model.diagnostics import Details
from cardlint.model.progress import Watcher
from cardlint.workspace.given import Given
from cardlint.workspace.tree import Tree

if TYPE_CHECKING:
    from cardlint.workspace.base import Base
else:  # An annotation in quotes would make NamedTuple start Python's compiler, which takes a millisecond.
    Base = object


class History(NamedTuple):
    """How a run uses the previous version of the repository."""

    base: Base
    scope: Sequence[str]
    """The files and folders whose cards must not go missing."""
    follows_changes: bool = False
    """Also check what a change bears on: a card's fixtures and links, and every file when the config changes."""
    folds_unchanged_code: bool = False
    """Count the findings of a card in code in one note, if the card itself is as it was."""
    is_first_batch: Callable[[], bool] = lambda: True
    """pre-commit may split its files over several runs. Only one reports what is not about those files."""


class Request(NamedTuple):
    """All paths are absolute."""

    tree: Tree
    files: Sequence[str] = ()
    given: Sequence[Given] = ()
    given_cards: Sequence[Given] = ()
    """Cards that are not files, to check fixtures against as --card does."""
    history: History | None = None
    fix: Literal["no", "write", "preview"] = "no"
    details: Details = Details()
    has_every_file: bool = False
    """Whether `files` are all the files of the repository."""
    surveys_repository: bool = False
    """Say that nothing is protected if any file of the repository imports an A2A library, not only one of `files`."""
    workers: int = 1
    file_progress: Watcher | None = None
    call_progress: Watcher | None = None
    """For the calls of one long recording."""
