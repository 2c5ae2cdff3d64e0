"""Sends the outcome of a run to stdout and to files."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable

from cardlint.cli.progress import clear_progress
from cardlint.config.settings import Settings
from cardlint.model.diagnostics import Details, Run
from cardlint.model.values import UsageError
from cardlint.model.wording import listed, quote
from cardlint.pipeline.inputs import require_not_an_input
from cardlint.reports.formats import FORMATS, details_for, render
from cardlint.reports.style import Style


class Output:
    """Where a command's report goes. Make it before the run, so that a bad --output stops the run from starting."""

    def __init__(
        self, arguments: Namespace, settings: Settings, *, inputs: Iterable[str] = (), offers_init: bool = False
    ) -> None:
        """`inputs` are the files that the user named. No report is written over one."""
        self._format: str = arguments.format
        self._style = Style(verbose=arguments.verbose, statistics=arguments.statistics, offers_init=offers_init)
        self._files = [_destination(text) for text in arguments.output]
        stored = {(name, path) for name, path in self._files if os.path.isfile(path) or not os.path.exists(path)}
        if len(stored) > len({path for _, path in stored}):
            raise UsageError("--output names one file for two formats. Give each its own.")
        named = [*inputs, *settings.own_files, *settings.checking.cards]
        for _, path in self._files:
            require_not_an_input(path, named)

    @property
    def details(self) -> Details:
        return details_for({self._format, *(name for name, _ in self._files)})

    @property
    def is_only_text(self) -> bool:
        return self._format == "text" and not self._files

    def emit(self, run: Run) -> bool:
        """Writes the reports, and says whether the run passed."""
        clear_progress()
        if self._files:
            from cardlint.workspace.write import write_files

            write_files({path: "".join(render(name, run, self._style)).encode() for name, path in self._files})
        has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        sys.stdout.writelines(render(self._format, run, self._style._replace(colour=has_colour)))
        return run.ok


def _destination(text: str) -> tuple[str, str]:
    name, _, file = text.partition("=")
    if name not in FORMATS or not file:
        raise UsageError(f"--output takes FORMAT=FILE, with {listed(FORMATS)} as the format, not {quote(name)}.")
    return name, os.path.abspath(file)
