"""The formats by name. A renderer is imported only when it is used."""

import importlib
import os
from collections.abc import Collection, Iterator
from typing import Any

from cardlint.model.results import Run

_MODULES = {
    "text": "text",
    "json": "json_report",
    "github": "annotations",
    "markdown": "markdown",
    "sarif": "sarif",
    "junit": "junit",
}
FORMATS = tuple(_MODULES)


def extras(formats: Collection[str]) -> dict[str, Any]:
    """The costly parts of a report that these formats show, as fields of a job."""
    return {
        "wants_schema_errors": "json" in formats,
        "replacements": "sarif" in formats,
        "patches": "markdown" in formats,
    }


def render(name: str, run: Run, colour: bool = False) -> Iterator[str]:
    module = importlib.import_module(f"cardlint.reports.{_MODULES[name]}")
    parts: Iterator[str] = module.render(run, colour) if name == "text" else module.render(run)
    return parts


def write_report(name: str, run: Run, path: str) -> None:
    text = "".join(render(name, run))
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(path, "w", encoding="utf-8", newline="\n") as file:
        file.write(text)
