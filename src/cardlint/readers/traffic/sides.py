"""Headers and bodies, in the forms in which recording tools keep them."""

import base64
from collections.abc import Callable, Iterable

from cardlint.model.document import ReadError
from cardlint.model.traffic import Side
from cardlint.model.values import MISSING, Json, Node, Path
from cardlint.model.wording import quote
from cardlint.readers.traffic.codings import UnknownCoding, unpack
from cardlint.syntax.embedded import Embedded, HostSyntax, parse_embedded
from cardlint.syntax.lazy import item_nodes
from cardlint.syntax.limits import SizeBudget
from cardlint.syntax.offsets import OffsetMap

_EVENT_STREAM = "text/event-stream"


def if_text(node: Node) -> Node | None:
    return node if isinstance(node.value, str) else None


class SideReader:
    """Fills in the request and the response of one entry, and collects what it parsed and what was wrong."""

    def __init__(self, host: HostSyntax, budget: SizeBudget) -> None:
        self._host = host
        self._budget = budget
        self.errors: list[ReadError] = []
        self.parsed_bodies: list[Node] = []

    def refuse(self, path: Path, message: str) -> None:
        """Records that the entry is not laid out as its format says."""
        self.errors.append(ReadError(kind="layout", message=message, path=path))

    def with_unread_body(self, side: Side, path: Path, message: str) -> Side:
        """Records that a body, which may well be right, cannot be checked."""
        self.errors.append(ReadError(kind="unread", message=message, path=path))
        return side._replace(is_whole=False)

    def with_headers(self, side: Side, headers: Node) -> Side:
        """Takes an object of strings or of lists of strings, or an array of {name, value} as a HAR has."""
        value, path = headers
        if value is None:
            return side
        if isinstance(value, dict):
            pairs = [(name, _header_value(text, path=(*path, name))) for name, text in value.items()]
            return self.with_header_pairs(side, pairs, path=path)
        if isinstance(value, list):
            pairs = [_name_and_value(entry, path=(*path, index)) for index, entry in enumerate(value)]
            return self.with_header_pairs(side, pairs, path=path)
        self.refuse(headers.path, 'Headers are an object, such as {"A2A-Version": "1.0"}.')
        return side

    def with_header_pairs(self, side: Side, pairs: Iterable[tuple[object, Node]], *, path: Path) -> Side:
        headers = []
        for name, node in pairs:
            if isinstance(name, str) and type(node.value) is str:
                headers.append((name.lower(), node))
                continue
            repeats = node.items() if isinstance(node.value, list) else [node]
            for header in repeats:
                if isinstance(name, str) and isinstance(header.value, str | int | float):
                    headers.append((name.lower(), Node(str(header.value), header.path)))
                else:
                    self.refuse(header.path, "A header needs a name, and a string as its value.")
        return side._replace(headers=headers, headers_path=path)

    def with_body(self, side: Side, body: Node) -> Side:
        """Takes a body that is kept as text, or already as a JSON value."""
        if isinstance(body.value, str):
            return self._with_text(side, body, offsets=lambda: self._host.string_offsets(body.path))
        return side if body.value is None else side._replace(body=body)

    def with_base64_body(self, side: Side, body: Node) -> Side:
        return self.with_packed_body(side, body.path, decode=lambda: base64.b64decode(body.value))

    def with_packed_body(self, side: Side, path: Path, *, decode: Callable[[], bytes]) -> Side:
        """Takes a body that is kept as bytes, which may still be compressed. Findings point at its start."""
        if "grpc" in _header_text(side, "content-type"):
            return self.with_unread_body(side, path, "This body is binary gRPC, so it was not checked.")
        try:
            text = unpack(decode(), coding=_header_text(side, "content-encoding"), budget=self._budget).decode()
        except UnknownCoding as unknown:
            message = (
                f"This body is compressed as {quote(unknown.name)}, which cardlint cannot unpack, so it was not "
                'checked. Record it again with the request header "Accept-Encoding: gzip".'
            )
            return self.with_unread_body(side, path, message)
        except ValueError:
            self.refuse(path, "This body is not UTF-8 text, plain or compressed. Record it again.")
            return side._replace(is_whole=False)
        return self._with_text(side, Node(text, path), offsets=lambda: self._start_of(path))

    def _start_of(self, path: Path) -> OffsetMap:
        start = self._host.locate(path).value_start
        return lambda offset: start

    def _with_text(self, side: Side, text: Node, *, offsets: Callable[[], OffsetMap]) -> Side:
        if not text.value or text.value.isspace():
            return side._replace(events=[]) if _is_event_stream(side) and side.status else side
        embedded = parse_embedded(text.value)
        if embedded is None:
            return side._replace(body=text)
        if embedded.errors:
            self._add_errors(embedded, path=text.path, to_file=offsets())
        if embedded.value is MISSING:
            return side._replace(body=text, is_whole=False)
        body = Node(embedded.value, text.path)
        self.parsed_bodies.append(body)
        if embedded.form == "json":
            return side._replace(body=body)
        if side.status is None and side.method is not None:
            self.refuse(
                text.path, "A request's body is one JSON value, and this is a stream. Send one value a request."
            )
        elif embedded.form == "lines" and _is_event_stream(side):
            message = (
                f'This {_EVENT_STREAM} holds JSON Lines, which SSE clients ignore. Start each event with "data: ".'
            )
            self.refuse(text.path, message)
        return side._replace(events=item_nodes(body))

    def _add_errors(self, embedded: Embedded, *, path: Path, to_file: OffsetMap) -> None:
        for error in embedded.errors:
            self.errors.append(error._replace(offset=to_file(error.offset or 0), path=path + error.path))


def _header_value(value: Json, *, path: Path) -> Node:
    """A cassette keeps each header's values in a list, which nearly always has one."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], str):
        return Node(value[0], (*path, 0))
    return Node(value, path)


def _name_and_value(entry: Json, *, path: Path) -> tuple[Json, Node]:
    members = entry if isinstance(entry, dict) else {}
    return members.get("name"), Node(members.get("value"), (*path, "value"))


def _is_event_stream(side: Side) -> bool:
    return _EVENT_STREAM in _header_text(side, "content-type")


def _header_text(side: Side, name: str) -> str:
    header = side.header(name)
    return header.value.lower() if header else ""
