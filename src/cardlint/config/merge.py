"""Turns a checked config table and the command's options into Settings."""

import os
from collections.abc import Mapping, Sequence

from cardlint.config.paths import Globs, is_within, repository_root
from cardlint.config.settings import (
    Acceptance,
    ChangePolicy,
    CheckSettings,
    ConfiguredClient,
    Dependency,
    FindingPolicy,
    Levels,
    Options,
    PathSetting,
    ReadSettings,
    Selector,
    Settings,
)
from cardlint.model.values import Object, UsageError
from cardlint.model.wording import did_you_mean, quote
from cardlint.spec.clients import Client, parse_binding_version, parse_need


def merge(table: Object, options: Options, *, config_path: str | None, folder: str) -> Settings:
    clients = {name: _client(name, entry) for name, entry in table.get("clients", {}).items()}
    dependencies = _dependencies(table.get("depends", ()), clients=clients, folder=folder)
    return Settings(
        options=options,
        config_path=config_path,
        table=table,
        folder=folder,
        fail_on=options.fail_on or table.get("fail-on", "error"),
        reading=ReadSettings(
            folder=folder,
            exclude=_globs(table.get("exclude"), folder),
            pins=frozenset(dependencies),
            reads_source=table.get("source", True),
            source_by_path=_by_path(table, "source", folder),
            variables=table.get("vars", {}),
        ),
        checking=_check_settings(table, options, clients=clients, folder=folder),
        findings=FindingPolicy(
            levels=_levels(table.get("rules", {})),
            ignores=[_selector(entry, folder) for entry in table.get("ignore", ())],
            expectations=[_selector(entry, folder) for entry in table.get("expect", ())],
            only_new=options.only_new or table.get("only-new", False),
        ),
        changes=ChangePolicy(
            config_path=config_path or os.path.join(folder, ".cardlint.toml"),
            levels=_levels(table.get("changes", {})),
            acceptances=[
                Acceptance(id=entry["id"], files=_globs(entry.get("file"), folder), reason=entry["reason"])
                for entry in table.get("accept", ())
            ],
        ),
        dependencies=dependencies,
    )


def _check_settings(table: Object, options: Options, *, clients: Mapping[str, Client], folder: str) -> CheckSettings:
    for entry in table.get("files", ()):
        if "client" in entry:
            _named_client(entry["client"], clients)
    # A client of someone else's agent is not held against our own cards, unless it names some.
    callers = {entry.get("client") for entry in table.get("depends", ())}
    own_clients = [
        ConfiguredClient(client=clients[name], cards=_globs(entry.get("cards"), folder))
        for name, entry in table.get("clients", {}).items()
        if name not in callers or entry.get("cards")
    ]
    card_entries = _by_path(table, "card", folder).entries
    return CheckSettings(
        protocol=options.protocol or table.get("protocol", "1.0"),
        schema=_file(options.schema, os.getcwd()) or _file(table.get("schema"), folder),
        jwks=_file(options.jwks, os.getcwd()) or _file(table.get("jwks"), folder),
        require_signature=options.require_signature or table.get("require-signature", False),
        internal_hosts=tuple(table.get("internal-hosts", ())),
        cards=[_path(name, os.getcwd()) for name in options.cards],
        asked_clients=_asked_clients(options, clients),
        configured_clients=() if options.clients else own_clients,
        clients_by_name=clients,
        protocol_by_path=PathSetting() if options.protocol else _by_path(table, "protocol", folder),
        card_by_path=PathSetting([(files, _path(str(name), folder)) for files, name in card_entries]),
        skill_by_path=_by_path(table, "skill", folder),
        client_by_path=PathSetting() if options.clients else _by_path(table, "client", folder),
    )


def _path(name: str, folder: str) -> str:
    if name.lower().startswith(("http://", "https://")):
        raise UsageError(
            f"{quote(name)} is a URL, and a card, key set or schema that a run depends on must be a file. Save it in "
            "the repository, and name that file."
        )
    if "\0" in name:
        raise UsageError(f"{quote(name)} cannot be the name of a file.")
    return os.path.normpath(os.path.join(folder, name))


def _file(name: str | None, folder: str) -> str | None:
    return _path(name, folder) if name else None


def _globs(patterns: Sequence[str] | str | None, folder: str) -> Globs | None:
    if not patterns:
        return None
    return Globs([patterns] if isinstance(patterns, str) else patterns, folder)


def _by_path(table: Object, key: str, folder: str) -> PathSetting:
    entries = [entry for entry in table.get("files", ()) if entry.get(key, "") != ""]
    return PathSetting([(Globs(entry["paths"], folder), entry[key]) for entry in entries])


def _levels(written: Object) -> Levels:
    return {name: None if level == "off" else level for name, level in written.items()}


def _selector(entry: Object, folder: str) -> Selector:
    pointer = entry.get("pointer", "")
    if pointer and not pointer.startswith("/"):
        raise UsageError(f'The pointer {quote(pointer)} must start with "/", as in "/skills/0/tags".')
    return Selector(rule=entry["rule"], files=_globs(entry.get("file"), folder), pointer=pointer)


def _client(name: str, entry: Object) -> Client:
    return Client(
        name=name,
        supports=tuple(map(parse_binding_version, entry["supports"])),
        needs=tuple(map(parse_need, entry.get("needs", ()))),
        skills=tuple(entry["skills"]) if "skills" in entry else None,
        schemes=tuple(entry["schemes"]) if "schemes" in entry else None,
    )


def _named_client(name: str, clients: Mapping[str, Client], *, advice: str = "Add it under [clients].") -> Client:
    if name not in clients:
        raise UsageError(f"The config has no client {quote(name)}.{did_you_mean(name, clients) or ' ' + advice}")
    return clients[name]


def _asked_clients(options: Options, clients: Mapping[str, Client]) -> tuple[Client, ...]:
    """All the bindings given with --client are one client's. A --client with no @ names one in the config."""
    names = [text for text in options.clients if text in clients or "@" not in text]
    advice = "Write a binding and version, such as JSONRPC@1.0."
    named = tuple(_named_client(name, clients, advice=advice) for name in names)
    supports = tuple(parse_binding_version(text) for text in options.clients if text not in names)
    if not supports and not options.needs:
        return named
    return (Client(name="", supports=supports, needs=tuple(map(parse_need, options.needs))), *named)


def _dependencies(entries: Sequence[Object], *, clients: Mapping[str, Client], folder: str) -> dict[str, Dependency]:
    dependencies: dict[str, Dependency] = {}
    for entry in entries:
        file = _path(entry["file"], folder)
        root = repository_root(folder) or folder
        if not is_within(file, root) or ".git" in file.removeprefix(root).lower().split(os.sep):
            raise UsageError(f"The pinned file {quote(entry['file'])} must lie inside the repository.")
        if file in dependencies:
            raise UsageError(f"Two entries in depends pin {quote(entry['file'])}. Give each its own file.")
        if not entry["url"].lower().startswith(("http://", "https://")):
            raise UsageError(f"{quote(entry['url'])} in depends is not a URL. Write it as https://host.")
        client = _named_client(entry["client"], clients) if "client" in entry else None
        dependencies[file] = Dependency(url=entry["url"], file=file, client=client)
    return dependencies
