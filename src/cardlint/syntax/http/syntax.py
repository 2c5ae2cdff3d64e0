"""The Syntax of a .http file."""

import heapq
from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from cardlint.model.document import Span, Splice
from cardlint.model.findings import Edit
from cardlint.model.values import Json, Path
from cardlint.syntax.http.request import Request, find_request_line, read_request
from cardlint.syntax.http.variables import Definition, Variables, find_definitions
from cardlint.syntax.lazy import LazyList
from cardlint.syntax.limits import SizeBudget
from cardlint.syntax.lines import lines_starting_with
from cardlint.syntax.offsets import OffsetMap
from cardlint.syntax.recent import RecentResults


class Items:
    """Where each request and each definition of a variable is, in the order of the file."""

    def __init__(self) -> None:
        self.starts = array("I")
        self.ends = array("I")
        self.definitions: dict[int, Definition] = {}
        """By their indexes. Every other item is a request."""

    def __len__(self) -> int:
        return len(self.starts)

    def add(self, *, start: int, end: int, definition: Definition | None) -> None:
        if definition:
            self.definitions[len(self)] = definition
        self.starts.append(start)
        self.ends.append(end)


def parse_http(text: str, budget: SizeBudget, *, variables: Mapping[str, str]) -> "HttpSyntax":
    """Finds the requests and variables. Each request is read when it is asked for."""
    definitions = find_definitions(text)
    items = Items()
    defined = ((definition.span.start, definition.span.value_end, definition) for definition in definitions)
    requests = ((start, end, None) for start, end in _request_ranges(text))
    for start, end, definition in heapq.merge(defined, requests, key=lambda item: item[0]):
        items.add(start=start, end=end, definition=definition)
    return HttpSyntax(text, items=items, variables=Variables(definitions, fallbacks=variables), budget=budget)


def _request_ranges(text: str) -> Iterator[tuple[int, int]]:
    block_start = 0
    for block_end in chain(lines_starting_with("###", text), [len(text)]):
        start = find_request_line(text, start=block_start, end=block_end)
        if start is not None:
            yield start, block_end
        block_start = block_end


class HttpSyntax:
    """The file as an array, with {method, url, headers, body} for each request and {name: value} for each variable."""

    is_code = False

    def __init__(self, text: str, *, items: Items, variables: Variables, budget: SizeBudget) -> None:
        self.text = text
        self.items = items
        self._requests: RecentResults[int, Request] = RecentResults(8)
        self._variables = variables
        self._budget = budget
        self._is_counted = bytearray(len(items))

    @property
    def value(self) -> list[Json]:
        return LazyList(len(self.items), self._item_value)

    def request(self, index: int) -> Request:
        """The request that is the item at an index."""
        return self._requests.get(index, self._read_request)

    def _read_request(self, index: int) -> Request:
        # What a request expands to counts towards the file's limit once, however often it is read.
        budget = SizeBudget() if self._is_counted[index] else self._budget
        self._is_counted[index] = True

        def fill(text: str, offset: int) -> str:
            return self._variables.fill(text, at=offset, budget=budget) if "{{" in text else text

        return read_request(self.text, start=self.items.starts[index], end=self.items.ends[index], fill=fill)

    def _item_value(self, index: int) -> Json:
        if definition := self.items.definitions.get(index):
            return {definition.name: definition.value}
        request = self.request(index)
        return {
            "method": request.method.value,
            "url": request.url.value,
            "headers": {name: value for name, value, _ in request.headers},
            "body": request.body.text,
        }

    def locate(self, path: Path) -> Span:
        index = path[0] if path else None
        if not isinstance(index, int) or index >= len(self.items):
            return Span(start=0, end=0, value_start=0, value_end=0, exact=False)
        spans = self._spans_in(index)
        rest = path[1:]
        while rest not in spans:
            rest = rest[:-1]
        return spans[rest]._replace(exact=rest == path[1:])

    def _spans_in(self, index: int) -> dict[Path, Span]:
        if definition := self.items.definitions.get(index):
            return {(): definition.span, (definition.name,): definition.span}
        request = self.request(index)
        spans: dict[Path, Span] = {
            (): request.method.span,
            ("method",): request.method.span,
            ("url",): request.url.span,
        }
        if request.body.text:
            spans["body",] = request.body.span
        for header in request.headers:
            spans["headers", header.name] = header.span
        return spans

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        return None

    def string_offsets(self, path: Path) -> OffsetMap:
        index = path[0]
        if isinstance(index, int) and index not in self.items.definitions and path[1:] == ("body",):
            return self.request(index).body.offsets
        start = self.locate(path).value_start
        return lambda offset: start
