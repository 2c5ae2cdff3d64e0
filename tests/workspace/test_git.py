"""Previous versions from real repositories."""

import os
import shutil

import pytest

from history import BASE, clone, kinds
from kit import CARD, GONE, SMALLER, Project, card, rpc, skill, text


@pytest.mark.parametrize("name", ["a b/agent card.json", "물때/카드.json", "-x.json", "a:b*[1].json", 'q"\t.json'])
@pytest.mark.parametrize("command", [BASE, ("hook",)])
def test_odd_names(project, name, command):
    project.commit({name: card()})
    project.write({name: SMALLER}).git("add", "-A")
    assert kinds(project, *command, *[name] * (command != BASE)) == ["skill-removed"]


def test_sha_256(project):
    project.commit({CARD: card()}, "--object-format=sha256")
    project.write({CARD: SMALLER})
    assert (
        kinds(project, *BASE)
        == kinds(project, "hook", CARD)
        == kinds(project, "diff", f"HEAD:{CARD}", CARD)
        == ["skill-removed"]
    )


def test_a_subfolder_reads_its_own_card(project):
    project.commit({CARD: SMALLER, f"sub/{CARD}": card()})
    project.write({f"sub/{CARD}": SMALLER})
    for words in (BASE, ("hook", CARD), ("diff", f"HEAD:./{CARD}", CARD)):
        assert kinds(project, *words, cwd="sub") == ["skill-removed"]


def test_a_linked_worktree(project):
    project.commit({CARD: card()})
    project.git("worktree", "add", "-q", "../linked")
    assert kinds(Project(project.folder.parent / "linked").write({CARD: SMALLER}), "hook", CARD) == ["skill-removed"]


def test_a_link_is_compared_by_its_content(project):
    project.write({"real/card.json": card()})
    (project.folder / CARD).symlink_to("real/card.json")
    project.commit({})
    project.write({"real/card.json": SMALLER})
    assert kinds(project, *BASE, CARD) == ["skill-removed"]
    assert [one["target"] for one in project.report("hook", "real/card.json")["reports"]] == ["real/card.json", CARD]


def test_crlf_on_disk_is_no_change(project):
    project.commit({CARD: card()})
    project.write({CARD: "\ufeff" + text(card()).replace("\n", "\r\n")})
    assert kinds(project, *BASE) == []


def test_before_the_first_commit_every_card_is_new(project):
    project.git("init", "-q")
    project.write({CARD: card()}).git("add", "-A")
    assert kinds(project, "hook", CARD) == ["card-added"]


def test_a_shallow_clone_says_how_to_get_the_base(project):
    first = project.commit({CARD: card()})
    project.commit({CARD: SMALLER})
    copy = clone(project, "--depth=1")
    code, _, err = copy.run("check", "--base", first)
    assert (code, "fetch-depth: 0" in err) == (2, True)
    assert kinds(copy.write({CARD: card()}), "hook", CARD) == ["skill-added"]


def test_a_partial_clone_fetches_what_it_lacks_or_says_why_it_cannot(project):
    project.commit({CARD: card()})
    project.commit({CARD: card({"skills/+": skill("neap")})})
    project.commit({CARD: SMALLER})
    copy = clone(project, "--filter=blob:none")
    assert kinds(copy, "check", "--base", "HEAD~2") == ["skill-removed"]
    shutil.rmtree(project.folder)
    (finding,) = copy.findings("check", "--base", "HEAD~1")
    assert (finding["rule"], finding["level"], "partial clone" in finding["message"]) == (
        "not-compared",
        "warning",
        True,
    )


def test_outside_a_repository_only_a_base_is_refused(project):
    project.write({CARD: card()})
    assert (project.run("check").code, project.run(*BASE).code) == (0, 2)


def test_a_revision_is_never_an_option(project):
    project.commit({CARD: card()})
    assert project.run("check", "--base=--output=made").code == 2
    assert not (project.folder / "made").exists()


def test_the_hook_compares_with_where_the_branch_left_the_default_one(project):
    project.commit({CARD: card()})
    copy = clone(project)
    copy.git("switch", "-qc", "work")
    copy.commit({CARD: card({"skills/+": skill("neap")})})
    assert kinds(copy.write({CARD: card()}), "hook", CARD) == []
    copy.commit({CARD: SMALLER})
    assert kinds(copy.write({CARD: {**SMALLER, "description": "x"}}), "hook", CARD) == [
        "skill-removed",
        "wording-changed",
    ]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({CARD: GONE}, ["card-removed"]),
        ({CARD: GONE, "moved.json": card()}, []),
        ({CARD: GONE, "moved.json": SMALLER}, ["skill-removed"]),
        ({"b.json": card({"name": "B"})}, ["card-added"]),
        (
            {CARD: GONE, ".cardlint.toml": '[[accept]]\nid = "card-removed:Tides"\nreason = "Retired."'},
            ["card-removed"],
        ),
    ],
)
def test_deleted_renamed_and_added_cards(project, edit, expected):
    project.commit({CARD: card(), "package.json": {}})
    project.write(edit).git("add", "-A")
    names = [name for name, content in edit.items() if content is not GONE]
    assert kinds(project, "hook", *names) == kinds(project, *BASE) == expected
    assert project.run("hook", *names).code == ("removed" in str(expected) and ".cardlint.toml" not in edit)


def test_a_changed_card_brings_in_its_own_fixtures(project):
    fixture = rpc("SendStreamingMessage")
    project.commit(
        {f"a/{CARD}": card(), "a/tests/f.json": fixture, f"b/{CARD}": card({"capabilities": {}}), "b/f.json": fixture}
    )
    project.write({f"a/{CARD}": card({"capabilities": {}, "version": "2.0.0"})})
    assert [(f["target"], f["rule"]) for f in project.findings("hook", f"a/{CARD}")] == [
        ("a/tests/f.json", "undeclared-capability")
    ]


def test_only_new_follows_old_faults_through_a_reordering(project):
    old = skill("high", colour="red")
    project.commit({CARD: card({"skills/0": old})})
    project.write({CARD: card({"skills": [skill("low", colour="red"), old]})})
    assert project.found(*BASE, "--only-new") == ["unknown-key /skills/0/colour"]


def test_a_previous_version_that_does_not_parse_is_a_note(project):
    project.commit({CARD: "{"})
    assert [(f["rule"], f["level"]) for f in project.write({CARD: card()}).findings(*BASE)] == [
        ("not-compared", "note")
    ]


def test_the_number_of_git_processes_does_not_grow(tmp_path, monkeypatch):
    counts = []
    for size in (2, 40):
        project, trace = Project(tmp_path / str(size)), tmp_path / f"trace-{size}"
        names = [f"{n}/{CARD}" for n in range(size)]
        project.commit(dict.fromkeys(names, card()))
        project.write(dict.fromkeys(names, SMALLER) | {names[0]: GONE}).git("add", "-A")
        with monkeypatch.context() as patch:
            patch.setenv("GIT_TRACE", os.fspath(trace))
            assert len(project.changes("hook", *names[1:])) == size
        counts.append(
            sum("built-in: git " in row and "git version" not in row for row in trace.read_text().splitlines())
        )
    assert 0 < counts[0] == counts[1]
