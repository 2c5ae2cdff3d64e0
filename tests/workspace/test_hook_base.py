"""Which commit the hook compares with, before a commit and before a push."""

import pytest

from history import CONFIG, clone, results, stage
from kit import CARD, GONE, SMALLER, card, skill

LARGER = card({"skills/+": skill("neap")})
BLOCKED = [f"{CARD} error skill-removed"]


@pytest.fixture
def push(project, monkeypatch):
    """Runs the hook as pre-commit does before a push."""

    def run(*names, start, end, branch):
        monkeypatch.setenv("PRE_COMMIT_FROM_REF", start)
        monkeypatch.setenv("PRE_COMMIT_TO_REF", end)
        monkeypatch.setenv("PRE_COMMIT_REMOTE_BRANCH", f"refs/heads/{branch}")
        return results(project, "hook", *names)

    return run


def on_the_remote(project, files, name="origin/main"):
    commit = project.commit(files)
    project.git("update-ref", f"refs/remotes/{name}", commit)
    return commit


def test_a_shallow_clone_that_hides_the_base_says_so(project):
    project.commit({CARD: card()})
    project.git("checkout", "-qb", "topic")
    project.commit({CARD: SMALLER})
    project.git("checkout", "-q", "main")
    copy = clone(project, "--depth=1", "--branch=topic")
    assert results(copy, *stage(copy, {"notes.txt": "x"})) == []
    (finding,) = copy.findings(*stage(copy, {CARD: SMALLER | {"description": "Tides."}}))
    assert (finding["rule"], finding["level"], "shallow" in finding["message"]) == ("not-compared", "warning", True)


def test_a_shallow_clone_of_the_default_branch_hides_nothing(project):
    project.commit({})
    project.commit({CARD: card()})
    copy = clone(project, "--depth=1")
    assert results(copy, *stage(copy, {CARD: SMALLER})) == BLOCKED


def test_a_stale_fork_is_not_the_base(project):
    on_the_remote(project, {CARD: LARGER})
    on_the_remote(project, {CARD: card()}, "upstream/main")
    project.commit({"notes.txt": "x"})
    assert project.run(*stage(project, {CARD: card({"description": "Tides."})})).code == 0
    assert results(project, *stage(project, {CARD: SMALLER})) == BLOCKED


def test_a_push_is_read_from_its_commit_and_not_from_the_disk(project, push):
    main = on_the_remote(project, {CARD: card()})
    project.git("checkout", "-qb", "topic")
    topic = project.commit({CARD: SMALLER, "new.json": card({"name": GONE})})
    project.git("checkout", "-q", "main")
    project.write({CONFIG: f'exclude = ["{CARD}"]'})
    expected = [*BLOCKED, "new.json error missing-field", "new.json note card-added"]
    assert push(CARD, start=main, end=topic, branch="topic") == expected


def test_a_skill_that_one_push_adds_and_the_next_removes_is_no_break(project, push):
    on_the_remote(project, {CARD: card()})
    first = on_the_remote(project, {CARD: LARGER}, "origin/topic")
    second = project.commit({CARD: card()})
    assert push(CARD, start=first, end=second, branch="topic") == []
    assert push(CARD, start=first, end=second, branch="main") == BLOCKED


def test_of_several_batches_only_one_reports_a_deleted_card(project, monkeypatch):
    project.commit({CARD: card()})
    stage(project, {CARD: GONE, "a.json": {}, "b.json": {}})
    removed = [f"{CARD} error card-removed"]
    assert [results(project, "hook", name) for name in ("a.json", "b.json")] == [removed, removed]
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert [results(project, "hook", name) for name in ("a.json", "b.json", "a.json")] == [removed, [], removed]


def test_a_rename_across_batches_is_compared_once(project):
    project.commit({"a.json": card()})
    stage(project, {"a.json": GONE, "b.json": SMALLER, "c.json": {}})
    assert [results(project, "hook", name) for name in ("c.json", "b.json")] == [[], ["b.json error skill-removed"]]
