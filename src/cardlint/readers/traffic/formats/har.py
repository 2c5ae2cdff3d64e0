"""HAR, as browsers and proxies export it."""

from cardlint.model.traffic import Exchange, Side
from cardlint.model.values import Node
from cardlint.readers.traffic.calls import could_be_call
from cardlint.readers.traffic.recording import Layout
from cardlint.readers.traffic.sides import SideReader, if_text


def _read_entry(entry: Node, reader: SideReader) -> Exchange | None:
    sent, received = entry.get("request"), entry.get("response")
    request = Side(sent.path, method=if_text(sent.get("method")), url=if_text(sent.get("url")))
    request = _with_content(reader.with_headers(request, sent.get("headers")), sent.get("postData"), reader)
    if not could_be_call(request):
        return None
    status = received.get("status")
    # A browser writes status 0 for a request that got no response.
    if not isinstance(received.value, dict) or status.value == 0:
        return Exchange(request)
    response = Side(received.path, status=status if status.value else None)
    response = _with_content(reader.with_headers(response, received.get("headers")), received.get("content"), reader)
    return Exchange(request, response)


def _with_content(side: Side, content: Node, reader: SideReader) -> Side:
    text = content.get("text")
    was_not_kept = not isinstance(text.value, str) or (not text.value and content.get("size").value)
    if was_not_kept:
        return side
    if content.value.get("encoding") == "base64":
        return reader.with_base64_body(side, text)
    return reader.with_body(side, text)


LAYOUT = Layout(entries=("log", "entries"), read_entry=_read_entry)
