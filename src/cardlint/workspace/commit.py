"""The files of a commit, or of the index, as a Tree.

They are read through GitPython's command runner. Its object model is not used: that ignores GIT_INDEX_FILE, and
fails on SHA-256 and reftable repositories.
"""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from cardlint.readers.registry import is_candidate
from cardlint.workspace.repository import Repository, paths_under
from cardlint.workspace.tree import Unreadable, dangling, missing, name_of

_FILES_PER_PROCESS = 2000  # All the bytes that one process gives are in memory at once.


class CommitTree:
    def __init__(self, repository: Repository, commit: str) -> None:
        """An empty `commit` stands for the index."""
        self.repository = repository
        self.commit = commit

    @cached_property
    def _files(self) -> list[str]:
        names = self.repository.fields("ls-tree", "-r", "-z", "--name-only", "--full-tree", self.commit)
        return sorted(self.repository.path(name) for name in names if is_candidate(name))

    def files_under(self, folder: str) -> Sequence[str]:
        return paths_under(folder, self._files)

    def identity(self, path: str) -> str:
        """Links are seldom moved, so those on disk stand in for the commit's."""
        return os.path.realpath(path)

    def read_each(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        wanted = list(paths)
        for start in range(0, len(wanted), _FILES_PER_PROCESS):
            yield from self._read_batch(wanted[start : start + _FILES_PER_PROCESS])

    def _read_batch(self, paths: list[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        requests = {
            path: os.fsencode(f"{self.commit}:{name}") for path in paths if (name := self.repository.name(path))
        }
        output = io.BytesIO(self._cat_file(list(requests.values())) if requests else b"")
        for path in paths:
            yield path, _next_answer(output, path=path, request=requests[path]) if path in requests else missing(path)

    def _cat_file(self, requests: list[bytes]) -> bytes:
        """What git answers. In a partial clone that cannot reach its remote, the answers may stop early."""
        import tempfile

        from cardlint.workspace.gitpython import command_runner

        command = ["git", "cat-file", "--batch", "--follow-symlinks"]
        ending = b"\n"
        if any(b"\n" in request or b"\r" in request for request in requests):
            command.append("-z")  # Only git 2.38 and later take this, so it is kept for the names that need it.
            ending = b"\0"
        with tempfile.TemporaryFile() as feed:
            feed.write(ending.join(requests) + ending)
            feed.seek(0)
            output = command_runner()(self.repository.root).execute(
                command,
                istream=feed,
                env=self.repository.environment,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
            )
        return bytes(output)


def _next_answer(output: io.BytesIO, *, path: str, request: bytes) -> bytes | Unreadable:
    """Takes one answer from the output of `git cat-file --batch`."""
    start, not_found = output.tell(), request + b" missing\n"
    if output.read(len(not_found)) == not_found:
        return missing(path)
    output.seek(start)
    header = output.readline().split()
    if len(header) < 2 or not header[-1].isdigit():
        return Unreadable("unavailable", f"git cannot give {name_of(path)}. A partial clone must reach its remote.")
    content = output.read(int(header[-1]))
    output.read(1)
    if header[-2] == b"blob":
        return content
    if header[-2] in (b"dangling", b"loop"):
        return dangling(path)
    return missing(path)
