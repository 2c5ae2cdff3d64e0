"""Shows a run on GitHub: annotations, the step summary, the comment and the outputs."""

import os
import sys
import tempfile
from urllib.parse import quote

from cardlint.github.checks import SUMMARY_LIMIT, post_check
from cardlint.github.client import ApiError, Client
from cardlint.github.comment import COMMENT_LIMIT, post_comment
from cardlint.github.context import Event, Inputs
from cardlint.model.diagnostics import Run
from cardlint.reports import markdown
from cardlint.reports.annotations import annotations, commands
from cardlint.reports.escape import plain
from cardlint.reports.formats import Style, render
from cardlint.reports.markdown_escape import prose
from cardlint.reports.summary import tally
from cardlint.workspace.write import write_files

_STEP_SUMMARY_LIMIT = 1_000_000  # GitHub drops a summary over 1 MiB whole.


def append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8", newline="\n") as file:
            file.write(text)


def publish(run: Run, event: Event, inputs: Inputs, notes: list[str]) -> None:
    """Targets are from the repository's root. Nothing here changes the verdict."""

    def link(target: str, line: int | None) -> str:
        file = quote(target, errors="surrogateescape") + (f"#L{line}" if line else "")
        return f"{event.server}/{event.repository}/blob/{event.head}/{file}"

    def review(limit: int) -> str:
        return markdown.cut_to_fit(markdown.render(run, Style(), link=link), most_bytes=limit)

    _write_outputs(run, inputs)
    client = (
        Client(event.api, event.repository, inputs.token) if inputs.token and event.api and event.repository else None
    )
    found, posted = annotations(run), 0
    if found and client:
        output = {"title": tally(run), "summary": review(SUMMARY_LIMIT)}
        posted, problem = post_check(client, event.head, run.ok, output, found)
        if problem:
            notes.append(
                f"The Checks API took {posted} of {len(found)} annotations ({problem}), so workflow commands post the "
                "rest, at most ten a level. With the permission checks: write, all are shown."
            )
    if posted:
        sys.stdout.writelines(render("text", run))
    sys.stdout.writelines(commands(found[posted:], rest_is_in="the step summary"))
    if inputs.comment and event.pull_request:
        key = f"{inputs.working_directory}\n{inputs.paths}\n{inputs.config}"
        try:
            if not client:
                raise ApiError("there is no token")
            post_comment(client, event.pull_request, key, review(COMMENT_LIMIT), is_news=bool(found))
        except ApiError as error:
            notes.append(f"The comment was not posted ({error}). It needs the permission pull-requests: write.")
    print("\n".join(plain(f"cardlint: {line}") for line in (*notes, tally(run))))
    append("GITHUB_STEP_SUMMARY", review(_STEP_SUMMARY_LIMIT) + "".join(f"\n> {prose(note)}\n" for note in notes[:20]))


def _write_outputs(run: Run, inputs: Inputs) -> None:
    report = os.path.join(
        tempfile.mkdtemp(prefix="cardlint-", dir=os.environ.get("RUNNER_TEMP") or None), "report.json"
    )
    write_files({report: "".join(render("json", run)).encode()})
    if inputs.sarif_file:
        write_files({os.path.abspath(inputs.sarif_file): "".join(render("sarif", run)).encode()})
    counts = run.counts()
    breaks = any(one.change and one.change.impact == "breaking" for _, one in run.diagnostics())
    outputs = {
        "errors": counts["error"],
        "warnings": counts["warning"],
        "notes": counts["note"],
        "breaking": str(breaks).lower(),
        "report": report,
    }
    append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
