"""Reads a file of entries, each of which may be a request with its response."""

from array import array
from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardlint.model.document import ReadError
from cardlint.model.progress import report_progress
from cardlint.model.traffic import Exchange
from cardlint.model.values import Json, Node, Path, value_at
from cardlint.readers.recognise import mentions_traffic
from cardlint.readers.traffic.call import Call
from cardlint.readers.traffic.calls import CallFinder
from cardlint.readers.traffic.sides import SideReader
from cardlint.syntax.allowance import Allowance
from cardlint.syntax.embedded import HostSyntax
from cardlint.syntax.lazy import LARGE_TEXT, LazyList, item_nodes, mapped
from cardlint.syntax.limits import SizeBudget

_PROGRESS_STEP = 100


class Layout(NamedTuple):
    """How one format keeps its exchanges."""

    entries: Path
    """Where the array of entries is. Any other value there is the only entry."""
    read_entry: Callable[[Node, SideReader], Exchange | None]
    """Gives None for an entry that cannot be an A2A call."""
    is_editable: bool = True
    is_only_for_a2a: bool = False
    """Whether an entry that is laid out wrongly is an error even where it shows no A2A call."""


class Recording(NamedTuple):
    value: Json
    """The whole document, with each body that was kept as text parsed in its place."""
    calls: Sequence[Call]
    errors: list[ReadError]


class _Entry(NamedTuple):
    node: Node
    parsed_bodies: list[Node]
    exchange: Exchange | None
    errors: list[ReadError]


class _FaultyEntry(NamedTuple):
    path: Path
    exchange_index: int | None
    errors: list[ReadError]


def read_entries(host: HostSyntax, layout: Layout, budget: SizeBudget) -> Recording:
    """Reads every entry once, for its errors and its size. What does not fit in memory is read again on demand."""
    container = Node(value_at(host.value, layout.entries), layout.entries)
    is_array = isinstance(container.value, list)
    nodes = item_nodes(container) if is_array else [container]
    entries: list[_Entry] = []
    exchange_indexes = array("I")
    finder = CallFinder()
    allowance = Allowance(host.text, item_count=len(nodes), budget=budget)
    faulty_entries: list[_FaultyEntry] = []
    for index, node in enumerate(nodes):
        if index % _PROGRESS_STEP == _PROGRESS_STEP - 1 and len(host.text) > LARGE_TEXT:
            report_progress(index, len(nodes))
        entry = _read_entry(node, host, layout, budget)
        is_small = budget.used <= LARGE_TEXT or len(nodes) == 1
        # A large file that was parsed whole, as YAML is, has no room left.
        has_room = is_small or (isinstance(nodes, LazyList) and allowance.has_room_for(index))
        if is_small:
            entries.append(entry)
        if entry.errors:
            exchange_index = len(exchange_indexes) if entry.exchange else None
            faulty_entries.append(_FaultyEntry(path=node.path, exchange_index=exchange_index, errors=entry.errors))
        if entry.exchange:
            exchange_indexes.append(index)
            finder.look_at(entry.exchange, may_keep=has_room)
    if len(entries) < len(nodes):
        entries = LazyList(len(nodes), lambda index: _read_entry(nodes[index], host, layout, SizeBudget()))

    def exchange_at(index: int) -> Exchange:
        exchange = entries[index].exchange
        assert exchange is not None
        return exchange

    exchanges = mapped(exchange_indexes, exchange_at, like=entries)
    errors = []
    for faulty in faulty_entries:
        is_call = faulty.exchange_index is not None and finder.is_call(faulty.exchange_index, exchanges)
        errors += faulty.errors if is_call else _errors_that_matter(faulty, host=host, layout=layout)
    values = mapped(entries, _with_parsed_bodies, like=entries)
    return Recording(
        value=_with_value_at(host.value, layout.entries, values if is_array else values[0]),
        calls=finder.calls(exchanges),
        errors=errors,
    )


def _read_entry(node: Node, host: HostSyntax, layout: Layout, budget: SizeBudget) -> _Entry:
    reader = SideReader(host, budget)
    exchange = layout.read_entry(node, reader)
    return _Entry(node=node, parsed_bodies=reader.parsed_bodies, exchange=exchange, errors=reader.errors)


def _with_parsed_bodies(entry: _Entry) -> Json:
    value, path = entry.node
    for body in entry.parsed_bodies:
        value = _with_value_at(value, body.path[len(path) :], body.value)
    return value


def _with_value_at(owner: Json, path: Path, value: Json) -> Json:
    """A copy of an object with another value at a path. The host's own value must stay as it is written."""
    if not path:
        return value
    return {**owner, path[0]: _with_value_at(owner[path[0]], path[1:], value)}


def _errors_that_matter(entry: _FaultyEntry, *, host: HostSyntax, layout: Layout) -> list[ReadError]:
    """For an entry that is no call. What is wrong with other services' traffic is not ours to report."""
    if mentions_traffic(repr(value_at(host.value, entry.path))):
        return entry.errors
    return [error for error in entry.errors if error.kind == "layout"] if layout.is_only_for_a2a else []
