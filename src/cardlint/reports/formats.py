"""The table of report formats. A renderer is imported only when it is used."""

import importlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from cardlint.model.diagnostics import Details, Run

_MODULES = {
    "text": "text",
    "json": "json_report",
    "github": "annotations",
    "markdown": "markdown",
    "sarif": "sarif",
    "junit": "junit",
}
FORMATS = tuple(_MODULES)


class Style(NamedTuple):
    """How a report for people should read."""

    colour: bool = False
    verbose: bool = False
    statistics: bool = False


_PLAIN = Style()


def details_for(formats: Collection[str]) -> Details:
    """The costly parts of a report that these formats show."""
    return Details(
        schema_errors="json" in formats,
        evidence="json" in formats or "markdown" in formats,
        replacements="sarif" in formats,
        patches="markdown" in formats,
    )


def render(name: str, run: Run, style: Style = _PLAIN) -> Iterator[str]:
    module = importlib.import_module(f"cardlint.reports.{_MODULES[name]}")
    parts: Iterator[str] = module.render(run, style.colour) if name == "text" else module.render(run)
    return parts
