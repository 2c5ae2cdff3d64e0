"""cardlint probe, against the official server: sound, and wrong in each way that its card can be."""

import json

import pytest

from kit import CARD, GONE, PASSWORD, changed
from live_agent import EVERYTHING, LOGIN, OLD_REST, OLD_RPC, PRODUCTION, REST, RPC, Agent, agent_card

FIRST_URL = "/supportedInterfaces/0/url"
SECOND_URL = "/supportedInterfaces/1/url"
WITH_TOKEN = ("--header-env", "Authorization=TOKEN")
GUARDED = ("/rpc", "/rest")
NEEDS_UNITS = {"streaming": True, "extensions": [{"uri": "urn:units", "required": True}]}
FULL = agent_card(capabilities=EVERYTHING, **LOGIN)
DUAL = agent_card(RPC, REST, OLD_RPC, OLD_REST, capabilities=EVERYTHING, **LOGIN)


@pytest.fixture(autouse=True)
def _token(monkeypatch):
    monkeypatch.setenv("TOKEN", f"Bearer {PASSWORD}")


def at(interface, path):
    return interface | {"url": PRODUCTION + path}


def everything_found(project, *words):
    return sorted(f"{finding['rule']} {finding['path']}" for finding in project.findings("probe", *words))


SOUND = {
    "no capability": lambda: Agent(agent_card(capabilities={})),
    "streaming": lambda: Agent(agent_card()),
    "every capability": lambda: Agent(FULL, guards=GUARDED),
    "more than it declares": lambda: Agent(agent_card(capabilities={}), actual=FULL),
    "at the root": lambda: Agent(agent_card(at(RPC, ""), at(REST, "/")), rpc="/", rest=""),
    "a trailing slash": lambda: Agent(agent_card(at(RPC, "/rpc/"), at(REST, "/rest/")), rpc="/rpc/"),
    "a required extension": lambda: Agent(agent_card(capabilities=NEEDS_UNITS)),
    "tenants": lambda: Agent(
        agent_card(RPC | {"tenant": "north"}, RPC | {"tenant": "south"}, at(REST, "") | {"tenant": "north"}), rest=""
    ),
    "optional credentials": lambda: Agent(agent_card(**changed(LOGIN, {"securityRequirements/+": {}}))),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_server_has_no_finding(project, start, name):
    assert everything_found(project, start(SOUND[name]()), *WITH_TOKEN) == []


@pytest.mark.parametrize("protocol", ["1.0", "0.3"])
def test_a_server_of_both_versions(project, start, protocol):
    agent = Agent(DUAL, speaks_0_3=True, guards=GUARDED)
    assert project.found("probe", start(agent), "--protocol", protocol, *WITH_TOKEN) == []
    versions = {request["headers"].get("a2a-version") for request in agent.requests}
    assert versions == ({None} if protocol == "0.3" else {None, "1.0"})


def test_0_3_calls_name_the_required_extensions(project, start):
    agent = Agent(agent_card(OLD_RPC, OLD_REST, capabilities=NEEDS_UNITS), speaks_0_3=True)
    assert everything_found(project, start(agent)) == ["dual-version-card /url"]


NOT_SERVED = "interface-not-served"
FAULTY = {
    "a wrong JSON-RPC path": (lambda: Agent(agent_card(), rpc="/a2a"), [f"{NOT_SERVED} {FIRST_URL}"]),
    "a wrong REST path": (lambda: Agent(agent_card(), rest="/a2a"), [f"{NOT_SERVED} {SECOND_URL}"]),
    "a slash too many": (lambda: Agent(agent_card(at(RPC, "/rpc/"))), [f"{NOT_SERVED} {FIRST_URL}"]),
    "a slash too few": (lambda: Agent(agent_card(RPC), rpc="/rpc/", rest=None), [f"{NOT_SERVED} {FIRST_URL}"]),
    "swapped bindings": (
        lambda: Agent(agent_card(), rpc="/rest", rest="/rpc"),
        [f"{NOT_SERVED} {FIRST_URL}", f"{NOT_SERVED} {SECOND_URL}"],
    ),
    "no JSON-RPC": (lambda: Agent(agent_card(), rpc=None), [f"{NOT_SERVED} {FIRST_URL}"]),
    "no REST": (lambda: Agent(agent_card(), rest=None), [f"{NOT_SERVED} {SECOND_URL}"]),
    "the second of two alike": (lambda: Agent(agent_card(RPC, at(RPC, "/old"))), [f"{NOT_SERVED} {SECOND_URL}"]),
    "no 0.3 over JSON-RPC": (lambda: Agent(agent_card(RPC, OLD_RPC)), [f"{NOT_SERVED} {SECOND_URL}"]),
    "no 0.3 over REST": (lambda: Agent(agent_card(REST, OLD_REST)), [f"{NOT_SERVED} {SECOND_URL}"]),
    "no 0.3 over REST at the root": (
        lambda: Agent(agent_card(at(REST, ""), at(OLD_REST, "")), rest=""),
        [f"{NOT_SERVED} {SECOND_URL}"],
    ),
    "a tenant that is mounted before the path": (
        lambda: Agent(agent_card(REST | {"tenant": "north"})),
        [f"{NOT_SERVED} {FIRST_URL}"],
    ),
    "an extension that the card does not require": (
        lambda: Agent(agent_card(RPC), actual=agent_card(capabilities=NEEDS_UNITS)),
        [f"required-extension {FIRST_URL}"],
    ),
    "undeclared authentication": (
        lambda: Agent(agent_card(), guards=GUARDED),
        [f"undeclared-authentication {FIRST_URL}"],
    ),
    "undeclared authentication with 403": (
        lambda: Agent(agent_card(), guards=GUARDED, refusal=403),
        [f"undeclared-authentication {FIRST_URL}"],
    ),
    "authentication that is not demanded": (
        lambda: Agent(FULL),
        ["authentication-not-demanded /securityRequirements"],
    ),
    "authentication on one interface only": (
        lambda: Agent(FULL, guards="/rpc"),
        ["authentication-not-demanded /securityRequirements"],
    ),
    "an extended card for anyone": (
        lambda: Agent(changed(FULL, {"securityRequirements": GONE})),
        ["authentication-not-demanded /capabilities/extendedAgentCard"],
    ),
}


@pytest.mark.parametrize("words", [(), WITH_TOKEN], ids=["anonymous", "with a token"])
@pytest.mark.parametrize("name", FAULTY)
def test_each_fault_is_one_finding(project, start, name, words):
    make_agent, expected = FAULTY[name]
    assert project.found("probe", start(make_agent()), *words) == expected


@pytest.mark.parametrize("interfaces", [[RPC], [REST], [RPC, REST], [OLD_RPC]], ids=["rpc", "rest", "both", "0.3"])
@pytest.mark.parametrize("capability", EVERYTHING)
def test_a_capability_that_is_declared_and_absent(project, start, capability, interfaces):
    served = agent_card(*interfaces, capabilities=EVERYTHING, **LOGIN)
    agent = Agent(served, actual=changed(served, {f"capabilities/{capability}": GONE}), guards=GUARDED, speaks_0_3=True)
    assert project.found("probe", start(agent), *WITH_TOKEN) == [f"capability-refused /capabilities/{capability}"]


def test_each_interface_gets_a_line(project, start):
    origin = start(Agent(FULL, guards=GUARDED, rest=None))
    assert project.run("probe", origin, *WITH_TOKEN).out.replace(origin, "").split("\n\n")[-1].splitlines()[:2] == [
        "JSONRPC 1.0 at /rpc: answers, demands credentials, streaming accepted, pushNotifications accepted, "
        "extendedAgentCard accepted.",
        "HTTP+JSON 1.0 at /rest: not served as the card says.",
    ]


@pytest.mark.parametrize(("token", "says"), [(None, "--header-env NAME=VAR"), ("Bearer northwind", "did not accept")])
def test_the_probe_stops_at_a_refused_credential(project, start, monkeypatch, token, says):
    agent = Agent(FULL, guards=GUARDED)
    monkeypatch.setenv("TOKEN", token or "")
    (note,) = project.findings("probe", start(agent), *(WITH_TOKEN if token else ()), "--save", "calls.json")
    assert (note["rule"], says in note["message"], len(agent.requests)) == ("not-checked", True, 3)
    assert "northwind" not in json.dumps(note) + project.read("calls.json")


def test_a_fault_of_both_cards_is_reported_once(project, start):
    served = changed(FULL, {"defaultInputModes": ["text"]})
    assert len(project.found("probe", start(Agent(served, guards=GUARDED)), *WITH_TOKEN)) == 1


def test_a_fault_of_the_extended_card_alone_is_reported(project, start):
    agent = Agent(FULL, actual=changed(FULL, {"skills/0/tags": GONE}), guards=GUARDED)
    (finding,) = project.findings("probe", start(agent), *WITH_TOKEN)
    assert (finding["path"], "/skills/0/tags" in finding["message"]) == ("/capabilities/extendedAgentCard", True)


def test_what_is_saved_passes_check_and_holds_no_credential(project, start):
    origin = start(Agent(FULL, guards=GUARDED))
    assert project.run("probe", origin, *WITH_TOKEN, "--save", "tests/probe.json", "--save-card", CARD).code == 0
    assert project.findings("check") == []
    assert json.loads(project.read(CARD))["skills"] == FULL["skills"]
    assert PASSWORD not in project.read("tests/probe.json")
    sent = [entry["request"] for entry in json.loads(project.read("tests/probe.json"))]
    assert {request["body"]["method"] for request in sent if "body" in request} == {
        "GetTask",
        "SubscribeToTask",
        "GetTaskPushNotificationConfig",
        "GetExtendedAgentCard",
    }
    assert [request["url"][-10:] for request in sent if request["method"] != "GET" and "body" not in request] == [
        ":subscribe"
    ]
