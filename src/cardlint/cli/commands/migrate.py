"""cardlint migrate: upgrades 0.x cards in place."""

import os
import sys
from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.output import Output
from cardlint.cli.sources import is_url
from cardlint.model.values import UsageError
from cardlint.pipeline.migration import MigrationOptions, migrate_cards
from cardlint.pipeline.request import Request
from cardlint.reports.escape import plain
from cardlint.workspace.disk import DiskTree, absolute


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="JSON cards, or folders to search for 0.x cards")
    parser.add_argument(
        "--to",
        choices=("both", "1.0"),
        help="what the server now speaks: both 1.0 and 0.3, or 1.0 only (default: the versions that the card names)",
    )
    parser.add_argument("--drop-signatures", action="store_true", help="migrate a signed card, removing its signatures")
    parser.add_argument("--dry-run", action="store_true", help="print the patch, and write nothing")
    options.add_reporting(parser)
    parser.set_defaults(protocol="1.0")  # The result is checked as 1.0, even where the config stays on 0.3.


def run(arguments: Namespace) -> bool:
    if any(name == "-" or is_url(name) for name in arguments.paths):
        raise UsageError("migrate rewrites files. Save the card to a file first.")
    tree = DiskTree()
    settings = options.settings_from(arguments, tree)
    paths = list(dict.fromkeys(map(absolute, arguments.paths)))
    output = Output(arguments, settings, inputs=paths)
    named = [path for path in paths if not os.path.isdir(path)]
    found = [file for path in paths if os.path.isdir(path) for file in tree.files_under(path)]
    result = migrate_cards(
        settings,
        Request(tree=tree, files=named, details=output.details),
        found=found,
        options=MigrationOptions(
            target=arguments.to or "same", drop_signatures=arguments.drop_signatures, is_preview=arguments.dry_run
        ),
    )
    stream = sys.stdout if arguments.format == "text" else sys.stderr
    print("\n".join(map(plain, result.notes)), end="\n\n", file=stream)
    return output.emit(result.run)
