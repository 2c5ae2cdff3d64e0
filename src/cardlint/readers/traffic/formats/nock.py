"""The definitions that nock's recorder and nock.back write."""

import re

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import Json, Node
from cardlint.readers.traffic.calls import could_be_call
from cardlint.readers.traffic.recording import Layout
from cardlint.readers.traffic.sides import SideReader, if_text

_DEFAULT_PORTS = {"https": ":443", "http": ":80"}


def is_definition(value: Json) -> bool:
    if not isinstance(value, dict) or "method" not in value:
        return False
    return isinstance(value.get("scope"), str) and isinstance(value.get("path"), str)


def _read_entry(entry: Node, reader: SideReader) -> Exchange | None:
    """A definition is flat, so each side is known by the path of its body."""
    if not is_definition(entry.value):
        return None
    body = entry.get("body")
    request = Side(body.path, method=if_text(entry.get("method")), url=_url(entry))
    request = reader.with_body(reader.with_headers(request, entry.get("reqheaders")), body)
    if not could_be_call(request):
        return None
    return Exchange(request, _read_response(entry, reader))


def _url(entry: Node) -> Node:
    scope, path = entry.get("scope"), entry.get("path")
    origin = scope.value.removesuffix(_DEFAULT_PORTS.get(scope.value.partition(":")[0], ""))
    return Node(origin + path.value, path.path)


def _read_response(entry: Node, reader: SideReader) -> Side:
    status, body, headers = entry.get("status"), entry.get("response"), entry.get("rawHeaders")
    response = Side(body.path, status=status if status.value else None)
    if isinstance(headers.value, list):
        # Before version 14, names and values take turns in one array.
        items = headers.items()
        pairs = [(name.value, value) for name, value in zip(items[::2], items[1::2], strict=False)]
        response = reader.with_header_pairs(response, pairs, path=headers.path)
    else:
        response = reader.with_headers(response, headers)
    is_binary = entry.get("responseIsBinary").value or response.header("content-encoding")
    chunks = body.value if isinstance(body.value, list) else [body.value]
    if is_binary and all(isinstance(chunk, str) and re.fullmatch(r"[0-9a-fA-F]*", chunk) for chunk in chunks):
        return reader.with_packed_body(response, body.path, decode=lambda: bytes.fromhex("".join(chunks)))
    return reader.with_body(response, body)


# A URL is written in two members, so a fix to it would have no one place to go.
LAYOUT = Layout(entries=(), read_entry=_read_entry, is_editable=False)
