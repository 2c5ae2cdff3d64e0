"""Calls in a repository: which card each one meets, the choice of interface, and the evidence for it."""

import json

import jsonschema
import pytest

from cardlint.model.progress import watching
from kit import API_KEY, CARD, PASSWORD, ROOT, call, card, changed, entry, message, result, rpc, skill, task
from traffic_cases import CASES
from traffic_kit import GET_TASK, GRPC, REST, STREAM, fetch, found

INTERFACES = [entry("GRPC", url=GRPC), entry(), entry("HTTP+JSON", url=REST, tenant="north"), entry(version="0.3")]
AGENT = card({"supportedInterfaces": INTERFACES})
MOON_URL = "https://moon.example.com/a2a"
MOON = card({"name": "Moon", "supportedInterfaces": [entry(url=MOON_URL)], "capabilities": {}})
TO_BOTH = [call(STREAM), call(STREAM, url=MOON_URL)]
MOON_DOES_NOT_STREAM = ["undeclared-capability /1/request/body/method"]


def test_each_call_meets_the_card_that_has_an_interface_at_its_url(project):
    project.write({"tides/card.json": card(), "moon/card.json": MOON, "tests/f.json": TO_BOTH})
    assert project.found() == MOON_DOES_NOT_STREAM
    rows = project.report("check", "tests/f.json")["reports"][0]["exchanges"]
    assert [row["card"] for row in rows] == ["tides/card.json", "moon/card.json"]


def test_several_named_cards_are_told_apart_by_origin(project):
    project.write({"a.json": card(), "b.json": MOON, "copy.json": MOON, "f.json": TO_BOTH})
    assert project.found("check", "f.json") == []
    assert project.found("check", "f.json", "--card", "a.json", "--card", "b.json") == MOON_DOES_NOT_STREAM


def test_a_named_card_wins_over_a_fetched_one_which_wins_over_the_repository(project):
    project.write({CARD: card(), "f.json": [fetch(card({"capabilities": {}})), call(STREAM)]})
    assert (project.found(), project.found("check", "--card", CARD)) == (MOON_DOES_NOT_STREAM, [])


def test_one_origin_may_serve_several_agents(project):
    origin = "http://localhost:8000"
    cards = {
        name: card({"supportedInterfaces/0/url": f"{origin}/{name}", "capabilities/streaming": name == "a"})
        for name in "ab"
    }
    fetches = [fetch(served, f"{origin}/{name}") for name, served in cards.items()]
    project.write({"f.json": [*fetches, call(STREAM, url=f"{origin}/a"), call(STREAM, url=f"{origin}/b")]})
    assert project.found() == ["undeclared-capability /3/request/body/method"]


def test_a_loopback_url_does_not_pick_a_card_from_the_repository(project):
    url = "http://localhost:9999/a2a"
    project.write({"a/card.json": card(), "b/card.json": changed(MOON, {"supportedInterfaces/0/url": url})})
    assert project.write({"a/f.json": call(STREAM, url=url)}).found("check", "a") == []


def test_two_agents_may_use_the_same_task_id(project):
    calls = [call(GET_TASK, result(task())), call(GET_TASK, result(task("WORKING")), url=MOON_URL)]
    assert project.write({"a.json": card(), "b.json": MOON, "f.json": calls}).found() == []


def test_a_long_recording_reports_its_progress():
    steps = []
    with watching(lambda done, total: steps.append((done, total))):
        assert found([call(GET_TASK)] * 250) == []
    assert steps == [(99, 250), (199, 250)]


def test_the_exchange_schema_takes_what_the_reader_takes():
    validator = jsonschema.Draft202012Validator(json.loads((ROOT / "schemas/exchange.schema.json").read_bytes()))
    exchanges = [fixture for fixture, *expected in CASES.values() if "request" in fixture and not expected]
    assert all(map(validator.is_valid, [*exchanges, exchanges]))
    assert not any(map(validator.is_valid, [{}, {"request": 1}, call(rpc()) | {"response": {"events": {}}}]))


def test_a_legal_card_and_a_forbidden_call_are_two_results(project):
    project.write({CARD: card({"capabilities": {}}), "f.json": rpc("SendStreamingMessage")})
    own, fixture = project.report()["reports"]
    assert (own["next"], fixture["next"], fixture["schemaPass"]) == ("none", "hold-call", True)
    assert fixture["capability"] == {"streaming": False, "clientWillStream": True, "ok": False}
    assert all(word in fixture["findings"][0]["message"] for word in (CARD, "UnsupportedOperationError"))


def test_a_fixture_takes_the_option_then_the_config_then_the_nearest_card(project):
    def paired(*options):
        return project.report("check", "a/tests/f.json", *options)["reports"][0].get("card")

    project.write({"a/one.json": card(), "b/two.json": card(), "c/three.json": card(), "a/tests/f.json": rpc()})
    assert paired() == "a/one.json"
    project.write({"a/other.json": card()})
    assert (paired(), [one["rule"] for one in project.findings()]) == (None, ["not-checked"])
    project.write({".cardlint.toml": '[[files]]\npaths = ["a/tests/"]\ncard = "b/two.json"'})
    assert (paired(), paired("--card", "c/three.json")) == ("b/two.json", "c/three.json")


def test_a_call_to_another_host_is_judged_only_when_the_card_is_named(project):
    project.write({CARD: card(), "f.json": call(rpc(), url="https://other.example.org/a2a")})
    assert (project.found(), project.found("check", "--card", CARD)) == ([], ["wrong-url /request/url"])


def test_the_config_may_name_the_skill_of_a_fixture(project):
    agent = card({"skills/+": skill("chart", inputModes=["image/*"])})
    project.write({CARD: agent, "f.json": message({"parts/0": {"raw": "aGk=", "mediaType": "Image/PNG; q=1"}})})
    assert project.found() == []
    project.write({".cardlint.toml": '[[files]]\npaths = ["f.json"]\nskill = "high"'})
    assert project.found() == ["unsupported-media-type /parts/0/mediaType"]


def test_evidence_has_both_sides_and_no_credential_or_content(project, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    fixture = call(rpc(), headers={"A2A-Version": "1.0", "X-Tide-Pass": PASSWORD})
    project.write({CARD: changed(AGENT, {"securitySchemes": {"k": API_KEY}}), "f.json": fixture})
    (row,) = project.report("check", "f.json", "--client", "JSONRPC@1.0")["reports"][0]["exchanges"]
    assert (row["checkedAt"], row["selected"], row["hold"]) == ("1970-01-02T00:00:00Z", {"index": 1, **entry()}, None)
    assert (row["observed"], row["headers"]["x-tide-pass"]) == (entry(), "***")
    assert project.found() == ["secret /request/headers/X-Tide-Pass"]
    table = project.run("check", "--format", "markdown", "--client", "JSONRPC@1.0", "--client", "GRPC@1.0").out
    assert "| Binding | `GRPC` | `JSONRPC` |" in table
    assert PASSWORD not in table
    assert "Next tide" not in table


@pytest.mark.parametrize(
    ("options", "index"),
    [
        ("--client JSONRPC@1.0 --client GRPC@1.0", 0),
        ("--client JSONRPC@0.3", 3),
        ("--client HTTP+JSON@1.0.1 --needs streaming", 2),
        ("--client web", 1),
        ("--client GRPC@0.3", None),
        ("--client JSONRPC@1.0 --needs pushNotifications", None),
    ],
)
def test_select(project, options, index):
    project.write({CARD: AGENT, ".cardlint.toml": '[clients.web]\nsupports = ["JSONRPC@1.0"]'})
    code, out, _ = project.run("select", CARD, "--format", "json", *options.split())
    answer = json.loads(out)
    assert (code, answer["selected"]) == ((1, None) if index is None else (0, {"index": index, **INTERFACES[index]}))
    assert bool(answer["hold"]) == (index is None)
