"""cardlint diff: says what changed between two cards, and whom it breaks."""

import os
from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.output import Output
from cardlint.cli.sources import Sources
from cardlint.config.settings import Dependency, Settings
from cardlint.pipeline.one_card import diff_cards
from cardlint.workspace.disk import DiskTree
from cardlint.workspace.given import Given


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
    dependency = _dependency(settings, old=old, new=new)
    if dependency:
        settings = _as_a_caller(settings, dependency)
    return output.emit(diff_cards(settings, tree, old=old, new=new, details=output.details, dependency=dependency))


def _dependency(settings: Settings, *, old: Given, new: Given) -> Dependency | None:
    """The cards are judged as someone else's when either is a pin, or when --client names a client in the config."""
    for given in (new, old):
        if not given.served_from and (pinned := settings.dependencies.get(os.path.abspath(given.name))):
            return pinned
    if any(client.name for client in settings.checking.asked_clients):
        return Dependency(url="", file="")
    return None


def _as_a_caller(settings: Settings, dependency: Dependency) -> Settings:
    """The callers are the clients of the command line, or else the pin's. Those of our own cards do not count."""
    clients = settings.checking.asked_clients
    if not clients and dependency.client:
        clients = (dependency.client,)
    checking = settings.checking._replace(asked_clients=clients, configured_clients=())
    return settings._replace(checking=checking, dependencies={})
