"""When two URLs are the same, and which old URLs no client could rely on. Parts of a URL may be unknown."""

import re
from collections.abc import Hashable

from cardlint.diff.excuses import HAD_AN_ERROR, WAS_LOOPBACK, Excuses
from cardlint.diff.fields import Field, expressions, text_of
from cardlint.model.unknown import Undecided, Unknown
from cardlint.model.values import Json
from cardlint.spec.addresses import address

_ONLY_A_HOST = r"[A-Za-z]+://[^/]*/"


def destination(url: Json) -> Hashable:
    """What all the spellings of one URL share. After a path, a trailing slash makes another URL."""
    if isinstance(url, Unknown):
        return Unknown, url.text.removesuffix("/") if re.fullmatch(_ONLY_A_HOST, _with_a_number(url)) else url.text
    text = url if isinstance(url, str) else ""
    found = address(text)
    if not found:
        return text
    return found.endpoint, found.query, found.has_user, bool(found.path) and text.endswith("/")


def has_moved(url: Field) -> bool:
    """Raises Undecided where that depends on an unknown value."""
    if expressions(url.old) != expressions(url.new):
        raise Undecided
    return destination(url.old) != destination(url.new)


def _with_a_number(url: Unknown) -> str:
    """A URL that can be taken apart: a number fits wherever a host, a port or a path is unknown."""
    return "".join(part if isinstance(part, str) else "1" for part in url.parts)


def excuse_for_moving(url: Field, excuses: Excuses) -> str:
    """The rules say little about a URL with an unknown part, so what its known part shows is looked at here."""
    is_known = not isinstance(url.old, Unknown)
    old = address(text_of(url.old) if is_known else _with_a_number(url.old))
    if old and old.reach == "loopback":
        return WAS_LOOPBACK
    if old and not is_known and isinstance(url.new, Unknown):
        new = address(_with_a_number(url.new))
        gains_tls = new is not None and (old.scheme, new.scheme) == ("http", "https") and old.path == new.path
        gains_a_host = new is not None and old.reach == "wildcard" and new.reach != "wildcard"
        if gains_tls or gains_a_host:
            return HAD_AN_ERROR
    return excuses.for_value(url.old_path, url.new_path) or excuses.for_interface(url.old_path[:-1], url.new_path[:-1])
