"""Posts annotations through the Checks API, which has no limit of ten."""

from cardlint.github.client import ApiError, Client
from cardlint.model.values import Node, Object
from cardlint.reports.annotations import Annotation
from cardlint.reports.escape import plain

SUMMARY_LIMIT = 65_535
_BATCH = 50
_LEVELS = {"error": "failure", "warning": "warning", "note": "notice"}


def post_check(
    client: Client, head: str, has_passed: bool, output: Object, found: list[Annotation]
) -> tuple[int, str | None]:
    """How many annotations were posted, in order, and why the rest were not."""
    posted = 0
    try:
        # The run is made with no annotations, so that if its answer is lost none can be posted twice.
        check = {
            "name": "cardlint",
            "head_sha": head,
            "conclusion": "success" if has_passed else "failure",
            "output": output,
        }
        made, _ = client.call("POST", "/check-runs", check)
        path = f"/check-runs/{Node(made, ()).get('id').value}"
        while batch := found[posted : posted + _BATCH]:
            _append(client, path, {"output": {**output, "annotations": list(map(_annotation, batch))}}, posted)
            posted += len(batch)
    except ApiError as error:
        return posted, str(error)
    return posted, None


def _append(client: Client, path: str, body: Object, posted: int) -> None:
    """Annotations are appended, so after an unclear failure the run's own count says whether to try again."""
    try:
        client.call("PATCH", path, body)
    except ApiError as error:
        if not error.may_have_landed:
            raise
        if Node(client.call("GET", path)[0], ()).get("output").get("annotations_count").value == posted:
            client.call("PATCH", path, body)


def _annotation(one: Annotation) -> Object:
    columns = {"start_column": one.column, "end_column": one.last_column} if one.column else {}
    return {
        "path": plain(one.file or ""),
        "start_line": one.line or 1,
        "end_line": one.line or 1,
        **columns,
        "annotation_level": _LEVELS[one.level],
        "title": one.title,
        "message": one.message[:16_000],  # 64 KB, at four bytes a character.
    }
