"""A set of files to read from: the disk, a commit or the index. All paths are absolute."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol

from cardlint.model.values import UsageError


class Unreadable(NamedTuple):
    """Why a tree has no bytes for a path. `sentence` says it to the user."""

    cause: Literal["missing", "dangling", "refused", "unavailable"]
    sentence: str


class Tree(Protocol):
    def files_under(self, folder: str) -> Sequence[str]:
        """The files with a suffix that we read, in order."""

    def read_each(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        """Each file's bytes, in the order asked. Links are followed, and a huge file may be cut just past the limit."""

    def identity(self, path: str) -> str:
        """The same for a file and for every link to it."""


def missing(path: str) -> Unreadable:
    return Unreadable("missing", f"There is no file {name_of(path)}.")


def dangling(path: str) -> Unreadable:
    return Unreadable("dangling", f"{name_of(path)} is a link to a file that does not exist.")


def read_optional(tree: Tree, path: str) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    ((_, content),) = tree.read_each([path])
    if not isinstance(content, Unreadable):
        return content
    if content.cause == "missing":
        return None
    raise UsageError(content.sentence)


def read_required(tree: Tree, path: str) -> bytes:
    content = read_optional(tree, path)
    if content is None:
        raise UsageError(missing(path).sentence)
    return content


def name_of(path: str) -> str:
    """A path as reports give it: relative to the working directory, with forward slashes."""
    here = os.getcwd().rstrip(os.sep) + os.sep
    if path.startswith(here):  # relpath is slow, and nearly every path is below the working directory.
        return path[len(here) :].replace(os.sep, "/")
    try:
        return os.path.relpath(path).replace(os.sep, "/")
    except ValueError:  # It is on another drive.
        return path.replace(os.sep, "/")
