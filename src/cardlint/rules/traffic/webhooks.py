"""The URLs that one side gives the other to call, which are webhooks and files, and the pushes that a webhook gets."""

from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Path
from cardlint.model.wording import quote
from cardlint.readers.traffic import objects
from cardlint.readers.traffic.call import Call
from cardlint.rules.settings import RuleSettings
from cardlint.rules.traffic.context import RESULT_CHECKS, CallContext, RequestFault, Result, itself
from cardlint.rules.traffic.payload import Payload
from cardlint.rules.traffic.shapes import Form, Shapes
from cardlint.rules.traffic.variables import known
from cardlint.spec import errors
from cardlint.spec.addresses import address

WEBHOOK_URL = Rule(id="webhook-url", level="error", layer="traffic", section="§4.3.3")
UNSAFE_URL = Rule(id="unsafe-url", level="warning", layer="traffic", section="§13.2, §14.1.1")
PUSH_PAYLOAD = Rule(id="push-payload", level="error", layer="traffic", section="§4.3.3")
PUSH_NOT_ACKNOWLEDGED = Rule(id="push-not-acknowledged", level="warning", layer="traffic", section="§4.3.3")


def push_config_of(context: CallContext) -> Payload | None:
    """The object of a request that holds a webhook's URL, in any dialect."""
    owner = context.request
    if owner is None:
        return None
    for key in objects.PUSH_CONFIG_OWNERS:
        if key in owner.value:
            owner = owner.member(key)
    for key in objects.PUSH_CONFIG_KEYS:
        if key in owner.value:
            return owner.member(key)
    return owner if owner.definition.endswith("PushNotificationConfig") else None


def check_webhook_url(context: CallContext) -> Iterator[RequestFault]:
    if config := push_config_of(context):
        for finding in _check_config_url(config, context.settings):
            yield RequestFault(finding, errors.MALFORMED)


@RESULT_CHECKS["TaskPushNotificationConfig"].check(each=itself)
def check_config_with_no_request(result: Result) -> Iterator[Finding]:
    """A reply only repeats the URL that some request gave, and the mistake is that request's."""
    config, context = result
    if context.call.request is None:
        is_old = "pushNotificationConfig" in config.value
        yield from _check_config_url(config.member("pushNotificationConfig") if is_old else config, context.settings)


def _check_config_url(config: Payload, settings: RuleSettings) -> Iterator[Finding]:
    url = config.text("url")
    if not url.strip():
        return
    found = address(url)
    if found and found.host and found.scheme in ("http", "https"):
        yield from _check_is_safe(url, config.at("url"), settings, what="webhook")
    else:
        message = f"{quote(url)} is not a URL that an agent can post to. Write it as https://host/path."
        yield WEBHOOK_URL.at(config.at("url"), message)


def check_sent_file_urls(context: CallContext) -> Iterator[RequestFault]:
    if context.message:
        for part in context.message.parts():
            for finding in check_file_url(part, context.settings):
                yield RequestFault(finding, errors.MALFORMED)


def check_file_url(part: Payload, settings: RuleSettings) -> Iterator[Finding]:
    if "text" in part.value:
        return
    owner = part.member("file") if "file" in part.value else part
    for key in ("url", "uri", "fileWithUri"):
        url = owner.value.get(key)
        if isinstance(url, str) and url.strip() and not url.startswith("data:"):
            yield from _check_is_safe(url, owner.at(key), settings, what="file")


def _check_is_safe(url: str, path: Path, settings: RuleSettings, *, what: str) -> Iterator[Finding]:
    found = address(url.partition("?")[0].replace(" ", "%20"))
    if found and found.host and (found.reach == "loopback" or found.matches(settings.internal_hosts)):
        return
    if found and found.host and found.reach != "public":
        message = (
            f"This {what} is on a private network, and a careful peer refuses to call such an address. Use a public "
            "host, or list this one under internal-hosts in the config."
        )
        yield UNSAFE_URL.at(path, message)
    elif not url.lower().startswith("https://"):
        yield UNSAFE_URL.at(path, f"This {what} URL is not HTTPS, so others can read or change its data. Use https://.")


def check_push_payload(push: Call, shapes: Shapes) -> Iterator[Finding]:
    """1.0 pushes a StreamResponse. 0.3 does not say what a push holds, so an A2A object is checked as what it is."""
    body = push.request.body if push.request and push.request.is_whole else None
    if body is None:
        return
    is_old_object = objects.is_old_object(body.value)
    definition = objects.definition_of(body.value)
    form: Form = "0.3" if is_old_object else "1.0"
    is_wrapped = definition in ("StreamResponse", "SendMessageResponse") or objects.wrapper_key(body.value)
    if is_wrapped and not push.is_old:
        yield from shapes.check(body, "StreamResponse", "1.0")[1]
        return
    if push.is_registered and not push.is_old:
        known(body.value)
        key = objects.WRAPPER_KEY_OF.get(definition or "", "statusUpdate")
        message = f'A push is a StreamResponse, and receivers look for its event under a key. Write {{"{key}": {{…}}}}.'
        yield PUSH_PAYLOAD.at(body.path, message)
    if definition in objects.WRAPPER_KEY_OF and is_old_object == push.is_old:
        yield from shapes.check(body, str(definition), form)[1]


def check_push_status(push: Call) -> Iterator[Finding]:
    status = push.response.status if push.response else None
    if status and status.value in range(300, 600):
        message = f"The webhook answers this push with {status.value}, so the agent may retry or give up. Answer 2xx."
        yield PUSH_NOT_ACKNOWLEDGED.at(status.path, message)
