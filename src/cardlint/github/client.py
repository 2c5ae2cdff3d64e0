"""GitHub's REST API, for the repository that the Action runs in."""

import json
import time
import urllib.error
import urllib.request
from email.message import Message
from http.client import HTTPException
from typing import Any

from cardlint import __version__
from cardlint.model.values import Json

_TIMEOUT = 20
_TRIES = 3
_PATIENCE = 90.0  # Seconds that one run may spend waiting out rate limits.


class ApiError(Exception):
    """`may_have_landed` says that the request may have been carried out all the same."""

    def __init__(self, reason: str, may_have_landed: bool = False) -> None:
        super().__init__(reason)
        self.may_have_landed = may_have_landed


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would send the token along."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Client:
    def __init__(self, api: str, repository: str, token: str) -> None:
        self._root = f"{api}/repos/{repository}"
        self._patience = _PATIENCE
        self._opener = urllib.request.build_opener(_NoRedirects)
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "X-GitHub-Api-Version": "2022-11-28",
            "User-Agent": f"cardlint/{__version__}",
        }

    def call(self, method: str, path: str, body: Json = None) -> tuple[Json, Message]:
        """Only a throttled request is sent again, since only then is it certain that nothing happened."""
        data = None if body is None else json.dumps(body).encode()
        for attempt in range(1, _TRIES + 1):
            try:
                request = urllib.request.Request(self._root + path, data, self._headers, method=method)
                with self._opener.open(request, timeout=_TIMEOUT) as response:
                    return json.load(response), response.headers
            except urllib.error.HTTPError as error:
                wait = _wait(error, attempt)
                if wait is None or wait > self._patience or attempt == _TRIES:
                    reason = "the token lacks the permission" if wait is None and error.code == 403 else "it failed"
                    raise ApiError(
                        f"{reason if wait is None else 'it is rate limited'}, HTTP {error.code}", error.code >= 500
                    ) from None
                self._patience -= wait
                time.sleep(wait)
            except (OSError, HTTPException, ValueError):
                break
        raise ApiError("it gave no answer", may_have_landed=True)


def _wait(error: urllib.error.HTTPError, attempt: int) -> float | None:
    """Seconds to wait, or None if the error is not throttling."""
    after, reset = error.headers.get("retry-after", ""), error.headers.get("x-ratelimit-reset", "")
    if error.code not in (403, 429):
        return None
    if after.isdigit():
        return float(after)
    if error.headers.get("x-ratelimit-remaining") == "0" and reset.isdigit():
        return max(int(reset) - time.time(), 0) + 1
    return 60.0 * attempt if error.code == 429 else None
