"""`cardlint init`: what it writes, what it leaves alone, and that commits behave after it."""

import subprocess
import sys

import pytest
import yaml
from pre_commit.clientlib import load_config

from history import CONFIG, stage
from kit import CARD, FIRST, GONE, PASSWORD, ROOT, card, old_card, rpc

HOOKS = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/cardlint.yml"
COMMIT = "0123abcd" * 5
INIT = ("init", "--from", f"https://github.com/harbour/cardlint@{COMMIT}")
ENTRY = {"repo": "https://github.com/harbour/cardlint", "rev": COMMIT, "hooks": [{"id": "cardlint"}]}
OTHER = "repo: https://example.com/tools\n{0}  rev: v1 # pinned\n{0}  hooks:\n{0}  - id: tidy"


def changed_files(project):
    return sorted(line[3:] for line in project.git("status", "--porcelain", "-uall").replace("M ", "M  ").splitlines())


def test_a_clean_repository_gets_the_hook_and_the_workflow_and_no_config(project):
    project.commit({f"sub/{CARD}": card()})
    assert project.run(*INIT, cwd="sub").code == 0
    assert changed_files(project) == [WORKFLOW, HOOKS]
    assert yaml.safe_load(project.read(HOOKS)) == {"repos": [ENTRY]}
    assert yaml.safe_load(project.read(WORKFLOW))["jobs"]["cardlint"]["steps"][-1] == {
        "uses": f"harbour/cardlint@{COMMIT}"
    }


@pytest.mark.parametrize(
    "existing",
    [
        "",
        "repos: &all\n  - repo: meta\n    hooks: [{id: identity}]\n",
        "# Nothing yet.",
        "repos:\n",
        "repos: []\nfail_fast: true\n",
        "repos: [{repo: meta, hooks: [{id: identity}]}] # Flow.\n",
        "# 물때\nrepos:\n- " + OTHER.format(""),
        "repos:\n    - " + OTHER.format("    ") + "\n\n# About ci.\nci:\n  skip: [tidy]\n",
        "\ufeff" + ("repos:\n  - " + OTHER.format("  ") + "\n").replace("\n", "\r\n"),
    ],
)
def test_the_hook_is_added_and_every_other_byte_is_kept(project, existing):
    project.commit({CARD: card(), HOOKS: existing})
    assert project.run(*INIT).code == 0
    result = project.read(HOOKS)
    length = len(result) - len(existing)
    assert any(result[:start] + result[start + length :] == existing for start in range(len(existing) + 1))
    assert yaml.safe_load(result)["repos"][-1] == ENTRY
    assert load_config(str(project.folder / HOOKS))
    assert "\r" not in existing or result.count("\n") == result.count("\r\n")


@pytest.mark.parametrize(
    ("existing", "cause"),
    [
        ("repos: {a: 1}", "not a plain list"),
        ("repos:\n\t- repo: meta\n", "not valid YAML at line 2"),
        ("since: 2027-13-45\nrepos: []\n", "not valid YAML"),
        ("loop: &a [*a]\nrepos: []\n", "cannot be added"),
        ("repos: []".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_hook_config_that_cannot_be_edited_stops_everything(project, existing, cause):
    project.commit({CARD: old_card(), HOOKS: existing})
    outcome = project.run(*INIT)
    assert (outcome.code, cause in outcome.err, changed_files(project)) == (2, True, [])


def test_a_dry_run_and_a_second_run_change_nothing(project):
    project.commit({CARD: old_card({"colour": 1})})
    assert ("only-new = true" in project.run(*INIT, "--dry-run").out, changed_files(project)) == (True, [])
    project.run(*INIT)
    project.commit({})
    assert ("Nothing was changed." in project.run(*INIT).out, changed_files(project)) == (True, [])


def test_nothing_is_overwritten(project):
    project.commit({CARD: old_card(), CONFIG: "# Ours.\n", WORKFLOW: "name: something else\n"})
    assert ("add only-new = true" in project.run(*INIT).out, changed_files(project)) == (True, [HOOKS])


def test_after_it_a_harmless_edit_commits_and_a_break_or_a_new_fault_does_not(project):
    faulty = old_card({"skills/0/tags": GONE})
    newer = card({"name": "Moon", f"{FIRST}/url": "https://moon.example.com"})
    project.commit({"old/a[1].json": faulty, "old/call.json": rpc("tasks/get", {"id": "t"}), "new/b.json": newer})
    project.run(*INIT)
    assert project.run(*stage(project, {})).code == 0
    project.commit({})
    edits = [{"description": "Tides."}, {"capabilities": {}}, {"colour": 1}]
    assert [project.run(*stage(project, {"old/a[1].json": faulty | edit})).code for edit in edits] == [0, 1, 1]
    assert project.found() == ["missing-field /skills/0/tags", "unknown-key /colour"]


def test_with_no_known_origin_the_hook_is_local_and_there_is_no_workflow(project):
    project.commit({CARD: card()})
    assert ("--from URL@REV" in project.run("init").out, changed_files(project)) == (True, [HOOKS])
    assert load_config(str(project.folder / HOOKS))["repos"][0]["hooks"][0]["entry"] == "cardlint hook"


@pytest.mark.parametrize(
    ("origin", "step"),
    [
        ("git@github.com:harbour/cardlint.git@v1.0", "uses: harbour/cardlint@v1.0"),
        (f"git+https://me:{PASSWORD}@git.example.com/cardlint@1234567", "git+https://git.example.com/cardlint@1234567"),
        ("git@git.example.com:harbour/cardlint@v1", "git+ssh://git@git.example.com/harbour/cardlint@v1"),
    ],
)
def test_the_workflow_fits_the_origin_and_githubs_schema(project, origin, step):
    project.commit({CARD: card()})
    project.run("init", "--from", origin)
    assert step in project.read(WORKFLOW)
    assert PASSWORD not in project.read(HOOKS)
    assert load_config(str(project.folder / HOOKS))["repos"][0]["rev"] == origin.rpartition("@")[2]
    linter = [sys.executable, "-m", "check_jsonschema", "--builtin-schema=vendor.github-workflows", WORKFLOW]
    assert subprocess.run(linter, cwd=project.folder, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "origin", ["https://github.com/harbour/cardlint", "git@github.com:harbour/cardlint", "ssh://git@host/a"]
)
def test_an_origin_needs_a_revision(project, origin):
    project.commit({})
    assert project.run("init", "--from", origin).code == 2


def test_it_says_what_it_cannot_guard(project):
    project.commit({"app.py": "from google.adk.a2a.utils.agent_to_a2a import to_a2a\n\napp = to_a2a(agent)\n"})
    assert "nothing is protected" in " ".join(project.run(*INIT).out.split())
    project.commit({CARD: card(), HOOKS: "exclude: json$\n" + project.read(HOOKS)})
    assert "Only the workflow guards those" in " ".join(project.run(*INIT).out.split())


def test_the_local_hook_runs_as_the_published_one_does(project):
    project.commit({})
    project.run("init")
    (local,) = yaml.safe_load(project.read(HOOKS))["repos"][0]["hooks"]
    published = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())[0]
    assert [key for key in local if local[key] != published[key]] == ["language"]


def test_a_second_run_knows_its_workflow_whatever_the_copy_of_cardlint_is_called(project):
    project.commit({CARD: card()})
    words = ("init", "--from", "https://github.com/harbour/a2a-checks@v1")
    project.run(*words)
    assert "It runs cardlint already." in project.run(*words).out


def test_it_says_when_git_ignores_a_file_that_it_wrote(project):
    project.commit({CARD: old_card(), ".gitignore": "*.toml"})
    assert f"git add --force {CONFIG}" in project.run(*INIT).out


def test_a_0_3_card_may_have_a_name_that_toml_cannot_hold(project):
    project.commit({"old\x7f.json": old_card(), CARD: card()})
    assert (project.run(*INIT).code, project.found()) == (0, [])
