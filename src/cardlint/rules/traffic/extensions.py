"""The extensions that a call activates, against those that its card declares and requires."""

from collections.abc import Iterator

from cardlint.model.findings import Rule
from cardlint.model.traffic import Side
from cardlint.model.values import Node
from cardlint.model.wording import some
from cardlint.rules.traffic.context import CallContext, RequestFault
from cardlint.spec import errors

REQUIRED_EXTENSION = Rule(id="required-extension", level="error", layer="capability", section="§3.3.4")
UNDECLARED_EXTENSION = Rule(id="undeclared-extension", level="warning", layer="capability", section="§4.6.3")
LEGACY_HEADER = Rule(id="legacy-header", level="error", layer="traffic", section="§9.2, §11.2")

_HEADER = "a2a-extensions"
_OLD_HEADER = "x-a2a-extensions"


def _uris(header: Node | None) -> list[str]:
    return [uri.strip() for uri in header.value.split(",") if uri.strip()] if header else []


def activated_extensions(request: Side) -> list[str]:
    """Those of either header. Using the wrong one is a mistake of its own."""
    return [*_uris(request.header(_HEADER)), *_uris(request.header(_OLD_HEADER))]


def check_header_name(context: CallContext) -> Iterator[RequestFault]:
    """A client that speaks to both versions may send both headers."""
    request = context.call.request
    if context.call.is_old or not context.operation or not request or not (old := request.header(_OLD_HEADER)):
        return
    if not set(_uris(old)) <= set(_uris(request.header(_HEADER))):
        message = "X-A2A-Extensions is 0.3's header, and a 1.0 agent does not read it. Write A2A-Extensions."
        yield RequestFault(LEGACY_HEADER.at(old.path, message), (errors.EXTENSION_REQUIRED,), predicts_refusal=False)


def check_extensions(context: CallContext) -> Iterator[RequestFault]:
    call, card = context.call, context.card
    if not card or not call.binding or not call.request or call.request.headers is None:
        return
    header = call.request.header(_HEADER) or call.request.header(_OLD_HEADER)
    activated = activated_extensions(call.request) if header else []
    required = [extension.get("uri") for extension in card.card.extensions if extension.get("required")]
    lacking = [uri for uri in required if uri and uri not in activated]
    if lacking and call.operation:
        name = "X-A2A-Extensions" if call.is_old else "A2A-Extensions"
        message = (
            f"{card.name} requires {some(lacking)}. Name it in the {name} header, or the agent must return "
            f"{errors.EXTENSION_REQUIRED.name}."
        )
        path = header.path if header else (*call.request.headers_path, name)
        right_errors = (errors.EXTENSION_REQUIRED, *errors.MALFORMED) if call.is_old else (errors.EXTENSION_REQUIRED,)
        yield RequestFault(REQUIRED_EXTENSION.at(path, message), right_errors)
        return
    if not call.is_old:
        activated = _uris(call.request.header(_HEADER))  # 0.3's header activates nothing here.
    if header and (undeclared := [uri for uri in activated if not card.declares_extension(uri)]):
        message = (
            f"{card.name} does not declare {some(undeclared)}, so the agent will ignore it. Leave it out, or add it to "
            "the card's extensions."
        )
        yield RequestFault(UNDECLARED_EXTENSION.at(header.path, message), (errors.UNSUPPORTED_OPERATION,))
