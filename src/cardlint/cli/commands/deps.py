"""cardlint deps: tells whether the agents that we call still serve us."""

from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.output import Output
from cardlint.cli.sources import headers_from_environment
from cardlint.model.values import UsageError
from cardlint.pipeline.dependencies import check_dependencies, chosen_dependencies
from cardlint.workspace.disk import DiskTree


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", nargs="?", help="check only the entry of [[depends]] with this URL")
    parser.add_argument("--update", action="store_true", help="write each card that was fetched to its pinned file")
    options.add_header_env(parser)
    options.add_reporting(parser)


def run(arguments: Namespace) -> bool:
    if arguments.header_env and not arguments.url:
        raise UsageError(
            "--header-env needs the agent's URL on the command line, so that an edited config cannot send the "
            "header elsewhere. Run `cardlint deps URL --header-env NAME=VAR`."
        )
    tree = DiskTree()
    settings = options.settings_from(arguments, tree)
    dependencies = chosen_dependencies(settings, url=arguments.url)
    headers = headers_from_environment(arguments.header_env, urls=[arguments.url] if arguments.url else [])
    output = Output(arguments, settings, inputs=list(settings.dependencies))
    result = check_dependencies(
        settings, tree, dependencies, headers=headers, updates_pins=arguments.update, details=output.details
    )
    return output.emit(result)
