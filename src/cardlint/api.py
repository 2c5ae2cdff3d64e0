"""Checks a card or a fixture that a program holds in memory, with the same pipeline as the command."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from cardlint.config.load import load_settings, settings_without_config
from cardlint.config.settings import Options
from cardlint.model.diagnostics import Run
from cardlint.model.findings import LEVELS, Level
from cardlint.model.values import UsageError
from cardlint.pipeline.request import Request
from cardlint.pipeline.run import run
from cardlint.reports.formats import render
from cardlint.workspace.disk import DiskTree, NamedFilesOnly
from cardlint.workspace.given import Given
from cardlint.workspace.tree import read_optional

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
    """True when the check passed. Its `str` is the text report, so `assert result, str(result)` explains itself."""

    def __init__(self, outcome: Run) -> None:
        self._outcome = outcome
        self.ok = outcome.ok
        self.findings = [
            Finding(
                rule=found.code,
                level=found.level,
                layer=found.layer,
                path=found.path,
                line=found.place.line,
                column=found.place.column,
                message=found.message,
            )
            for report in outcome.reports
            for found in report.findings
        ]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "".join(render("text", self._outcome))


def check(
    document: Any,
    *,
    name: str = "document.json",
    card: File | Mapping[str, Any] | None = None,
    clients: Iterable[str] = (),
    needs: Iterable[str] = (),
    protocol: str | None = None,
    fail_on: Level | None = None,
    config: File | None = None,
) -> Result:
    """Checks a JSON value, or text as `str` or `bytes`. `card` is a fixture's card, as a path or a JSON value.

    No config file is read unless one is named. Raises UsageError where the command would exit with 2.
    """
    if protocol not in (None, "1.0", "0.3") or fail_on not in (None, *LEVELS):
        raise UsageError('protocol is "1.0" or "0.3", and fail_on is "error", "warning" or "note".')
    card_files, card_values = [], []
    if isinstance(card, str | os.PathLike):
        card_files.append(os.fspath(card))
    elif card is not None:
        card_values.append(Given(name="the card", data=_as_bytes(card, what="The card")))
    options = Options(
        config=os.fspath(config) if config else None,
        cards=card_files,
        clients=list(clients),
        needs=list(needs),
        protocol=protocol,
        fail_on=fail_on,
    )
    if config:
        settings = load_settings(options, read=partial(read_optional, DiskTree()))
    else:
        settings = settings_without_config(options)
    given = Given(name=name, data=_as_bytes(document, what="The document"))
    return Result(run(settings, Request(tree=NamedFilesOnly(), given=[given], given_cards=card_values)))


def _as_bytes(value: Any, *, what: str) -> bytes:
    if isinstance(value, bytes):
        return value
    try:
        text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"{what} is not JSON: {error}. Convert it to dicts and lists first.") from None
    return text.encode(errors="backslashreplace")
