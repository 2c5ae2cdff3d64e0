"""check --fix."""

import json
import os
import resource
import subprocess
from collections import Counter

import pytest
import yaml
from a2a.compat.v0_3 import types as old_types
from hypothesis import given
from hypothesis import strategies as st

from cardlint.model.document import ReadOptions
from cardlint.model.findings import Edit, Rule
from cardlint.model.values import Node, value_at, walk
from cardlint.readers.read import read
from cardlint.repair.fix import fix
from kit import (
    API_KEY,
    BEARER,
    CARD,
    COMMAND,
    FIRST,
    GONE,
    OAUTH,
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
from old_cards import (
    CASE_SCHEMES,
    FLAT_BEARER,
    FULL_DUAL,
    MIXED_CARDS,
    REST,
    RICH,
    SERVED_TO_0_3,
    WITH_0_3,
    case,
    dual_card,
)
from strategies import damaged, snake, written

FIX = ("check", "--fix")
SECURED = {"securitySchemes": {"a": BEARER}, "securityRequirements": [requires(a=[])]}


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ({"defaultInputModes": GONE, "default_input_modes": ["text"]}, {}),
        ({f"{FIRST}/protocolBinding": "json-rpc", f"{FIRST}/protocolVersion": "1.0.1"}, {}),
        ({f"{FIRST}/protocolBinding": GONE, f"{FIRST}/transport": "jsonrpc"}, {}),
        ({"url": URL, "preferredTransport": "JSONRPC", "provider": None}, {}),
        ({"securitySchemes": {"a": {"type": "http", "scheme": "Bearer"}}, "security": [{"a": []}]}, SECURED),
        ({"securitySchemes": CASE_SCHEMES}, {"securitySchemes": {"key": API_KEY, "login": OAUTH}}),
        (SECURED | {"securityRequirements": [{"schemes": {"a": []}}]}, SECURED),
        (
            {"securitySchemes": {"k": {"type": "apiKey", "in": "Header", "name": "X-Tide-Pass"}}},
            {"securitySchemes": {"k": API_KEY}},
        ),
    ],
)
def test_what_has_one_right_answer_is_fixed(project, wrong, right):
    assert any(finding["fixable"] for finding in project.write({CARD: card(wrong)}).findings())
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
        card({"securitySchemes": {"a": BEARER | {"scheme": case("httpAuthSecurityScheme", {"scheme": "Basic"})}}}),
        card({"url": URL, "protocolVersion": "0.3.0"}),
        card({"url": "https://other.example.com", "preferredTransport": "JSONRPC"}),
        dual_card({"url": "https://other.example.com"}),
        changed(FULL_DUAL, {"security": [{"key": []}], "protocolVersion": GONE}),
    ],
)
def test_what_needs_a_person_is_left_alone(project, content):
    before = project.write({CARD: content}).read()
    findings = project.findings(*FIX)
    assert (project.read(), {finding["fixable"] for finding in findings}) == (before, {False})
    assert ("signed" in findings[0]["message"]) == ("signatures" in content)


def test_a_fixture_is_fixed(project):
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
    faulty = card({"skills": [skill(f"s{n}", inputModes=["text" if n % 3 else "text/plain"]) for n in range(900)]})
    project.commit({CARD: faulty})
    patch = project.run(*FIX, "--dry-run").out
    project.write({"patch": patch}).git("apply", "patch")
    assert (project.read(), patch.count("\n-  ")) == (text(faulty).replace('"text"', '"text/plain"'), 600)


INTRICATE = changed(full_card(), {"description": "물때 🌊 /", "capabilities/extensions/0/params": {"snake_key": 1.5}})
CAMEL_CASE_KEYS = sorted(
    {path[-1] for _, path in walk(Node(INTRICATE, ())) if path and snake(str(path[-1])) != str(path[-1])}
)


@given(
    written(st.just(INTRICATE)), st.sets(st.sampled_from(CAMEL_CASE_KEYS), min_size=1), st.sampled_from(["", "\ufeff"])
)
def test_no_byte_outside_an_edit_changes(project, source, keys, bom):
    clean = misspelt = bom + source.replace("1.5", "15.0E-1").replace(" /", " \\/")
    for right, wrong in [*((key, snake(key)) for key in keys), ("HTTP+JSON", "rest"), ("1.0", "1.0.0")]:
        misspelt = misspelt.replace(f'"{right}"', f'"{wrong}"')
    assert (project.write({CARD: misspelt}).found(*FIX), project.read()) == ([], clean)


@given(written(damaged(full_card(), RICH, FULL_DUAL, *MIXED_CARDS)))
def test_a_fix_adds_no_error_and_a_second_run_changes_nothing(project, source):
    def errors(*words):
        return Counter(finding["rule"] for finding in project.findings(*words) if finding["level"] == "error")

    project.write({CARD: source})
    before, after, once = errors(), errors(*FIX), project.read()
    assert (after - before, errors(), errors(*FIX), project.read()) == (Counter(), after, after, once)


def test_a_rule_that_is_off_is_not_fixed(project):
    content = card({"defaultInputModes": ["text"], f"{FIRST}/protocolBinding": "jsonrpc"})
    project.write({CARD: content, ".cardlint.toml": '[rules]\nbinding-spelling = "off"\n'}).run(*FIX)
    assert json.loads(project.read()) == card({f"{FIRST}/protocolBinding": "jsonrpc"})


def test_a_fix_that_adds_an_error_is_not_kept_and_the_other_fixes_are():
    good, bad, error = (Rule(id=name, level="error", layer="spec", section="advice") for name in "abc")

    def reread(source):
        return read(CARD, source.encode(), ReadOptions()).documents[0]

    def check(document):
        findings = []
        if document.value["name"] == "Tides":
            findings.append(bad.at(("name",), "", Edit("set", ("name",), "")))
        if document.value["name"] == "":
            findings.append(error.at(("name",), ""))
        if document.value["version"] == "1.4.0":
            findings.append(good.at(("version",), "", Edit("set", ("version",), "2")))
        return findings

    fixed, count = fix(reread(text(card())), reread=reread, check=check)
    assert (fixed.value, count) == (card({"version": "2"}), 1)


def test_only_the_field_at_fault_is_edited_in_an_old_card(project):
    extra = {**REST, "transport": "rest", "protocolVersion": "0.3.0"}
    content = old_card({"protocolVersion": "0.2.9", "additionalInterfaces": [extra]})
    project.write({CARD: content}).run(*FIX)
    assert json.loads(project.read()) == changed(content, {"additionalInterfaces/0/transport": "HTTP+JSON"})


@pytest.mark.parametrize(
    "content",
    [
        card(WITH_0_3 | {"url": URL}),
        card(WITH_0_3 | {"protocolVersion": "0.3.0"}),
        card({"supportedInterfaces/+": entry("GRPC", "0.3", f"{URL}/grpc"), "url": f"{URL}/grpc"}),
        card(WITH_0_3 | {"securitySchemes": {"a": FLAT_BEARER}, "security": [{"a": []}]}),
        changed(full_card(), WITH_0_3 | {"url": URL}),
        SERVED_TO_0_3,
    ],
)
def test_a_mirror_is_completed_and_none_of_it_is_removed(project, content):
    findings = project.write({CARD: content}).findings(*FIX)
    fixed = json.loads(project.read())
    assert [finding["rule"] for finding in findings] == ["dual-version-card"]
    assert [path for value, path in walk(Node(content, ())) if not is_kept(value, value_at(fixed, path))] == []
    old_types.AgentCard.model_validate(fixed)


def is_kept(before, after):
    return isinstance(before, dict | list) or before == after


def test_a_fix_keeps_placeholders_as_they_are_written(project):
    content = card({f"{FIRST}/url": "{{ base }}/a2a", f"{FIRST}/protocolBinding": "jsonrpc"})
    project.write({CARD: content, ".cardlint.toml": '[vars]\nbase = "https://tides.example.com"\n'}).run(*FIX)
    assert json.loads(project.read()) == card({f"{FIRST}/url": "{{ base }}/a2a"})


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("card.py", f"CARD = {card({f'{FIRST}/protocolBinding': 'jsonrpc'})!r}  # jsonrpc\n"),
        ("card.yaml", yaml.safe_dump(card({f"{FIRST}/protocolBinding": "jsonrpc"})) + "# jsonrpc\n"),
    ],
)
def test_in_code_and_yaml_only_the_literal_changes(project, name, source):
    assert project.write({name: source}).found(*FIX) == []
    assert project.read(name) == source.replace("jsonrpc", "JSONRPC", 1)


@pytest.mark.parametrize(
    ("name", "save"), [("card.py", lambda value: f"CARD = {value!r}\n"), ("card.yaml", yaml.safe_dump)]
)
@pytest.mark.parametrize("content", MIXED_CARDS)
def test_in_code_and_yaml_a_fix_breaks_no_client(project, name, save, content):
    project.commit({name: save(content)})
    project.run(*FIX)
    assert [one["id"] for one in project.changes("check", "--base", "HEAD") if one["impact"] == "breaking"] == []
