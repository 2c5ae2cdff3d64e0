"""One-click suggestions. The mock refuses a review that breaks one of GitHub's rules, and the tests apply the rest."""

import json

import pytest

from kit import CARD, FIRST, GONE, PASSWORD, TOKEN, Project, card, signature, skill, text
from mock_github import Trouble, with_suggestions

FILE = f"a/{CARD}"
MISSPELT = card({f"{FIRST}/protocolBinding": "jsonrpc", "defaultOutputModes": ["text"]})
PYTHON = """\
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill

card = AgentCard(
    name="Moon",
    description="Phases of the moon.",
    version="1.0.0",
    supported_interfaces=[
        AgentInterface(url="https://moon.example.com", protocol_binding="JSONRPC", protocol_version="1.0"),
    ],
    capabilities=AgentCapabilities(),
    default_input_modes=['text/plain'],
    default_output_modes=["text/plain"],
    skills=[AgentSkill(id="phase", name="Phase", description="Tells the phase.", tags=["moon"])],
)
"""


def rules_in(tmp_path, name, content):
    return sorted(finding["rule"] for finding in Project(tmp_path / "applied").write({name: content}).findings())


def suggested_lines(api):
    return [comment["line"] for comment in api.review_comments]


@pytest.mark.parametrize(
    ("name", "before", "after", "count"),
    [
        (FILE, text(card()), text(MISSPELT), 2),
        (FILE, text(card()).replace("\n", "\r\n"), text(MISSPELT).replace("\n", "\r\n"), 2),
        (FILE, text(card()), "\ufeff" + json.dumps(MISSPELT | {"description": "물때 🌊 ```"}, ensure_ascii=False), 1),
        (FILE, text(card()), text(card({"defaultInputModes": ["text", "text/plain"]})), 1),
        (FILE, text(card()), text(card({"protocolVersion": "1.0"})), 1),
        (FILE, text(card()), text(card({"capabilities/push_notifications": False})), 1),
        ("a/새 card.json", "{}", text(MISSPELT), 2),
        ("agent.py", PYTHON, PYTHON.replace('"JSONRPC"', '"jsonrpc"').replace("'text/plain'", "'text'"), 2),
        ("card.ts", "", f"export const card = {text(MISSPELT)}", 2),
    ],
    ids=["json", "crlf", "one line", "removed item", "last key", "renamed key", "odd name", "python", "typescript"],
)
def test_each_suggestion_fixes_its_finding_alone_and_in_a_batch(
    post, api, remote, tmp_path, name, before, after, count
):
    remote.commit({name: before})
    post({name: after}, suggest="true")
    assert (len(api.reviews), [comment["path"] for comment in api.review_comments]) == (1, [name] * count)
    findings = rules_in(tmp_path, name, after)
    for comment in api.review_comments:
        left = rules_in(tmp_path, name, with_suggestions(after, [comment]))
        assert left == [rule for rule in findings if f"**{rule}**" not in comment["body"]] != findings
    assert rules_in(tmp_path, name, with_suggestions(after, api.review_comments)) == []


def test_a_suggestion_has_the_heads_line_when_the_base_branch_moved_it(post, api):
    theirs = {"iconUrl": "https://example.com/i.png", "documentationUrl": "https://example.com", **card()}
    post({FILE: MISSPELT}, meanwhile={FILE: theirs}, suggest="true")
    assert with_suggestions(text(MISSPELT), api.review_comments) == text(card())


@pytest.mark.parametrize("name", [FILE, "a/renamed.json"])
def test_a_finding_outside_the_diff_gets_none(post, api, remote, name):
    remote.commit({FILE: card({f"{FIRST}/protocolBinding": "jsonrpc"})})
    post({FILE: GONE} | {name: MISSPELT}, suggest="true")
    assert (len(api.reviews), suggested_lines(api)) == (1, [19])


def test_a_finding_that_only_new_hides_gets_none(post, api, remote):
    remote.commit({FILE: card({"defaultInputModes": ["text"]})})
    post({FILE: card({"defaultInputModes": ["text"], "defaultOutputModes": ["text"]})}, suggest="true", only_new="true")
    assert suggested_lines(api) == [19]


@pytest.mark.parametrize("token", ["dummy", "personal"])
def test_each_is_posted_once_even_when_its_line_moves(post, api, token):
    post({FILE: card({"defaultOutputModes": ["text"]})}, suggest="true", token=token)
    moved = {"iconUrl": "https://example.com/i.png", **MISSPELT}
    for _ in range(2):
        post({FILE: moved}, suggest="true", token=token)
    assert (len(api.reviews), suggested_lines(api)) == (2, [19, 9])


def test_a_review_has_30_and_the_next_run_posts_the_rest(post, api):
    skills = [*card()["skills"], *(skill(f"s{n}", inputModes=["text"]) for n in range(35))]
    for _ in range(2):
        post({FILE: card({"skills": skills})}, suggest="true")
    assert [len(review["comments"]) for review in api.reviews] == [30, 5]


def test_a_signed_card_gets_none(post, api):
    step = post({FILE: MISSPELT | {"signatures": [signature()]}}, suggest="true")
    assert (step.code, api.reviews) == (1, [])


@pytest.mark.parametrize("config", ["", '[rules]\nsecret = "off"'])
@pytest.mark.parametrize("neighbour", [f'"description": "Use {TOKEN}."', f'"password": "{PASSWORD}"'])
def test_a_line_with_a_secret_gets_none_and_other_lines_do(post, api, config, neighbour):
    content = text(MISSPELT).replace('"jsonrpc",', f'"jsonrpc", {neighbour},')
    post({FILE: content, ".cardlint.toml": config}, suggest="true")
    assert suggested_lines(api) == [19]


def test_a_line_of_code_with_a_secret_beside_the_card_gets_none(post, api):
    source = PYTHON.replace("['text/plain'],", f"['text'],  # {TOKEN}").replace('"JSONRPC"', '"jsonrpc"')
    post({"agent.py": source}, suggest="true")
    assert suggested_lines(api) == [8]


def test_a_link_gets_none(post, api, remote):
    (remote.folder / "link.json").symlink_to("card.txt")
    step = post({"card.txt": json.dumps(MISSPELT)}, suggest="true")
    assert (step.code, api.reviews, "No suggestion" in step.log) == (1, [], False)


def test_none_is_posted_unless_it_is_asked_for(post, api):
    post({FILE: MISSPELT})
    assert not any("/pulls/" in target for _, target in api.requests)


@pytest.mark.parametrize("status", [403, 422, 500])
def test_a_refusal_does_not_change_the_verdict(post, api, status):
    api.trouble = {4: Trouble(status)}
    step = post({FILE: card({"defaultOutputModes": ["text"]})}, suggest="true")
    assert (step.code, api.requests[-1][1][-8:], "No suggestion was posted" in step.summary) == (0, "/reviews", True)
