"""Each rule's own examples, run through the command."""

import json

import pytest
from joserfc import jwk
from joserfc.jws import JWSRegistry

from cardlint.rules.catalog import all_rules
from cardlint.spec.jws import encode
from cardlint.syntax.json.parse import parse
from kit import CARD, card
from snapshot import assert_matches_snapshot

KEY = jwk.ECKey.generate_key("P-256", {"kid": "k"})


def laid_over_a_card(members):
    """The example's text stays as it is, so that it can hold what no JSON library would write."""
    own = parse(f"{{{members.replace('1e999', '0')}}}").value
    kept = {key: value for key, value in card().items() if not isinstance(own, dict) or key not in own}
    return json.dumps(kept, indent=2)[:-2] + (f",\n  {members}" if members else "") + "\n}"


def sign(project, content):
    """Fills in a signature that the example leaves as "…"."""
    unsigned = json.loads(content)
    payload = project.write({"unsigned": content}).run("canonical", "unsigned").out
    if "escaped" in unsigned["signatures"][0]["signature"]:
        payload = json.dumps(json.loads(payload), separators=(",", ":"))
    message = f"{unsigned['signatures'][0]['protected']}.{encode(payload.encode())}".encode()
    unsigned["signatures"][0]["signature"] = encode(JWSRegistry().get_alg("ES256").sign(message, KEY))
    return unsigned


def set_up(project, example):
    """Writes an example's files, and returns the options to check them with."""
    options = example.options.split()
    if example.old:
        project.commit({CARD: laid_over_a_card(example.old)})
        options += ["--base", "HEAD"]
    content = example.text or laid_over_a_card(example.card)
    if '"signature": "…' in content:
        content, options = sign(project, content), ["--jwks", "keys.json"]
    files = {
        CARD: content,
        "fixture.json": example.fixture,
        ".cardlint.toml": example.config,
        "keys.json": {"keys": [KEY.as_dict(private=False)]},
    }
    project.write({name: content for name, content in files.items() if content})
    return options


def rules_found(project, example):
    report = project.report("check", *set_up(project, example))
    assert len(report["reports"]) == 1 + bool(example.fixture)
    return {finding["rule"] for one in report["reports"] for finding in one["findings"]}


@pytest.mark.parametrize("name", all_rules())
def test_failing_example_gives_this_rule_alone(project, name):
    assert rules_found(project, all_rules()[name].failing) == {name}


@pytest.mark.parametrize("name", all_rules())
def test_passing_example_gives_nothing(project, name):
    assert rules_found(project, all_rules()[name].passing) == set()


@pytest.mark.parametrize("name", all_rules())
def test_failing_example_reads_as_reviewed(project, name):
    output = project.run("check", *set_up(project, all_rules()[name].failing)).out
    findings, _, _summary = output.rpartition("\n\n")
    assert_matches_snapshot(f"rules/{name}.txt", findings + "\n")


def test_rules_command_lists_and_explains(project):
    assert [line.split()[0] for line in project.run("rules").out.splitlines()] == list(all_rules())
    assert "push_notifications" in project.run("rules", "camel-case").out
    assert "[[accept]]" in project.run("rules", "skill-removed").out
    outcome = project.run("rules", "camelcase-")
    assert (outcome.code, 'Did you mean "camel-case"' in outcome.err) == (2, True)
