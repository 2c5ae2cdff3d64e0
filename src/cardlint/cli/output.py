"""Sends a run to stdout and to files, and shows progress."""

import argparse
import os
import sys
import time

from cardlint.model.results import Run
from cardlint.model.values import UsageError
from cardlint.model.wording import listed, quote
from cardlint.reports.formats import FORMATS, render, write_report

_PATIENCE = 0.5  # Seconds before a run counts as long, and between updates.


def destinations(arguments: argparse.Namespace) -> list[tuple[str, str]]:
    """Each --output, as a format and a file."""
    pairs = [(name, file) for name, _, file in (text.partition("=") for text in arguments.output)]
    for name, file in pairs:
        if name not in FORMATS or not file:
            raise UsageError(f"--output takes FORMAT=FILE, with {listed(FORMATS)} as the format, not {quote(name)}.")
    return pairs


def emit(arguments: argparse.Namespace, run: Run) -> bool:
    """Gives the verdict."""
    Progress.clear()
    for name, file in destinations(arguments):
        write_report(name, run, file)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    sys.stdout.writelines(render(arguments.format, run, colour))
    return run.ok


class Progress:
    """One line on a terminal's stderr, once a run has taken long enough to need it."""

    _is_shown = False

    def __init__(self) -> None:
        self._due = time.monotonic() + _PATIENCE

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() > self._due:
            self._due, Progress._is_shown = time.monotonic() + _PATIENCE, True
            print(f"\rChecking file {done + 1:,} of {total:,}", end="", file=sys.stderr, flush=True)

    @classmethod
    def clear(cls) -> None:
        if cls._is_shown:
            cls._is_shown = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
