"""The files through which a step talks to the runner."""

import os
import tempfile
from collections.abc import Mapping


def temporary_folder() -> str:
    """A new folder that lasts until the job ends."""
    return tempfile.mkdtemp(prefix="cardlint-", dir=os.environ.get("RUNNER_TEMP") or None)


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def set_outputs(outputs: Mapping[str, str | int]) -> None:
    """Each value is one line."""
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8", newline="\n") as file:
            file.write(text)
