"""Documents that are named on the command line and are not plain files."""

import os
import sys

from cardlint.model.values import MAX_BYTES, UsageError
from cardlint.pipeline.job import Given
from cardlint.workspace.files import Files, name_of


def is_url(argument: str) -> bool:
    return argument.lower().startswith(("http://", "https://"))


def from_stdin(name: str | None = None) -> Given:
    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("- reads a document from stdin, and nothing is piped to it.")
    return Given(name or "stdin", sys.stdin.buffer.read(MAX_BYTES + 1))


def from_url(url: str) -> Given:
    from cardlint.workspace.http import fetch

    return fetch(url)


def source(argument: str) -> Given:
    """A file, REV:PATH, - or a URL."""
    if argument == "-":
        return from_stdin()
    if is_url(argument):
        return from_url(argument)
    revision, _, name = argument.partition(":")
    if os.path.lexists(argument) or not revision or not name:
        return Given(name_of(argument), Files().read(argument))
    from cardlint.workspace.base import named_base
    from cardlint.workspace.repository import Repository

    repository = Repository(os.getcwd())
    # As in git: from the root, unless the path starts with ./ or ../
    path = os.path.abspath(os.path.join("" if name.startswith(("./", "../")) else repository.root, name))
    data = repository.blobs(named_base(repository, revision).commit, [path]).get(path)
    if data is None:
        raise UsageError(f"{revision} has no file {name}. The path is from the repository's root, or starts with ./")
    return Given(name_of(path), data)
