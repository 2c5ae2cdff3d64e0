"""A git repository: its commits, its index, and what changed. Each question takes a fixed number of processes.

Listings and searches run git directly, so that a commit with nothing of ours does not pay for importing GitPython.
workspace/commit.py reads the previous versions themselves.
"""

import os
import re
import subprocess
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from cardlint.config.paths import repository_root
from cardlint.model.masking import mask
from cardlint.model.values import UsageError
from cardlint.readers.registry import is_candidate

_MOST_PATH_CHARACTERS = 24_000  # Windows takes 32,000 characters on a command line.


Status = Literal["added", "deleted", "modified"]
_STATUSES: dict[str, Status] = {"A": "added", "D": "deleted"}


class FileChange(NamedTuple):
    status: Status
    was_link: bool = False


class GitError(UsageError):
    @classmethod
    def from_output(cls, command: str, error_output: str) -> "GitError":
        return cls(f"git {command} failed: {mask(' '.join(error_output.split()))[:400] or 'it gave no reason.'}")


class Repository:
    def __init__(self, folder: str, settings: Sequence[tuple[str, str]] = ()) -> None:
        """`settings` are git config entries. They travel in the environment, where no process list shows them."""
        root = repository_root(folder)
        if root is None:
            raise UsageError("This needs a git repository, and the working directory is not in one.")
        self.root = root
        self._prefix = os.path.join(root, "")
        self.environment = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
        """What every git process gets in addition to our own environment."""
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for index, (key, value) in enumerate(settings, first):
            self.environment[f"GIT_CONFIG_KEY_{index}"] = key
            self.environment[f"GIT_CONFIG_VALUE_{index}"] = value
            self.environment["GIT_CONFIG_COUNT"] = str(index + 1)

    def run(self, *arguments: str, feed: bytes = b"", good_statuses: Sequence[int] = (0,)) -> bytes:
        try:
            done = subprocess.run(
                ["git", *arguments], cwd=self.root, env=os.environ | self.environment, input=feed, capture_output=True
            )
        except FileNotFoundError:
            raise GitError("This needs git, and none was found on PATH. Install git.") from None
        if done.returncode not in good_statuses:
            raise GitError.from_output(arguments[0], done.stderr.decode(errors="replace"))
        return done.stdout

    def fields(self, *arguments: str, feed: bytes = b"", good_statuses: Sequence[int] = (0,)) -> list[str]:
        """The output of a command that ends each field with a NUL."""
        return os.fsdecode(self.run(*arguments, feed=feed, good_statuses=good_statuses)).split("\0")[:-1]

    def path(self, name: str) -> str:
        """The absolute path of a file that git names."""
        return self._prefix + name.replace("/", os.sep)

    def name(self, path: str) -> str | None:
        """An absolute path as git names it, or None if it is outside the repository."""
        return path[len(self._prefix) :].replace(os.sep, "/") if path.startswith(self._prefix) else None

    def commits(self, *revisions: str) -> list[str | None]:
        """The id of each revision that names a commit here. A revision never reaches git as an option."""
        feed = b"".join(os.fsencode(re.sub(r"[\r\n]", " ", revision)) + b"^{commit}\n" for revision in revisions)
        lines = self.run("cat-file", "--batch-check=%(objectname)", feed=feed).splitlines()
        return [line.decode() if len(line) in (40, 64) and b" " not in line else None for line in lines]

    def merge_base(self, *commits: str) -> str | None:
        """git takes the commits after the first as if they were merged already."""
        return self.run("merge-base", *commits, good_statuses=(0, 1)).decode().strip() or None

    @property
    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    @cached_property
    def _tracked(self) -> list[str]:
        return sorted({self.path(name) for name in self.fields("ls-files", "-z") if is_candidate(name)})

    def tracked_under(self, folder: str) -> list[str]:
        """The files in the index that could be ours."""
        return paths_under(folder, self._tracked)

    def tracked_links(self) -> list[str]:
        """The symbolic links in the index that are named like a JSON or YAML file."""
        pathspecs = [f":(icase)*{suffix}" for suffix in (".json", ".yaml", ".yml")]
        entries = self.fields("ls-files", "-z", "--stage", "--", *pathspecs)
        return [self.path(entry.partition("\t")[2]) for entry in entries if entry.startswith("120000 ")]

    def untracked(self, paths: Iterable[str]) -> list[str]:
        """Those of the files that git does not track or ignore."""
        pathspecs = [f":(literal){name}" for path in paths if (name := self.name(path))]
        if not pathspecs:
            return []
        return list(map(self.path, self.fields("ls-files", "-z", "--others", "--exclude-standard", "--", *pathspecs)))

    def ignored(self, paths: Iterable[str]) -> list[str]:
        """Those of the files that `git add` would pass over. They need not exist."""
        feed = b"".join(os.fsencode(name) + b"\0" for path in paths if (name := self.name(path)))
        return list(map(self.path, self.fields("check-ignore", "-z", "--stdin", feed=feed, good_statuses=(0, 1))))

    def left_out_of_checkout(self) -> list[str]:
        return [self.path(entry[2:]) for entry in self.fields("ls-files", "-z", "-t") if entry.startswith("S ")]

    def changes(self, *sides: str) -> dict[str, FileChange]:
        """What `git diff` finds, by path. A rename is a deletion and an addition."""
        options = ("--raw", "--no-renames", "--no-relative", "--ignore-submodules", "-z")
        fields = self.fields("diff", *options, *sides, "--")
        return {
            self.path(name): FileChange(
                status=_STATUSES.get(summary[-1], "modified"), was_link=summary.startswith(":120000")
            )
            for summary, name in zip(fields[::2], fields[1::2], strict=True)
        }

    def files_with(self, words: Iterable[str], *, commit: str, paths: Sequence[str]) -> set[str]:
        """Those of the paths whose content in a commit has one of the words. If git cannot search, all of them."""
        names = [name for path in paths if (name := self.name(path))]
        if not names:
            return set()
        pathspecs = [f":(literal){name}" for name in names]
        if sum(map(len, pathspecs)) > _MOST_PATH_CHARACTERS:
            pathspecs = sorted({"*" + os.path.splitext(name)[1] for name in names})
        options = ("--files-with-matches", "--null", "--fixed-strings", "--no-color", "--no-recurse-submodules")
        feed = "\n".join(words).encode()
        try:
            found = self.fields("grep", *options, "-f", "-", commit, "--", *pathspecs, feed=feed, good_statuses=(0, 1))
        except GitError:
            return set(paths)
        return {self.path(entry.removeprefix(f"{commit}:")) for entry in found}.intersection(paths)

    def filtered(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that have a `filter` attribute, so that git stores something other than their text."""
        feed = b"".join(os.fsencode(name) + b"\0" for path in paths if (name := self.name(path)))
        fields = self.fields("check-attr", "-z", "--stdin", "filter", feed=feed) if feed else []
        return {
            self.path(name)
            for name, value in zip(fields[::3], fields[2::3], strict=True)
            if value not in ("unspecified", "unset")
        }


def paths_under(folder: str, sorted_paths: list[str]) -> list[str]:
    prefix = os.path.join(folder, "")
    past_prefix = prefix[:-1] + chr(ord(os.sep) + 1)
    return sorted_paths[bisect_left(sorted_paths, prefix) : bisect_left(sorted_paths, past_prefix)]
