"""The examples on each rule's page, run through the command."""

import json
import re

import pytest
from joserfc import jwk
from joserfc.jws import JWSRegistry

from cardlint.rules.catalog import all_rules
from cardlint.rules.explanations import explanation, rule_ids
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


def files_of(blocks, *, members_role, file_role):
    """A whole file where the example gives one, and else a correct card with the example's members laid over it."""
    whole = {block.file_name or CARD: block.text for block in blocks if block.role == file_role}
    members = [block for block in blocks if block.role == members_role]
    return whole | {block.file_name or CARD: laid_over_a_card(block.text.strip()) for block in members}


def serve_agent(serve, card_text, answer):
    """An agent that serves the card, and gives one answer to everything else."""

    def respond(_method, path, *_):
        headers = {"Content-Type": "application/json"}
        if path == "/.well-known/agent-card.json":
            return 200, headers | {"Cache-Control": "max-age=60", "ETag": '"1"'}, card_text.encode()
        return answer["status"], headers, json.dumps(answer["body"]).encode()

    return serve(respond)


def set_up(project, serve, blocks):
    """Writes an example's files, and returns the words of the command that checks them."""
    texts = {block.role: block.text.strip() for block in blocks}
    words = [*texts.get("command", "check").split(), *texts.get("options", "").split()]
    if words[0] == "deps":
        origin = serve_agent(serve, laid_over_a_card(""), {"status": 404, "body": {}})
        project.write({".cardlint.toml": texts["config"].replace("https://tides.example.com", origin)})
        return words
    previous = files_of(blocks, members_role="previous", file_role="previous-file")
    if previous or "command" in texts:
        project.commit(previous)
        words += ["--base", "HEAD"]
    files = files_of(blocks, members_role="card", file_role="file") or previous or {CARD: laid_over_a_card("")}
    if "answer" in texts:
        return ["probe", serve_agent(serve, files[CARD], json.loads(texts["answer"])), *words[1:]]
    if "link" in texts:
        (project.folder / CARD).symlink_to(texts["link"])
        files = {}
    if '"signature": "…' in files.get(CARD, ""):
        files[CARD] = sign(project, files[CARD])
    files |= {block.file_name or "fixture.json": block.text for block in blocks if block.role == "fixture"}
    if "config" in texts:
        files[".cardlint.toml"] = texts["config"]
    project.write(files | {"keys.json": {"keys": [KEY.as_dict(private=False)]}})
    if "command" in texts or previous:
        project.git("add", "-A")
    return words


def rules_found(project, serve, blocks):
    report = project.report(*set_up(project, serve, blocks))
    documents = [one["document"] for one in report["reports"]]
    assert "card" in documents
    assert documents.count("traffic") >= sum(block.role == "fixture" for block in blocks)
    return {finding["rule"] for one in report["reports"] for finding in one["findings"]}


def test_every_rule_has_a_page_and_every_page_a_rule():
    assert sorted(all_rules()) == rule_ids()


@pytest.mark.parametrize("name", rule_ids())
def test_the_page_gives_a_reason(name):
    assert len(explanation(name).reason.split()) >= 8


@pytest.mark.parametrize("name", rule_ids())
def test_the_before_example_gives_this_rule_alone(project, serve, name):
    assert rules_found(project, serve, explanation(name).before) == {name}


@pytest.mark.parametrize("name", rule_ids())
def test_the_after_example_gives_nothing(project, serve, name):
    assert rules_found(project, serve, explanation(name).after) == set()


@pytest.mark.parametrize("name", rule_ids())
def test_the_before_example_reads_as_reviewed(project, serve, name):
    """The closing summary is left out here. The snapshots of the report formats have it."""
    output = project.run(*set_up(project, serve, explanation(name).before)).out
    findings, _, _summary = re.sub(r"http://127\.0\.0\.1:\d+", "http://localhost:8000", output).rpartition("\n\n")
    assert_matches_snapshot(f"rules/{name}.txt", findings + "\n")


def test_rules_command_lists_and_explains(project):
    assert [line.split()[0] for line in project.run("rules").out.splitlines()] == list(all_rules())
    assert "push_notifications" in project.run("rules", "camel-case").out
    assert "[[accept]]" in project.run("rules", "skill-removed").out
    outcome = project.run("rules", "camelcase-")
    assert (outcome.code, 'Did you mean "camel-case"' in outcome.err) == (2, True)
