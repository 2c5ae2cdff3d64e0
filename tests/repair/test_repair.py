"""--fix and migrate."""

import json
import os
import resource
import subprocess
from collections import Counter

import pytest
from a2a.client.card_resolver import parse_agent_card
from a2a.compat.v0_3 import types as old_types
from a2a.types import AgentCard
from google.protobuf.json_format import ParseDict
from hypothesis import given
from hypothesis import strategies as st

from cardlint.model.values import Node, walk
from kit import (
    API_KEY,
    BEARER,
    CARD,
    COMMAND,
    FIRST,
    FLOW,
    GONE,
    URL,
    card,
    changed,
    entry,
    full_card,
    message,
    old_card,
    requires,
    rpc,
    signature,
    skill,
    text,
)
from strategies import damaged, snake, written

FIX = ("check", "--fix")
SECURED = {"securitySchemes": {"a": BEARER}, "securityRequirements": [requires(a=[])]}
CODE = {**FLOW, "authorizationUrl": "https://id.example.com/auth"}
RICH = old_card(
    {
        "preferredTransport": "JSONRPC",
        "additionalInterfaces": [
            {"url": URL, "transport": "JSONRPC"},
            {"url": f"{URL}/rest", "transport": "HTTP+JSON"},
        ],
        "capabilities/stateTransitionHistory": True,
        "supportsAuthenticatedExtendedCard": True,
        "securitySchemes": {
            "key": {"type": "apiKey", "in": "header", "name": "K"},
            "login": {"type": "oauth2", "flows": {"clientCredentials": FLOW, "authorizationCode": CODE}},
        },
        "security": [{"login": ["read"]}, {"key": []}],
        "skills/0/security": [{"login": ["write"]}],
    }
)


@pytest.mark.parametrize(
    ("slip", "right"),
    [
        ({"defaultInputModes": GONE, "default_input_modes": ["text"]}, {}),
        ({f"{FIRST}/protocolBinding": "json-rpc", f"{FIRST}/protocolVersion": "1.0.1"}, {}),
        ({f"{FIRST}/protocolBinding": GONE, f"{FIRST}/transport": "jsonrpc"}, {}),
        ({"url": URL, "preferredTransport": "JSONRPC", "provider": None}, {}),
        ({"securitySchemes": {"a": {"type": "http", "scheme": "Bearer"}}, "security": [{"a": []}]}, SECURED),
        (SECURED | {"securityRequirements": [{"schemes": {"a": []}}]}, SECURED),
        (
            {"securitySchemes": {"k": {"type": "apiKey", "in": "Header", "name": "X-Tide-Pass"}}},
            {"securitySchemes": {"k": API_KEY}},
        ),
    ],
)
def test_what_has_one_right_answer_is_mended(project, slip, right):
    assert any(finding["fixable"] for finding in project.write({CARD: card(slip)}).findings())
    assert (project.found(*FIX), json.loads(project.read())) == ([], card(right))


@pytest.mark.parametrize(
    "content",
    [
        card({"default_input_modes": ["image/png"]}),
        card({"url": "https://other.example.com"}),
        card({"capabilities/stateTransitionHistory": True}),
        card({"name": GONE, "colour": "red"}),
        card({"defaultInputModes": ["text"], "signatures": [signature()]}),
        text(card({"defaultInputModes": ["text"]})).replace('"version"', '"version": "1", "version"'),
        old_card(),
    ],
)
def test_what_needs_a_person_is_left_alone(project, content):
    before = project.write({CARD: content}).read()
    findings = project.findings(*FIX)
    assert (project.read(), {finding["fixable"] for finding in findings}) == (before, {False})
    assert ("signed" in findings[0]["message"]) == ("signatures" in content)


def test_a_fixture_is_mended(project):
    project.write(
        {
            CARD: card(),
            "f.json": rpc(
                "sendMessage", {"message": message({"role": "user", "messageId": GONE, "message_id": "m-1"})}
            ),
        }
    )
    assert (project.found(*FIX), json.loads(project.read("f.json"))) == ([], rpc())


def test_mode_and_links_stay(project):
    project.write({"real.txt": card({"defaultInputModes": ["text"]})})
    (project.folder / "real.txt").chmod(0o640)
    (project.folder / CARD).symlink_to("real.txt")
    project.run(*FIX)
    assert (project.read("real.txt"), (project.folder / "real.txt").stat().st_mode & 0o777) == (text(card()), 0o640)
    assert (project.folder / CARD).is_symlink()


def test_a_write_that_fails_midway_leaves_the_original(project):
    before = project.write({CARD: card({"defaultInputModes": ["text"]})}).read()
    outcome = subprocess.run(
        [*COMMAND, *FIX],
        cwd=project.folder,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (outcome.returncode, project.read(), os.listdir(project.folder)) == (2, before, [CARD])
    assert "No file was changed" in outcome.stderr


@pytest.mark.parametrize(
    ("content", "words"), [(card({"defaultInputModes": ["text"]}), FIX), (RICH, ("migrate", CARD))]
)
@pytest.mark.parametrize("save", [str, lambda s: "\ufeff" + s.replace("\n", "\r\n").strip()])
def test_a_dry_run_prints_a_patch_that_git_applies(project, content, words, save):
    project.commit({CARD: save(text(content))})
    project.write({"patch": project.run(*words, "--dry-run").out})
    assert project.read() == save(text(content))
    project.git("apply", "patch")
    patched = project.read()
    project.write({CARD: save(text(content))}).run(*words)
    assert project.read() == patched != save(text(content))


def test_the_patch_of_a_long_file_applies_and_has_only_the_changed_lines(project):
    slips = card({"skills": [skill(f"s{n}", inputModes=["text" if n % 3 else "text/plain"]) for n in range(900)]})
    project.commit({CARD: slips})
    patch = project.run(*FIX, "--dry-run").out
    project.write({"patch": patch}).git("apply", "patch")
    assert (project.read(), patch.count("\n-  ")) == (text(slips).replace('"text"', '"text/plain"'), 600)


PRECIOUS = changed(full_card(), {"description": "물때 🌊 /", "capabilities/extensions/0/params": {"snake_key": 1.5}})
CAMELS = sorted({path[-1] for _, path in walk(Node(PRECIOUS, ())) if path and snake(str(path[-1])) != str(path[-1])})


@given(written(st.just(PRECIOUS)), st.sets(st.sampled_from(CAMELS), min_size=1), st.sampled_from(["", "\ufeff"]))
def test_no_byte_outside_an_edit_changes(project, source, keys, bom):
    clean = slipped = bom + source.replace("1.5", "15.0E-1").replace(" /", " \\/")
    for right, wrong in [*((key, snake(key)) for key in keys), ("HTTP+JSON", "rest"), ("1.0", "1.0.0")]:
        slipped = slipped.replace(f'"{right}"', f'"{wrong}"')
    assert (project.write({CARD: slipped}).found(*FIX), project.read()) == ([], clean)


@given(
    written(
        damaged(
            full_card(),
            RICH,
            card({"url": URL, "security": RICH["security"], "securitySchemes": RICH["securitySchemes"]}),
        )
    )
)
def test_a_fix_adds_no_error_and_a_second_run_changes_nothing(project, source):
    def errors(*words):
        return Counter(finding["rule"] for finding in project.findings(*words) if finding["level"] == "error")

    project.write({CARD: source})
    before, after, once = errors(), errors(*FIX), project.read()
    assert (after - before, errors(), errors(*FIX), project.read()) == (Counter(), after, after, once)


OLD_CARDS = [
    old_card(),
    old_card({"protocolVersion": GONE}),
    old_card({"protocolVersion": "0.2.5", "preferredTransport": "GRPC"}),
    card({"supportedInterfaces/+": entry(version="0.3"), "url": URL}),
    card({"supportedInterfaces/+": entry("GRPC", "0.3"), "supportsAuthenticatedExtendedCard": False}),
    RICH,
]


@pytest.mark.parametrize("content", OLD_CARDS)
def test_migrating_breaks_no_client(project, content):
    assert project.write({CARD: content, "old": content}).run("migrate", CARD).code == 0
    once = project.read()
    old_types.AgentCard.model_validate_json(once)
    assert parse_agent_card(json.loads(once)).supported_interfaces[0].url == URL
    assert [finding["rule"] for finding in project.findings()] == ["dual-version-card"]
    assert {change["impact"] for change in project.changes("diff", "old", CARD)} <= {"compatible"}
    assert ("Nothing to migrate" in project.run("migrate", CARD).out, project.read()) == (True, once)


@pytest.mark.parametrize("content", OLD_CARDS)
@pytest.mark.parametrize("by_way_of_dual", [False, True])
def test_migrating_to_1_0_satisfies_the_strict_parser(project, content, by_way_of_dual):
    project.write({CARD: content})
    if by_way_of_dual:
        project.run("migrate", CARD)
    assert project.run("migrate", CARD, "--to", "1.0").code == 0
    parsed = ParseDict(json.loads(project.read()), AgentCard())
    assert ({one.protocol_version for one in parsed.supported_interfaces}, project.findings()) == ({"1.0"}, [])


def test_migrating_says_what_it_assumed_and_removed_and_keeps_unknown_keys(project):
    assert "taken to speak 0.3" in project.write({CARD: old_card({"protocolVersion": GONE})}).run("migrate", CARD).out
    code, out, _ = project.write({CARD: RICH | {"colour": "red"}}).run("migrate", CARD, "--to", "1.0")
    migrated = json.loads(project.read())
    assert (code, migrated["colour"], 'stateTransitionHistory", which was true' in out) == (1, "red", True)
    assert "0.x clients can no longer call" in out
    flows = [list(one["oauth2SecurityScheme"]["flows"]) for one in list(migrated["securitySchemes"].values())[1:]]
    assert (flows, len(migrated["securityRequirements"])) == ([["clientCredentials"], ["authorizationCode"]], 3)


@pytest.mark.parametrize(("name", "declared"), [("Bearer", [BEARER]), ("OAuth2", [])])
def test_0_1_authentication_is_declared_where_its_name_is_enough(project, name, declared):
    out = project.write({CARD: old_card({"authentication": {"schemes": [name]}})}).run("migrate", CARD).out
    assert list(json.loads(project.read()).get("securitySchemes", {}).values()) == [
        scheme | {"type": "http", "scheme": name} for scheme in declared
    ]
    assert ("Declare those schemes in securitySchemes" in out) == (not declared)


def test_a_signed_card_needs_the_option_and_no_other_file_is_written_first(project):
    project.write({"a.json": old_card(), CARD: old_card({"signatures": [signature()]})})
    assert (project.run("migrate", "a.json", CARD).code, project.read("a.json")) == (2, text(old_card()))
    assert project.run("migrate", CARD, "--drop-signatures").code == 0
    assert "signatures" not in project.read()


@given(written(damaged(*OLD_CARDS)), st.sampled_from([(), ("--to", "1.0")]))
def test_any_card_migrates_or_is_left_as_it_was(project, source, options):
    code = project.write({CARD: source}).run("migrate", CARD, *options).code
    assert project.read() == source if code == 2 else isinstance(json.loads(project.read()), dict)
