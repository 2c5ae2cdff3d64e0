"""cardlint migrate: upgrades 0.x cards in place."""

import sys
from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.output import Output
from cardlint.pipeline.migration import migrate_cards
from cardlint.reports.escape import plain
from cardlint.workspace.disk import DiskTree, absolute


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE")
    parser.add_argument("--to", choices=("1.0",), help="write a card that is 1.0 only, for a server that speaks 1.0")
    parser.add_argument("--drop-signatures", action="store_true", help="migrate a signed card, removing its signatures")
    parser.add_argument("--dry-run", action="store_true", help="print the patch, and write nothing")
    options.add_reporting(parser)
    parser.set_defaults(protocol="1.0")  # The result is checked as 1.0, even where the config stays on 0.3.


def run(arguments: Namespace) -> bool:
    tree = DiskTree()
    settings = options.settings_from(arguments, tree)
    paths = list(dict.fromkeys(map(absolute, arguments.paths)))
    output = Output(arguments, settings, inputs=paths)
    result, notes = migrate_cards(
        settings,
        tree,
        paths,
        to_current=arguments.to is not None,
        drop_signatures=arguments.drop_signatures,
        is_preview=arguments.dry_run,
        details=output.details,
    )
    print("\n".join(map(plain, notes)), file=sys.stdout if arguments.format == "text" else sys.stderr, end="\n\n")
    return output.emit(result)
