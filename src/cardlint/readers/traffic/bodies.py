"""Bodies and headers, as recording tools keep them."""

from collections.abc import Callable
from functools import cache

from cardlint.model.document import ReadError
from cardlint.model.traffic import Side
from cardlint.model.values import MAX_BYTES, MISSING, Node, value_at
from cardlint.readers.draft import Draft
from cardlint.readers.traffic import streams
from cardlint.syntax.json.locate import OffsetMap


def read_headers(document: Draft, side: Side, headers: Node) -> Side:
    """Takes an object of strings or of lists of strings, or a HAR's array of names and values."""
    if headers.value is None:
        return side
    pairs = [(entry.get("name").value, entry.get("value")) for entry in headers.items()] or headers.members()
    found = []
    for name, node in pairs:
        for value, path in node.items() if isinstance(node.value, list) else [node]:
            if isinstance(name, str) and isinstance(value, str | int | float):
                found.append((name.lower(), Node(str(value), path)))
            else:
                document.refuse(path, "A header needs a name, and a string as its value.")
    if not isinstance(headers.value, dict | list):
        document.refuse(headers.path, 'Headers are an object, such as {"A2A-Version": "1.0"}.')
        return side
    return side._replace(headers=found, headers_path=headers.path)


def read_body(document: Draft, side: Side, text: Node, offsets: Callable[[], OffsetMap]) -> Side:
    """Parses a body that is kept as text, and puts the result in the text's place in the document."""
    if not isinstance(text.value, str) or not text.value.strip():
        return side
    is_stream = streams.looks_like_sse(text.value)
    if not is_stream and not text.value.lstrip().startswith(("{", "[")):
        return side._replace(body=text)  # Not JSON at all, such as a gateway's error page.
    value, faults, locate = streams.read_sse(text.value) if is_stream else streams.read_json(text.value)
    if faults:
        offsets = cache(offsets)
        document.faults += [ReadError(f.kind, f.message, offsets()(f.offset or 0), text.path + f.path) for f in faults]
    if value is MISSING:
        return side._replace(body=text, is_whole=False)
    document.mount(text.path, locate, offsets)
    value_at(document.value, text.path[:-1])[text.path[-1]] = value
    node = Node(value, text.path)
    return side._replace(events=node.items()) if is_stream else side._replace(body=node)


def read_packed_body(document: Draft, side: Side, packed: Node) -> Side:
    """Reads a body kept in base64, and still compressed if its header says so. Findings point at its start."""
    import base64
    import zlib

    encoding = side.header("content-encoding")
    try:
        data = base64.b64decode(packed.value)
        if data[:2] == b"\x1f\x8b" or (encoding and encoding.value == "deflate" and data[:1] == b"x"):
            data = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, MAX_BYTES)
        text = data.decode("utf-8-sig")
    except (ValueError, zlib.error):
        document.refuse(packed.path, "This body is not UTF-8 text, plain or in gzip. Record responses decoded.")
        return side._replace(is_whole=False)
    start = document.locate(packed.path).value
    return read_body(document, side, Node(text, packed.path), lambda: lambda _: start)
