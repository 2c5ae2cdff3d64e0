"""Posts a check run, which takes any number of annotations where a step's own log takes ten a level."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlint.github.client import ApiError, Client
from cardlint.model.values import Object
from cardlint.reports.annotations import Annotation
from cardlint.reports.escape import plain

SUMMARY_LIMIT = 65_535
_ANNOTATIONS_PER_REQUEST = 50
_LONGEST_MESSAGE = 16_000  # 64 KB, at four bytes a character.
_LONGEST_SCOPE = 200
_LEVELS = {"error": "failure", "warning": "warning", "note": "notice"}


class CheckRun(NamedTuple):
    name: str
    commit: str
    has_passed: bool
    title: str
    summary: str
    annotations: Sequence[Annotation]
    """Each has a file."""


class Posted(NamedTuple):
    annotations: int
    """How many were posted, from the first on."""
    error: ApiError | None = None
    """Why the rest were not."""


def check_name(scope: Sequence[str], *, event_name: str) -> str:
    """A name that no job is likely to have, since a required check is known by its name alone.

    A check run replaces the last one of its name on a commit. So a step with another scope or base has another name.
    """
    details = [part.replace("\n", ", ") for part in scope if part]
    if event_name not in ("pull_request", "merge_group"):
        details.append(f"on {event_name}")
    if not details:
        return "cardlint findings"
    return f"cardlint findings ({plain(', '.join(details))[:_LONGEST_SCOPE]})"


def post_check(client: Client, check: CheckRun) -> Posted:
    """The run is made with no annotations, so that if its answer is lost none can be posted twice."""
    output = {"title": check.title, "summary": check.summary}
    conclusion = "success" if check.has_passed else "failure"
    body = {"name": check.name, "head_sha": check.commit, "conclusion": conclusion, "output": output}
    posted = 0
    try:
        check_id = client.call("POST", "/check-runs", body).get("id").value
        while batch := check.annotations[posted : posted + _ANNOTATIONS_PER_REQUEST]:
            update = {"output": {**output, "annotations": [_annotation(annotation) for annotation in batch]}}
            _append(client, f"/check-runs/{check_id}", update, count_before=posted)
            posted += len(batch)
    except ApiError as error:
        return Posted(annotations=posted, error=error)
    return Posted(annotations=posted)


def _append(client: Client, path: str, update: Object, *, count_before: int) -> None:
    """Annotations are appended, so after an unclear failure the run's own count says whether to try again."""
    try:
        client.call("PATCH", path, update)
    except ApiError as error:
        if not error.may_have_landed:
            raise
        if client.call("GET", path).get("output").get("annotations_count").value == count_before:
            client.call("PATCH", path, update)


def _annotation(annotation: Annotation) -> Object:
    result: Object = {
        "path": plain(annotation.file or ""),
        "start_line": annotation.line or 1,
        "end_line": annotation.line or 1,
        "annotation_level": _LEVELS[annotation.level],
        "title": annotation.title,
        "message": annotation.message[:_LONGEST_MESSAGE],
    }
    if annotation.column:
        result |= {"start_column": annotation.column, "end_column": annotation.last_column}
    return result
