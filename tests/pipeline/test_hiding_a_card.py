"""No commit can take a card out of the diff's sight."""

import pytest

from history import BASE, CONFIG, clone, kinds, results, stage
from kit import CARD, FIRST, GONE, SMALLER, Project, card, skill, text

SERVED = f".well-known/{CARD}"
EXCLUDE = f'exclude = ["{CARD}"]'
PIN = f'[[depends]]\nurl = "https://tides.example.com"\nfile = "{CARD}"'


def link(project, name, target):
    (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
    (project.folder / name).symlink_to(target)


@pytest.fixture(params=["hook", "check"])
def run_on(request, project):
    """Stages an edit, and gives what the hook or `check --base` says about it."""

    def run(files):
        hook = stage(project, files)
        return results(project, *(hook if request.param == "hook" else BASE))

    return run


def test_a_card_that_moves_to_an_excluded_folder_is_removed(project, run_on):
    project.commit({CARD: card(), CONFIG: 'exclude = ["archive/"]'})
    assert run_on({CARD: GONE, f"archive/{CARD}": card()}) == [f"{CARD} error card-removed"]


def test_a_card_that_moves_to_a_folder_excluded_in_the_same_commit_is_removed(project, run_on):
    project.commit({CARD: card()})
    edit = {CARD: GONE, f"archive/{CARD}": card(), CONFIG: 'exclude = ["archive/"]'}
    assert run_on(edit) == [f"{CARD} error card-removed"]


def test_a_card_that_moves_out_of_the_paths_is_removed(project):
    project.commit({f"a/{CARD}": card(), "a/README": ""})
    stage(project, {f"a/{CARD}": GONE, f"b/{CARD}": card()})
    assert (kinds(project, *BASE, "a"), kinds(project, *BASE)) == (["card-removed"], [])


@pytest.mark.parametrize(
    ("old", "new", "is_removed"),
    [
        (SERVED, "old/tides.json", True),
        (SERVED, ".well-known/tides.json", True),
        (SERVED, f"public/{SERVED}", False),
        (".well-known/agent.json", SERVED, False),
        (CARD, SERVED, False),
    ],
)
def test_a_published_card_must_stay_at_its_address(project, run_on, old, new, is_removed):
    project.commit({old: card()})
    assert (f"{old} error card-removed" in run_on({old: GONE, new: card()})) == is_removed


@pytest.mark.parametrize("config", [EXCLUDE, PIN])
def test_the_commit_that_gives_a_card_up_is_still_compared(project, run_on, config):
    project.commit({CARD: card()})
    note = f"{CARD} note no-longer-guarded"
    assert run_on({CONFIG: config}) == [note]
    assert run_on({CARD: SMALLER}) == [note, f"{CARD} error skill-removed"]
    assert run_on({CARD: GONE}) == [f"{CARD} error card-removed"]


def test_a_card_that_was_excluded_at_the_base_is_left_alone(project):
    project.commit({CARD: card(), CONFIG: EXCLUDE})
    assert results(project, *stage(project, {CARD: SMALLER})) == []
    assert results(project, *stage(project, {CARD: GONE, CONFIG: ""})) == []


def test_ending_a_dependency_removes_no_card_of_ours(project):
    project.commit({CARD: card(), CONFIG: PIN})
    assert results(project, *stage(project, {CARD: GONE, CONFIG: ""})) == []


def test_a_tracked_card_counts_whatever_gitignore_says(project, run_on):
    project.commit({f"build/{CARD}": card()})
    edit = {f"build/{CARD}": SMALLER, ".gitignore": "build/", "build/untracked.json": card({"name": GONE})}
    assert run_on(edit) == [f"build/{CARD} error skill-removed"]


@pytest.mark.parametrize("name", [CARD, "tides.json"])
def test_a_card_that_never_parsed_cannot_be_deleted_unseen(project, run_on, name):
    project.commit({name: text(card()) + ","})
    assert run_on({name: GONE}) == [f"{name} error card-removed"]
    assert run_on({f"moved/{name}": card()}) == [f"moved/{name} note not-compared"]


def test_a_file_that_was_only_named_like_a_card_can_go(project):
    project.commit({CARD: {"tools": []}})
    assert results(project, *stage(project, {CARD: GONE})) == []


def test_a_link_that_is_left_dangling_is_an_error(project, run_on):
    link(project, SERVED, "../cards/tides.json")
    project.commit({"cards/tides.json": card()})
    assert run_on({"cards/tides.json": GONE, "cards/harbour.json": card()}) == [f"{SERVED} error dangling-link"]


def test_a_link_is_compared_when_its_target_has_another_suffix(project, run_on):
    link(project, "tides.json", "tides.json.in")
    project.commit({"tides.json.in": card()})
    assert run_on({"tides.json.in": SMALLER}) == ["tides.json error skill-removed"]
    assert run_on({"tides.json.in": GONE}) == ["tides.json error card-removed"]


def test_a_deleted_link_is_a_removed_card(project, run_on):
    link(project, "tides.json", "tides.txt")
    project.commit({"tides.txt": card()})
    assert run_on({"tides.json": GONE}) == ["tides.json error card-removed"]


@pytest.mark.parametrize("command", [BASE, ("hook",)])
def test_a_card_named_through_a_linked_folder_is_compared(project, command):
    project.commit({CARD: card()})
    stage(project, {CARD: SMALLER})
    outside = project.folder.parent / "shortcut"
    outside.symlink_to(project.folder)
    assert results(project, *command, str(outside / CARD)) == [f"{CARD} error skill-removed"]


@pytest.mark.parametrize("command", ["check", "hook"])
def test_a_card_outside_a_sparse_checkout_is_compared(project, command):
    project.commit({f"agents/{CARD}": card(), "docs/README": ""})
    project.commit({f"agents/{CARD}": SMALLER})
    copy = clone(project)
    copy.git("sparse-checkout", "set", "docs")
    assert not (copy.folder / "agents").exists()
    assert results(copy, command, "--base", "HEAD~1") == [f"agents/{CARD} error skill-removed"]


@pytest.mark.parametrize("name", [CARD, "tides.json"])
def test_a_previous_version_behind_a_filter_is_a_warning(project, run_on, name):
    project.commit({".gitattributes": "*.json filter=rot13"})
    for step in ("clean", "smudge"):
        project.git("config", f"filter.rot13.{step}", "tr a-zA-Z n-za-mN-ZA-M")
    project.commit({name: card()})
    assert results(project, *BASE) == []
    assert run_on({name: SMALLER}) == [f"{name} warning not-compared"]


def test_a_rename_is_followed_by_the_url_alone(project, run_on):
    other = card({"name": "Moon", "skills": [skill("phase")], f"{FIRST}/url": "https://moon.example.com"})
    project.commit({"a.json": card()})
    found = run_on({"a.json": GONE, "b.json": other, "c.json": card({"name": "Harbour", "skills/+": skill("neap")})})
    assert found == ["b.json note card-added", "c.json warning name-changed", "c.json note skill-added"]


def test_only_new_does_not_hide_a_new_bad_value_at_an_old_path(project):
    project.commit({CARD: card({"capabilities/pushNotifications": "no", "defaultInputModes/+": "words"})})
    edit = card({"capabilities/pushNotifications": "yes", "defaultInputModes/+": "prose"})
    expected = ["media-type /defaultInputModes/1", "wrong-type /capabilities/pushNotifications"]
    assert project.write({CARD: edit}).found(*BASE, "--only-new") == expected


@pytest.mark.parametrize(("content", "rule"), [("{", "invalid-json"), ("{}", "not-a-card"), ("[]", "not-a-card")])
def test_a_card_cannot_be_excluded_and_destroyed_in_one_commit(project, run_on, content, rule):
    project.commit({CARD: card()})
    assert f"{CARD} error {rule}" in run_on({CARD: content, CONFIG: EXCLUDE})


def test_a_pin_in_an_excluded_folder_is_still_compared(project, run_on):
    project.commit({f"vendor/{CARD}": card(), CONFIG: 'exclude = ["vendor/"]\n' + PIN.replace(CARD, f"vendor/{CARD}")})
    assert run_on({f"vendor/{CARD}": SMALLER}) == [f"vendor/{CARD} error skill-removed"]


@pytest.mark.parametrize(
    ("target", "old", "new"), [("../current", "v1/card.in", "v2/card.in"), ("../current/card.in", "v1", "v2")]
)
def test_a_link_is_compared_when_another_link_on_its_way_changes(project, run_on, target, old, new):
    link(project, SERVED, target)
    link(project, "current", old)
    project.commit({"v1/card.in": card(), "v2/card.in": SMALLER})
    (project.folder / "current").unlink()
    link(project, "current", new)
    assert run_on({}) == [f"{SERVED} error skill-removed"]


def test_a_config_behind_a_link_cannot_hide_a_card(project, run_on):
    link(project, CONFIG, "shared.toml")
    project.commit({CARD: card(), "shared.toml": ""})
    found = run_on({CARD: SMALLER, "shared.toml": EXCLUDE})
    assert found == [f"{CARD} note no-longer-guarded", f"{CARD} error skill-removed"]


TEMPLATE = card({f"{FIRST}/url": "${ORIGIN}/a2a"})


def origin(value):
    return f'[vars]\nORIGIN = "{value}"'


@pytest.mark.parametrize("edit", [{CONFIG: origin("https://tides.example.com")}, {CARD: card(), CONFIG: ""}])
def test_the_base_is_filled_from_its_own_variables(project, run_on, edit):
    project.commit({CARD: TEMPLATE, CONFIG: origin("https://old.example.com")})
    assert run_on(edit) == [f"{CARD} error interface-url-changed"]


def test_a_new_variable_is_no_change(project, run_on):
    project.commit({CARD: TEMPLATE})
    assert run_on({CONFIG: origin("https://tides.example.com")}) == []


def test_a_config_that_is_not_yet_added_cannot_hide_a_card(project):
    project.commit({CARD: card()})
    project.write({CARD: SMALLER, CONFIG: EXCLUDE})
    assert results(project, *BASE) == [f"{CARD} note no-longer-guarded", f"{CARD} error skill-removed"]


def test_fix_leaves_alone_a_card_that_the_commit_excludes(project):
    fixable = card({"defaultInputModes": ["text"]})
    project.commit({CARD: fixable})
    project.run(*stage(project, {CONFIG: EXCLUDE}), "--fix")
    assert project.read() == text(fixable)


@pytest.mark.parametrize(
    ("body", "result"), [("return load()", "warning not-compared"), ("return None", "error card-removed")]
)
def test_a_card_in_code_is_not_removed_while_its_anchor_holds_something_loaded(project, run_on, body, result):
    project.commit({"server.py": f"def agent_card():\n    return {card()!r}\n"})
    assert run_on({"server.py": f"def agent_card():\n    {body}\n"}) == [f"server.py {result}"]


def test_another_card_that_cannot_be_read_does_not_hide_a_removal(project, run_on):
    imports = "from a2a.types import AgentCard\n"
    project.commit({"server.py": f"{imports}tides = {card()!r}\nmoon = {card({'name': 'Moon'})!r}\n"})
    found = run_on({"server.py": f"{imports}moon = AgentCard(**config)\n"})
    assert found == ["server.py error card-removed", "server.py warning not-compared"]


def test_a_card_that_stops_parsing_is_a_warning_even_if_the_config_hides_why(project, run_on):
    project.commit({CARD: card(), CONFIG: '[rules]\ninvalid-json = "off"'})
    assert run_on({CARD: text(SMALLER) + ","}) == [f"{CARD} warning not-compared"]


def test_a_card_that_is_deleted_from_a_folder_named_by_its_link_is_removed(project):
    link(project, "public", "cards")
    project.commit({f"cards/{CARD}": card(), "cards/README": ""})
    project.write({f"cards/{CARD}": GONE})
    assert results(project, *BASE, "public") == [f"cards/{CARD} error card-removed"]


def test_a_card_in_another_repository_is_not_called_new(project):
    project.commit({"README": ""})
    Project(project.folder / "inner").commit({CARD: card()})
    assert results(project, *BASE) == [f"inner/{CARD} note not-compared"]


def test_a_served_card_says_that_it_is_not_compared_with_the_base(project, serve):
    project.commit({CARD: card()})
    url = serve(lambda *request: (200, {}, text(SMALLER).encode()))
    assert "is not compared with the base" in project.run(*BASE, url).out
