"""A git repository, asked through GitPython's command runner.

Its object model is not used: that ignores GIT_INDEX_FILE, and fails on SHA-256 and reftable repositories.
Every method here takes a fixed number of processes, however many files there are.
"""

import glob
import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from cardlint.config.find import repository_root
from cardlint.model.secrets import mask
from cardlint.model.values import UsageError
from cardlint.readers.recognise import is_candidate


class GitError(UsageError):
    pass


class Repository:
    def __init__(self, folder: str, settings: Sequence[tuple[str, str]] = ()) -> None:
        """`settings` are git config entries. They travel in the environment, where no process list shows them."""
        root = repository_root(folder)
        if root is None:
            raise UsageError("This needs a git repository, and the working directory is not in one.")
        try:
            from git import Git
        except ImportError:
            raise UsageError("This needs git, and none was found on PATH. Install git.") from None
        self.root = root
        self._prefix = os.path.join(root, "")
        self._git = Git(root)
        self._environment = {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for index, (key, value) in enumerate(settings, first):
            self._environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
            self._environment["GIT_CONFIG_COUNT"] = str(index + 1)

    def run(self, *arguments: str, feed: bytes | None = None) -> bytes:
        import tempfile

        with tempfile.TemporaryFile() as stdin:
            stdin.write(feed or b"")
            stdin.seek(0)
            status, output, error = self._git.execute(
                ["git", *arguments],
                istream=stdin,
                env=self._environment,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        if status:
            raise GitError(f"git {arguments[0]} failed: {mask(' '.join(error.split()))[:400] or f'status {status}'}")
        return bytes(output)

    def commits(self, *revisions: str) -> list[str | None]:
        """The id of each revision that names a commit here. A revision never reaches git as an option."""
        feed = b"".join(os.fsencode(re.sub(r"[\r\n]", " ", revision)) + b"^{commit}\n" for revision in revisions)
        lines = self.run("cat-file", "--batch-check=%(objectname)", feed=feed).splitlines()
        return [line.decode() if re.fullmatch(rb"[0-9a-f]{40,64}", line) else None for line in lines]

    def merge_base(self, *commits: str) -> str | None:
        try:
            return self.run("merge-base", *commits).decode().strip()
        except GitError:
            return None

    @property
    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def path(self, name: bytes) -> str:
        return self._prefix + os.fsdecode(name).replace("/", os.sep)

    def name(self, path: str) -> str | None:
        """An absolute path as git names it, or None if it is outside the repository."""
        return path[len(self._prefix) :].replace(os.sep, "/") if path.startswith(self._prefix) else None

    @cached_property
    def _tracked(self) -> list[str]:
        names = os.fsdecode(self.run("ls-files", "-z")).split("\0")
        return sorted({self._prefix + name.replace("/", os.sep) for name in names if is_candidate(name)})

    def files_under(self, folder: str) -> Iterator[str]:
        """The files in the index that could be ours. A sparse checkout may not have them all on disk."""
        prefix = os.path.join(folder, "")
        rest = (self._tracked[index] for index in range(bisect_left(self._tracked, prefix), len(self._tracked)))
        return filter(os.path.lexists, takewhile(lambda path: path.startswith(prefix), rest))

    def changes(self, *sides: str) -> dict[str, str]:
        """What `git diff` finds between two sides, with a rename as a deletion and an addition."""
        fields = self.run(
            "diff", "--name-status", "--no-renames", "--no-relative", "--ignore-submodules", "-z", *sides, "--"
        ).split(b"\0")
        pairs = ((self.path(name), status.decode()) for status, name in zip(fields[::2], fields[1::2], strict=False))
        return {path: status if status in "AD" else "M" for path, status in pairs if is_candidate(path)}

    def blobs(self, commit: str, paths: Iterable[str]) -> dict[str, bytes]:
        """The content in a commit of each path that is a file there, or a link to one."""
        asked = {path: os.fsencode(f"{commit}:{name}") for path in paths if (name := self.name(path))}
        if not asked:
            return {}
        # Only git 2.38 and later take -z, so it is kept for the names that need it.
        end = b"\0" if any(b"\n" in request or b"\r" in request for request in asked.values()) else b"\n"
        options = ["--batch", "--follow-symlinks", *["-z"] * (end == b"\0")]
        output = self.run("cat-file", *options, feed=end.join(asked.values()) + end)
        found, at = {}, 0
        for path, request in asked.items():
            if output.startswith(request + b" missing\n", at):
                at += len(request + b" missing\n")
                continue
            start = output.index(b"\n", at) + 1
            *_, kind, size = output[at:start].split()
            at = start + int(size) + 1 if size.isdigit() else start
            if kind == b"blob":
                found[path] = output[start : at - 1]
        return found

    def prefetch(self, *sides: str) -> None:
        """A partial clone fetches each missing blob by itself, but a diff that reads content fetches them together."""
        if glob.glob(os.path.join(glob.escape(self.root), ".git", "objects", "pack", "*.promisor")):
            self.run(
                "diff", "--shortstat", "--no-renames", "--no-ext-diff", "--no-textconv", *sides, "--", ":(icase)*.json"
            )
