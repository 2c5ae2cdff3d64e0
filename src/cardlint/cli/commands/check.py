"""cardlint check: checks cards and traffic fixtures."""

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from cardlint.cli import options
from cardlint.cli.output import Output
from cardlint.cli.progress import progress_counter
from cardlint.cli.sources import Sources, Targets
from cardlint.config.paths import repository_root
from cardlint.config.settings import Settings
from cardlint.model.diagnostics import Run
from cardlint.model.values import UsageError
from cardlint.pipeline import run as pipeline
from cardlint.pipeline.request import History, Request
from cardlint.workspace.disk import DiskTree
from cardlint.workspace.tree import read_optional

if TYPE_CHECKING:
    from cardlint.workspace.base import Base

_MOST_WORKERS = 8


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files, folders, - for stdin, or URLs (default: .)")
    parser.add_argument("--stdin-filename", metavar="NAME", help="the name that gives stdin its form and its config")
    options.add_checking(parser)
    options.add_header_env(parser)


def run(arguments: Namespace) -> bool:
    tree = DiskTree()
    settings = options.settings_from(arguments, tree)
    if arguments.only_new and not arguments.base:
        raise UsageError("--only-new needs a previous version to compare with. Add --base REV.")
    base = _named_base(arguments.base, settings) if arguments.base else None
    sources = Sources(arguments, settings, arguments.paths or ["."])
    targets = sources.targets(tree, was_deleted=base.has_deleted if base else None)
    output = Output(
        arguments,
        settings,
        inputs=targets.named,
        offers_init=not (arguments.paths or base) and _is_unguarded(settings, tree),
    )
    if options.fix_mode(arguments) != "no" and targets.given:
        raise UsageError("--fix rewrites files. Save the document to a file first.")
    _require_expected_files(settings, targets)
    request = Request(
        tree=tree,
        files=targets.files,
        given=targets.given,
        history=History(base=base, scope=_with_real_folders(targets.named)) if base else None,
        fix=options.fix_mode(arguments),
        details=output.details,
        has_every_file=(repository_root(os.getcwd()) or os.getcwd()) in targets.named,
        workers=_usable_cores(),
        file_progress=progress_counter("file"),
        call_progress=progress_counter("call or event"),
    )
    result = pipeline.run(settings, request)
    if all(report.is_skipped for report in result.reports):
        raise UsageError(_nothing_to_check(result))
    return output.emit(result)


def _named_base(revision: str, settings: Settings) -> "Base":
    from cardlint.workspace.base import Base, find_commit
    from cardlint.workspace.repository import Repository

    repository = Repository(os.getcwd())
    return Base(repository, find_commit(repository, revision), also_new=settings.own_files)


def _with_real_folders(paths: list[str]) -> list[str]:
    """git names a deleted file by its real folder, and not by a link to that folder."""
    return list(dict.fromkeys([*paths, *(os.path.realpath(path) for path in paths if os.path.isdir(path))]))


def _is_unguarded(settings: Settings, tree: DiskTree) -> bool:
    """Whether this is a git repository in which cardlint has neither a config nor a hook."""
    root = repository_root(os.getcwd())
    if root is None or settings.config_path:
        return False
    return b"cardlint" not in (read_optional(tree, os.path.join(root, ".pre-commit-config.yaml")) or b"")


def _usable_cores() -> int:
    """Forking is safe on Linux only."""
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if sys.platform == "linux" else 1


def _require_expected_files(settings: Settings, targets: Targets) -> None:
    """When the whole project is checked, an expectation with no file is one that stopped appearing."""
    if settings.folder not in targets.named:
        return
    for selector in settings.findings.expectations:
        if selector.files and not any(map(selector.covers, targets.files)):
            pattern = selector.files.patterns[0]
            raise UsageError(f"The config expects {selector.rule} in {pattern}, and there is no such file.")


def _nothing_to_check(result: Run) -> str:
    unreadable = {report.target for report in result.reports}
    reasons = [
        f"{name}: {reason.rstrip('.')}."
        for name, reason in result.skipped
        if name in unreadable or len(result.skipped) == 1
    ]
    return " ".join(["Found no Agent Card or A2A fixture to check.", *reasons[:3], *result.notices])
