"""The commands and their options."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from functools import partial

from cardlint import __version__
from cardlint.model.findings import LEVELS
from cardlint.reports.formats import FORMATS

Parser = argparse.ArgumentParser
_A_CARD = "a file, REV:PATH, - for stdin, or a URL"


def _config(parser: Parser) -> None:
    parser.add_argument("--config", metavar="FILE", help="default: the nearest .cardlint.toml or pyproject.toml")


def _clients(parser: Parser) -> None:
    about = "what the client speaks, such as JSONRPC@1.0, or a client's name in the config (repeatable)"
    parser.add_argument("--client", dest="clients", action="append", default=[], metavar="B@V", help=about)


def _needs(parser: Parser) -> None:
    about = "streaming, pushNotifications, extendedAgentCard or an extension's URI (repeatable)"
    parser.add_argument("--needs", action="append", default=[], metavar="NAME", help=about)


def _reporting(parser: Parser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text", help="of the report on stdout (default: text)")
    about = "also write a report to a file, such as sarif=cardlint.sarif (repeatable)"
    parser.add_argument("--output", action="append", default=[], metavar="FORMAT=FILE", help=about)
    parser.add_argument("--fail-on", choices=LEVELS, help="the lowest level that fails (default: error)")
    _config(parser)


def _checking(parser: Parser) -> None:
    _reporting(parser)
    parser.add_argument("--base", metavar="REV", help="compare cards with this commit")
    parser.add_argument("--only-new", action="store_true", help="hide findings that the base has too")
    parser.add_argument("--card", metavar="FILE", help="the card that fixtures are checked against")
    _clients(parser)
    _needs(parser)
    parser.add_argument("--protocol", choices=("1.0", "0.3"), help="0.3 checks cards and traffic as 0.3")
    parser.add_argument("--schema", metavar="FILE", help="your own pinned bundle")
    parser.add_argument("--jwks", metavar="FILE", help="verify signatures with these public keys")
    parser.add_argument("--require-signature", action="store_true", help="a card with no signature is an error")
    parser.add_argument("--fix", action="store_true", help="mend what has one right answer")
    parser.add_argument("--dry-run", action="store_true", help="print the patch of --fix, and write nothing")


def _check(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files, folders, - for stdin, or URLs (default: .)")
    parser.add_argument("--stdin-filename", metavar="NAME", help="the name that gives stdin its form and its config")
    _checking(parser)


def _hook(parser: Parser) -> None:
    parser.add_argument("paths", nargs="*", metavar="FILE")
    _checking(parser)


def _diff(parser: Parser) -> None:
    parser.add_argument("old", metavar="OLD", help=_A_CARD)
    parser.add_argument("new", metavar="NEW", help=_A_CARD)
    _reporting(parser)
    _clients(parser)


def _select(parser: Parser) -> None:
    parser.add_argument("source", metavar="CARD", help=_A_CARD)
    _clients(parser)
    _needs(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    _config(parser)


def _migrate(parser: Parser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE")
    parser.add_argument("--to", choices=("1.0",), help="write a card that is 1.0 only, for a server that speaks 1.0")
    parser.add_argument("--drop-signatures", action="store_true", help="migrate a signed card, removing its signatures")
    parser.add_argument("--dry-run", action="store_true", help="print the patch, and write nothing")
    _reporting(parser)


def _canonical(parser: Parser) -> None:
    parser.add_argument("source", metavar="CARD", help=_A_CARD)
    parser.add_argument("--form", choices=("spec", "sdk"), default="spec", help="§8.4.1's (default), or the SDKs'")


def _rules(parser: Parser) -> None:
    parser.add_argument("rule", nargs="?", metavar="ID")


COMMANDS: dict[str, tuple[str, Callable[[Parser], None] | None]] = {
    "check": ("check cards and traffic fixtures", _check),
    "hook": ("what pre-commit runs: the files given, deleted cards, and the fixtures of changed cards", _hook),
    "action": ("what the GitHub Action runs", None),
    "diff": ("say what changed between two cards, and whom it breaks", _diff),
    "select": ("print the interface that a client must use", _select),
    "migrate": ("make 0.x cards dual-version, or 1.0 only, in place", _migrate),
    "canonical": ("print the exact bytes to sign", _canonical),
    "rules": ("list the rules, or explain one", _rules),
}


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """Only the command that is asked for gets its parser built."""
    words = list(sys.argv[1:] if argv is None else argv)
    new_parser = partial(Parser, formatter_class=partial(argparse.HelpFormatter, width=100), allow_abbrev=False)
    if not words or words[0] not in COMMANDS:
        parser = new_parser(prog="cardlint", description="Checks A2A Agent Cards and traffic fixtures.")
        parser.add_argument("--version", action="version", version=f"cardlint {__version__}")
        commands = parser.add_subparsers(metavar="COMMAND", required=True)
        for name, (summary, _) in COMMANDS.items():
            commands.add_parser(name, help=summary)
        parser.parse_args(words or ["--help"])
    name, *rest = words
    summary, add_options = COMMANDS[name]
    parser = new_parser(prog=f"cardlint {name}", description=summary[0].upper() + summary[1:] + ".")
    if add_options:
        add_options(parser)
    if name == "hook":
        # pre-commit puts no -- before the names, so a file called -x.json would be taken for an option.
        rest = [
            f"./{word}" if word.startswith("-") and "." in word and os.path.lexists(word) else word for word in rest
        ]
    parse = parser.parse_args if "--" in rest else parser.parse_intermixed_args
    return parse(rest, argparse.Namespace(command=name))
