"""cardlint probe: holds a running agent to its card, without running the agent."""

import os
from argparse import ArgumentParser, Namespace

from cardlint.cli import options
from cardlint.cli.output import Output
from cardlint.cli.progress import show_progress
from cardlint.cli.sources import Sources, headers_from_environment, is_url
from cardlint.live.exchanges import as_json_file, json_in
from cardlint.live.files import content_of, require_room_for_card, require_room_for_exchanges
from cardlint.live.probe import Probed, probe_and_record
from cardlint.model.diagnostics import Run
from cardlint.model.values import MISSING, UsageError, same
from cardlint.reports.escape import plain
from cardlint.workspace.disk import DiskTree
from cardlint.workspace.http import card_url
from cardlint.workspace.tree import name_of
from cardlint.workspace.write import write_files


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="the agent's origin, or the URL of its card")
    parser.add_argument("--card", metavar="FILE", help="also compare the served card with this one, in JSON or code")
    parser.add_argument("--save", metavar="FILE", help="write the questions and answers as an exchange file")
    parser.add_argument("--save-card", metavar="FILE", help="write the served card, as a snapshot to commit")
    options.add_protocol(parser)
    options.add_header_env(parser)
    options.add_reporting(parser)


def run(arguments: Namespace) -> bool:
    url = card_url(arguments.url)
    settings = options.settings_from(arguments, DiskTree())
    output = Output(arguments, settings, inputs=[arguments.card] if arguments.card else [])
    _require_room(arguments)
    committed = None
    if arguments.card:
        if is_url(arguments.card):
            raise UsageError("--card takes the committed card's file. To compare two URLs, use `cardlint diff`.")
        committed = Sources(Namespace(), settings, [arguments.card]).document(arguments.card)
    probed = probe_and_record(
        url,
        settings,
        details=output.details,
        private_headers=headers_from_environment(arguments.header_env, urls=[url]),
        committed=committed,
        show_progress=lambda text: show_progress(plain(text)),
    )
    return output.emit(_save(probed, arguments))


def _require_room(arguments: Namespace) -> None:
    """A file that cannot be written stops the probe before it asks anything."""
    reports = [destination.partition("=")[2] for destination in arguments.output]
    saved = [os.path.realpath(path) for path in (arguments.save, arguments.save_card) if path]
    if len(set(saved)) < len(saved) or any(os.path.realpath(report) in saved for report in reports):
        raise UsageError("--save, --save-card and --output each need a file of their own.")
    if arguments.save:
        require_room_for_exchanges(os.path.abspath(arguments.save))
    if arguments.save_card:
        require_room_for_card(os.path.abspath(arguments.save_card))


def _save(probed: Probed, arguments: Namespace) -> Run:
    """Writes the files that were asked for, and gives the run with a notice about each."""
    files = {}
    notices = list(probed.run.notices)
    if arguments.save and not probed.entries:
        notices.append("Nothing was asked, so --save wrote no file.")
    elif arguments.save:
        path = os.path.abspath(arguments.save)
        files[path] = as_json_file(probed.entries)
        notices.append(f"Saved the questions and answers in {name_of(path)}.")
    if arguments.save_card:
        path = os.path.abspath(arguments.save_card)
        if probed.card is MISSING:
            notices.append(f"Did not write {name_of(path)}, because the server did not give a card in strict JSON.")
        elif any(found.code in ("secret", "url-credentials") for _, found in probed.run.diagnostics()):
            notices.append(f"Did not write {name_of(path)}, because the card holds a secret.")
        elif same(json_in(content_of(path)), probed.card):
            notices.append(f"{name_of(path)} is already the served card.")
        else:
            files[path] = as_json_file(probed.card)
            notices.append(f"Saved the card in {name_of(path)}.")
    write_files(files)
    return probed.run._replace(notices=notices)
