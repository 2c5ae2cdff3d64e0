"""Reads the bytes of a file as a card or as traffic."""

from cardlint.model.document import ReadError, Reading, ReadOptions
from cardlint.model.values import MAX_BYTES, MISSING
from cardlint.readers import recognise
from cardlint.readers.draft import BOM, Draft
from cardlint.readers.registry import is_candidate, is_source
from cardlint.readers.source import marks
from cardlint.syntax.json.parse import parse


def read(name: str, data: bytes, options: ReadOptions) -> Reading:
    """The documents in a file. Of a file past the size limit, a little more than the limit is enough."""
    if is_source(name):
        imports_a2a = marks.imports_a2a(name, data)
        if not marks.might_hold_card(name, data):
            return Reading(imports_a2a=imports_a2a)
        from cardlint.readers.source.read import read_source

        return read_source(name, data, options)._replace(imports_a2a=imports_a2a)
    draft = _read_data(name, data, is_given=options.expects != "anything")
    return Reading([draft.as_document()] if draft else [])


def _read_data(name: str, data: bytes, is_given: bool = False) -> Draft | None:
    """None when the file is not ours. With `is_given`, as for stdin or a URL, the caller says that it is.

    Of a file past the size limit, a little more than the limit is enough.
    """
    suffix = name.rpartition(".")[2].lower() if is_candidate(name) else "json"
    is_named = recognise.has_card_name(name)
    is_given = is_given or is_named
    if suffix in ("yaml", "yml") and not (b"interactions" in data and recognise.has_marks(data)):
        return None
    if len(data) > MAX_BYTES:
        document = Draft(name, "")
        message = f"The file is larger than the limit of {MAX_BYTES >> 20} MiB. Split it, or exclude it in the config."
        return _unreadable(document, ReadError("limit", message, 0), _legible(data[: recognise.SAMPLE_BYTES]), is_given)
    if len(data) > recognise.SAMPLE_BYTES and not is_given and not recognise.has_marks(data):
        return None
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        document = Draft(name, data[: error.start].decode("utf-8-sig"))
        message = f"The file is not UTF-8: it has the byte 0x{data[error.start]:02X} here. Save it as UTF-8."
        return _unreadable(document, ReadError("encoding", message, len(document.text)), _legible(data), is_given)
    document = Draft(name, text[1:], BOM) if text.startswith(BOM) else Draft(name, text)
    if suffix in ("json", "har"):
        document.value, document.faults = parse(document.text)
        if document.value is MISSING:
            return _unreadable(document, document.faults.pop(), text.replace("\0", ""), is_given)
        document.is_json = True
        if is_named or recognise.is_card(document.value):
            return document
    from cardlint.readers.traffic.fixture import read_fixture

    if read_fixture(document, suffix):
        return document
    return document if is_given and document.is_json else None


def _legible(data: bytes) -> str:
    """The ASCII words of a file that cannot be read, enough to tell whether it is ours."""
    return data.replace(b"\0", b"").decode("latin-1")


def _unreadable(document: Draft, fault: ReadError, text: str, is_given: bool) -> Draft | None:
    document.faults = [fault]
    if recognise.has_card_name(document.name):
        return document
    if recognise.mentions_traffic(text):
        document.kind = "traffic"
        return document
    return document if is_given or recognise.mentions_card(text) else None
