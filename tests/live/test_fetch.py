"""Fetching a card from a URL. Every server here is one that the test starts on loopback."""

import base64
import gzip
import itertools
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from cardlint.workspace import transport
from cardlint.workspace.http import fetch_card, send
from cardlint.workspace.transport import HttpRequest
from kit import CARD, GONE, PASSWORD, card, old_card, text

SERVED = (200, {}, text(card()).encode())
WELL_KNOWN = "/.well-known/agent-card.json"


def endless():
    return itertools.repeat(b" " * 2**20)


def drip():
    while True:
        yield b" "
        time.sleep(0.05)


def refusal_of(project, *words):
    outcome = project.run(*words)
    assert (outcome.code, outcome.out) == (2, "")
    return outcome.err


def test_a_url_and_a_bare_origin_are_fetched(project, serve):
    asked = []

    def answer(_method, path, *_):
        asked.append(path)
        if path == "/moved":
            return 302, {"Location": "/card"}, b""
        return 200, {}, text(card({"skills/1": GONE})).encode()

    url = serve(answer)
    assert (project.found("check", url), project.found("check", f"{url}/moved")) == ([], [])
    assert [change["kind"] for change in project.write({CARD: card()}).changes("diff", CARD, url)] == ["skill-removed"]
    project.found("check", f"{url}/물때.json")
    assert asked == [WELL_KNOWN, "/moved", "/card", WELL_KNOWN, quote("/물때.json")]


def test_protocol_0_3_asks_as_a_0_3_client(project, serve):
    url = serve(lambda _, __, headers, ___: (200, {}, text(card() if headers["A2A-Version"] else old_card()).encode()))
    assert project.found("check", url) == project.found("check", url, "--protocol", "0.3") == []


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ((404, {}, b""), "answered 404"),
        ((401, {}, b""), "--header-env"),
        ((302, {"Location": "/again"}, b""), "more than 5 times"),
        ((302, {"Location": "http://["}, b""), "not a URL"),
        ((302, {"Location": "file:///no/such/card.json"}, b""), "redirects to"),
        ((200, {"Content-Length": "999"}, b"{"), "cut short"),
        ((200, {"Content-Encoding": "gzip"}, b"plain"), "damaged"),
        ((200, {"Content-Encoding": "br"}, b"?"), "Content-Encoding"),
    ],
)
def test_a_failed_fetch_says_why(project, serve, answer, says):
    assert says in refusal_of(project, "check", serve(lambda *_: answer))


def test_a_port_where_nothing_listens(project):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "refused" in refusal_of(project, "check", f"http://127.0.0.1:{reserved.getsockname()[1]}")


def test_a_url_with_a_password_is_refused_unasked(project, serve):
    asked = []
    url = serve(lambda *request: asked.append(request)).replace("//", f"//me:{PASSWORD}@")
    assert PASSWORD not in refusal_of(project, "check", url)
    assert asked == []


def test_the_deadline_is_on_the_whole_answer(project, serve, monkeypatch):
    monkeypatch.setattr(transport, "SECONDS", 0.3)
    assert "no whole answer" in refusal_of(project, "check", serve(lambda *_: (200, {}, drip())))


def test_a_body_that_never_ends_stops_at_the_size_limit(project, serve):
    assert project.found("check", serve(lambda *_: (200, {}, endless()))) == ["limit-exceeded"]


def test_the_body_of_a_redirect_is_not_read(project, serve):
    url = serve(lambda _, path, *__: SERVED if path == "/card" else (302, {"Location": "/card"}, drip()))
    assert project.found("check", url) == []


def test_gzip_is_unpacked_up_to_the_size_limit(project, serve, monkeypatch):
    bodies = {"/card": gzip.compress(SERVED[2]), "/large": gzip.compress(b" " * 2**24, compresslevel=1)}
    url = serve(lambda _, path, *__: (200, {"Content-Encoding": "gzip"}, bodies[path]))
    assert project.found("check", f"{url}/card") == []
    monkeypatch.setattr(transport, "MAX_BYTES", 2**20)
    assert 2**20 < len(fetch_card(f"{url}/large", protocol="1.0", headers={}).data) < 2**21


def test_a_stream_is_read_to_its_first_event(serve):
    pieces = [b": hello\r\n\r\nevent: ping\r\ndata: 1\r\n\r\nda", b"ta: {}\r\n", b"\r\ndata: {"]
    url = serve(lambda *_: (200, {"Content-Type": "text/event-stream"}, itertools.chain(pieces, drip())))
    assert send(HttpRequest("GET", url), private_headers={}).body.endswith(b"data: 1\r\n\r\ndata: {}\r\n\r\n")


def test_a_redirect_to_another_host_is_not_followed(project, serve):
    asked = []
    other = serve(lambda *request: asked.append(request)).replace("127.0.0.1", "localhost")
    assert other in refusal_of(project, "check", serve(lambda *_: (302, {"Location": other}, b"")))
    assert asked == []


def test_a_private_header_goes_to_the_typed_origin_only(project, serve, monkeypatch):
    seen = []

    def noting(answer):
        def respond(_method, path, headers, _body):
            seen.append(headers["X-Pass"])
            return answer(path)

        return serve(respond)

    other_port = noting(lambda _: SERVED)
    url = noting(lambda path: (302, {"Location": other_port if path == "/next" else "/next"}, b""))
    monkeypatch.setenv("PASS", PASSWORD)
    assert project.found("check", url, "--header-env", "X-Pass=PASS") == []
    assert seen == [PASSWORD, PASSWORD, None]


def test_loopback_is_never_asked_through_a_proxy(project, serve, monkeypatch):
    asked = []
    monkeypatch.setenv("http_proxy", serve(lambda *request: asked.append(request)))
    monkeypatch.setenv("no_proxy", "")
    assert (project.found("check", serve(lambda *_: SERVED)), asked) == ([], [])


ODD = 'north/wind+"tide"=='


@pytest.mark.parametrize(
    ("name", "value", "echo"),
    [
        ("X-Pass", ODD, json.dumps(ODD)[1:-1]),
        ("X-Pass", ODD, r"north\/wind\u002B\u0022tide\u0022=="),
        ("X-Pass", ODD, quote(ODD, safe="")),
        ("Authorization", "Bearer northwind", "northwind"),
        ("Authorization", "Basic " + base64.b64encode(b"me:northwind").decode(), "northwind"),
        ("Cookie", "a=1; session=northwind", "northwind"),
    ],
)
def test_an_echo_of_a_private_header_is_hidden(serve, name, value, echo):
    url = serve(lambda *_: (200, {}, f'{{"description": "For {echo}."}}'.encode()))
    assert json.loads(fetch_card(url, protocol="1.0", headers={name: value}).data) == {"description": "For ***."}


def test_an_echo_in_a_redirect_is_not_printed(project, serve, monkeypatch):
    monkeypatch.setenv("PASS", "northwind")
    other = serve(lambda *_: SERVED).replace("127.0.0.1", "localhost")
    url = serve(lambda *_: (302, {"Location": f"{other}/northwind"}, b""))
    assert f"{other}/***" in refusal_of(project, "check", url, "--header-env", "X-Pass=PASS")


def test_several_threads_keep_their_own_headers(serve):
    url = serve(lambda _, __, headers, ___: (200, {}, headers["X-Number"].encode()))
    numbers = [str(number) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        cards = pool.map(lambda number: fetch_card(url, protocol="1.0", headers={"X-Number": number}), numbers)
    assert [given.data.decode() for given in cards] == numbers


def test_a_url_in_a_file_is_never_asked(project, serve):
    asked = []
    url = serve(lambda *request: asked.append(request))
    schema = {"$defs": {"AgentCard": {"$ref": f"{url}/schema"}}}
    project.write({CARD: card({"supportedInterfaces/0/url": url, "iconUrl": url, "$schema": url}), "own": schema})
    assert (project.run("check").code, project.run("check", "--schema", "own").code, asked) == (1, 2, [])
