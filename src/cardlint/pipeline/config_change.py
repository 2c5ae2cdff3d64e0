"""Tells whether a commit changes the config, and says what the new one hides or accepts."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardlint.config.load import SHARED_FILE, config_candidates, load_settings, settings_without_config
from cardlint.config.paths import route_to
from cardlint.config.settings import Options, Settings
from cardlint.model.findings import LEVELS
from cardlint.model.values import Json, Object, UsageError
from cardlint.model.wording import quote, some
from cardlint.workspace.base import Base
from cardlint.workspace.tree import read_optional


class ConfigChange(NamedTuple):
    previous: Settings
    has_changed: bool
    """Whether the config, or a key set or schema in force, is not as it was."""


def find_config_change(settings: Settings, base: Base) -> ConfigChange:
    change = _change_since(base, settings)
    if base.last_commit and not change.has_changed:
        return change._replace(has_changed=_change_since(base.last_commit, settings).has_changed)
    return change


def _change_since(base: Base, settings: Settings) -> ConfigChange:
    touched = [path for path in config_candidates(settings.options) if _is_touched(path, base)]
    has_changed = any(_is_touched(path, base) for path in settings.own_files if not path.endswith(SHARED_FILE))
    if settings.config_path not in touched and not _may_have_been_config(base, touched):
        return ConfigChange(previous=settings, has_changed=has_changed)
    try:
        options = Options(config=settings.options.config)
        previous = load_settings(options, read=lambda path: read_optional(base.tree, path))
    except UsageError:  # The base had no such config, or one that does not load, so it excluded nothing.
        previous = settings_without_config(Options())
    is_same = previous.table == settings.table and (previous.folder == settings.folder or not settings.table)
    return ConfigChange(previous=previous, has_changed=has_changed or not is_same)


def _is_touched(path: str, base: Base) -> bool:
    """Whether the file changed, or a link that leads to it."""
    return path in base.changed or (os.path.exists(path) and any(step in base.changed for step in route_to(path)))


def _may_have_been_config(base: Base, touched: Sequence[str]) -> bool:
    shared = [path for path in touched if path.endswith(SHARED_FILE)]
    return len(shared) < len(touched) or bool(base.files_with(["cardlint"], shared))


def describe_change(previous: Object, current: Object) -> list[str]:
    """One sentence for each way in which the config now lets more through."""
    lead = "The config, or a key set or schema that it uses, has changed, so every file is checked."
    return [lead, *(f"The config now {effect}." for effect in _loosenings(previous, current))]


def _loosenings(previous: Object, current: Object) -> Iterator[str]:
    def added(key: str) -> list[Json]:
        known = set(map(repr, previous.get(key, ())))
        return [item for item in current.get(key, ()) if repr(item) not in known]

    def became(key: str, value: Json) -> bool:
        return bool(current.get(key) == value != previous.get(key))

    if added("exclude"):
        yield f"excludes {some(added('exclude'))}"
    for entry in added("accept"):
        yield f"accepts the change {quote(entry['id'])}{_where(entry)}"
    for entry in (*added("ignore"), *added("expect")):
        yield f"hides {entry['rule']}{_where(entry)}"
    for table in ("rules", "changes"):
        for name in {**previous.get(table, {}), **current.get(table, {})}:
            level = current.get(table, {}).get(name)
            if level not in (previous.get(table, {}).get(name), "error"):
                yield f"turns {name} off" if level == "off" else f"sets {name} to {level or 'its default level'}"
    for entry in added("depends"):
        yield f"treats {quote(entry['file'])} as another team's card"
    for entry in added("files"):
        if entry.get("source") is False:
            yield f"reads no source code in {some(entry['paths'])}"
        if entry.get("protocol") == "0.3":
            yield f"checks {some(entry['paths'])} as A2A 0.3"
    if added("internal-hosts"):
        yield f"allows private and http URLs on {some(added('internal-hosts'))}"
    if became("source", False):
        yield "reads no source code"
    if became("only-new", True):
        yield "hides the findings that the base has too"
    if became("protocol", "0.3"):
        yield "checks everything as A2A 0.3"
    if LEVELS.index(current.get("fail-on", "error")) < LEVELS.index(previous.get("fail-on", "error")):
        yield f"fails only on the level {current.get('fail-on', 'error')}"
    if previous.get("require-signature") and not current.get("require-signature"):
        yield "lets a card go unsigned"
    for key, what in (("jwks", "key set"), ("schema", "schema")):
        if previous.get(key) and previous[key] != current.get(key):
            yield f"no longer uses the {what} {quote(previous[key])}"
    for name, client in previous.get("clients", {}).items():
        if current.get("clients", {}).get(name) != client:
            verb = "changes" if name in current.get("clients", {}) else "drops"
            yield f"{verb} the client {quote(name)}"


def _where(entry: Object) -> str:
    pointer = f" at {quote(entry['pointer'])}" if entry.get("pointer") else ""
    return pointer + (f" in {quote(entry['file'])}" if entry.get("file") else "")
