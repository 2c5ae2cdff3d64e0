"""URLs and gRPC addresses, taken apart. Nothing here opens a connection.

Most cards have only URLs that pass `is_plain_https`, so urllib and ipaddress are imported when they are first needed.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Literal, NamedTuple

Reach = Literal["public", "private", "loopback", "wildcard"]
"""Who can call a host. "wildcard" is 0.0.0.0 or [::], where a server listens and which nobody can call."""

_PRIVATE_ENDINGS = (".local", ".internal", ".lan", ".home.arpa")
_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}
_HOST_AND_PORT = r"(?:[^/@]*@)?(?:\[[^\]/]+\]|[^/:]+):[0-9]+"
_PLAIN_HTTPS = re.compile(r"https://(?:[a-z0-9-]+\.)+(?!local|internal|lan|arpa)[a-z]{2,}(?:/[a-z0-9/-]*)?")


class Address(NamedTuple):
    scheme: str
    """Empty for `host:port`, and for a bare path."""
    host: str
    """In lower case. Empty for a bare path."""
    port: int | None
    path: str
    """Decoded, and without a trailing slash."""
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
        if self.host.endswith(_PRIVATE_ENDINGS):
            return "private"
        may_be_ip_address = ":" in self.host or self.host[-1:].isdigit()
        return _reach_of_ip_address(self.host) if may_be_ip_address else "public"

    def matches(self, host_patterns: Iterable[str]) -> bool:
        """Whether the host fits one of some patterns, such as *.svc.cluster.local."""
        return any(fnmatchcase(self.host, pattern.lower()) for pattern in host_patterns)


def _reach_of_ip_address(host: str) -> Reach:
    import ipaddress

    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return "public"
    if isinstance(ip, ipaddress.IPv6Address) and ip.ipv4_mapped:
        ip = ip.ipv4_mapped
    if ip.is_loopback:
        return "loopback"
    if ip.is_unspecified:
        return "wildcard"
    return "public" if ip.is_global else "private"


def is_plain_https(url: str) -> bool:
    """A quick test that most URLs pass: HTTPS, a public name, and a path with no dot, colon or capital letter."""
    return _PLAIN_HTTPS.fullmatch(url) is not None


@lru_cache(maxsize=256)
def address(text: str) -> Address | None:
    """None when the text is not a URL, a `host:port` or an absolute path."""
    from urllib.parse import unquote, urlsplit

    if re.search(r"[\s\x00-\x1f\\]", text):
        return None
    is_host_and_port = re.fullmatch(_HOST_AND_PORT, text) is not None
    try:
        parts = urlsplit("//" + text if is_host_and_port else text)
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return None
    host = (parts.hostname or "").rstrip(".")
    if parts.scheme or is_host_and_port:
        is_valid = re.fullmatch(r"[\w.:%-]+", host) is not None
    else:
        is_valid = text.startswith("/") and not host
    if not is_valid:
        return None
    return Address(
        scheme=parts.scheme,
        host=host,
        port=port,
        path=unquote(parts.path).rstrip("/"),
        query=parts.query,
        has_user="@" in parts.netloc,
    )
