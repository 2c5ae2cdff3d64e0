"""Reads the bytes of a file as cards or as traffic.

Most files of a commit are not ours. They are dismissed by a search of their bytes, before any reader is imported.
"""

from cardlint.model.document import ReadError, Reading, ReadOptions
from cardlint.model.values import MAX_BYTES
from cardlint.readers import marks, registry
from cardlint.readers.recognise import SAMPLE_BYTES, has_card_name
from cardlint.readers.source import marks as source_marks
from cardlint.readers.unreadable import read_unreadable
from cardlint.syntax.limits import FILE_TOO_LARGE, ReadingStopped


def read(name: str, data: bytes, options: ReadOptions) -> Reading:
    """The documents in a file. Of a file past the size limit, a little more than the limit is enough."""
    if registry.is_source(name):
        return _read_source(name, data, options)
    if has_card_name(name):
        options = options._replace(expects="card")
    reader = registry.reader_of(name)
    if options.expects == "anything" and not _might_be_ours(data, reader=reader):
        return Reading()
    if options.expects == "card" and reader != registry.YAML_READER:
        reader = registry.JSON_READER
    if len(data) > MAX_BYTES:
        error = ReadError(kind="limit", message=FILE_TOO_LARGE, offset=0)
        sample = data[:SAMPLE_BYTES] + data[-SAMPLE_BYTES:]
        return read_unreadable(name, error, options, text="", words=_ascii_words(sample))
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as failure:
        return _read_undecodable(name, data, options, failure=failure)
    try:
        return registry.load_reader(reader)(name, text, options)
    except ReadingStopped as stop:
        return read_unreadable(name, stop.error, options, text=text, words=text.replace("\0", ""))


def _read_source(name: str, data: bytes, options: ReadOptions) -> Reading:
    imports_a2a = source_marks.imports_a2a(name, data)
    if not source_marks.might_hold_card(name, data):
        return Reading(imports_a2a=imports_a2a)
    return registry.load_reader(registry.SOURCE_READER)(name, data, options)._replace(imports_a2a=imports_a2a)


def _might_be_ours(data: bytes, *, reader: str) -> bool:
    if reader in (registry.JSON_READER, registry.YAML_READER) and marks.might_hold_card(data):
        return True
    # The only traffic in YAML is a cassette.
    if reader == registry.YAML_READER and b"interactions" not in marks.without_wide_characters(data):
        return False
    return marks.might_hold_traffic(data)


def _read_undecodable(name: str, data: bytes, options: ReadOptions, *, failure: UnicodeDecodeError) -> Reading:
    readable = failure.object[: failure.start].decode()
    if b"\0" in data[:16]:
        message = "The file is not UTF-8: it looks like UTF-16. Save it as UTF-8."
    else:
        message = (
            f"The file is not UTF-8: it has the byte 0x{failure.object[failure.start]:02X} here. Save it as UTF-8."
        )
    error = ReadError(kind="encoding", message=message, offset=len(readable))
    return read_unreadable(name, error, options, text=readable, words=_ascii_words(data))


def _ascii_words(data: bytes) -> str:
    """What can be made out of a file that cannot be decoded, which is enough to tell whether it is ours."""
    return data.replace(b"\0", b"").decode("ascii", errors="ignore")
