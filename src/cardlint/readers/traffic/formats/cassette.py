"""Cassettes of VCR.py and go-vcr, in YAML or JSON."""

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import Node
from cardlint.readers.traffic.calls import could_be_call
from cardlint.readers.traffic.recording import Layout
from cardlint.readers.traffic.sides import SideReader, if_text
from cardlint.syntax.yaml.scalars import Base64Text


def _read_entry(entry: Node, reader: SideReader) -> Exchange | None:
    sent, received = entry.get("request"), entry.get("response")
    url = if_text(sent.get("uri")) or if_text(sent.get("url"))
    if url is None:
        return None  # A Pact contract has `interactions` too. It has paths for URLs, and lists only some headers.
    request = Side(sent.path, method=if_text(sent.get("method")), url=url)
    # With aiohttp, VCR.py keeps the value that was passed as `json=`, and not its text.
    request = _with_body(reader.with_headers(request, sent.get("headers")), sent.get("body"), reader)
    if not could_be_call(request):
        return None
    if not isinstance(received.value, dict):
        return Exchange(request)
    # In order: VCR.py, its older cassettes of httpx, and go-vcr.
    statuses = (received.get("status").get("code"), received.get("status_code"), received.get("code"))
    bodies = (received.get("body").get("string"), received.get("content"), received.get("body"))
    response = Side(received.path, status=next((status for status in statuses if status.value), None))
    response = reader.with_headers(response, received.get("headers"))
    body = next(filter(if_text, bodies), None)
    return Exchange(request, _with_body(response, body, reader) if body else response)


def _with_body(side: Side, body: Node, reader: SideReader) -> Side:
    if isinstance(body.value, Base64Text):
        return reader.with_base64_body(side, body)
    return reader.with_body(side, body)


LAYOUT = Layout(entries=("interactions",), read_entry=_read_entry)
