"""Cassettes of VCR.py and go-vcr, in YAML or JSON."""

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import MISSING, Node, value_at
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
    response = reader.with_headers(Side(received.path, status=_status(received)), received.get("headers"))
    body = _body(received)
    return Exchange(request, _with_body(response, body, reader) if body else response)


def _status(response: Node) -> Node | None:
    """In order: VCR.py, its older cassettes of httpx, and go-vcr."""
    for path in (("status", "code"), ("status_code",), ("code",)):
        status = value_at(response.value, path)
        if status and status is not MISSING:
            return Node(status, response.path + path)
    return None


def _body(response: Node) -> Node | None:
    for path in (("body", "string"), ("content",), ("body",)):
        body = value_at(response.value, path)
        if isinstance(body, str):
            return Node(body, response.path + path)
    return None


def _with_body(side: Side, body: Node, reader: SideReader) -> Side:
    if isinstance(body.value, Base64Text):
        return reader.with_base64_body(side, body)
    return reader.with_body(side, body)


LAYOUT = Layout(entries=("interactions",), read_entry=_read_entry)
