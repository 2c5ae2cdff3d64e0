"""Listens to all that passes through an ASGI app, and gives it back as the entries of an exchange file."""

import zlib
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from cardlint.live import asgi
from cardlint.live.asgi import App, Message, Receive, ResponseCollector, Send
from cardlint.live.exchanges import as_entry, as_json_file, json_in, without_credentials
from cardlint.model.document import ReadOptions
from cardlint.model.values import MAX_BYTES, Json, Object, UsageError
from cardlint.readers.read import read
from cardlint.readers.recognise import is_card
from cardlint.spec.addresses import address
from cardlint.workspace.http import CARD_PATH
from cardlint.workspace.transport import HttpExchange, HttpRequest, HttpResponse


class _Heard(NamedTuple):
    request: HttpRequest
    """Its URL is on asgi.ORIGIN, whichever host the test client made up."""
    origin: str
    """The origin that the client used."""
    collector: ResponseCollector


class RecordingApp:
    """An ASGI app that passes each message to another app, or from it, as soon as it comes."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._heard: list[_Heard] = []
        self._state: dict[str, Any] = {}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        self._state = dict(scope.get("state") or {})
        # An app that refuses a request may never read its body, so the body is read here and then handed on.
        unread = deque([await receive()])
        while unread[-1].get("more_body"):
            unread.append(await receive())
        heard = _hear(scope, b"".join(message.get("body", b"") for message in unread))
        self._heard.append(heard)

        async def receive_again() -> Message:
            return unread.popleft() if unread else await receive()

        async def collect_and_send(message: Message) -> None:
            heard.collector.add(message)
            await send(message)

        await self._app(scope, receive_again, collect_and_send)

    def _entries(self, *, finds_cards: bool, known_cards: Sequence[Json] = ()) -> list[Object]:
        """The A2A calls so far, with credentials masked. With `finds_cards`, each comes after a fetch of its card."""
        exchanges = [_as_exchange(heard) for heard in list(self._heard)]
        call_paths = _find_calls(exchanges)
        fetches = {_path(exchange): exchange for exchange in exchanges if _is_card_fetch(exchange)}
        if not call_paths and not fetches:
            raise UsageError(
                "No A2A call has passed through the Recorder, so there is nothing to check or save. Give the Recorder "
                "to the test client in place of the app, and make the calls first."
            )
        finder = _CardFinder(self._app, fetches, state=self._state, origins=self._origins())
        kept = []
        latest_fetch = None
        for index, exchange in enumerate(exchanges):
            if index in call_paths:
                fetch = finder.nearest(call_paths[index]) if finds_cards else None
                if fetch and fetch is not latest_fetch:
                    kept.append(fetch)
                    latest_fetch = fetch
                kept.append(exchange)
            elif _is_card_fetch(exchange):
                kept.append(exchange)
                latest_fetch = exchange
        cards = [json_in(exchange.response.body) for exchange in kept if _is_card_fetch(exchange)]
        return without_credentials([as_entry(exchange) for exchange in kept], cards=[*cards, *known_cards])

    def _origins(self) -> set[str]:
        return {heard.origin for heard in self._heard}


class _CardFinder:
    """Finds the card of the agent at a path. An app may have several agents, each with its card under its own path."""

    def __init__(self, app: App, fetches: dict[str, HttpExchange], *, state: dict[str, Any], origins: set[str]) -> None:
        self._app = app
        self._fetches: dict[str, HttpExchange | None] = dict(fetches)
        self._state = state
        self._origins = origins

    def nearest(self, path: str) -> HttpExchange | None:
        steps = path.rstrip("/").split("/")
        for length in range(len(steps), 0, -1):
            card_path = "/".join(steps[:length]) + CARD_PATH
            if card_path not in self._fetches:
                self._fetches[card_path] = self._ask_app(card_path)
            if fetch := self._fetches[card_path]:
                return fetch
        return None

    def _ask_app(self, path: str) -> HttpExchange | None:
        try:
            request, response = asgi.run_to_end(asgi.get(self._app, path, state=self._state))
        except Exception:
            return None  # The test did not make this request, so it does not fail by it. A note says what is unchecked.
        for origin in self._origins:
            response = _on_localhost(response, origin)
        if response.status != 200 or not is_card(json_in(response.body)):
            return None
        # Only the card is wanted. Without the headers, there are no notes on a fetch that the test did not make.
        return HttpExchange(request, response._replace(headers={}))


def _hear(scope: Message, body: bytes) -> _Heard:
    headers = asgi.decoded_headers(scope.get("headers", ()))
    query = scope.get("query_string", b"").decode("latin-1")
    url = asgi.ORIGIN + quote(scope["path"], safe="/:@") + (f"?{query}" if query else "")
    return _Heard(
        request=HttpRequest(method=scope["method"], url=url, headers=headers, body=body),
        origin=f"{scope.get('scheme', 'http')}://{headers.get('host', 'localhost')}",
        collector=ResponseCollector(),
    )


def _as_exchange(heard: _Heard) -> HttpExchange:
    return HttpExchange(heard.request, _on_localhost(_unpacked(heard.collector.response()), heard.origin))


def _unpacked(response: HttpResponse) -> HttpResponse:
    headers = dict(response.headers)
    coding = headers.pop("content-encoding", "identity").lower()
    if coding == "identity":
        return response
    if coding not in ("gzip", "deflate"):
        raise UsageError('The Recorder unpacks only gzip and deflate. Have the client send "Accept-Encoding: gzip".')
    body = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(response.body, MAX_BYTES + 1)
    return response._replace(headers=headers, body=body)


def _on_localhost(response: HttpResponse, origin: str) -> HttpResponse:
    """A card that was made for a test may name the client's made-up host, such as http://testserver."""
    client = address(origin)
    if client is None or "." in client.host or client.reach != "public":
        return response
    body = response.body
    for after in ("/", '"'):
        body = body.replace(f"{origin}{after}".encode(), f"{asgi.ORIGIN}{after}".encode())
    return response._replace(body=body)


def _path(exchange: HttpExchange) -> str:
    return urlsplit(exchange.request.url).path


def _is_card_fetch(exchange: HttpExchange) -> bool:
    request, response = exchange
    if request.method != "GET" or response.status != 200 or not _path(exchange).endswith(".json"):
        return False
    return _path(exchange).endswith(CARD_PATH) or is_card(json_in(response.body))


def _find_calls(exchanges: Sequence[HttpExchange]) -> dict[int, str]:
    """The path of the interface of each exchange that is meant for A2A, by its index. A health check is not one."""
    data = as_json_file([as_entry(exchange) for exchange in exchanges])
    if len(data) > MAX_BYTES:
        raise UsageError(f"The Recorder holds more than {MAX_BYTES >> 20} MiB. Use a new one for each test.")
    paths = {}
    for document in read("recording.json", data, ReadOptions(expects="document")).documents:
        for error in document.errors:
            if error.path and isinstance(index := error.path[0], int):
                paths[index] = _path(exchanges[index])
        for call in document.calls:
            if call.request and isinstance(index := call.request.path[0], int):
                paths[index] = urlsplit(call.base).path if call.base else _path(exchanges[index])
    return {index: path for index, path in paths.items() if not _is_card_fetch(exchanges[index])}
