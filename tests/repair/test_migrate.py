"""cardlint migrate."""

import json
import os

import pytest
from a2a.client.card_resolver import parse_agent_card
from a2a.compat.v0_3 import types as old_types
from a2a.types import AgentCard
from google.protobuf.json_format import ParseDict

from kit import BEARER, CARD, GONE, PASSWORD, URL, card, changed, entry, full_card, old_card, requires, signature, text
from old_cards import FLAT_BEARER, FULL_DUAL, MIXED_CARDS, OLD_CARDS, REST, RICH, WITH_0_3, dual_card

BOTH = ("--to", "both")
ONLY_1_0 = ("--to", "1.0")
TARGETS = [(), BOTH, ONLY_1_0]


def migrated(project, content, *options):
    outcome = project.write({CARD: content}).run("migrate", CARD, *options)
    return outcome, json.loads(project.read())


def offered(content):
    return [f"{one['protocolBinding']}@{one['protocolVersion']}" for one in content["supportedInterfaces"]]


@pytest.mark.parametrize("content", [*OLD_CARDS, *MIXED_CARDS, FULL_DUAL])
@pytest.mark.parametrize("options", [(), BOTH])
def test_migrating_breaks_no_client(project, content, options):
    outcome, result = migrated(project.write({"old": content}), content, *options)
    assert outcome.code == 0
    assert parse_agent_card(json.loads(project.read())).supported_interfaces
    if any(name.endswith(("@0.2", "@0.3")) for name in offered(result)):
        old_types.AgentCard.model_validate(result)
        assert [finding["rule"] for finding in project.findings()] == ["dual-version-card"]
    else:
        assert project.findings() == []
    assert "breaking" not in {change["impact"] for change in project.changes("diff", "old", CARD)}


@pytest.mark.parametrize("content", [*OLD_CARDS, *MIXED_CARDS, FULL_DUAL])
@pytest.mark.parametrize("first", TARGETS)
def test_migrating_to_1_0_satisfies_the_strict_parser(project, content, first):
    project.write({CARD: content}).run("migrate", CARD, *first)
    assert project.run("migrate", CARD, *ONLY_1_0).code == 0
    parsed = ParseDict(json.loads(project.read()), AgentCard())
    assert ({one.protocol_version for one in parsed.supported_interfaces}, project.findings()) == ({"1.0"}, [])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (RICH, ["JSONRPC@1.0", "HTTP+JSON@1.0", "JSONRPC@0.3", "HTTP+JSON@0.3"]),
        (old_card({"protocolVersion": "1.0"}), ["JSONRPC@1.0", "JSONRPC@0.3"]),
        (card({"supportedInterfaces": [entry(version="0.3"), entry()]}), ["JSONRPC@1.0", "JSONRPC@0.3"]),
        (full_card(), ["JSONRPC@1.0", "HTTP+JSON@1.0", "JSONRPC@0.3"]),
    ],
)
def test_to_both_lists_1_0_first(project, content, expected):
    outcome, result = migrated(project, content, *BOTH)
    assert (outcome.code, offered(result), result["protocolVersion"]) == (0, expected, "0.3.0")


def test_a_card_that_lists_a_0_3_interface_gains_its_mirror(project):
    _, result = migrated(project, card(WITH_0_3))
    assert result == dual_card({"preferredTransport": "JSONRPC"})


@pytest.mark.parametrize("content", [card(), FULL_DUAL])
def test_a_card_that_needs_nothing_is_not_touched(project, content):
    outcome, _ = migrated(project, content)
    assert ("Nothing to migrate" in outcome.out, project.read()) == (True, text(content))


def test_it_says_what_it_assumed_and_removed(project):
    assert "taken to speak 0.3" in migrated(project, old_card({"protocolVersion": GONE}))[0].out
    said = migrated(project, RICH, *ONLY_1_0)[0].out
    assert ('stateTransitionHistory", which was true' in said, "0.x clients can no longer call" in said) == (True, True)
    said = migrated(project, card({"supportedInterfaces/+": entry(version="0.3", url=f"{URL}/old")}), *ONLY_1_0)[0].out
    assert f'Removed the interface {{"url": "{URL}/old"' in said


def test_a_scheme_with_two_flows_becomes_two_schemes(project):
    _, result = migrated(project, RICH, *ONLY_1_0)
    flows = [list(one["oauth2SecurityScheme"]["flows"]) for one in list(result["securitySchemes"].values())[1:]]
    assert flows == [["clientCredentials"], ["authorizationCode"]]
    alternatives = [requires(login=["read"]), requires(login_authorizationCode=["read"]), requires(key=[])]
    assert result["securityRequirements"] == alternatives


@pytest.mark.parametrize("first", TARGETS)
def test_unknown_keys_stay_on_the_card_and_its_interfaces(project, first):
    extra = [{"url": URL, "transport": "JSONRPC", "region": "north"}, REST | {"region": "south"}]
    migrated(project, old_card({"colour": "red", "additionalInterfaces": extra}), *first)
    assert project.run("migrate", CARD, *ONLY_1_0).code == 1
    result = json.loads(project.read())
    assert (result["colour"], [one["region"] for one in result["supportedInterfaces"]]) == ("red", ["north", "south"])


def test_placeholders_are_copied_as_they_are_written(project):
    outcome, result = migrated(project, old_card({"url": "{{ base }}/a2a"}))
    assert (outcome.code, result["supportedInterfaces"]) == (0, [entry(version="0.3", url="{{ base }}/a2a")])


def test_0_1_authentication_becomes_a_scheme_where_its_name_is_enough(project):
    outcome, result = migrated(project, old_card({"authentication": {"schemes": ["Bearer"]}}), *ONLY_1_0)
    secured = {"securitySchemes": {"bearer": BEARER}, "securityRequirements": [requires(bearer=[])]}
    assert (outcome.code, result) == (0, card(secured))


@pytest.mark.parametrize("options", TARGETS)
@pytest.mark.parametrize(
    "changes",
    [
        {"authentication": {"schemes": ["OAuth2"]}},
        {"authentication": {"schemes": ["Bearer", "ApiKey"]}},
        {"authentication": {"type": "oauth2"}},
        {"authentication": {"schemes": ["OAuth2"]}, "securitySchemes": {"a": FLAT_BEARER}, "security": [{"a": []}]},
        {"authentication": {"schemes": ["Bearer"]}, "securitySchemes": {"a": FLAT_BEARER}},
    ],
)
def test_authentication_that_no_scheme_declares_stays_and_fails(project, changes, options):
    outcome, result = migrated(project, old_card(changes), *options)
    assert (outcome.code, result["authentication"]) == (1, changes["authentication"])
    assert project.found() == ["legacy-key /authentication"]


@pytest.mark.parametrize("options", TARGETS)
@pytest.mark.parametrize("more", [(), ("--dry-run",), ("--format", "json")])
@pytest.mark.parametrize("scheme", ["Bearer", "OAuth2"])
def test_0_1_credentials_are_never_printed(project, options, more, scheme):
    content = old_card({"authentication": {"schemes": [scheme], "credentials": PASSWORD}})
    outcome, _ = migrated(project, content, *options, *more)
    assert PASSWORD not in outcome.out + outcome.err


@pytest.mark.parametrize("options", TARGETS)
@pytest.mark.parametrize(
    ("content", "says"),
    [
        (old_card({"signatures": [signature()]}), "--drop-signatures"),
        (changed(FULL_DUAL, {"security": [{"key": []}]}), "differs from its 1.0 counterpart"),
        (old_card({"default_input_modes": ["image/png"]}), "in two ways"),
        ("{", "not a card that parses"),
        (old_card({"url": GONE}), "where the agent is called"),
    ],
)
def test_a_card_that_needs_a_person_stops_every_file_from_being_written(project, content, says, options):
    project.write({"a.json": old_card(), CARD: content})
    before = project.read()
    outcome = project.run("migrate", "a.json", CARD, *options)
    assert (outcome.code, says in outcome.err) == (2, True)
    assert (project.read("a.json"), project.read()) == (text(old_card()), before)


def test_a_signed_card_is_migrated_when_its_signatures_may_go(project):
    outcome, result = migrated(project, old_card({"signatures": [signature()]}), "--drop-signatures")
    assert (outcome.code, "signatures" in result) == (0, False)


def test_a_file_that_cannot_be_written_leaves_the_others_as_they_were(project, monkeypatch):
    replace = os.replace

    def refuse_one(source, target):
        if target.endswith("b.json"):
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refuse_one)  # File modes do not stop a test that runs as root.
    outcome = project.write({"a.json": old_card(), "b.json": old_card()}).run("migrate", ".")
    assert (outcome.code, project.read("a.json")) == (2, text(old_card()))
    assert sorted(os.listdir(project.folder)) == ["a.json", "b.json"]


def test_hard_links_and_the_group_stay(project):
    path = project.write({CARD: old_card()}).folder / CARD
    group = 4321 if os.geteuid() == 0 else os.getgroups()[-1]
    os.chown(path, -1, group)
    project.run("migrate", CARD)
    assert path.stat().st_gid == group
    os.link(path, project.folder / "link")
    project.run("migrate", CARD, *BOTH)
    assert ('"1.0"' in project.read(), project.read("link")) == (True, project.read())


IN_CODE = f"CARD = {old_card()!r}\n"
CONFIG = """
exclude = ["skipped/"]
[clients.planner]
supports = ["JSONRPC@0.3"]
[[depends]]
url = "https://tides.example.com"
file = "vendor/tides.json"
client = "planner"
"""


def test_in_a_folder_only_json_cards_with_old_fields_are_touched(project):
    others = {
        "new/agent-card.json": text(card({"defaultInputModes": ["text"]})),
        "skipped/agent-card.json": text(old_card()),
        "vendor/tides.json": text(old_card()),
        "broken/agent-card.json": "{",
        "card.yaml": text(old_card()),
        "card.py": IN_CODE,
        "package.json": "{}",
    }
    outcome = project.write(others | {"old/a.json": old_card(), ".cardlint.toml": CONFIG}).run("migrate", ".", *BOTH)
    assert (outcome.code, {name: project.read(name) for name in others}) == (0, others)
    assert [line.partition(". ")[0] for line in outcome.out.partition("\n\n")[0].splitlines()] == [
        "broken/agent-card.json: Left alone",
        "card.py#CARD: Left alone",
        "card.yaml: Left alone",
        "old/a.json: Migrated.",
        "vendor/tides.json: Left alone",
    ]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [("card.py", IN_CODE, "in code"), ("card.yaml", old_card(), "YAML"), ("vendor/tides.json", old_card(), "pinned")],
)
def test_a_named_file_that_is_not_for_migrate_gets_a_clear_answer(project, name, content, says):
    before = project.write({name: content, ".cardlint.toml": CONFIG}).read(name)
    outcome = project.run("migrate", name)
    assert (outcome.code, says in outcome.err, project.read(name)) == (2, True, before)


def test_a_folder_with_nothing_to_migrate_passes_and_one_with_no_card_does_not(project):
    assert project.write({"package.json": {}}).run("migrate", ".").code == 2
    outcome = project.write({CARD: card()}).run("migrate", ".")
    assert (outcome.code, "Nothing to migrate" in outcome.out) == (0, True)


@pytest.mark.parametrize("name", ["-", "https://tides.example.com"])
def test_only_files_are_migrated(project, name):
    assert "Save the card to a file" in project.run("migrate", name).err
