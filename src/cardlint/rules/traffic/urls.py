"""Compares a recorded URL with an interface's."""

from functools import lru_cache

from cardlint.spec.addresses import Address, address

_TEST_CLIENT_HOSTS = ("testserver", "test")  # What Starlette's and httpx's in-process clients are given.


@lru_cache(maxsize=256)
def is_local(recorded: Address) -> bool:
    """Whether a URL says nothing of where the agent is deployed, so that only its path can be compared."""
    return not recorded.host or recorded.host in _TEST_CLIENT_HOSTS or recorded.reach in ("loopback", "wildcard")


def origin_of(url: str | None) -> tuple[str, int | None] | None:
    """The host and the port. None for a URL that has no host."""
    found = address(url) if url is not None else None
    return (found.host, found.port) if found and found.host else None


@lru_cache(maxsize=256)
def is_at(url: str, interface_url: str) -> bool:
    """Whether a recorded URL is an interface's. One that does not parse has its own finding, and passes here."""
    used, wanted = address(url), address(interface_url)
    if not used or not wanted:
        return True
    is_grpc_address = bool(used.host) and not used.scheme
    if is_local(used):
        return used.path == wanted.path or is_grpc_address
    if not used.scheme or not wanted.scheme:
        return (used.host, used.port) == (wanted.host, wanted.port)
    return used.endpoint == wanted.endpoint


@lru_cache(maxsize=256)
def split_tenant(base: str, interface_url: str) -> tuple[str, str]:
    """HTTP+JSON may put the tenant in the path, after the interface's URL. Gives the URL before it, and the tenant."""
    before, _, last_step = base.rpartition("/")
    tenant = address(f"/{last_step}")
    if tenant and address(before) and not is_at(base, interface_url) and is_at(before, interface_url):
        return before, tenant.path.removeprefix("/")
    return base, ""
