"""The inputs of the Action."""

import os
from typing import NamedTuple

from cardlint.config.settings import Options
from cardlint.model.findings import LEVELS, Level
from cardlint.model.values import UsageError
from cardlint.model.wording import listed, quote


class Inputs(NamedTuple):
    """action.yml passes each input in the variable CARDLINT_<NAME>. docs/action.md says what each one means."""

    paths: list[str]
    working_directory: str
    base: str
    config: str
    fail_on: Level | None
    only_new: bool
    all_files: bool
    jwks: str
    require_signature: bool
    probe: list[str]
    token: str
    comment: bool
    suggest: bool
    sarif_file: str

    @property
    def options(self) -> Options:
        return Options(
            config=self.config or None,
            jwks=self.jwks or None,
            require_signature=self.require_signature,
            fail_on=self.fail_on,
            only_new=self.only_new,
        )

    @property
    def scope(self) -> list[str]:
        """What tells this step from another use of the Action on the same commit."""
        return [self.working_directory, "\n".join(self.paths), self.config, *self.probe]


def read_inputs() -> Inputs:
    return Inputs(
        paths=_lines("paths"),
        working_directory=_text("working-directory"),
        base=_text("base"),
        config=_text("config"),
        fail_on=_level("fail-on"),
        only_new=_flag("only-new"),
        all_files=_flag("all-files"),
        jwks=_text("jwks"),
        require_signature=_flag("require-signature"),
        probe=_lines("probe"),
        token=_text("token"),
        comment=_flag("comment"),
        suggest=_flag("suggest"),
        sarif_file=_text("sarif-file"),
    )


def _text(name: str) -> str:
    return os.environ.get("CARDLINT_" + name.upper().replace("-", "_"), "").strip()


def _lines(name: str) -> list[str]:
    lines = [line.strip() for line in _text(name).splitlines()]
    return [line for line in dict.fromkeys(lines) if line]


def _flag(name: str) -> bool:
    text = _text(name)
    if text.lower() not in ("", "true", "false"):
        raise UsageError(f"The input {name} is true or false, not {quote(text)}.")
    return text.lower() == "true"


def _level(name: str) -> Level | None:
    text = _text(name)
    if not text:
        return None
    for level in LEVELS:
        if text == level:
            return level
    raise UsageError(f"The input {name} is {listed(LEVELS)}, not {quote(text)}.")
