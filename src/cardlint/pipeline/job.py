"""What a run is asked to do. The hook, the Action, the command and the Python API each build one of these."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from cardlint.config.model import Config
from cardlint.model.findings import Level
from cardlint.workspace.files import Files
from cardlint.workspace.walk import walk


class Previous(Protocol):
    """The earlier version of the tree. All paths are absolute."""

    @property
    def changed(self) -> Mapping[str, str]:
        """The status of each changed file that could be ours: "A", "D" or "M"."""

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        """The earlier content of those paths that existed."""


class Given(NamedTuple):
    """A document that is not a file: stdin, a URL's body, or a value in memory."""

    name: str
    data: bytes
    is_published: bool = False


class Job(NamedTuple):
    """A setting of None leaves it to the config. Paths are absolute.

    `scope` has the files and folders whose deleted cards count. With `follow`, the fixtures of changed cards are
    checked too. The last three ask for parts of the report that cost time and that only some formats show.
    """

    config: Config
    paths: Sequence[str] = ()
    given: Sequence[Given] = ()
    files: Files = Files()
    list_folder: Callable[[str], Iterable[str]] = walk
    previous: Previous | None = None
    scope: Sequence[str] = ()
    follow: bool = False
    card: str | None = None
    clients: Sequence[str] = ()
    needs: Sequence[str] = ()
    protocol: str | None = None
    schema: str | None = None
    jwks: str | None = None
    require_signature: bool = False
    fail_on: Level | None = None
    only_new: bool = False
    fix: bool = False
    dry_run: bool = False
    workers: int = 1
    progress: Callable[[int, int], None] | None = None
    wants_schema_errors: bool = False
    replacements: bool = False
    patches: bool = False
