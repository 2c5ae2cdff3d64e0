"""The config file and the command's options, merged once. Each stage of the pipeline gets only its own part."""

import os
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from cardlint.config.paths import Globs, is_test_file
from cardlint.model.findings import Level
from cardlint.model.values import Object
from cardlint.readers.registry import is_candidate, is_source
from cardlint.spec.clients import Client

Levels = Mapping[str, Level | None]
"""A level for each rule or kind of change that the config names. None turns it off."""


class Options(NamedTuple):
    """What the command line, the Action's inputs or the Python API ask for. Each overrides the config."""

    config: str | None = None
    cards: Sequence[str] = ()
    clients: Sequence[str] = ()
    needs: Sequence[str] = ()
    protocol: str | None = None
    schema: str | None = None
    jwks: str | None = None
    require_signature: bool = False
    fail_on: Level | None = None
    only_new: bool = False


class PathSetting(NamedTuple):
    """The values that [[files]] entries give one key."""

    entries: Sequence[tuple[Globs, str | bool]] = ()

    def value_for(self, path: str) -> str | bool | None:
        """The last entry that covers the path wins."""
        for files, value in reversed(self.entries):
            if path in files:
                return value
        return None

    def text_for(self, path: str) -> str | None:
        value = self.value_for(path)
        return value if isinstance(value, str) else None


class ReadSettings(NamedTuple):
    """Which files are read, and what fills their placeholders."""

    folder: str = ""
    exclude: Globs | None = None
    pins: Collection[str] = ()
    """The config names each of these, so they are read even in an excluded folder such as vendor/."""
    reads_source: bool = True
    source_by_path: PathSetting = PathSetting()
    variables: Mapping[str, str] = MappingProxyType({})

    def reason_to_skip(self, path: str) -> str | None:
        if not is_candidate(path):
            return "not a file type that is read"
        if self.exclude and path in self.exclude and path not in self.pins:
            return "excluded in the config"
        if not is_source(path):
            return None
        is_wanted = self.source_by_path.value_for(path)
        if is_wanted:
            return None
        if is_wanted is False or not self.reads_source:
            return "source code is turned off in the config"
        if is_test_file(path.removeprefix(os.path.join(self.folder, ""))):
            return "test code, which is read only with source = true under [[files]]"
        return None


class ConfiguredClient(NamedTuple):
    client: Client
    cards: Globs | None = None
    """The cards that must serve it. None means all of the repository's own."""


class CheckSettings(NamedTuple):
    """What the rules hold a document to."""

    protocol: str = "1.0"
    schema: str | None = None
    jwks: str | None = None
    require_signature: bool = False
    internal_hosts: Sequence[str] = ()
    cards: Sequence[str] = ()
    """From --card."""
    asked_clients: tuple[Client, ...] = ()
    """From --client and --needs."""
    configured_clients: Sequence[ConfiguredClient] = ()
    """The clients of the repository's own cards. --client replaces them."""
    clients_by_name: Mapping[str, Client] = MappingProxyType({})
    protocol_by_path: PathSetting = PathSetting()
    card_by_path: PathSetting = PathSetting()
    skill_by_path: PathSetting = PathSetting()
    client_by_path: PathSetting = PathSetting()


class Selector(NamedTuple):
    """Picks the findings of one rule. A pointer takes in what lies under it, and `*` stands for any one step."""

    rule: str
    files: Globs | None = None
    pointer: str = ""

    def covers(self, path: str) -> bool:
        return self.files is None or path in self.files


class FindingPolicy(NamedTuple):
    """Which findings count, and at which level."""

    levels: Levels = MappingProxyType({})
    ignores: Sequence[Selector] = ()
    expectations: Sequence[Selector] = ()
    only_new: bool = False


class Acceptance(NamedTuple):
    id: str
    files: Globs | None
    reason: str


class ChangePolicy(NamedTuple):
    """Which changes count, at which level, and where a user can accept one."""

    config_path: str = ".cardlint.toml"
    """The config file, or the one to create if there is none."""
    levels: Levels = MappingProxyType({})
    acceptances: Sequence[Acceptance] = ()


class Dependency(NamedTuple):
    """Another team's agent that we call. `file` is our pinned copy of its card."""

    url: str
    file: str
    client: Client | None = None


class Settings(NamedTuple):
    """All paths are absolute."""

    options: Options = Options()
    config_path: str | None = None
    table: Object = MappingProxyType({})  # type: ignore[assignment]
    """The config as it is written."""
    folder: str = ""
    """The config's folder, or else the repository's root."""
    fail_on: Level = "error"
    reading: ReadSettings = ReadSettings()
    checking: CheckSettings = CheckSettings()
    findings: FindingPolicy = FindingPolicy()
    changes: ChangePolicy = ChangePolicy()
    dependencies: Mapping[str, Dependency] = MappingProxyType({})
    """By the path of the pinned file."""

    @property
    def own_files(self) -> list[str]:
        """The config, and the schema and key set that are in force."""
        return [path for path in (self.config_path, self.checking.schema, self.checking.jwks) if path]
