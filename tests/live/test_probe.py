"""cardlint probe: where it asks, odd answers, and its options. The servers here are scripted."""

import itertools
import json
import time

import pytest

from cardlint.cli.commands import probe as command
from cardlint.live.targets import MOST_INTERFACES
from cardlint.workspace import transport
from kit import CARD, GONE, TOKEN, card, entry, old_card, text

pytestmark = pytest.mark.usefixtures("connections")

WELL_KNOWN = "/.well-known/agent-card.json"
JSON = {"Content-Type": "application/json"}
STREAM = {"Content-Type": "text/event-stream"}
CACHED = JSON | {"Cache-Control": "max-age=60", "ETag": '"1"'}
FIRST_URL = "/supportedInterfaces/0/url"


def failure(code):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": "Task not found"}}).encode()


NOT_FOUND = (200, JSON, failure(-32001))


def keep_alive():
    while True:
        yield b": ping\n\n"
        time.sleep(0.02)


@pytest.fixture
def agent(serve):
    """Starts a server with a card. `answers` are by JSON-RPC method, and the rest get "task not found"."""

    def start(served=None, *, card_headers=CACHED, otherwise=NOT_FOUND, **answers):
        def respond(_method, path, _headers, body):
            if path == WELL_KNOWN:
                value = served(origin) if callable(served) else served or card()
                return 200, card_headers, value if isinstance(value, bytes) else text(value).encode()
            start.asked.append(path)
            return answers.get(json.loads(body or "{}").get("method"), otherwise)

        origin = serve(respond)
        return origin

    start.asked = []
    return start


def everything_found(project, *words):
    return sorted(f"{finding['rule']} {finding['path']}".strip() for finding in project.findings("probe", *words))


def as_public(origin):
    """The `connections` fixture sends this name to loopback."""
    return origin.replace("127.0.0.1", "tides.example")


def test_on_loopback_each_interface_is_asked_there_by_its_path(project, agent, connections):
    urls = [
        "https://tides.example.com/a2a?x=1",
        "https://tides.example.com//moon.example.com/a2a",
        "http://localhost:9",
    ]
    origin = agent(card({"supportedInterfaces": [entry(url=url) for url in urls], "capabilities": {}}))
    assert everything_found(project, origin) == []
    assert (agent.asked, set(connections)) == (["/a2a?x=1", "/moon.example.com/a2a", "/"], {origin[len("http://") :]})


def test_elsewhere_only_the_typed_origin_is_asked(project, agent, connections):
    def served(origin):
        own = as_public(origin)
        others = ["https://moon.example.com/a2a", own.replace("http:", "https:"), "http://tides.example:9/a2a"]
        return card({"supportedInterfaces": [entry(url=url) for url in (f"{own}/a2a", *others)], "capabilities": {}})

    origin = as_public(agent(served))
    project.write({".cardlint.toml": 'internal-hosts = ["tides.example"]'})
    assert everything_found(project, origin) == [f"not-checked /supportedInterfaces/{n}/url" for n in (1, 2, 3)]
    assert (agent.asked, set(connections)) == (["/a2a"], {origin[len("http://") :]})


@pytest.mark.parametrize("url", ["http://localhost:9/a2a", "https://10.0.0.7/a2a"])
def test_a_public_origin_may_not_advertise_what_outsiders_cannot_reach(project, agent, connections, url):
    origin = as_public(agent(card({"supportedInterfaces/0/url": url})))
    assert project.found("probe", origin) == [f"unreachable-url {FIRST_URL}"]
    assert connections == [origin[len("http://") :]]


def test_no_redirect_leads_to_another_origin(project, agent, serve, connections):
    other = agent()
    assert project.run("probe", serve(lambda *_: (302, {"Location": other + WELL_KNOWN}, b""))).code == 2
    redirecting = agent(otherwise=(307, {"Location": f"{other}/a2a"}, b""))
    assert project.found("probe", redirecting) == [f"interface-not-served {FIRST_URL}"]
    assert other[len("http://") :] not in connections


@pytest.mark.parametrize(
    "interface",
    [
        entry("GRPC", url="tides.example.com:443"),
        entry("urn:pigeon"),
        entry(version="2.0"),
        entry(url="/a2a"),
        entry(url="https://${HOST}/a2a"),
        {},
    ],
)
def test_an_interface_that_cannot_be_asked_gets_a_note(project, agent, interface):
    assert f"not-checked {FIRST_URL}" in everything_found(project, agent(card({"supportedInterfaces/0": interface})))
    assert agent.asked == []


def test_repeats_are_asked_once_and_the_number_of_interfaces_is_limited(project, agent):
    interfaces = [entry(tenant=str(number // 2)) for number in range(2 * MOST_INTERFACES + 1)]
    found = everything_found(project, agent(card({"supportedInterfaces": interfaces, "capabilities": {}})))
    assert (len(agent.asked), sum(one.startswith("not-checked") for one in found)) == (MOST_INTERFACES, 1)


def test_a_finding_in_a_0_3_card_is_on_its_own_field(project, agent):
    origin = agent(old_card(), otherwise=(404, {}, b""))
    assert everything_found(project, origin, "--protocol", "0.3") == ["interface-not-served /url"]


@pytest.mark.parametrize(
    "answer", [(500, {}, b"Oops"), (503, {}, b""), (429, {}, b""), (200, JSON, failure(-32603)), (200, STREAM, None)]
)
def test_an_answer_that_proves_nothing_is_a_note(project, agent, monkeypatch, answer):
    monkeypatch.setattr(transport, "SECONDS", 2 if answer[2] is None else 30)
    answer = (*answer[:2], keep_alive() if answer[2] is None else answer[2])
    assert everything_found(project, agent(SubscribeToTask=answer)) == ["inconclusive-answer /capabilities/streaming"]
    if isinstance(answer[2], bytes):
        assert everything_found(project, agent(GetTask=answer)) == [f"inconclusive-answer {FIRST_URL}"]


def test_a_stream_that_never_ends_is_left_after_its_first_event(project, agent):
    events = itertools.chain([b"data: " + failure(-32004) + b"\n\n"], keep_alive())
    origin = agent(SubscribeToTask=(200, STREAM, events))
    assert everything_found(project, origin) == ["capability-refused /capabilities/streaming"]


def test_an_answer_that_never_ends_stops_at_the_size_limit(project, agent):
    origin = agent(GetTask=(200, JSON, itertools.repeat(b"\0" * 2**20)))
    assert everything_found(project, origin) == [f"limit-exceeded {FIRST_URL}"]


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
@pytest.mark.parametrize(
    "answer",
    [
        (200, {"Content-Type": "text/html"}, b"<html>Welcome</html>"),
        (200, JSON, b'{"status": "ok"}'),
        (200, JSON, b"{"),
        (200, JSON, b"\xff\xfe"),
        (200, {}, b""),
        (404, {}, b""),
        (405, {}, b""),
    ],
)
def test_something_else_at_the_url_is_one_error(project, agent, binding, answer):
    origin = agent(card({"supportedInterfaces/0": entry(binding)}), otherwise=answer)
    assert everything_found(project, origin) == [f"interface-not-served {FIRST_URL}"]


def test_a_server_that_takes_v1_for_a_tenant_does_not_speak_0_3(project, serve):
    def respond(_method, path, *_):
        if path == WELL_KNOWN:
            return 200, CACHED, text(old_card({"preferredTransport": "HTTP+JSON"})).encode()
        if path.endswith("/v1/card"):
            return 404, {}, b"Cannot GET"
        status, reason = (404, "TASK_NOT_FOUND") if "/tasks/" in path else (400, "UNSUPPORTED_OPERATION")
        info = {"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": reason, "domain": "a2a-protocol.org"}
        return status, JSON, json.dumps({"error": {"code": status, "message": "No", "details": [info]}}).encode()

    assert everything_found(project, serve(respond), "--protocol", "0.3") == ["interface-not-served /url"]


def test_the_cards_response_is_checked(project, agent):
    findings = project.findings("probe", agent(card_headers={"Content-Type": "text/plain"}))
    messages = " ".join(finding["message"] for finding in findings)
    assert {finding["level"] for finding in findings} == {"note"}
    assert [word for word in ("text/plain", "Cache-Control", "ETag") if word not in messages] == []


@pytest.mark.parametrize("served", [b"<html>", b"[]", b'{"error": "down"}'])
def test_what_is_not_a_card_fails_and_is_not_saved(project, agent, served):
    outcome = project.run("probe", agent(served), "--save-card", CARD)
    assert (outcome.code, agent.asked, (project.folder / CARD).exists()) == (1, [], False)


def test_a_secret_in_the_card_is_neither_printed_nor_saved(project, agent):
    origin = agent(card({"supportedInterfaces/0/url": f"https://tides.example.com/{TOKEN}"}), otherwise=(404, {}, b""))
    outcome = project.run("probe", origin, "--save", "calls.json", "--save-card", CARD)
    assert (outcome.code, (project.folder / CARD).exists()) == (1, False)
    assert TOKEN not in outcome.out + outcome.err + project.read("calls.json")


def test_the_served_card_is_compared_with_the_committed_one(project, agent):
    project.write({CARD: card(), "card.py": f"CARD = {card()!r}\n"})
    for committed in (CARD, "card.py"):
        assert project.changes("probe", agent(), "--card", committed) == []
        report = project.report("probe", agent(card({"skills/1": GONE})), "--card", committed)
        assert (report["ok"], [change["kind"] for change in report["reports"][0]["changes"]]) == (
            False,
            ["skill-removed"],
        )


def test_one_of_several_committed_cards_must_be_named(project, agent):
    project.write({"cards.py": f"SEA = {card()!r}\nMOON = {card({'name': 'Moon'})!r}\n"})
    assert "cards.py#ANCHOR" in project.run("probe", agent(), "--card", "cards.py").err
    assert project.changes("probe", agent(), "--card", "cards.py#SEA") == []


@pytest.mark.parametrize(
    "words",
    [
        ("--save", CARD),
        ("--save", "package.json"),
        ("--save", "."),
        ("--save-card", "package.json"),
        ("--save-card", "card.py"),
        ("--save-card", "calls.json"),
        ("--save", "new.json", "--save-card", "./new.json"),
        ("--save", "new.json", "--output", "json=new.json"),
        ("--card", "missing.json"),
        ("--header-env", "Authorization=NOT_SET"),
    ],
)
def test_a_bad_option_stops_the_probe_before_it_asks(project, agent, connections, words):
    files = {CARD: text(card()), "package.json": "{}", "card.py": f"CARD = {card()!r}", "calls.json": '{"request": {}}'}
    assert (project.write(files).run("probe", agent(), *words).code, connections) == (2, [])
    assert {name: project.read(name) for name in files} == files


@pytest.mark.parametrize("url", ["tides.example.com", "http://[", "agent-card.json"])
def test_what_is_not_a_url_is_refused(project, connections, monkeypatch, url):
    monkeypatch.setenv("KEY", "northwind")
    assert (project.run("probe", url, "--header-env", "X-Key=KEY").code, connections) == (2, [])


def test_a_saved_card_is_rewritten_only_when_it_differs(project, agent):
    project.write({CARD: json.dumps(card())})
    project.run("probe", agent(), "--save-card", CARD)
    assert project.read() == json.dumps(card())
    project.run("probe", agent(card({"name": "물때"})), "--save-card", CARD)
    assert project.read() == text(card({"name": "물때"}))


def test_the_config_sets_levels(project, agent):
    project.write({".cardlint.toml": '[rules]\ninconclusive-answer = "error"'})
    assert project.run("probe", agent(otherwise=(500, {}, b""))).code == 1


def test_progress_names_each_request(project, agent, monkeypatch):
    shown = []
    monkeypatch.setattr(command, "show_progress", shown.append)
    project.run("probe", agent())
    assert shown == ["Fetching the card", "Asking GetTask (POST /a2a)", "Asking SubscribeToTask (POST /a2a)"]


def test_a_card_on_one_line_is_shown_as_it_would_be_saved(project, agent):
    origin = agent(json.dumps(card()).encode(), otherwise=(404, {}, b""))
    (finding,) = project.findings("probe", origin, "--save-card", CARD)
    assert '"url"' in project.read().splitlines()[finding["line"] - 1]
    assert finding["line"] > 1


@pytest.mark.parametrize("answer", [NOT_FOUND, (401, {"WWW-Authenticate": "Bearer"}, b"")])
@pytest.mark.parametrize("requirements", ["${NEEDS}", ["${NEEDS}"], [{"schemes": "${NEEDS}"}]])
def test_placeholders_for_security_give_no_claim_about_authentication(project, agent, answer, requirements):
    origin = agent(card({"securitySchemes": "${SCHEMES}", "securityRequirements": requirements}), otherwise=answer)
    assert project.found("probe", origin) == project.found("check", origin)
