"""What one task, message or update may say, given the request that it answers."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import counted, quote
from cardlint.readers.traffic.objects import role_of
from cardlint.rules.traffic.context import RESULT_CHECKS, CallContext, RequestFault, Result, itself
from cardlint.rules.traffic.payload import RUNNING_STATES, Payload, differ, state_of, whole_number
from cardlint.spec import errors, operations

TASK_IDENTITY = Rule(id="task-identity", level="error", layer="traffic", section="§3.4")
DUPLICATE_ARTIFACT = Rule(id="duplicate-artifact", level="error", layer="traffic", section="§4.1.7")
EARLY_RETURN = Rule(id="early-return", level="error", layer="traffic", section="§3.2.2")
HISTORY_LENGTH = Rule(id="history-length", level="error", layer="traffic", section="§3.2.4")
MESSAGE_ROLE = Rule(id="message-role", level="warning", layer="traffic", section="§4.1.5")
MISSING_CONTEXT = Rule(id="missing-context", level="warning", layer="traffic", section="§3.4.1, §4.1.4")
UNEXPLAINED_AUTH = Rule(id="unexplained-auth-required", level="note", layer="traffic", section="§7.6.1")

_TASK = RESULT_CHECKS["Task"]
_STATUS_UPDATE = RESULT_CHECKS["TaskStatusUpdateEvent"]
_MESSAGE = RESULT_CHECKS["Message"]
_LIST = RESULT_CHECKS["ListTasksResponse"]


def listed_tasks(result: Result) -> Iterator[Result]:
    for task in result.payload.each("tasks", "Task"):
        yield Result(task, result.context)


@_TASK.check(each=itself)
@_LIST.check(each=listed_tasks)
def check_artifact_ids(result: Result) -> Iterator[Finding]:
    seen = set()
    for artifact in result.payload.each("artifacts"):
        artifact_id = artifact.text("artifactId")
        if artifact_id and artifact_id in seen:
            message = f"An earlier artifact of this task has the id {quote(artifact_id)} too. Give each its own id."
            yield DUPLICATE_ARTIFACT.at(artifact.at("artifactId"), message)
        seen.add(artifact_id)


@_TASK.check(each=itself)
@_STATUS_UPDATE.check(each=itself)
@_LIST.check(each=listed_tasks)
def check_status_message(result: Result) -> Iterator[Finding]:
    owner = result.payload
    if "message" not in owner.status:
        if state_of(owner.status) == "TASK_STATE_AUTH_REQUIRED" and not result.context.call.is_old:
            message = "The status does not say what authorization is needed. Add a message, unless that is agreed."
            yield UNEXPLAINED_AUTH.at(owner.at("status", "state"), message)
        return
    status_message = owner.member("status").member("message")
    if differ(status_message.task_id, owner.task_id):
        message = f"This message is about the task {quote(status_message.task_id)}. Write {quote(owner.task_id)}."
        yield TASK_IDENTITY.at(status_message.at("taskId"), message)
    elif differ(status_message.text("contextId"), owner.text("contextId")):
        message = f"This message is in another context than its task. Write {quote(owner.text('contextId'))}."
        yield TASK_IDENTITY.at(status_message.at("contextId"), message)


def _configuration(context: CallContext) -> Payload | None:
    """What says how to answer: a message's configuration, or any other request itself."""
    request = context.request
    if request is None or context.operation is None:
        return None
    return request.member("configuration") if context.operation.sends_message else request


@_TASK.check(each=itself)
@_LIST.check(each=listed_tasks)
def check_history_length(result: Result) -> Iterator[Finding]:
    """0.3 does not say what 0 means, and its SDKs take it for no limit."""
    task, context = result
    configuration = _configuration(context)
    limit = whole_number(configuration.value.get("historyLength")) if configuration else None
    if limit is None or limit < 0 or (limit == 0 and context.call.is_old):
        return
    length = len(task.value.get("history", ()))
    if length > limit:
        advice = f"Return only the latest {limit}." if limit else 'Leave "history" out.'
        message = f'The request has "historyLength": {limit}, and this has {counted(length, "message")}. {advice}'
        yield HISTORY_LENGTH.at(task.at("history"), message, level=None if limit else "warning")


@_TASK.check(each=itself)
def check_blocking(result: Result) -> Iterator[Finding]:
    task, context = result
    if context.operation is not operations.SEND_MESSAGE or context.call.is_old:
        return
    state, configuration = state_of(task.status), _configuration(context)
    if state not in RUNNING_STATES or configuration is None or configuration.value.get("returnImmediately"):
        return
    inside = configuration.at()
    if not any(finding.path[: len(inside)] == inside for finding in context.request_findings):
        message = (
            f"The task is still {state}, and SendMessage waits until it ends or needs input. Wait before answering, or "
            'send "returnImmediately": true in the configuration.'
        )
        yield EARLY_RETURN.at(task.at("status", "state"), message)


@_MESSAGE.check(each=itself)
def check_reply_role(result: Result) -> Iterator[Finding]:
    message, context = result
    if context.call.binding and role_of(message.value) == "user":
        role = message.text("role").replace("user", "agent").replace("USER", "AGENT")
        yield MESSAGE_ROLE.at(message.at("role"), f"The agent sends this message. Write {quote(role)}.")


@_MESSAGE.check(each=itself)
def check_reply_context(result: Result) -> Iterator[Finding]:
    message, context = result
    if context.operation is operations.SUBSCRIBE_TO_TASK:
        return  # A Message has no place in a subscription, which has a finding for that.
    if context.call.binding and not context.call.is_old and not message.text("contextId"):
        text = 'An agent\'s message needs a "contextId", or its client cannot go on with the conversation. Add it.'
        yield MISSING_CONTEXT.at(message.at("contextId"), text)


def check_sent_role(context: CallContext) -> Iterator[RequestFault]:
    message = context.message
    if message and role_of(message.value) == "agent":
        role = message.text("role").replace("agent", "user").replace("AGENT", "USER")
        text = f"The client sends this message, even when the client is an agent itself. Write {quote(role)}."
        yield RequestFault(MESSAGE_ROLE.at(message.at("role"), text), errors.MALFORMED)
