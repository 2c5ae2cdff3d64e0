"""Asks an ASGI app for its card inside this process, with no server and no socket."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from cardlint.model.values import MAX_BYTES, UsageError
from cardlint.workspace.http import version_headers
from cardlint.workspace.transport import HttpExchange, HttpRequest, HttpResponse

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]
Outcome = TypeVar("Outcome")

ORIGIN = "http://localhost"
"""Where an app is taken to be. No request to it leaves the process."""
SECONDS = 60.0


def run_to_end(work: Coroutine[Any, Any, Outcome]) -> Outcome:
    """Runs a coroutine on a loop of its own in another thread, so that the caller may be an async test."""
    with ThreadPoolExecutor(max_workers=1) as thread:
        try:
            return thread.submit(asyncio.run, asyncio.wait_for(work, SECONDS)).result()
        except TimeoutError:
            raise UsageError(f"The app did not start and serve its card within {SECONDS:g} seconds.") from None


def decoded_headers(pairs: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    """The names are put in lower case, and the values of a repeated header are joined."""
    headers: dict[str, list[str]] = {}
    for name, value in pairs:
        headers.setdefault(name.decode("latin-1").lower(), []).append(value.decode("latin-1"))
    return {name: ", ".join(values) for name, values in headers.items()}


class ResponseCollector:
    """Gathers the messages that an app sends. Until the app starts a response, it stands for a server error."""

    def __init__(self) -> None:
        self._start = HttpResponse(status=500, headers={})
        self._body = bytearray()

    def add(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._start = HttpResponse(status=message["status"], headers=decoded_headers(message.get("headers", ())))
        elif message["type"] == "http.response.body" and len(self._body) <= MAX_BYTES:
            self._body += message.get("body", b"")

    @property
    def is_event_stream(self) -> bool:
        return self._start.is_event_stream

    def response(self) -> HttpResponse:
        return self._start._replace(body=bytes(self._body))


async def get(app: App, path: str, *, state: dict[str, Any]) -> HttpExchange:
    """One GET. `state` is what the app's lifespan set up."""
    headers = {"Accept": "application/json", **version_headers("1.0")}
    scope = {
        "type": "http",
        "asgi": {"version": "3.0"},
        "http_version": "1.1",
        "method": "GET",
        "scheme": "http",
        "path": path,
        "raw_path": path.encode(),
        "root_path": "",
        "query_string": b"",
        "headers": [
            (name.lower().encode(), value.encode()) for name, value in {"Host": "localhost", **headers}.items()
        ],
        "client": ("127.0.0.1", 0),
        "server": ("localhost", 80),
        "state": dict(state),
    }
    incoming: asyncio.Queue[Message] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": b"", "more_body": False})
    collector = ResponseCollector()

    async def send(message: Message) -> None:
        collector.add(message)
        if collector.is_event_stream:
            raise UsageError(f"The app answers GET {path} with a stream, and not with a card.")
        if message["type"] == "http.response.body" and not message.get("more_body"):
            incoming.put_nowait({"type": "http.disconnect"})

    await app(scope, incoming.get, send)
    return HttpExchange(HttpRequest(method="GET", url=ORIGIN + path, headers=headers), collector.response())


@asynccontextmanager
async def started(app: App) -> AsyncIterator[dict[str, Any]]:
    """Runs the app's startup, gives the state that it set up, and then runs its shutdown."""
    state: dict[str, Any] = {}
    incoming: asyncio.Queue[Message] = asyncio.Queue()
    outgoing: asyncio.Queue[Message] = asyncio.Queue()
    scope = {"type": "lifespan", "asgi": {"version": "3.0"}, "state": state}

    async def run_lifespan() -> None:
        try:
            await app(scope, incoming.get, outgoing.put)
        except Exception:
            pass  # By the ASGI specification, this is how an app says that it has no lifespan.
        finally:
            outgoing.put_nowait({"type": "returned"})

    lifespan = asyncio.create_task(run_lifespan())
    incoming.put_nowait({"type": "lifespan.startup"})
    reply = await outgoing.get()
    if reply["type"] == "lifespan.startup.failed":
        raise RuntimeError(f"The app failed to start.\n{reply.get('message', '')}")
    try:
        yield state
    finally:
        if reply["type"] == "lifespan.startup.complete":
            incoming.put_nowait({"type": "lifespan.shutdown"})
            await outgoing.get()
        lifespan.cancel()
