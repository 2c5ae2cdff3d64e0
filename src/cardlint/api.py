"""Checks a card or a fixture that a program holds in memory, with the same engine as the command."""

import json
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from cardlint.config.find import load_config
from cardlint.config.model import Config
from cardlint.model.findings import Level
from cardlint.model.results import Run
from cardlint.model.values import UsageError
from cardlint.pipeline.job import Given, Job
from cardlint.pipeline.run import run
from cardlint.reports.formats import render
from cardlint.workspace.files import Files

__all__ = ["Finding", "Result", "UsageError", "check"]

File = str | os.PathLike[str]


class Finding(NamedTuple):
    rule: str
    level: str
    layer: str
    path: str
    line: int
    column: int
    message: str


class Result:
    """True when the check passed. Its `str` is the text report, so `assert result, result` explains itself."""

    def __init__(self, outcome: Run) -> None:
        self._outcome = outcome
        self.ok = outcome.ok
        self.findings = [
            Finding(one.rule.id, one.level, one.rule.layer, one.path, one.place.line, one.place.column, one.message)
            for report in outcome.reports
            for one in report.problems
        ]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "".join(render("text", self._outcome))


def check(
    document: Any,
    *,
    name: str = "document.json",
    card: File | None = None,
    clients: Iterable[str] = (),
    needs: Iterable[str] = (),
    protocol: str | None = None,
    fail_on: Level | None = None,
    config: File | None = None,
) -> Result:
    """Checks a JSON value, or JSON text as `str` or `bytes`. docs/commands.md describes the options.

    No config file is read unless one is named. Raises UsageError where the command would exit with 2.
    """
    if protocol not in (None, "1.0", "0.3") or fail_on not in (None, "error", "warning", "note"):
        raise UsageError('protocol is "1.0" or "0.3", and fail_on is "error", "warning" or "note".')
    try:
        text = document if isinstance(document, str | bytes) else json.dumps(document, indent=2, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"The document is not JSON: {error}. Convert it to dicts and lists first.") from None
    job = Job(
        load_config(os.fspath(config), Files().read) if config else Config(),
        given=[Given(name, text if isinstance(text, bytes) else text.encode(errors="backslashreplace"))],
        list_folder=lambda _: (),  # A value in memory has no folder in which to look for its card.
        card=os.path.abspath(card) if card else None,
        clients=list(clients),
        needs=list(needs),
        protocol=protocol,
        fail_on=fail_on,
    )
    return Result(run(job))
