"""Unpacks a compressed body, within the limit on what a file may unpack to."""

import gzip
import io
import sys
import zlib

from cardlint.syntax.limits import SizeBudget

if sys.version_info >= (3, 14):
    from compression import zstd

_GZIP_START = b"\x1f\x8b"
_ZSTD_START = b"\x28\xb5\x2f\xfd"
_TEXT_STARTS = (b"{", b"[", b"<", b":", b"data:", b"event:", b"id:", b"retry:", b"\xef\xbb\xbf")


class UnknownCoding(Exception):
    """The standard library cannot unpack this: brotli, or zstd before Python 3.14."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


def unpack(data: bytes, *, coding: str, budget: SizeBudget) -> bytes:
    """`coding` is the Content-Encoding header. Raises ValueError for data that is damaged."""
    most = budget.left + 1
    if data.startswith(_GZIP_START):
        unpacked = _from_gzip(data, most=most)
    elif data.startswith(_ZSTD_START):
        unpacked = _from_zstd(data, most=most)
    elif coding in ("", "identity", "gzip") or _is_text(data):
        return data  # Some recorders unpack the body and keep the header.
    elif coding == "deflate":
        unpacked = _from_deflate(data, most=most)
    else:
        raise UnknownCoding(coding)
    budget.spend(len(unpacked))
    return unpacked


def _is_text(data: bytes) -> bool:
    """Compressed data may start with any byte, but it is almost never UTF-8 as well."""
    if data and not data.lstrip().startswith(_TEXT_STARTS):
        return False
    return "\ufffd" not in data.decode(errors="replace")


def _from_gzip(data: bytes, *, most: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(most)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError from error


def _from_deflate(data: bytes, *, most: int) -> bytes:
    """HTTP's "deflate" has a zlib header, which some servers leave out."""
    has_header = data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    try:
        return zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS).decompress(data, most)
    except zlib.error as error:
        raise ValueError from error


def _from_zstd(data: bytes, *, most: int) -> bytes:
    if sys.version_info >= (3, 14):
        try:
            return zstd.ZstdFile(io.BytesIO(data)).read(most)
        except (zstd.ZstdError, EOFError) as error:
            raise ValueError from error
    raise UnknownCoding("zstd")
