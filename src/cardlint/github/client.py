"""GitHub's REST API, for the repository that the Action runs in."""

import json
import time
from collections.abc import Iterator
from functools import cached_property

from cardlint.model.values import Json, Node
from cardlint.workspace.transport import HttpRequest, HttpResponse, NoAnswer, new_deadline, send_before

_HEADERS = {
    "Accept": "application/vnd.github+json",
    "Content-Type": "application/json",
    "X-GitHub-Api-Version": "2022-11-28",
}
_TRIES = 3
_MOST_PAGES = 50
_PATIENCE = 90.0  # The seconds that one run may spend waiting out rate limits.
_USUAL_WAIT = 60.0  # What GitHub asks for when a response names no time.


class ApiError(Exception):
    """A request failed. The message is a clause that says how."""

    def __init__(self, reason: str, *, may_have_landed: bool = False, lacks_permission: bool = False) -> None:
        super().__init__(reason)
        self.may_have_landed = may_have_landed
        """The request may have been carried out all the same."""
        self.lacks_permission = lacks_permission


class Client:
    """No redirect is followed, so the token goes to the API's own origin only."""

    def __init__(self, *, api_url: str, repository: str, token: str) -> None:
        self._api_url = api_url
        self._repository_path = f"/repos/{repository}"
        self._authorization = {"Authorization": f"Bearer {token}"}
        self._patience = _PATIENCE
        self._is_rate_limited = False

    def call(self, method: str, path: str, body: Json = None) -> Node:
        """`path` is below the repository's own."""
        return _content(self._send(method, self._repository_path + path, body))

    def each(self, path: str) -> Iterator[Node]:
        """The items of a list, a page at a time."""
        for page in range(1, _MOST_PAGES + 1):
            response = self._send("GET", f"{self._repository_path}{path}?per_page=100&page={page}")
            yield from _content(response).items()
            if 'rel="next"' not in response.headers.get("link", ""):
                return

    def wrote(self, comment: Node) -> bool:
        """Whether a comment's author is a bot, as with a workflow's or an app's token, or the owner of our token."""
        author = comment.get("user").get("login").value
        return isinstance(author, str) and (author.endswith("[bot]") or author == self._own_login)

    @cached_property
    def _own_login(self) -> Json:
        """Only a personal token has one."""
        try:
            return _content(self._send("GET", "/user")).get("login").value
        except ApiError:
            return None

    def _send(self, method: str, path: str, body: Json = None) -> HttpResponse:
        """Only a throttled request is sent again, since only then is it certain that nothing happened."""
        data = b"" if body is None else json.dumps(body).encode()
        request = HttpRequest(method=method, url=self._api_url + path, headers=_HEADERS, body=data)
        attempt = 0
        while not self._is_rate_limited:  # GitHub may ban a token that goes on while it is limited.
            attempt += 1
            try:
                response = send_before(new_deadline(), request, self._authorization)
            except NoAnswer:
                raise ApiError("the API gave no answer", may_have_landed=True) from None
            wait = _seconds_to_wait(response, attempt=attempt)
            if wait is None:
                return _successful(response)
            if wait > self._patience or attempt == _TRIES:
                self._is_rate_limited = True
            else:
                self._patience -= wait
                time.sleep(wait)
        raise ApiError("the token has reached a rate limit")


def _seconds_to_wait(response: HttpResponse, *, attempt: int) -> float | None:
    """None if the response is not about a rate limit. A secondary limit may show only in the words of a 403."""
    if response.status not in (403, 429):
        return None
    retry_after = response.headers.get("retry-after", "")
    if retry_after.isdecimal():
        return float(retry_after)
    reset = response.headers.get("x-ratelimit-reset", "")
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0) + 1
    if response.status == 429 or b"rate limit" in response.body.lower():
        return _USUAL_WAIT * attempt
    return None


def _successful(response: HttpResponse) -> HttpResponse:
    if 200 <= response.status < 300:
        return response
    if response.status == 403:
        raise ApiError("the token lacks the permission, HTTP 403", lacks_permission=True)
    raise ApiError(f"the API answered HTTP {response.status}", may_have_landed=response.status >= 500)


def _content(response: HttpResponse) -> Node:
    try:
        return Node(json.loads(response.body), ())
    except ValueError:
        raise ApiError("the API's answer is not JSON", may_have_landed=True) from None
