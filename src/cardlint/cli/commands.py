"""One function for each command. Each says whether it passed, and imports only what it needs."""

import os
import sys
from argparse import Namespace
from typing import Any

from cardlint.cli import sources
from cardlint.cli.output import Progress, destinations, emit
from cardlint.config.find import load_config
from cardlint.model.values import UsageError
from cardlint.pipeline.job import Job
from cardlint.pipeline.run import run
from cardlint.reports.escape import plain, to_json
from cardlint.reports.formats import extras
from cardlint.workspace.files import Files
from cardlint.workspace.walk import walk

_AS_GIVEN = ("clients", "needs", "protocol", "require_signature", "fail_on", "only_new", "fix", "dry_run")


def _job(arguments: Namespace) -> Job:
    given = vars(arguments)
    fields: dict[str, Any] = {key: given[key] for key in _AS_GIVEN if key in given}
    fields |= {key: os.path.abspath(given[key]) for key in ("card", "schema", "jwks") if given.get(key)}
    if "output" in given:
        fields |= extras({arguments.format, *(name for name, _ in destinations(arguments))})
    if fields.get("dry_run"):
        fields["fix"] = True
    progress = Progress() if sys.stderr.isatty() else None
    return Job(load_config(given.get("config"), Files().read), progress=progress, **fields)


def check(arguments: Namespace) -> bool:
    job, base = _job(arguments), None
    if arguments.base:
        from cardlint.workspace.base import named_base
        from cardlint.workspace.repository import Repository

        base = named_base(Repository(os.getcwd()), arguments.base)
    elif arguments.only_new:
        raise UsageError("--only-new needs a previous version to compare with. Add --base REV.")
    paths: list[str] = []
    given, scope = [], []
    for argument in arguments.paths or ["."]:
        if argument == "-":
            given.append(sources.from_stdin(arguments.stdin_filename))
        elif sources.is_url(argument):
            given.append(sources.from_url(argument))
        else:
            scope.append(path := os.path.abspath(argument))
            if os.path.isdir(path):
                paths += walk(path)
            elif os.path.lexists(path):
                paths.append(path)
            elif not (base and base.has_deleted(path)):
                raise UsageError(f"There is no file or folder {argument}.")
    if job.fix and given:
        raise UsageError("--fix rewrites files. Save the document to a file first.")
    job = job._replace(paths=list(dict.fromkeys(paths)), given=given, scope=scope, previous=base, workers=_cores())
    _require_expected_files(job)
    result = run(job)
    if not result.reports:
        reason = f" {result.skipped[0][0]}: {result.skipped[0][1].rstrip('.')}." if len(result.skipped) == 1 else ""
        raise UsageError(f"Found no Agent Card or A2A fixture to check.{reason}")
    return emit(arguments, result)


def _cores() -> int:
    """How many processes may share the work. Forking is safe on Linux only."""
    return min(len(os.sched_getaffinity(0)), 8) if sys.platform == "linux" else 1


def _require_expected_files(job: Job) -> None:
    """When the whole project is checked, an expectation with no file is one that stopped appearing."""
    for selector in job.config.expectations if job.config.folder in job.scope else ():
        if selector.files and not any(map(selector.covers, job.paths)):
            raise UsageError(
                f"The config expects {selector.rule} in {selector.files.patterns[0]}, and there is no such file."
            )


def hook(arguments: Namespace) -> bool:
    from cardlint.workspace.base import hook_base, named_base
    from cardlint.workspace.repository import Repository

    job, repository = _job(arguments), Repository(os.getcwd())
    previous = named_base(repository, arguments.base, "--cached") if arguments.base else hook_base(repository)
    paths = [path for path in dict.fromkeys(map(os.path.abspath, arguments.paths)) if os.path.lexists(path)]
    job = job._replace(
        paths=paths, previous=previous, scope=[os.getcwd()], follow=True, list_folder=repository.files_under
    )
    result = run(job)
    # The hook is verbose, so that warnings show on a commit that passes. With nothing to say, it says nothing.
    is_quiet = (
        arguments.format == "text" and not arguments.output and not any(r.items or r.fixed for r in result.reports)
    )
    return is_quiet or emit(arguments, result)


def action(_: Namespace) -> bool:
    from cardlint.github.action import run_action

    return run_action()


def diff(arguments: Namespace) -> bool:
    from cardlint.pipeline.tasks import diff_cards

    if arguments.old == arguments.new == "-":
        raise UsageError("Only one of the two cards can come from stdin.")
    return emit(arguments, diff_cards(_job(arguments), sources.source(arguments.old), sources.source(arguments.new)))


def select(arguments: Namespace) -> bool:
    from cardlint.pipeline.tasks import select_interface

    selected, hold = select_interface(_job(arguments), sources.source(arguments.source))
    if arguments.format == "json":
        print(to_json({"selected": selected, "hold": hold}))
    elif selected:
        print("\n".join(plain(f"{key}: {value}") for key, value in selected.items()))
    else:
        print(plain(f"Hold the call: {hold}."))
    return selected is not None


def migrate(arguments: Namespace) -> bool:
    from cardlint.pipeline.tasks import migrate_cards

    job = _job(arguments)._replace(paths=list(dict.fromkeys(map(os.path.abspath, arguments.paths))))
    result, notes = migrate_cards(job, arguments.to is not None, arguments.drop_signatures)
    print("\n".join(map(plain, notes)), file=sys.stdout if arguments.format == "text" else sys.stderr, end="\n\n")
    return emit(arguments, result)


def canonical(arguments: Namespace) -> bool:
    from cardlint.config.model import Config
    from cardlint.pipeline.tasks import canonical_forms

    forms = canonical_forms(Job(Config()), sources.source(arguments.source))
    sys.stdout.buffer.write(forms[arguments.form])
    if len(set(forms.values())) > 1:
        print(
            "cardlint: The specification's form and the SDKs' differ for this card, because SDKs strip empty strings, "
            f"lists and objects. This is --form {arguments.form}. Sign both to satisfy every verifier.",
            file=sys.stderr,
        )
    return True


def rules(arguments: Namespace) -> bool:
    from cardlint.diff.change import KINDS
    from cardlint.reports import reference
    from cardlint.rules.catalog import all_rules, find_rule

    if name := arguments.rule:
        lines = reference.kind_of_change(name, KINDS[name]) if name in KINDS else reference.explanation(find_rule(name))
    else:
        lines = reference.listing(all_rules().values())
    sys.stdout.writelines(lines)
    return True
