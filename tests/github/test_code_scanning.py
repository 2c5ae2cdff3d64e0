"""The input sarif-file."""

import json

import pytest

from kit import CARD, card, position, text
from workflow import BROKEN, run_step


def results(remote, files, *, meanwhile=None, **inputs):
    """The step, and the rule, file and line of each result in its SARIF file."""
    step = remote.run_pull_request(files, meanwhile=meanwhile, sarif_file="../out.sarif", **inputs)
    (run,) = json.loads((remote.folder.parent / "out.sarif").read_bytes())["runs"]
    places = [(result["ruleId"], result["locations"][0]["physicalLocation"]) for result in run["results"]]
    return step, [(rule, at["artifactLocation"]["uri"], at["region"]["startLine"]) for rule, at in places]


@pytest.mark.parametrize("only_new", ["false", "true"])
def test_it_has_the_files_that_did_not_change_and_the_verdict_does_not(remote, only_new):
    step, found = results(remote, {"README.md": "Hello"}, only_new=only_new)
    assert (step.code, found) == (0, [("unknown-key", f"old/{CARD}", position(text(BROKEN), '"colour"')[0])])


def test_it_has_the_checkouts_lines_where_annotations_have_the_heads(remote):
    ours = card({"colour": 1})
    theirs = {"iconUrl": "https://example.com/i.png", **card()}
    step, found = results(remote, {f"a/{CARD}": ours}, meanwhile={f"a/{CARD}": theirs}, paths="a")
    line = position(text(ours), '"colour"')[0]
    assert (int(step.annotations[0]["line"]), found) == (line, [("unknown-key", f"a/{CARD}", line + 1)])


def test_it_has_the_lines_of_a_card_in_code_that_did_not_change(remote):
    source = f"export const card = {text(card({'name': 'Moon', 'defaultInputModes': ['text']}))}"
    remote.commit({"a/card.ts": source})
    assert results(remote, {}, paths="a")[1] == [("media-type", "a/card.ts", position(source, '"text"')[0])]


def test_a_link_gives_its_findings_to_its_file_once(remote):
    (remote.folder / "link.json").symlink_to(f"old/{CARD}")
    remote.commit({})
    assert [file for _, file, _ in results(remote, {})[1]] == [f"old/{CARD}"]


def test_it_keeps_the_worst_5000_results(remote):
    warnings = card({"defaultInputModes": ["text/plain", *(f"mode{n}" for n in range(5100))]})
    remote.commit({f"a/{CARD}": warnings})
    _, found = results(remote, {})
    assert (len(found), found[0][0]) == (5000, "unknown-key")


def test_a_deleted_branch_closes_no_alert(remote):
    workspace = remote.checkout(remote.git("rev-parse", "main"))
    step = run_step(workspace, "push", {"deleted": True}, sarif_file="out.sarif")
    assert (step.code, "unknown-key" in workspace.read("out.sarif")) == (0, True)


@pytest.mark.parametrize("name", [f"old/{CARD}", "strict.toml", "link.sarif", ".git/config"])
def test_it_is_never_written_over_an_input(remote, name):
    (remote.folder / "link.sarif").symlink_to(f"a/{CARD}")
    workspace = remote.checkout(remote.commit({"strict.toml": 'fail-on = "warning"'}))
    before = workspace.read(name)
    step = run_step(workspace, "schedule", {}, sarif_file=name, config="strict.toml")
    assert (step.code, workspace.read(name)) == (2, before)


def test_it_is_not_written_through_a_link_that_leaves_the_repository(remote, tmp_path):
    (remote.folder / "out.sarif").symlink_to(tmp_path / "outside")
    step = remote.run_pull_request({}, sarif_file="out.sarif")
    assert (step.code, (tmp_path / "outside").exists()) == (2, False)
