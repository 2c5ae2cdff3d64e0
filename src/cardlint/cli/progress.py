"""One line of progress on a terminal's stderr, once a run has taken long enough to need it."""

import sys
import time

from cardlint.model.progress import Watcher

PATIENCE = 0.5  # Seconds before a run counts as long, and between updates.
_ERASE_LINE = "\r\x1b[K"


class _Line:
    is_shown = False


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        _Line.is_shown = True
        print(_ERASE_LINE + text, end="", file=sys.stderr, flush=True)


def clear_progress() -> None:
    if _Line.is_shown:
        _Line.is_shown = False
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)


def progress_counter(noun: str) -> Watcher | None:
    """A function to call with how many things are done, and their total. None when no one is watching."""
    if not sys.stderr.isatty():
        return None
    due = time.monotonic() + PATIENCE

    def count(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + PATIENCE
            show_progress(f"Checking {noun} {done + 1:,} of {total:,}")

    return count
