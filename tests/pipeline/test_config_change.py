"""A change to the config, or to a key set or schema that it names, checks every file and says what it lets through."""

import pytest
from joserfc import jwk

from history import CONFIG, results, stage
from kit import CARD, GONE, SMALLER, card, old_card

CLIENT = '[clients.web]\nsupports = ["GRPC@1.0"]\n'
FAULTY = card({"colour": 1})
FOUND = [f"{CARD} error unknown-key"]


def test_a_change_to_the_config_alone_checks_every_card(project):
    project.commit({CARD: card()})
    assert results(project, *stage(project, {CONFIG: CLIENT})) == [f"{CARD} error no-common-interface"]


def test_deleting_the_config_checks_every_card(project):
    project.commit({CARD: FAULTY, CONFIG: '[rules]\nunknown-key = "off"'})
    assert results(project, *stage(project, {CONFIG: GONE})) == FOUND


def test_an_accept_that_a_branch_adds_and_withdraws_blocks_again(project):
    project.commit({CARD: card()})
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    project.commit({CARD: SMALLER, CONFIG: '[[accept]]\nid = "skill-removed:low"\nreason = "No one calls it."'})
    assert results(project, *stage(project, {CONFIG: GONE})) == [f"{CARD} error skill-removed"]


def test_only_cardlints_own_table_of_pyproject_counts(project):
    own = '[tool.cardlint]\nfail-on = "error"\n'
    project.commit({CARD: FAULTY, "pyproject.toml": own})
    assert project.run(*stage(project, {"pyproject.toml": own + "[tool.ruff]\nfix = true"})) == (0, "", "")
    assert results(project, *stage(project, {"pyproject.toml": own.replace("error", "note")})) == FOUND
    assert results(project, *stage(project, {"pyproject.toml": "[tool.ruff]\nfix = true"})) == FOUND


@pytest.mark.parametrize("key", ["jwks", "schema"])
def test_a_change_to_the_key_set_or_the_schema_checks_every_card(project, key):
    def version(name):
        if key == "jwks":
            return jwk.ECKey.generate_key("P-256", {"kid": name}).as_dict(private=False)
        return {"title": name, "$defs": {"AgentCard": {}}}

    project.commit({CARD: card({"name": GONE}), CONFIG: f'{key} = "own.txt"', "own.txt": version("a")})
    assert results(project, *stage(project, {"notes.txt": "x"})) == []
    assert results(project, *stage(project, {"own.txt": version("b")})) == [f"{CARD} error missing-field"]


def test_the_run_says_what_the_config_now_hides_or_accepts(project):
    project.commit({CARD: card(), CONFIG: 'fail-on = "warning"\nexclude = ["old/"]\n' + CLIENT})
    config = """
        exclude = ["old/", "vendor/"]
        source = false
        rules = {secret = "off", media-type = "error"}
        changes = {skill-removed = "note"}
        accept = [{id = "card-removed:Moon", reason = "Retired."}]
        ignore = [{rule = "unknown-key", file = "a.json", reason = "Ours."}]
    """
    assert project.report(*stage(project, {CONFIG: config}))["notices"][1:] == [
        'The config now excludes "vendor/".',
        'The config now accepts the change "card-removed:Moon".',
        'The config now hides unknown-key in "a.json".',
        "The config now turns secret off.",
        "The config now sets skill-removed to note.",
        "The config now reads no source code.",
        "The config now fails only on the level error.",
        'The config now drops the client "web".',
    ]


def test_a_run_that_only_new_would_pass_says_that_it_has_no_base(project):
    project.commit({CARD: old_card(), CONFIG: "only-new = true"})
    code, out, _ = project.run("check")
    assert (code, "Add --base" in out, project.run("check", "--base", "HEAD").code) == (1, True, 0)
