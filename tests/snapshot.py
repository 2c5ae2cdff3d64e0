"""Compares output with a reviewed copy under tests/snapshots/."""

import os
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "snapshots"


def assert_matches_snapshot(name, output):
    """With UPDATE_SNAPSHOTS=1 the copy is written instead. Read its diff before you commit it."""
    path = FOLDER / name
    if os.environ.get("UPDATE_SNAPSHOTS") == "1":
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(output.encode())
    assert path.exists(), f"There is no snapshot {name}. Run the test with UPDATE_SNAPSHOTS=1, and read the result."
    assert output == path.read_bytes().decode()
