"""cardlint select: prints the interface that a client must use."""

from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.sources import Sources
from cardlint.pipeline.one_card import select_interface
from cardlint.reports.escape import plain, to_json
from cardlint.workspace.disk import DiskTree


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="CARD", help=options.A_CARD)
    options.add_client(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    options.add_config(parser)
    options.add_header_env(parser)


def run(arguments: Namespace) -> bool:
    tree = DiskTree()
    settings = options.settings_from(arguments, tree)
    given = Sources(arguments, settings, [arguments.source]).document(arguments.source)
    interface, obstacle = select_interface(settings, tree, given)
    if arguments.format == "json":
        print(to_json({"selected": interface, "hold": obstacle}))
    elif interface:
        for key, value in interface.items():
            print(plain(f"{key}: {value}"))
    else:
        print(plain(f"The client cannot call this agent: {obstacle}."))
    return interface is not None
