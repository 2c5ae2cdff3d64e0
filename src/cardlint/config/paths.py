"""Patterns of paths, and the folders above a path."""

import os
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from cardlint.model.values import UsageError
from cardlint.model.wording import some

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_TEST_FOLDER = (
    r"(?i:tests?|__tests__|__mocks__|__fixtures__|e2e|(?:unit|integration)[-_]?tests?"
    r"|test[-_]?(?:data|utils?|helpers?|support))"
)
_TEST_PROJECT = r"[^/]+\.\w*Tests?"  # As .NET names one: Tides.UnitTests
_TEST_NAME = (
    r"test_[^/]*\.py|conftest\.py|tests?\.py|[^/]*_test\.(?:py|go)|[^/]*[._-](?:test|spec)\.[cm]?[jt]sx?"
    r"|[^/]*\.stories\.[jt]sx?|[^/]*[a-z0-9](?:Tests?|IT)\.(?:java|cs)"
    r"|(?:[^/]*[._-])?test[-_]?(?:utils?|helpers?)\.\w+"
)


def is_test_file(relative_path: str) -> bool:
    """Whether a source file is test code, which is full of cards that are faulty on purpose."""
    path = "/" + relative_path.replace(os.sep, "/")
    if "/src/main/" in path:
        return False
    return re.search(rf"/(?:{_TEST_FOLDER}|{_TEST_PROJECT})/|/(?:{_TEST_NAME})$", path) is not None


def compile_patterns(lines: Sequence[str]) -> "GitIgnoreSpec":
    """Patterns as in .gitignore. Raises ValueError for a malformed one."""
    from pathspec import GitIgnoreSpec

    # pathspec turns a pattern such as [[Bb]in] into a regular expression that Python warns about, and reads rightly.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        try:
            return GitIgnoreSpec.from_lines(lines)
        except re.error as error:
            raise ValueError(str(error)) from None


class Globs:
    """Patterns as in .gitignore, relative to the config's folder."""

    def __init__(self, patterns: Sequence[str], folder: str) -> None:
        self.patterns = patterns
        self._prefix = os.path.join(folder, "")

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        anchored = [pattern[1:] if pattern.startswith("./") else pattern for pattern in self.patterns]
        try:
            return compile_patterns(anchored)
        except ValueError:
            raise UsageError(f"{some(self.patterns)} in the config is not a valid pattern.") from None

    def __contains__(self, absolute_path: str) -> bool:
        return absolute_path.startswith(self._prefix) and self._spec.match_file(absolute_path[len(self._prefix) :])


def upwards(folder: str) -> Iterator[str]:
    """A folder and those above it, ending with the repository's root if it is in one."""
    while True:
        yield folder
        if os.path.lexists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            return
        folder = os.path.dirname(folder)


def repository_root(folder: str) -> str | None:
    *_, top = upwards(folder)
    return top if os.path.lexists(os.path.join(top, ".git")) else None


def route_to(path: str) -> set[str]:
    """A path, and each folder, link and file that is passed to open it. A change to any of them can change it."""
    route = {path}
    pending = [path]
    while pending:
        current = pending.pop()
        parent, name = os.path.split(current)
        steps = [parent] if name else []
        if os.path.islink(current):
            real_parent = os.path.realpath(parent)
            target = os.path.normpath(os.path.join(real_parent, os.readlink(current)))
            steps += [os.path.join(real_parent, name), target]
        pending += [step for step in steps if step not in route]
        route.update(steps)
    return route | {os.path.realpath(path)}


def is_within(path: str, file_or_folder: str) -> bool:
    return path == file_or_folder or path.startswith(os.path.join(file_or_folder, ""))
