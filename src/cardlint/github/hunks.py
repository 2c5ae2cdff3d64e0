"""The lines that a pull request's diff shows. A review can comment on no others."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from cardlint.workspace.repository import Repository

# GitHub's diff has git's defaults, whatever the runner's config says.
_AS_ON_GITHUB = (
    "--unified=3",
    "--inter-hunk-context=0",
    "--diff-algorithm=myers",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
)
_HUNK_HEADER = rb"(?m)^@@ -\S+ \+(\d+)(?:,(\d+))? @@"
_REGULAR_FILE = "100"  # How git's mode starts. The diff of a link shows its target's name, and not its text.


class _ChangedFile(NamedTuple):
    name: str
    old_name: str
    """Differs for a renamed file, of which the diff shows only what changed."""
    new_mode: str


def find_hunks(repository: Repository, paths: Collection[str], *, fork: str, head: str) -> dict[str, list[range]]:
    """For each of the files that changed from `fork` to `head`, the head's line numbers in each hunk."""
    hunks = {}
    for file in _changed_files(repository, fork=fork, head=head):
        path = repository.path(file.name)
        if path in paths and file.new_mode.startswith(_REGULAR_FILE):
            pathspecs = [f":(literal){name}" for name in (file.old_name, file.name)]
            patch = repository.run("diff", "--find-renames", *_AS_ON_GITHUB, fork, head, "--", *pathspecs)
            headers = re.findall(_HUNK_HEADER, patch)
            hunks[path] = [range(int(start), int(start) + int(length or 1)) for start, length in headers]
    return hunks


def _changed_files(repository: Repository, *, fork: str, head: str) -> Iterator[_ChangedFile]:
    fields = iter(repository.fields("diff", "--raw", "--find-renames", "--no-relative", "-z", fork, head, "--"))
    for summary in fields:
        _, new_mode, _, _, status = summary.split()
        old_name = next(fields)
        name = next(fields) if status.startswith("R") else old_name
        yield _ChangedFile(name=name, old_name=old_name, new_mode=new_mode)
