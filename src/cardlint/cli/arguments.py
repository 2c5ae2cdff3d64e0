"""The table of commands. Only the command that is asked for is imported."""

import argparse
import importlib
import os
from collections.abc import Sequence
from functools import partial
from typing import NoReturn, Protocol, cast

from cardlint import __version__

COMMANDS = {
    "check": "check cards and traffic fixtures",
    "init": "set up the hook, the workflow and a config for this repository",
    "show": "print every card that cardlint finds, as it reads it",
    "diff": "say what changed between two cards, and whom it breaks",
    "probe": "hold a running agent to its card, without running the agent",
    "deps": "tell whether the agents that we call still serve us",
    "select": "print the interface that a client must use",
    "migrate": "upgrade 0.x cards in place",
    "canonical": "print the exact bytes to sign",
    "rules": "list the rules, or explain one",
    "hook": "what pre-commit runs: the files given, deleted cards, and the fixtures of changed cards",
    "action": "what the GitHub Action runs",
}

_new_parser = partial(
    argparse.ArgumentParser, formatter_class=partial(argparse.HelpFormatter, width=100), allow_abbrev=False
)


class Command(Protocol):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...

    def run(self, arguments: argparse.Namespace) -> bool: ...


def parse_arguments(words: Sequence[str]) -> tuple[Command, argparse.Namespace]:
    if not words or words[0] not in COMMANDS:
        _exit_with_overview(words)
    name, *rest = words
    command = cast(Command, importlib.import_module(f"cardlint.cli.commands.{name}"))
    summary = COMMANDS[name]
    parser = _new_parser(prog=f"cardlint {name}", description=f"{summary[0].upper()}{summary[1:]}.")
    command.add_arguments(parser)
    if name == "hook":
        rest = [f"./{word}" if _is_file_that_looks_like_an_option(word) else word for word in rest]
    arguments, left_over = parser.parse_known_args(rest)
    if left_over:  # There may be options between the paths. Parsing for that is slower, so it comes second.
        arguments = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    return command, arguments


def _is_file_that_looks_like_an_option(word: str) -> bool:
    """pre-commit puts no -- before the names of files."""
    return word.startswith("-") and "." in word and os.path.lexists(word)


def _exit_with_overview(words: Sequence[str]) -> NoReturn:
    parser = _new_parser(prog="cardlint", description="Guards A2A Agent Cards and traffic fixtures.")
    parser.add_argument("--version", action="version", version=f"cardlint {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(words or ["--help"])
    parser.error("the command must come first")
