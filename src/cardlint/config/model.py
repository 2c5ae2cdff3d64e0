"""The configuration, as the engine uses it."""

import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from cardlint.model.findings import Level
from cardlint.model.values import UsageError
from cardlint.model.wording import some
from cardlint.spec.card import Client


class Globs:
    """Patterns as in .gitignore, relative to the config's folder."""

    def __init__(self, patterns: Sequence[str], folder: str) -> None:
        from pathspec import GitIgnoreSpec

        self.patterns = patterns
        self._prefix = os.path.join(folder, "")
        try:
            self._spec = GitIgnoreSpec.from_lines([p.replace("./", "/", p.startswith("./")) for p in patterns])
        except ValueError:
            raise UsageError(f"{some(patterns)} in the config is not a valid pattern.") from None

    def __contains__(self, path: str) -> bool:
        """For an absolute path."""
        return path.startswith(self._prefix) and self._spec.match_file(path[len(self._prefix) :])


class Selector(NamedTuple):
    """Picks findings. A pointer takes in what lies under it, and `*` stands for any one step."""

    rule: str
    files: Globs | None
    pointer: str | None

    def covers(self, path: str) -> bool:
        return self.files is None or path in self.files

    def picks(self, rule: str, pointer: str) -> bool:
        if rule != self.rule:
            return False
        wanted, steps = (self.pointer or "").split("/"), pointer.split("/")
        return len(wanted) <= len(steps) and all(a in ("*", b) for a, b in zip(wanted, steps, strict=False))


class Acceptance(NamedTuple):
    id: str
    files: Globs | None
    reason: str


class FileSettings(NamedTuple):
    files: Globs
    protocol: str | None
    card: str | None
    skill: str | None
    client: str | None


class Config(NamedTuple):
    """Paths are absolute. `path` is empty when there is no config file."""

    path: str = ""
    folder: str = ""
    exclude: Globs | None = None
    fail_on: Level = "error"
    protocol: str = "1.0"
    schema: str | None = None
    jwks: str | None = None
    require_signature: bool = False
    only_new: bool = False
    levels: Mapping[str, Level | None] = MappingProxyType({})
    ignores: Sequence[Selector] = ()
    expectations: Sequence[Selector] = ()
    acceptances: Sequence[Acceptance] = ()
    clients: Sequence[tuple[Client, Globs | None]] = ()
    files: Sequence[FileSettings] = ()

    def setting(self, key: str, path: str) -> str | None:
        """From the last [[files]] entry that covers a file and has the key."""
        values = (getattr(entry, key) for entry in reversed(self.files) if path in entry.files)
        return next(filter(None, values), None)

    def excludes(self, path: str) -> bool:
        return self.exclude is not None and path in self.exclude
