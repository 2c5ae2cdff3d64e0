"""cardlint show: prints every card that cardlint finds, as it reads it."""

import json
import sys
from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.sources import Sources
from cardlint.model.values import UsageError
from cardlint.model.wording import counted, some
from cardlint.pipeline.request import Request
from cardlint.pipeline.show import ShownCard, survey
from cardlint.reports.escape import plain, to_json
from cardlint.workspace.disk import DiskTree


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files, folders, - for stdin, or URLs (default: .)")
    parser.add_argument("--stdin-filename", metavar="NAME", help="the name that gives stdin its form")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    options.add_config(parser)
    options.add_header_env(parser)


def run(arguments: Namespace) -> bool:
    tree = DiskTree()
    settings = options.settings_from(arguments, tree)
    targets = Sources(arguments, settings, arguments.paths or ["."]).targets(tree)
    cards, notices, loaded = survey(settings, Request(tree=tree, files=targets.files, given=targets.given))
    if loaded:
        notice = f"A card that is loaded or fetched at run time cannot be read. There is one at {some(loaded)}."
        notices.insert(0, notice)
    if not cards:
        raise UsageError(" ".join(["Found no Agent Card to show.", *notices[-3:]]))
    if arguments.format == "json":
        print(to_json({"cards": [card._asdict() for card in cards]}))
    else:
        print("\n\n".join(map(_as_text, cards)))
    for notice in notices:
        print(plain(f"cardlint: {notice}"), file=sys.stderr)
    return True


def _as_text(shown: ShownCard) -> str:
    heading = f"{shown.target}:{shown.line}: {shown.anchor}" if shown.anchor else shown.target
    lines = [heading, *json.dumps(shown.card, indent=2, ensure_ascii=False).split("\n")]
    if shown.unknown:
        lines.append(f"{counted(len(shown.unknown), 'value')} could not be read in full:")
        lines += [f"  {pointer or 'the card itself, which other code may add to'}" for pointer in shown.unknown]
    return "\n".join(map(plain, lines))
