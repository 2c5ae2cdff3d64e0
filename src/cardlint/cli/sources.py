"""What the arguments of a command name: files, folders, standard input, URLs and files in a commit."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardlint.config.settings import Settings
from cardlint.model.values import MAX_BYTES, UsageError
from cardlint.model.wording import quote
from cardlint.workspace.disk import DiskTree, absolute
from cardlint.workspace.given import Given
from cardlint.workspace.tree import name_of, read_optional, read_required


class Targets(NamedTuple):
    named: list[str]
    """The files and folders as they were named, made absolute."""
    files: list[str]
    given: list[Given]


def is_url(argument: str) -> bool:
    return argument.lower().startswith(("http://", "https://"))


def headers_from_environment(specifications: Sequence[str], *, urls: Sequence[str]) -> dict[str, str]:
    """The headers of --header-env. They are meant for one origin, so all the URLs must share it."""
    if specifications and len({tuple(url.lower().split("/")[:3]) for url in urls}) != 1:
        raise UsageError("--header-env sends a header to one origin. Give it with the URL of exactly one.")
    headers = {}
    for specification in specifications:
        name, _, variable = specification.partition("=")
        if not name.replace("-", "").replace("_", "").isalnum() or not name.isascii() or not variable.isidentifier():
            raise UsageError("--header-env takes NAME=VAR: a header's name, and the name of an environment variable.")
        value = os.environ.get(variable, "").strip()
        if not value:
            raise UsageError(f"The environment variable for the header {quote(name)} is not set, or is empty.")
        if not value.isascii() or not value.isprintable():
            raise UsageError(f"The value for the header {quote(name)} has a character that no header can hold.")
        headers[name] = value
    return headers


class Sources:
    """Reads what the arguments `names` stand for."""

    def __init__(self, arguments: Namespace, settings: Settings, names: Sequence[str]) -> None:
        self._names = names
        self._protocol = settings.checking.protocol
        self._stdin_name: str = getattr(arguments, "stdin_filename", None) or "stdin"
        urls = [name for name in names if is_url(name)]
        self._headers = headers_from_environment(getattr(arguments, "header_env", ()), urls=urls)
        if list(names).count("-") > 1:
            raise UsageError("Only one document can come from stdin.")

    def targets(self, tree: DiskTree, *, was_deleted: Callable[[str], bool] | None = None) -> Targets:
        """For a command that takes files and folders."""
        named, files, given = [], list[str](), []
        for name in self._names:
            if name == "-" or is_url(name):
                given.append(self.document(name))
                continue
            path = absolute(name)
            named.append(path)
            if os.path.isdir(path):
                files += tree.files_under(path)
            elif os.path.lexists(path) or read_optional(tree, path) is not None:
                files.append(path)
            elif not (was_deleted and was_deleted(path)):
                raise UsageError(f"There is no file or folder {name}.")
        return Targets(named=named, files=list(dict.fromkeys(files)), given=given)

    def document(self, name: str) -> Given:
        """For a command that takes one card."""
        if name == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise UsageError("- reads a document from stdin, and nothing is piped to it.")
            return Given(name=self._stdin_name, data=sys.stdin.buffer.read(MAX_BYTES + 1))
        if is_url(name):
            from cardlint.workspace.http import fetch_card

            return fetch_card(name, protocol=self._protocol, headers=self._headers)
        if "#" in name and not os.path.lexists(name):
            file, _, anchor = name.rpartition("#")
            return self.document(file)._replace(anchor=anchor)
        revision, _, file = name.partition(":")
        if revision and file and not os.path.lexists(name):
            return _from_commit(revision, file)
        path = absolute(name)
        return Given(name=name_of(path), data=read_required(DiskTree(), path))


def _from_commit(revision: str, file: str) -> Given:
    """As in git, the path is from the repository's root, unless it starts with ./ or ../"""
    from cardlint.workspace.base import find_commit
    from cardlint.workspace.commit import CommitTree
    from cardlint.workspace.repository import Repository

    repository = Repository(os.getcwd())
    path = os.path.abspath(file if file.startswith(("./", "../")) else os.path.join(repository.root, file))
    data = read_optional(CommitTree(repository, find_commit(repository, revision)), path)
    if data is None:
        raise UsageError(f"{revision} has no file {file}. The path is from the repository's root, or starts with ./")
    return Given(name=name_of(path), data=data)
