"""The SARIF file that the Action writes for code scanning.

Code scanning closes each alert that a new file lacks. So this file has every finding of every file, also those that
only-new hides. It is filed under the commit that is checked out, so it has the checkout's lines.
"""

import os

from cardlint.github.workspace import Workspace, check_files
from cardlint.model.diagnostics import Report
from cardlint.model.values import UsageError
from cardlint.pipeline.inputs import require_not_an_input
from cardlint.reports.formats import details_for
from cardlint.reports.sarif import sarif_log
from cardlint.workspace.write import write_files

MOST_RESULTS = 5_000
"""Code scanning keeps no more than this, and refuses a whole file that has five times as many."""


def require_safe_destination(workspace: Workspace, name: str) -> None:
    path = os.path.abspath(name)
    if workspace.tree.leaves_repository(path):
        raise UsageError(f"{name} is a link that leaves the repository, so it is not followed.")
    settings = workspace.settings
    require_not_an_input(path, [*workspace.scope.named_files, *settings.own_files, *settings.checking.cards])


def write_sarif(workspace: Workspace, name: str) -> None:
    settings = workspace.settings
    with_old_findings = settings._replace(findings=settings.findings._replace(only_new=False))
    run = check_files(workspace._replace(settings=with_old_findings), all_files=True, details=details_for(["sarif"]))
    run = workspace.with_names_from_root(run._replace(reports=_without_links(run.reports)))
    write_files({os.path.abspath(name): sarif_log(run, most_results=MOST_RESULTS).encode()})


def _without_links(reports: list[Report]) -> list[Report]:
    """Code scanning cannot show a link. Its findings go to the file behind it, unless that has them already."""
    seen: set[tuple[str, str, int, int, str]] = set()
    result = []
    for report in reports:
        path = os.path.abspath(report.target) if report.deleted else os.path.realpath(report.target)
        keys = [(path, one.code, one.place.line, one.place.column, one.message) for one in report.diagnostics]
        unseen = [diagnostic for diagnostic, key in zip(report.diagnostics, keys, strict=True) if key not in seen]
        seen.update(keys)
        result.append(report._replace(target=path, diagnostics=unseen))
    return result
