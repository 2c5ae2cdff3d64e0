"""Tells the first of the runs over which pre-commit splits a long list of files.

Each of those runs sees the same deleted cards and the same change to the config, and only one should report them.
"""

import os
import time
import zlib
from collections.abc import Sequence

from cardlint.workspace.base import Base

_MARKER = "cardlint-batch"
_LIFETIME = 600  # Seconds. Process ids repeat, in containers above all.


def claim_first_batch(base: Base, *, options: str, files: Sequence[str]) -> bool:
    """False only if the same pre-commit process has just run us, on the same change, with other files."""
    if not os.environ.get("PRE_COMMIT"):
        return True
    whole = _digest((os.getppid(), os.getcwd(), options, base.commit, base.changed))
    batch = _digest(files)
    git_folder = os.fsdecode(base.repository.run("rev-parse", "--absolute-git-dir").rstrip(b"\r\n"))
    marker = os.path.join(git_folder, _MARKER)
    try:
        if os.path.exists(marker) and time.time() - os.path.getmtime(marker) < _LIFETIME:
            with open(marker, encoding="ascii", errors="replace") as file:
                claimed_whole, _, claimed_batch = file.read().partition(" ")
            if claimed_whole == whole:
                return claimed_batch == batch
        with open(marker, "w", encoding="ascii") as file:
            file.write(f"{whole} {batch}")
    except OSError:  # A read-only repository gets the report once for each batch.
        pass
    return True


def _digest(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()):08x}"
