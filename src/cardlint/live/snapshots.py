"""Gets the card that a framework builds at run time, and compares it with a committed copy."""

import importlib
import inspect
import json
from collections.abc import Mapping
from typing import Any

from cardlint.config.load import settings_without_config
from cardlint.config.settings import Options
from cardlint.live import asgi
from cardlint.live.exchanges import as_json_file, json_in
from cardlint.model.diagnostics import Details, Diagnostic
from cardlint.model.values import Json, Object, UsageError, same
from cardlint.pipeline.one_card import diff_cards
from cardlint.pipeline.request import Request
from cardlint.pipeline.run import run
from cardlint.readers.recognise import is_card
from cardlint.workspace.disk import NamedFilesOnly
from cardlint.workspace.given import Given


def served_card(card_or_app: Any, *, card_path: str) -> Object:
    """The card as clients would get it, from a dict, the card of either Python SDK, or an ASGI app."""
    value: Json
    if isinstance(card_or_app, type):
        raise UsageError(f"snapshot takes a card or an app, and {card_or_app.__name__} is a class. Pass an instance.")
    if isinstance(card_or_app, Mapping):
        value = _as_json(card_or_app)
    elif hasattr(card_or_app, "model_dump"):
        value = card_or_app.model_dump(mode="json", by_alias=True, exclude_none=True)
    elif hasattr(card_or_app, "DESCRIPTOR") and hasattr(card_or_app, "supported_interfaces"):
        # The caller's SDK made this card, and only it knows which 0.3 fields it serves beside the 1.0 ones.
        helpers = importlib.import_module("a2a.server.request_handlers.response_helpers")
        value = helpers.agent_card_to_dict(card_or_app)
    elif _is_app(card_or_app):
        value = asgi.run_to_end(_ask_app(card_or_app, card_path))
    else:
        raise UsageError(
            f"snapshot takes a dict, an AgentCard of a2a-sdk or an ASGI app, and not {type(card_or_app).__name__}. "
            "If this builds an app, pass what it builds."
        )
    if not is_card(value):
        raise UsageError("What snapshot was given is not an Agent Card, so no file is written or compared.")
    card: Object = value
    return card


def _is_app(value: Any) -> bool:
    """An ASGI app takes three arguments, which a function that builds an app or a card does not."""
    try:
        inspect.signature(value).bind("scope", "receive", "send")
    except (TypeError, ValueError):
        return False
    return True


def _as_json(card: Mapping[str, Any]) -> Json:
    try:
        return json.loads(json.dumps(dict(card), allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"The card is not JSON: {error}. Convert it to dicts and lists first.") from None


async def _ask_app(app: asgi.App, path: str) -> Json:
    async with asgi.started(app) as state:
        _, response = await asgi.get(app, path, state=state)
    if response.status != 200:
        raise UsageError(
            f"The app answers GET {path} with {response.status}. If its card is elsewhere, pass that as card_path."
        )
    return json_in(response.body)


def differences(saved: Given, card: Object) -> list[str]:
    """A sentence for each way in which a card is not the saved one. Layout and the order of skills do not count."""
    if same(json_in(saved.data), card):
        return []
    current = Given(name=saved.name, data=as_json_file(card))
    settings = settings_without_config(Options())
    compared = diff_cards(settings, NamedFilesOnly(), old=saved, new=current, details=Details())
    if changes := [_sentence(diagnostic) for _, diagnostic in compared.diagnostics()]:
        return changes
    # The diff passes over what no client reads, such as an unknown key. The hook must still get to see it.
    before, after = _faults(saved), _faults(current)
    return [f"new fault: {fault}" for fault in sorted(after - before)] + [
        f"fixed: {fault}" for fault in sorted(before - after)
    ]


def _sentence(diagnostic: Diagnostic) -> str:
    return f"{diagnostic.change.impact}: {diagnostic.message}" if diagnostic.change else diagnostic.message


def _faults(card: Given) -> set[str]:
    checked = run(settings_without_config(Options()), Request(tree=NamedFilesOnly(), given=[card]))
    return {diagnostic.message for _, diagnostic in checked.diagnostics()}
