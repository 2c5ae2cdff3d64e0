"""The small vocabularies of a card: bindings, capability flags and media types."""

import re
from collections.abc import Container
from functools import lru_cache

from cardlint.model.unknown import OpenObject
from cardlint.model.values import Json

JSONRPC, GRPC, REST = BINDINGS = ("JSONRPC", "GRPC", "HTTP+JSON")
CAPABILITIES = ("streaming", "pushNotifications", "extendedAgentCard")

_SPELLINGS = {  # In lower case, with only letters and digits.
    JSONRPC: ("jsonrpc", "jsonrpc2", "jsonrpc20", "jsonrpchttp", "httpjsonrpc"),
    GRPC: ("grpc",),
    REST: ("httpjson", "httpsjson", "jsonhttp", "rest", "restful", "httprest", "restjson", "httpjsonrest"),
}
_MEANT_MODES = {  # What people write in place of a media type.
    "text": "text/plain",
    "json": "application/json",
    "data": "application/json",
    "markdown": "text/markdown",
    "html": "text/html",
    "pdf": "application/pdf",
    "image": "image/*",
    "audio": "audio/*",
    "video": "video/*",
    "file": "*/*",
}


def binding(text: Json) -> str:
    """A core binding in its one right spelling; any other as it is."""
    if text in BINDINGS:
        return str(text)
    if not isinstance(text, str):
        return ""
    bare = re.sub(r"[\W_]", "", text.lower())
    return next((name for name, spellings in _SPELLINGS.items() if bare in spellings), text)


@lru_cache(maxsize=512)
def media_type(text: str) -> str | None:
    """A media type or range without case or parameters, or None when the text is neither."""
    name = r"[a-z0-9][a-z0-9!#$&^_.+-]*"
    essence = text.partition(";")[0].strip().lower()
    return essence if re.fullmatch(rf"\*/\*|{name}/(?:{name}|\*(?:\+{name})?)", essence) else None


def meant_media_type(text: str) -> str:
    """The media type that a mode stands for: `text` is text/plain."""
    return media_type(text) or _MEANT_MODES.get(text.strip().lower(), text)


def is_covered(media: str, ranges: Container[str]) -> bool:
    """Whether a media type or range lies inside one of the ranges. All are as `meant_media_type` gives them."""
    family = media.partition("/")[0]
    covering = [media, f"{family}/*", "*/*"]
    if "+" in media:
        suffix = media.rpartition("+")[2]
        covering.append(f"{family}/*+{suffix}")
    # Asking an open object for a key that it lacks is undecided, so look among its known keys first.
    if isinstance(ranges, OpenObject) and not dict.keys(ranges).isdisjoint(covering):
        return True
    return any(candidate in ranges for candidate in covering)
