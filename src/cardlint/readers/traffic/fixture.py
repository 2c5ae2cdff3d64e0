"""Chooses the reader for a fixture, and keeps the exchanges that are A2A."""

from cardlint.model.traffic import Exchange
from cardlint.model.values import MISSING, Node
from cardlint.readers import recognise
from cardlint.readers.draft import Draft
from cardlint.readers.traffic import bare, recordings, streams
from cardlint.readers.traffic.calls import identify


def read_fixture(document: Draft, suffix: str) -> bool:
    """Fills in the document's calls. False when it holds no A2A traffic."""
    calls = identify(_exchanges(document, suffix))
    if not calls and not (document.faults and recognise.mentions_traffic(document.text)):
        return False
    document.kind, document.calls = "traffic", calls
    return True


def _exchanges(document: Draft, suffix: str) -> list[Exchange]:
    if suffix == "http":
        from cardlint.readers.traffic.httpfile import read_http_file

        return read_http_file(document)
    if suffix in ("yaml", "yml"):
        from cardlint.readers.traffic.yamltree import read_yaml

        offsets = read_yaml(document)
        return [] if document.value is MISSING else recordings.read_cassette(document, offsets)
    if not document.is_json:
        stream = streams.read_sse(document.text) if suffix == "sse" else streams.read_lines(document.text)
        document.value, document.faults, document.mounts[()] = stream
    root = Node(document.value, ())
    if isinstance(root.get("log").get("entries").value, list):
        return recordings.read_har(document)
    if isinstance(root.get("interactions").value, list):
        return recordings.read_cassette(document, document.string_offsets)
    entries = root.items() or [root]
    if any(map(recordings.is_exchange, entries)):
        return recordings.read_exchanges(document, entries)
    return bare.read_bare(root, is_stream=suffix == "sse")
