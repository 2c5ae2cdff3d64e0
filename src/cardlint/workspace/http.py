"""Asks a server that the user named. Every card fetch and every probe goes through here.

The headers of --header-env are called private. They go to one origin, and their values never come back out.
"""

from collections.abc import Mapping
from urllib.parse import urljoin, urlsplit, urlunsplit

from cardlint.model.masking import mask
from cardlint.model.values import UsageError
from cardlint.spec.addresses import Address, address
from cardlint.workspace.echoes import EchoFilter
from cardlint.workspace.given import Given
from cardlint.workspace.transport import (
    REDIRECTS,
    HttpExchange,
    HttpRequest,
    HttpResponse,
    NoAnswer,
    new_deadline,
    send_before,
)

CARD_PATH = "/.well-known/agent-card.json"

_MOST_REDIRECTS = 5
_SEND_A_CREDENTIAL = "If it needs a credential, send one with --header-env NAME=VAR."
_NAME_THE_CARD = f"Give the URL of the card itself, which usually ends in {CARD_PATH}."
_ADVICE = {401: _SEND_A_CREDENTIAL, 403: _SEND_A_CREDENTIAL, 404: _NAME_THE_CARD, 405: _NAME_THE_CARD}


def send(request: HttpRequest, *, private_headers: Mapping[str, str]) -> HttpResponse:
    """Makes one request and follows no redirect. An event stream is read only to the end of its first event.

    The values of `private_headers` are in nothing that this returns or raises, even if the server repeats them.
    """
    echoes = EchoFilter(private_headers)
    try:
        response = send_before(new_deadline(), request, private_headers)
    except NoAnswer as error:
        raise NoAnswer(mask(echoes.hide_in_text(str(error)))) from None
    return _without_echoes(response, echoes)


def fetch_card(url: str, *, protocol: str, headers: Mapping[str, str]) -> Given:
    """The card at a URL, as a client of that protocol version gets it. `headers` are private."""
    return as_given(url, request_card(url, protocol=protocol, headers=headers).response)


def as_given(url: str, response: HttpResponse) -> Given:
    """A card's response as a document, named by the URL that the user typed."""
    return Given(name=mask(card_url(url)), data=response.body, served_from=card_url(url))


def card_url(url: str) -> str:
    """A bare origin stands for the card at its well-known path."""
    target = _http_address(url)
    if target is None:
        raise UsageError(
            f"{mask(url)} is not a plain http(s) URL. Write it as https://host/path, and send any credential with "
            "--header-env NAME=VAR."
        )
    if target.path or target.query:
        return url
    return urlunsplit(urlsplit(url)._replace(path=CARD_PATH, fragment=""))


def version_headers(protocol: str) -> dict[str, str]:
    """A 0.3 client sends no version, and a server takes that to mean 0.3."""
    return {} if protocol == "0.3" else {"A2A-Version": protocol}


def is_same_origin(first: Address, second: Address) -> bool:
    return (first.scheme, first.host, first.port) == (second.scheme, second.host, second.port)


def request_card(url: str, *, protocol: str, headers: Mapping[str, str], stays_on_origin: bool = False) -> HttpExchange:
    """The request that got the card, after any redirects, and its response. Raises UsageError if there is none."""
    url = card_url(url)
    request = HttpRequest(method="GET", url=url, headers={"Accept": "application/json", **version_headers(protocol)})
    echoes = EchoFilter(headers)
    try:
        request, response = _follow_redirects(request, private_headers=headers, stays_on_origin=stays_on_origin)
    except NoAnswer as error:
        raise UsageError(f"Cannot get {mask(url)}: {mask(echoes.hide_in_text(str(error)))}.") from None
    if not 200 <= response.status < 300:
        advice = _ADVICE.get(response.status, "")
        raise UsageError(f"Cannot get {mask(url)}: the server answered {response.status}. {advice}".rstrip())
    return HttpExchange(request._replace(url=echoes.hide_in_text(request.url)), _without_echoes(response, echoes))


def _follow_redirects(
    request: HttpRequest, *, private_headers: Mapping[str, str], stays_on_origin: bool
) -> HttpExchange:
    """The user chose a host. A redirect may not choose another or drop TLS, and private headers keep to one origin."""
    deadline = new_deadline()
    typed = current = _http_address(request.url)
    assert typed and current
    for _ in range(_MOST_REDIRECTS + 1):
        response = send_before(deadline, request, private_headers if is_same_origin(current, typed) else {})
        location = response.headers.get("location")
        if response.status not in REDIRECTS or not location:
            return HttpExchange(request, response)
        try:
            url = urljoin(request.url, location)
        except ValueError:
            raise NoAnswer("it redirects to something that is not a URL") from None
        target = _http_address(url)
        is_safe = target is not None and target.host == typed.host and target.scheme in (current.scheme, "https")
        if target is None or not is_safe or (stays_on_origin and not is_same_origin(target, typed)):
            raise NoAnswer(f"it redirects to {url} instead. Give that URL if you trust it")
        request, current = request._replace(url=url), target
    raise NoAnswer(f"it redirects more than {_MOST_REDIRECTS} times")


def _http_address(url: str) -> Address | None:
    target = address(url)
    return target if target and target.scheme in ("http", "https") and not target.has_user else None


def _without_echoes(response: HttpResponse, echoes: EchoFilter) -> HttpResponse:
    headers = {echoes.hide_in_text(name): echoes.hide_in_text(value) for name, value in response.headers.items()}
    return response._replace(headers=headers, body=echoes.hide_in_bytes(response.body))
