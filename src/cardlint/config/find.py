"""Finds the config file: the nearest one, from a folder up to the repository's root."""

import os
from collections.abc import Callable, Iterator

from cardlint.config.model import Config

NAMES = (".cardlint.toml", "pyproject.toml")


def upwards(folder: str) -> Iterator[str]:
    """A folder and those above it, ending with the repository's root if it is in one."""
    while True:
        yield folder
        if os.path.lexists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            return
        folder = os.path.dirname(folder)


def repository_root(folder: str) -> str | None:
    *_, last = upwards(folder)
    return last if os.path.lexists(os.path.join(last, ".git")) else None


def load_config(given: str | None, read: Callable[[str], bytes]) -> Config:
    """`read` gives a file's bytes, or raises UsageError."""
    nearby = (os.path.join(folder, name) for folder in upwards(os.getcwd()) for name in NAMES)
    for path in [os.path.abspath(given)] if given else filter(os.path.lexists, nearby):
        data = read(path)
        if given or path.endswith(NAMES[0]) or b"cardlint" in data:
            from cardlint.config.parse import parse_config

            if config := parse_config(path, data, must_be_there=bool(given)):
                return config
    return Config(folder=repository_root(os.getcwd()) or os.getcwd())
