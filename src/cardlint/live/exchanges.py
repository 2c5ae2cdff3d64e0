"""Turns HTTP requests and responses into an exchange file, which the traffic rules can read like any fixture."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import parse_qsl, unquote_plus

from cardlint.model import secrets
from cardlint.model.guard import known_members, peek
from cardlint.model.masking import STARS, hiding, masked
from cardlint.model.values import MISSING, Json, Object
from cardlint.spec import schemes
from cardlint.syntax.json.parse import parse
from cardlint.workspace.transport import HttpExchange, HttpResponse

# These describe one connection, and would make two recordings of the same calls differ.
_NOT_KEPT = ("host", "date", "content-length", "connection", "keep-alive", "transfer-encoding", "accept-encoding")
_PLAIN_EVENT = r"(?:(?::|id:|retry:|event: ?(?:message|error)(?=\n))[^\n]*+\n)*+(?:data:([^\n]*+)\n)?\n"


def as_json_file(value: Json) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def json_in(body: bytes) -> Json:
    """The value of a body that is strict JSON, or else MISSING."""
    try:
        return _strict_json(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return MISSING


def _strict_json(text: str) -> Json:
    value, errors = parse(text)
    return MISSING if errors else value


def as_entry(exchange: HttpExchange) -> Object:
    """One entry of an exchange file. It still holds any credential that was sent."""
    request, response = exchange
    sent = {"method": request.method, "url": request.url, "headers": _kept(request.headers)}
    if request.body:
        sent["body"] = _body(request.body)
    return {"request": sent, "response": _received(response)}


def _kept(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in _NOT_KEPT}


def _received(response: HttpResponse) -> Object:
    headers = _kept(response.headers)
    received: Object = {"status": response.status}
    if headers:
        received["headers"] = headers
    events = _events(response.body) if response.is_event_stream else None
    if events is not None:
        return received | {"events": events}
    if response.body:
        return received | {"body": _body(response.body)}
    # This tells the rules that the body was empty, and not just left out of the recording.
    return received | {"headers": headers | {"content-length": "0"}}


def _body(body: bytes) -> Json:
    """A body that is not a JSON object or array is kept as text, so that the rules can say what is wrong with it."""
    value = json_in(body)
    return value if isinstance(value, dict | list) else body.decode(errors="replace")


def _events(body: bytes) -> list[Json] | None:
    """The events of a stream that has nothing odd in it. Any other stream is kept as text, for its reader to judge."""
    text = body.decode(errors="replace").replace("\r\n", "\n")
    plain_event = re.compile(_PLAIN_EVENT)
    events = []
    position = 0
    while position < len(text):
        event = plain_event.match(text, position)
        if event is None:
            return None
        if event[1] is not None:
            events.append(_strict_json(event[1]))
        position = event.end()
    return events if all(isinstance(event, dict) for event in events) else None


def without_credentials(entries: Sequence[Object], *, cards: Iterable[Json]) -> list[Object]:
    """The entries with stars over each credential, wherever it appears. The cards name their API keys."""
    key_names = {name for card in cards for name in _api_key_names(card)}
    found = [value for entry in entries for value in _credentials(entry, key_names) if not secrets.is_dummy(value)]
    with hiding(found):
        return [masked(_with_stars(entry, key_names)) for entry in entries]


def _api_key_names(card: Json) -> Iterator[str]:
    for _, scheme in known_members(peek(card, "securitySchemes")):
        name = peek(peek(scheme, schemes.API_KEY) or scheme, "name")
        if isinstance(name, str):
            yield name.lower()


def _is_credential_name(name: str, key_names: set[str]) -> bool:
    return name.lower() in key_names or secrets.names_a_credential(name, header=True)


def _credentials(entry: Object, key_names: set[str]) -> Iterator[str]:
    request = entry["request"]
    for name, value in [*request["headers"].items(), *parse_qsl(request["url"].partition("?")[2])]:
        if _is_credential_name(name, key_names):
            yield secrets.without_scheme(value)


def _with_stars(entry: Object, key_names: set[str]) -> Object:
    """Hides the request's credentials by where they stand, so that one too short to search for is hidden too."""

    def parameter(match: re.Match[str]) -> str:
        return f"{match[1]}={STARS}" if _is_credential_name(unquote_plus(match[1]), key_names) else match[0]

    request = entry["request"]
    headers = {
        name: STARS if _is_credential_name(name, key_names) else value for name, value in request["headers"].items()
    }
    url = re.sub(r"(?<=[?&])([^=&?]*+)=[^&]*+", parameter, request["url"])
    return entry | {"request": request | {"url": url, "headers": headers}}
