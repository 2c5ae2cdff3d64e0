"""cardlint init: sets up the hook, the workflow and a config for this repository."""

import contextlib
import os
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from cardlint.adopt.origin import installed_origin, parse_origin
from cardlint.adopt.plan import Plan, Planner, Step
from cardlint.config.paths import is_within
from cardlint.model.values import UsageError
from cardlint.reports.escape import plain, to_json
from cardlint.workspace.repository import Repository
from cardlint.workspace.tree import name_of
from cardlint.workspace.write import write_files

_WIDTH = 110


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="origin",
        metavar="URL@REV",
        help="cardlint's git URL, and a commit or tag in it (default: where it was installed from)",
    )
    parser.add_argument("--dry-run", action="store_true", help="show what would be written, and write nothing")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(arguments: Namespace) -> bool:
    origin = parse_origin(arguments.origin) if arguments.origin else installed_origin()
    repository = Repository(os.getcwd())
    with contextlib.chdir(repository.root):
        plan = Planner(repository, origin).plan()
        contents = {step.path: step.content for step in plan.steps if step.content is not None}
        for path in contents:
            if not is_within(os.path.realpath(path), repository.root):
                raise UsageError(f"{name_of(path)} is behind a link that leaves the repository. No file was changed.")
        if not arguments.dry_run:
            write_files(contents)
        if arguments.format == "json":
            print(to_json(_as_json(plan, is_preview=arguments.dry_run)))
        else:
            print("\n".join(_as_lines(plan, is_preview=arguments.dry_run)))
    return True


def _as_json(plan: Plan, *, is_preview: bool) -> object:
    files = [
        {"target": name_of(step.path), "written": step.content is not None and not is_preview, "reason": step.sentence}
        for step in plan.steps
    ]
    return {"found": plan.found, "files": files, "advice": plan.advice}


def _as_lines(plan: Plan, *, is_preview: bool) -> Iterator[str]:
    yield from map(_wrapped, plan.found)
    yield ""
    for step in plan.steps:
        yield _wrapped(f"{_verb(step, is_preview=is_preview)} {name_of(step.path)}. {step.sentence}")
        if is_preview:
            yield from (plain(f"    {line}").rstrip() for line in step.addition.splitlines())
    if plan.advice:
        yield ""
        yield from map(_wrapped, plan.advice)
    yield ""
    if all(step.content is None for step in plan.steps):
        yield "Nothing was changed."
    elif is_preview:
        yield "Nothing was changed. Run this again without --dry-run to write these files."
    else:
        yield "Next: run `pre-commit install`, and commit these files."


def _verb(step: Step, *, is_preview: bool) -> str:
    if step.content is not None:
        return "Would write" if is_preview else "Wrote"
    return "Kept" if os.path.lexists(step.path) else "Did not write"


def _wrapped(sentence: str) -> str:
    """An item of a list stays on one line, so that its path can be clicked."""
    if sentence.startswith(" "):
        return plain(sentence)
    lines = textwrap.wrap(plain(sentence), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return "\n  ".join(map(plain, lines))
