"""Tells which kind of fixture a parsed file is, and makes a document of the A2A calls in it."""

from collections.abc import Sequence
from itertools import islice

from cardlint.model.document import Document, ReadError, Reading
from cardlint.model.values import Json, Node
from cardlint.readers.recognise import mentions_traffic
from cardlint.readers.traffic.bare import read_bare
from cardlint.readers.traffic.call import Call
from cardlint.readers.traffic.calls import identify
from cardlint.readers.traffic.formats import cassette, exchange_file, har, nock
from cardlint.readers.traffic.recording import Layout, read_entries
from cardlint.syntax.embedded import EmbeddingSyntax, HostSyntax
from cardlint.syntax.limits import SizeBudget

_ENTRIES_TO_RECOGNISE = 1000


def read_json_fixture(name: str, syntax: HostSyntax, errors: list[ReadError]) -> Reading:
    root = Node(syntax.value, ())
    if isinstance(root.get("log").get("entries").value, list):
        return read_recording(name, syntax, errors=errors, layout=har.LAYOUT)
    if isinstance(root.get("interactions").value, list):
        return read_recording(name, syntax, errors=errors, layout=cassette.LAYOUT)
    return read_values(name, syntax, errors, is_stream=False)


def read_cassette(name: str, syntax: HostSyntax, errors: list[ReadError], budget: SizeBudget) -> Reading:
    layout = cassette.LAYOUT._replace(is_editable=False)
    return read_recording(name, syntax, errors=errors, layout=layout, budget=budget)


def read_values(name: str, syntax: HostSyntax, errors: list[ReadError], *, is_stream: bool) -> Reading:
    """Reads one value or an array of them: exchanges, or A2A's own objects with no HTTP around them."""
    values = syntax.value if isinstance(syntax.value, list) else [syntax.value]
    for value in islice(values, _ENTRIES_TO_RECOGNISE):
        if exchange_file.is_wiremock_stub(value):
            return Reading()
        if exchange_file.is_exchange(value):
            return read_recording(name, syntax, errors=errors, layout=exchange_file.LAYOUT)
        if nock.is_definition(value):
            return read_recording(name, syntax, errors=errors, layout=nock.LAYOUT)
    calls = identify(read_bare(Node(syntax.value, ()), text=syntax.text, is_stream=is_stream), text=syntax.text)
    return _reading(name, syntax, value=syntax.value, calls=calls, errors=errors, is_editable=True)


def read_recording(
    name: str, syntax: HostSyntax, *, errors: list[ReadError], layout: Layout, budget: SizeBudget | None = None
) -> Reading:
    recording = read_entries(syntax, layout, budget or SizeBudget(used=len(syntax.text)))
    return _reading(
        name,
        syntax,
        value=recording.value,
        calls=recording.calls,
        errors=errors + recording.errors,
        is_editable=layout.is_editable,
    )


def _reading(
    name: str, host: HostSyntax, *, value: Json, calls: Sequence[Call], errors: list[ReadError], is_editable: bool
) -> Reading:
    """A file with no call is still ours if it seems to be about A2A, and an error may be why no call was found."""
    has_error = any(error.kind != "unread" for error in errors)
    if not calls and not (has_error and mentions_traffic(host.text)):
        return Reading()
    syntax = EmbeddingSyntax(host, is_editable=is_editable)
    return Reading([Document(name=name, kind="traffic", value=value, syntax=syntax, errors=errors, calls=calls)])
