"""Whether an agent keeps the push notification configs that it is given (§3.1.7 to §3.1.10)."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import quote, some
from cardlint.rules.traffic.context import CallContext
from cardlint.rules.traffic.payload import Payload, differ
from cardlint.spec import errors, operations

PUSH_CONFIG = Rule(id="push-config", level="error", layer="traffic", section="§3.1.7 to §3.1.10")

_FAILURES = (errors.TASK_NOT_FOUND, errors.INTERNAL_ERROR, *errors.MALFORMED)
"""Any other error is about the caller, the version or the capability, and not about the config."""


def check_push_config_call(context: CallContext, result: Payload | None) -> Iterator[Finding]:
    """Checks a call against the configs that earlier calls made, and adds what it changes to the memory."""
    operation, request = context.operation, context.request
    if not operation or not request or context.call.is_old:
        return
    if operation.sends_message and "taskPushNotificationConfig" in request.member("configuration").value:
        context.memory.push_configs.pop(context.task_id, None)  # This may bring back one that was deleted.
    if operation.capability != "pushNotifications" or not context.task_id:
        return
    configs = context.memory.push_configs.setdefault(context.task_id, {})
    record = context.memory.tasks.get(context.task_id)
    may_have_expired = record is not None and record.end is not None  # A config need only last as long as its task.
    if operation is operations.DELETE_PUSH_CONFIG:
        yield from _check_delete(context, request.text("id"), configs)
    elif operation is operations.CREATE_PUSH_CONFIG and not context.refusal:
        config_id = (result.text("id") if result else "") or request.text("id")
        if context.succeeded and config_id:
            configs[config_id] = request.text("url")
        else:
            configs.pop(config_id, None)
    elif operation is operations.GET_PUSH_CONFIG and result:
        yield from _check_fetched(context, request, result, configs)
    elif operation is operations.LIST_PUSH_CONFIGS and result:
        yield from _check_listed(request, result, configs, may_have_expired=may_have_expired)


def _is_deleted(config_id: str, configs: dict[str, str | None]) -> bool:
    return config_id in configs and configs[config_id] is None


def _survivor(config: Payload) -> Finding:
    message = f"An earlier call deleted the config {quote(config.text('id'))}. Remove it for good."
    return PUSH_CONFIG.at(config.at("id"), message)


def _check_delete(context: CallContext, config_id: str, configs: dict[str, str | None]) -> Iterator[Finding]:
    refusal = context.refusal
    if refusal is None and context.succeeded:
        configs[config_id] = None
    elif refusal is None:
        configs.pop(config_id, None)  # The fixture does not say what happened.
    elif _is_deleted(config_id, configs) and refusal.error in _FAILURES:
        message = f"Deleting a config is idempotent, and this second delete gets {refusal.label}. Let it succeed."
        yield PUSH_CONFIG.at(refusal.path, message)


def _check_fetched(
    context: CallContext, request: Payload, config: Payload, configs: dict[str, str | None]
) -> Iterator[Finding]:
    config_id = request.text("id")
    for key, wanted in (("id", config_id), ("taskId", context.task_id), ("url", configs.get(config_id) or "")):
        if differ(config.text(key), wanted):
            message = f'This is another config than the one that was asked for, whose "{key}" is {quote(wanted)}.'
            yield PUSH_CONFIG.at(config.at(key), message)
            return
    if _is_deleted(config_id, configs):
        yield _survivor(config)
    elif config_id and config.text("url"):
        configs[config_id] = config.text("url")


def _check_listed(
    request: Payload, page: Payload, configs: dict[str, str | None], *, may_have_expired: bool
) -> Iterator[Finding]:
    listed_ids = set()
    for config in page.each("configs"):
        listed_ids.add(config.text("id"))
        if _is_deleted(config.text("id"), configs):
            yield _survivor(config)
    is_whole_list = not request.text("pageToken") and not page.text("nextPageToken") and "" not in listed_ids
    if not is_whole_list or may_have_expired:
        return
    if missing := [config_id for config_id, url in configs.items() if url and config_id not in listed_ids]:
        for config_id in missing:
            del configs[config_id]  # Its absence from later lists is the same mistake.
        message = (
            f"An earlier call created or fetched {some(missing)}, which this list lacks. Return every active config."
        )
        yield PUSH_CONFIG.at(page.at("configs"), message)
