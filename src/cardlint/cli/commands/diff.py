"""cardlint diff: says what changed between two cards, and whom it breaks."""

from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.output import Output
from cardlint.cli.sources import Sources
from cardlint.pipeline.one_card import diff_cards
from cardlint.workspace.disk import DiskTree


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help=options.A_CARD)
    parser.add_argument("new", metavar="NEW", help=options.A_CARD)
    options.add_reporting(parser)
    options.add_client(parser)
    options.add_protocol(parser)
    options.add_header_env(parser)


def run(arguments: Namespace) -> bool:
    tree = DiskTree()
    settings = options.settings_from(arguments, tree)
    output = Output(arguments, settings, inputs=[arguments.old, arguments.new])
    sources = Sources(arguments, settings, [arguments.old, arguments.new])
    old, new = sources.document(arguments.old), sources.document(arguments.new)
    return output.emit(diff_cards(settings, tree, old=old, new=new, details=output.details))
