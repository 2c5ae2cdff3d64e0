"""The table of report formats. A renderer is imported only when it is used."""

import importlib
from collections.abc import Callable, Collection, Iterator

from cardlint.model.diagnostics import Details, Run
from cardlint.reports.style import Style

_MODULES = {
    "text": "text",
    "json": "json_report",
    "github": "annotations",
    "markdown": "markdown",
    "sarif": "sarif",
    "junit": "junit",
}
FORMATS = tuple(_MODULES)
_DEFAULT_STYLE = Style()


def details_for(formats: Collection[str]) -> Details:
    """The costly parts of a report that these formats show."""
    return Details(
        schema_errors="json" in formats,
        evidence="json" in formats or "markdown" in formats,
        replacements="sarif" in formats,
        fingerprints="sarif" in formats,
        patches="markdown" in formats,
    )


def render(name: str, run: Run, style: Style = _DEFAULT_STYLE) -> Iterator[str]:
    """A report in the named format, in pieces."""
    module = importlib.import_module(f"cardlint.reports.{_MODULES[name]}")
    renderer: Callable[[Run, Style], Iterator[str]] = module.render
    return renderer(run, style)
