"""Whether a list of tasks is the one that was asked for (§3.1.4)."""

from collections.abc import Iterator
from itertools import pairwise

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import counted, quote
from cardlint.rules.traffic.context import RESULT_CHECKS, Result, itself
from cardlint.rules.traffic.payload import Payload, differ, state_of, whole_number
from cardlint.rules.traffic.tasks import listed_tasks
from cardlint.spec.scalars import instant

TASK_LIST = Rule(id="task-list", level="error", layer="traffic", section="§3.1.4")

_LIST = RESULT_CHECKS["ListTasksResponse"]
_DEFAULT_PAGE_SIZE = 50


def _request(result: Result) -> Payload | None:
    """A request with a faulty shape may ask for something that cannot be told."""
    context = result.context
    return context.request if context.operation and not context.request_findings else None


@_LIST.check(each=listed_tasks)
def check_artifacts(result: Result) -> Iterator[Finding]:
    request, task = _request(result), result.payload
    if request and "artifacts" in task.value and not request.value.get("includeArtifacts"):
        message = 'The request does not have "includeArtifacts": true. Leave "artifacts" out, even an empty array.'
        yield TASK_LIST.at(task.at("artifacts"), message)


@_LIST.check(each=listed_tasks)
def check_filters(result: Result) -> Iterator[Finding]:
    request, task = _request(result), result.payload
    if request is None:
        return
    context_id, state = request.text("contextId"), request.text("status")
    earliest = instant(request.value.get("statusTimestampAfter"))
    if differ(task.text("contextId"), context_id):
        message = f"The request asks for the context {quote(context_id)} only. Leave this task out."
        yield TASK_LIST.at(task.at("contextId"), message)
    elif state != "TASK_STATE_UNSPECIFIED" and differ(state_of(task.status), state):
        yield TASK_LIST.at(task.at("status", "state"), f"The request asks for {state} only. Leave this task out.")
    elif earliest and (moment := instant(task.status.get("timestamp"))) and moment < earliest:
        message = 'This is earlier than the request\'s "statusTimestampAfter". Leave this task out.'
        yield TASK_LIST.at(task.at("status", "timestamp"), message)


@_LIST.check(each=itself)
def check_length(result: Result) -> Iterator[Finding]:
    request, page = _request(result), result.payload
    if request is None:
        return
    limit = whole_number(request.value.get("pageSize")) or _DEFAULT_PAGE_SIZE
    length = len(page.value.get("tasks", ()))
    if length > limit > 0:
        message = f'This has {counted(length, "task")}, and "pageSize" is {limit}. Return the rest by "nextPageToken".'
        yield TASK_LIST.at(page.at("tasks"), message)


@_LIST.check(each=itself)
def check_order(result: Result) -> Iterator[Finding]:
    moments = [(instant(task.status.get("timestamp")), task) for task in result.payload.each("tasks")]
    dated = [(moment, task) for moment, task in moments if moment]
    for (earlier_in_list, _), (moment, task) in pairwise(dated):
        if moment > earlier_in_list:
            message = "This task is newer than the one before it. Sort tasks by this timestamp, the newest first."
            yield TASK_LIST.at(task.at("status", "timestamp"), message)
            return
