"""Finds the config file: the nearest one, from the working directory up to the repository's root."""

import os
from collections.abc import Callable

from cardlint.config.merge import merge
from cardlint.config.paths import repository_root, upwards
from cardlint.config.settings import Options, Settings
from cardlint.model.values import UsageError

OWN_FILE = ".cardlint.toml"
SHARED_FILE = "pyproject.toml"


def config_candidates(options: Options) -> list[str]:
    """The files that could be the config, in the order in which they are tried."""
    if options.config:
        return [os.path.abspath(options.config)]
    return [os.path.join(folder, name) for folder in upwards(os.getcwd()) for name in (OWN_FILE, SHARED_FILE)]


def load_settings(options: Options, read: Callable[[str], bytes | None]) -> Settings:
    """`read` gives a file's bytes, or None if there is no such file."""
    for path in config_candidates(options):
        data = read(path)
        if data is None and options.config:
            raise UsageError(f"There is no config file {options.config}.")
        if data is None or (path.endswith(SHARED_FILE) and b"cardlint" not in data and not options.config):
            continue
        from cardlint.config.parse import parse_table

        try:
            table = parse_table(path, data)
            if table is None and options.config:
                raise UsageError("It has no [tool.cardlint] table.")
            if table is not None:
                return merge(table, options, config_path=path, folder=os.path.dirname(path))
        except UsageError as error:
            raise UsageError(f"{os.path.relpath(path)}: {error}") from None
    return settings_without_config(options)


def settings_without_config(options: Options) -> Settings:
    return merge({}, options, config_path=None, folder=repository_root(os.getcwd()) or os.getcwd())
