"""URLs and gRPC addresses, taken apart. Nothing here opens a connection."""

import ipaddress
import re
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

Reach = Literal["public", "private", "loopback", "wildcard"]
_PRIVATE_ENDINGS = (".local", ".internal", ".lan", ".home.arpa")
# Most URLs are public HTTPS with nothing odd in them, and need not be taken apart to see it.
is_plain_https = re.compile(
    r"https://(?:[a-z0-9-]+\.)+(?!local|internal|lan|arpa)[a-z]{2,}(?:/[a-z0-9/.-]*)?"
).fullmatch


class Address(NamedTuple):
    """`scheme` is empty for `host:port`, and `host` too for a bare path. `path` has no trailing slash."""

    scheme: str
    host: str
    port: int | None
    path: str
    query: str
    has_user: bool

    @property
    def endpoint(self) -> tuple[str, str, int | None, str]:
        """What two spellings of one URL have in common. `host:port` is taken to use TLS."""
        return self.scheme or "https", self.host, self.port, self.path

    @property
    def reach(self) -> Reach:
        if self.host == "localhost" or self.host.endswith(".localhost"):
            return "loopback"
        if ":" not in self.host and not self.host[-1:].isdigit():
            return "private" if self.host.endswith(_PRIVATE_ENDINGS) else "public"
        try:
            ip = ipaddress.ip_address(self.host)
        except ValueError:
            return "public"
        ip = getattr(ip, "ipv4_mapped", None) or ip
        if ip.is_unspecified or ip.is_loopback:
            return "loopback" if ip.is_loopback else "wildcard"
        return "public" if ip.is_global else "private"


@lru_cache(maxsize=256)
def address(text: str) -> Address | None:
    """None when the text is not a URL, a `host:port` or an absolute path."""
    if re.search(r"[\s\x00-\x1f\\]", text):
        return None
    bare = re.fullmatch(r"(?:[^/@]*@)?(?:\[[^\]/]+\]|[^/:]+):[0-9]+", text)
    try:
        parts = urlsplit("//" + text if bare else text)
        port = parts.port or {"http": 80, "https": 443, "ws": 80, "wss": 443}.get(parts.scheme)
    except ValueError:
        return None
    host = (parts.hostname or "").rstrip(".")
    if not (re.fullmatch(r"[\w.:%-]+", host) if parts.scheme or bare else text.startswith("/") and not host):
        return None
    return Address(parts.scheme, host, port, unquote(parts.path).rstrip("/"), parts.query, "@" in parts.netloc)
