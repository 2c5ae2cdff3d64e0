"""One HTTP request, with a deadline on the whole of it and a size limit on its response.

Nothing is shared between calls, so several threads may make them at once.
"""

import queue
import re
import threading
import time
import urllib.error
import urllib.request
import zlib
from collections.abc import Iterator, Mapping
from http.client import HTTPException, HTTPResponse
from types import MappingProxyType
from typing import NamedTuple
from urllib.parse import quote, urlsplit, urlunsplit

from cardlint import __version__
from cardlint.model.values import MAX_BYTES
from cardlint.spec.addresses import address

SECONDS = 10.0
REDIRECTS = (301, 302, 303, 307, 308)

_CHUNK_BYTES = 64 * 1024
_URL_PUNCTUATION = "%/:=&?~+!$,;'@()*[]"
_EVENT_END = re.compile(rb"\r\n\r\n|\n\n|\r\r")
_EVENT_START = re.compile(rb"data: ?\{")  # Comments and keep-alive events hold no JSON object.
_LONGEST_MARK = len("data: {")  # Either of the two may be split between chunks.


class HttpRequest(NamedTuple):
    """It holds no private header, so it can be shown and saved."""

    method: str
    url: str
    headers: Mapping[str, str] = MappingProxyType({})
    body: bytes = b""


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]
    """The names are in lower case."""
    body: bytes = b""
    """Unpacked. Of a body past the size limit, this is a little more than the limit."""

    @property
    def is_event_stream(self) -> bool:
        return self.headers.get("content-type", "").lower().startswith("text/event-stream")


class HttpExchange(NamedTuple):
    request: HttpRequest
    response: HttpResponse


class NoAnswer(Exception):
    """A request got no whole response. The message is a clause that says why."""


def new_deadline() -> float:
    return time.monotonic() + SECONDS


def send_before(deadline: float, request: HttpRequest, private_headers: Mapping[str, str]) -> HttpResponse:
    """Another thread does the work: a socket's timeout starts again with each byte, and a name lookup has none."""
    outcomes: queue.Queue[HttpResponse | Exception] = queue.Queue()

    def work() -> None:
        try:
            with _open(request, private_headers) as response:
                outcomes.put(_read(response, deadline))
        except Exception as error:
            outcomes.put(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        outcome = outcomes.get(timeout=max(deadline - time.monotonic(), 0))
    except queue.Empty:
        outcome = TimeoutError()
    if isinstance(outcome, HttpResponse):
        return outcome
    if isinstance(outcome, OSError | HTTPException | ValueError | zlib.error):
        raise NoAnswer(_describe(outcome))
    raise outcome


def _describe(error: Exception) -> str:
    cause = error.reason if isinstance(error, urllib.error.URLError) else error
    if isinstance(cause, TimeoutError):
        return f"there was no whole answer in {SECONDS:g} seconds"
    if isinstance(cause, zlib.error):
        return "its compressed body is damaged"
    if isinstance(cause, OSError):
        return str(cause.strerror or cause)
    return "the answer is cut short, or is not HTTP" if isinstance(cause, HTTPException) else str(cause)


def _open(request: HttpRequest, private_headers: Mapping[str, str]) -> HTTPResponse:
    """This opener has no handler for redirects or error statuses, so each response comes back as it is."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.UnknownHandler())
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    target = address(request.url)
    if target and target.reach not in ("loopback", "wildcard"):
        opener.add_handler(urllib.request.ProxyHandler())
    parts = urlsplit(request.url)
    in_ascii = parts._replace(path=quote(parts.path, _URL_PUNCTUATION), query=quote(parts.query, _URL_PUNCTUATION))
    outgoing = urllib.request.Request(
        urlunsplit(in_ascii),
        data=request.body or None,
        headers={"User-Agent": f"cardlint/{__version__}", **request.headers, **private_headers},
        method=request.method,
    )
    response: HTTPResponse = opener.open(outgoing, timeout=SECONDS)
    return response


def _read(source: HTTPResponse, deadline: float) -> HttpResponse:
    """A redirect's body is not read at all, and an event stream only to the end of its first event."""
    headers = {name.lower(): ", ".join(source.headers.get_all(name, ())) for name in source.headers}
    response = HttpResponse(status=source.status, headers=headers)
    if source.status in REDIRECTS:
        return response
    body = bytearray()
    event_start = None
    for chunk in _unpacked_chunks(source, headers.pop("content-encoding", "").strip().lower()):
        if time.monotonic() > deadline:
            raise TimeoutError
        unsearched = max(len(body) - _LONGEST_MARK, 0)
        body += chunk
        if len(body) > MAX_BYTES:
            break
        if response.is_event_stream:
            event_start = event_start or _EVENT_START.search(body, unsearched)
            if event_start and (event_end := _EVENT_END.search(body, max(event_start.end(), unsearched))):
                del body[event_end.end() :]
                break
    return response._replace(body=bytes(body))


def _unpacked_chunks(source: HTTPResponse, coding: str) -> Iterator[bytes]:
    """We ask for no compression, but a static host may send a file as it was stored."""
    if coding not in ("", "identity", "gzip", "x-gzip", "deflate"):
        raise NoAnswer("its body is in a Content-Encoding that was not asked for, and is not gzip or deflate")
    unpacker = None if coding in ("", "identity") else zlib.decompressobj(zlib.MAX_WBITS | 32)
    while chunk := source.read1(_CHUNK_BYTES):
        if unpacker is None:
            yield chunk
            continue
        while unpacked := unpacker.decompress(chunk, _CHUNK_BYTES):
            yield unpacked
            chunk = unpacker.unconsumed_tail
        if unpacker.eof:
            return
        yield b""  # Input that unpacks to nothing must still meet the deadline.
    if source.length:
        raise HTTPException
