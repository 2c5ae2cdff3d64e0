"""The options that several commands share, and the settings that they give."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Literal

from cardlint.config.load import load_settings
from cardlint.config.settings import Options, Settings
from cardlint.model.findings import LEVELS
from cardlint.reports.formats import FORMATS
from cardlint.workspace.tree import Tree, read_optional

A_CARD = "a file, FILE#ANCHOR, REV:PATH, - for stdin, or a URL"


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="default: the nearest .cardlint.toml or pyproject.toml")


def add_client(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--client",
        dest="clients",
        action="append",
        default=[],
        metavar="B@V",
        help="what the client speaks, such as JSONRPC@1.0, or a client's name in the config (repeatable)",
    )
    parser.add_argument(
        "--needs",
        action="append",
        default=[],
        metavar="NAME",
        help="streaming, pushNotifications, extendedAgentCard or an extension's URI (repeatable)",
    )


def add_protocol(parser: ArgumentParser) -> None:
    parser.add_argument("--protocol", choices=("1.0", "0.3"), help="0.3 asks for and checks everything as A2A 0.3")


def add_header_env(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--header-env",
        action="append",
        default=[],
        metavar="NAME=VAR",
        help="send the header NAME to the URL, with the value of the environment variable VAR (repeatable)",
    )


def add_reporting(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text", help="of the report on stdout (default: text)")
    parser.add_argument(
        "--output",
        action="append",
        default=[],
        metavar="FORMAT=FILE",
        help="also write a report to a file, such as sarif=cardlint.sarif (repeatable)",
    )
    parser.add_argument("--fail-on", choices=LEVELS, help="the lowest level that fails (default: error)")
    parser.add_argument("--verbose", action="store_true", help="show every finding, and fold no repeats")
    parser.add_argument("--statistics", action="store_true", help="count the findings by rule")
    add_config(parser)


def add_checking(parser: ArgumentParser) -> None:
    """The options of `check` and `hook`."""
    add_reporting(parser)
    parser.add_argument("--base", metavar="REV", help="compare cards with this commit")
    parser.add_argument("--only-new", action="store_true", help="hide findings that the base has too")
    parser.add_argument(
        "--card",
        dest="cards",
        action="append",
        default=[],
        metavar="FILE",
        help="the card that fixtures are checked against (repeatable)",
    )
    add_client(parser)
    add_protocol(parser)
    parser.add_argument("--schema", metavar="FILE", help="your own pinned A2A JSON Schema")
    parser.add_argument("--jwks", metavar="FILE", help="verify signatures with these public keys")
    parser.add_argument("--require-signature", action="store_true", help="a card with no signature is an error")
    parser.add_argument("--fix", action="store_true", help="fix what has one right answer")
    parser.add_argument("--dry-run", action="store_true", help="print the patch of --fix, and write nothing")


def fix_mode(arguments: Namespace) -> Literal["no", "write", "preview"]:
    if arguments.dry_run:
        return "preview"
    return "write" if arguments.fix else "no"


def settings_from(arguments: Namespace, tree: Tree) -> Settings:
    """The config of the tree, under whichever of the shared options the command has."""
    options = Options(**{name: value for name, value in vars(arguments).items() if name in Options._fields})
    return load_settings(options, read=partial(read_optional, tree))
