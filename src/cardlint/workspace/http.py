"""Gets a card from a URL that the user typed. Nothing else in cardlint asks a host for a document."""

import queue
import threading
import urllib.error
import urllib.request
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.parse import urlsplit

from cardlint import __version__
from cardlint.model.masking import mask
from cardlint.model.values import MAX_BYTES, UsageError
from cardlint.spec.addresses import address
from cardlint.workspace.given import Given

SECONDS = 10.0


class _SameHost(urllib.request.HTTPRedirectHandler):
    """The user chose a host. A redirect may not choose another, or drop TLS."""

    def redirect_request(self, req: urllib.request.Request, *rest: Any, **more: Any) -> urllib.request.Request | None:
        old, new = urlsplit(req.full_url), urlsplit(rest[-1])
        if new.hostname != old.hostname or new.scheme not in (old.scheme, "https"):
            raise UsageError(f"it redirects to {mask(rest[-1])}; give that URL if you trust it")
        return super().redirect_request(req, *rest, **more)


def fetch_card(url: str, *, protocol: str, headers: Mapping[str, str]) -> Given:
    """A bare origin stands for the card at its well-known path."""
    target = address(url)
    if target is None or target.has_user:
        raise UsageError(
            f"{mask(url)} is not a plain http(s) URL. For credentials, pipe from curl to `cardlint check -`."
        )
    if not target.path and not target.query:
        url = url.rstrip("/") + "/.well-known/agent-card.json"
    # A socket's timeout starts again with each byte, so the limit on the whole is kept from outside.
    outcome: queue.Queue[bytes | str] = queue.Queue()
    threading.Thread(target=lambda: outcome.put(_get(url)), daemon=True).start()
    try:
        result = outcome.get(timeout=SECONDS)
    except queue.Empty:
        result = f"no whole answer in {SECONDS:g} seconds"
    if isinstance(result, str):
        raise UsageError(f"Cannot get {mask(url)}: {result}.")
    return Given(name=mask(url), data=result, served_from=url)


def _get(url: str) -> bytes | str:
    """The body, or what went wrong."""
    headers = {"Accept": "application/json", "A2A-Version": "1.0", "User-Agent": f"cardlint/{__version__}"}
    try:
        request = urllib.request.Request(url, headers=headers)
        with urllib.request.build_opener(_SameHost).open(request, timeout=SECONDS) as response:
            return bytes(response.read(MAX_BYTES + 1))
    except urllib.error.HTTPError as error:
        return f"the server answered {error.code}"
    except (OSError, HTTPException, ValueError, UsageError) as error:
        return mask(str(getattr(error, "reason", error)))
