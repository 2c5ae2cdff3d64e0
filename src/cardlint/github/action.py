"""What action.yml runs: finds the base, checks what changed, and publishes the result."""

from cardlint.github.code_scanning import require_safe_destination, write_sarif
from cardlint.github.event import Event, read_event
from cardlint.github.head_lines import on_head_lines
from cardlint.github.inputs import Inputs, read_inputs
from cardlint.github.publish import Publisher
from cardlint.github.runner import add_to_summary
from cardlint.github.suggestions import find_suggestions
from cardlint.github.workspace import Workspace, check_event, open_workspace
from cardlint.live.probe import probe
from cardlint.model.diagnostics import Run
from cardlint.model.values import UsageError
from cardlint.reports.annotations import command
from cardlint.reports.escape import plain
from cardlint.reports.formats import details_for
from cardlint.reports.markdown_escape import prose

_DETAILS = details_for(["json", "markdown"])._replace(fingerprints=True)  # Suggestions are matched by fingerprint.


def run_action() -> bool:
    """Whether the step passed."""
    try:
        return _run(read_inputs(), read_event())
    except UsageError as error:
        print(command("error", plain(str(error)), title="cardlint could not run"), end="", flush=True)
        add_to_summary(f"## ❌ cardlint could not run\n\n{prose(str(error))}\n")
        raise


def _run(inputs: Inputs, event: Event) -> bool:
    if event.name == "pull_request_target":
        raise UsageError(
            "cardlint does not run on pull_request_target: its checkout is the default branch, so the pull request's "
            "changes would pass unseen, and its token can write. Use the pull_request event, which works for forks too."
        )
    workspace = open_workspace(inputs, event)
    if inputs.sarif_file:
        require_safe_destination(workspace, inputs.sarif_file)
        write_sarif(workspace, inputs.sarif_file)
    if event.deletes_ref:
        Publisher(Run(reports=[]), event=event, inputs=inputs).publish(suggestions=())
        return True
    of_files = check_event(workspace, event, all_files=inputs.all_files, details=_DETAILS)
    run = on_head_lines(of_files, workspace, head=event.head) if event.is_on_pull_request else of_files
    run = _with_probes(workspace.with_names_from_root(run), inputs.probe, workspace)
    Publisher(run, event=event, inputs=inputs).publish(find_suggestions(of_files, workspace, event))
    return run.ok


def _with_probes(run: Run, urls: list[str], workspace: Workspace) -> Run:
    for url in urls:
        probed = probe(url, workspace.settings, details=_DETAILS)
        run = run._replace(reports=[*run.reports, *probed.reports], notices=[*run.notices, *probed.notices])
    return run
