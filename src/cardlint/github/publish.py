"""Shows a run on GitHub: the outputs, annotations, the comment, suggestions and the job's summary.

Nothing here changes the verdict. What the API refuses becomes a sentence in the log and the summary.
"""

import os
import sys
from collections.abc import Iterable

from cardlint.github.checks import SUMMARY_LIMIT, CheckRun, check_name, post_check
from cardlint.github.client import ApiError, Client
from cardlint.github.comment import COMMENT_LIMIT, post_comment
from cardlint.github.event import Event
from cardlint.github.inputs import Inputs
from cardlint.github.review import post_suggestions
from cardlint.github.runner import add_to_summary, set_outputs, temporary_folder
from cardlint.github.suggestions import Suggestion
from cardlint.model.diagnostics import Run
from cardlint.model.values import UsageError
from cardlint.reports import markdown
from cardlint.reports.annotations import annotations, commands, log_line
from cardlint.reports.describe import is_break
from cardlint.reports.formats import render
from cardlint.reports.markdown_lists import notices
from cardlint.reports.short_review import short_review
from cardlint.reports.style import Style
from cardlint.reports.summary import headline, tally
from cardlint.workspace.write import write_files

_JOB_SUMMARY_LIMIT = 1_000_000  # GitHub drops a summary over 1 MiB whole.


class Publisher:
    """The run's targets are from the root of the repository, and its lines are the head's."""

    def __init__(self, run: Run, *, event: Event, inputs: Inputs) -> None:
        self._run = run
        self._event = event
        self._inputs = inputs
        self._link = event.file_url if event.repository and event.head else None
        self._client: Client | None = None
        if inputs.token and event.api_url and event.repository:
            self._client = Client(api_url=event.api_url, repository=event.repository, token=inputs.token)

    def publish(self, suggestions: Iterable[Suggestion]) -> None:
        self._set_outputs()
        problems = self._annotate()
        pull_request = self._event.pull_request
        if pull_request and self._inputs.comment:
            problems += self._comment(pull_request)
        if pull_request and self._inputs.suggest:
            problems += self._suggest(pull_request, suggestions)
        sys.stdout.writelines(map(log_line, problems))
        add_to_summary(self._review(most_bytes=_JOB_SUMMARY_LIMIT) + notices(problems))

    def _set_outputs(self) -> None:
        report = os.path.join(temporary_folder(), "report.json")
        write_files({report: "".join(render("json", self._run)).encode()})
        counts = self._run.counts()
        has_break = any(is_break(diagnostic) for _, diagnostic in self._run.diagnostics())
        set_outputs(
            {
                "errors": counts["error"],
                "warnings": counts["warning"],
                "notes": counts["note"],
                "breaking": "true" if has_break else "false",
                "report": report,
            }
        )

    def _review(self, *, most_bytes: int) -> str:
        return markdown.cut_to_fit(markdown.render(self._run, Style(), link=self._link), most_bytes=most_bytes)

    def _annotate(self) -> list[str]:
        """A clean run posts its check run too, since that is what replaces a failed one on the same commit."""
        run = self._run
        every = annotations(run)
        in_files = [annotation for annotation in every if annotation.file]
        posted, error = 0, None
        if self._client and not self._event.deletes_ref:
            check = CheckRun(
                name=check_name(self._inputs.scope, event_name=self._event.name),
                commit=self._event.head,
                has_passed=run.ok,
                title=headline(run),
                summary=self._review(most_bytes=SUMMARY_LIMIT),
                annotations=in_files,
            )
            posted, error = post_check(self._client, check)
        unposted = [*(annotation for annotation in every if not annotation.file), *in_files[posted:]]
        sys.stdout.writelines(commands(unposted, rest_is_in="the job summary"))
        if posted:
            sys.stdout.writelines(render("text", run))
        else:
            sys.stdout.writelines(map(log_line, [*run.notices, tally(run)]))
        if error is None or (error.lacks_permission and not in_files):
            return []
        if not in_files:
            return [f"The check run was not posted ({error})."]
        problem = (
            f"The check run took {posted:,} of {len(in_files):,} annotations ({error}), so workflow commands post the "
            "rest, at most ten a level."
        )
        return [_with_advice(problem, error, permission="checks: write")]

    def _comment(self, pull_request: int) -> list[str]:
        parts = short_review(self._run, link=self._link, summary_url=self._event.summary_url)
        try:
            post_comment(
                self._required_client(),
                pull_request=pull_request,
                key="\n".join(self._inputs.scope),
                text=markdown.cut_to_fit(parts, most_bytes=COMMENT_LIMIT),
                is_news=bool(annotations(self._run)),
            )
        except ApiError as error:
            return [_with_advice(f"The comment was not posted ({error}).", error, permission="pull-requests: write")]
        return []

    def _suggest(self, pull_request: int, suggestions: Iterable[Suggestion]) -> list[str]:
        try:
            post_suggestions(self._required_client(), suggestions, pull_request=pull_request, head=self._event.head)
        except ApiError as error:
            return [_with_advice(f"No suggestion was posted ({error}).", error, permission="pull-requests: write")]
        except UsageError as error:
            return [f"No suggestion was posted. {error}"]
        return []

    def _required_client(self) -> Client:
        if self._client is None:
            raise ApiError("there is no token")
        return self._client


def _with_advice(problem: str, error: ApiError, *, permission: str) -> str:
    if error.lacks_permission:
        return f"{problem} Give the job the permission {permission}. A pull request from a fork never has it."
    return problem
