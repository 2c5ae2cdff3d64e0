"""Files of requests with their responses: HAR, VCR.py cassettes, and our own exchange file."""

from collections.abc import Callable, Iterable

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import Node, Path
from cardlint.model.wording import closest, listed, quote
from cardlint.readers.draft import Draft
from cardlint.readers.traffic.bodies import read_body, read_headers, read_packed_body
from cardlint.readers.traffic.calls import could_be_call
from cardlint.spec import terms
from cardlint.syntax.json.locate import OffsetMap

_EXCHANGE_KEYS = ("request", "response", "binding")
_SIDE_KEYS = {
    "request": ("method", "url", "headers", "body", "binding"),
    "response": ("status", "headers", "body", "events"),
}


class Packed(str):
    """A string that is base64, as YAML's !!binary."""


def _text(node: Node) -> Node | None:
    return node if isinstance(node.value, str) else None


def _ours(document: Draft, entries: Iterable[Node], read: Callable[[Node, str], Side]) -> list[Exchange]:
    """Reads a response only when its request could be A2A, and forgets the faults of the others."""
    exchanges = []
    for entry in entries:
        known = len(document.faults)
        request = read(entry.get("request"), "request")
        if could_be_call(request):
            has_response = isinstance(entry.get("response").value, dict)
            exchanges.append(Exchange(request, read(entry.get("response"), "response") if has_response else None))
        else:
            del document.faults[known:]
    return exchanges


def read_har(document: Draft) -> list[Exchange]:
    def read(node: Node, role: str) -> Side:
        side = Side(node.path, method=_text(node.get("method")), url=_text(node.get("url")))
        # A browser writes status 0 for a request that got no response.
        side = side._replace(status=node.get("status") if node.get("status").value else None)
        side = read_headers(document, side, node.get("headers"))
        content = node.get("postData" if role == "request" else "content")
        text = content.get("text")
        if content.get("encoding").value == "base64" and _text(text):
            return read_packed_body(document, side, text)
        return read_body(document, side, text, lambda: document.string_offsets(text.path))

    return _ours(document, Node(document.value, ()).get("log").get("entries").items(), read)


def read_cassette(document: Draft, offsets: Callable[[Path], OffsetMap]) -> list[Exchange]:
    def read(node: Node, role: str) -> Side:
        # Older httpx cassettes have `status_code` and `content`.
        status = next((n for n in (node.get("status").get("code"), node.get("status_code")) if n.value), None)
        side = Side(node.path, method=_text(node.get("method")), url=_text(node.get("uri")), status=status)
        side = read_headers(document, side, node.get("headers"))
        text = next(filter(_text, (node.get("body"), node.get("body").get("string"), node.get("content"))), None)
        if text is None:
            return side
        if isinstance(text.value, Packed):
            return read_packed_body(document, side, text)
        return read_body(document, side, text, lambda: offsets(text.path))

    return _ours(document, Node(document.value, ()).get("interactions").items(), read)


def is_exchange(entry: Node) -> bool:
    return isinstance(entry.value, dict) and "request" in entry.value


def read_exchanges(document: Draft, entries: list[Node]) -> list[Exchange]:
    exchanges = []
    for entry in entries:
        request, response = entry.get("request"), entry.get("response")
        if not isinstance(request.value, dict):
            document.refuse(request.path, 'An exchange needs a "request" object, with method, url, headers and body.')
            continue
        _refuse_typos(document, entry, _EXCHANGE_KEYS)
        if not isinstance(response.value, dict | list | None):
            document.refuse(response.path, "A response is an object, with status, headers, and body or events.")
        stated = entry.get("binding") if "binding" in entry.value else request.get("binding")
        binding = terms.binding(stated.value)
        if stated.value is not None and binding not in terms.BINDINGS:
            document.refuse(stated.path, f"The binding is {listed(terms.BINDINGS)}.")
        known = len(document.faults)
        sent = _side(document, request, "request")
        received = _side(document, response, "response") if isinstance(response.value, dict | list) else None
        if binding or could_be_call(sent) or len(entries) == 1:
            exchanges.append(Exchange(sent, received, binding if binding in terms.BINDINGS else ""))
        else:
            del document.faults[known:]
    return exchanges


def _refuse_typos(document: Draft, node: Node, keys: tuple[str, ...]) -> None:
    """Other keys are the user's own, such as a name or a comment; but a slip would leave something unchecked."""
    for key in node.value:
        if key not in keys and (meant := closest(key, keys)) and meant not in node.value:
            document.refuse((*node.path, key), f"An exchange file has no key {quote(key)}. Write {quote(meant)}.")


def _side(document: Draft, node: Node, role: str) -> Side:
    if isinstance(node.value, list):
        return Side(node.path, events=node.items())
    if not node.value.keys().isdisjoint(("jsonrpc", "params", "result")) or node.value.keys() == {"id", "error"}:
        return Side(node.path, body=node)
    _refuse_typos(document, node, _SIDE_KEYS[role])
    for key, kinds, wanted in (("method", str, "a string"), ("url", str, "a string"), ("events", list, "an array")):
        if not isinstance(node.value.get(key), kinds | None):
            document.refuse((*node.path, key), f"{quote(key)} is {wanted}.")
    status, body, events = node.get("status"), node.get("body"), node.get("events")
    side = Side(node.path, method=_text(node.get("method")), url=_text(node.get("url")))
    side = read_headers(document, side._replace(status=None if status.value is None else status), node.get("headers"))
    if "error" in node.value and body.value is None:
        return side._replace(body=node)
    if isinstance(events.value, list):
        if body.value is not None:
            document.refuse(events.path, 'A response has "body" or "events", not both. Keep one.')
        return side._replace(events=events.items())
    if isinstance(body.value, str) and document.is_json:
        return read_body(document, side, body, lambda: document.string_offsets(body.path))
    return side if body.value is None else side._replace(body=body)
