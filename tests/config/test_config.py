"""The config: what each key does, and how a mistake in it is refused."""

import json
import tomllib

import jsonschema
import pytest

import generate_config_schema
from kit import CARD, GONE, card, old_card

FAULTY = card({"skills/0/colour": 1, "skills/1/colour": 1, "defaultInputModes": ["text"]})
MODE, HIGH, LOW = "media-type /defaultInputModes/0", "unknown-key /skills/0/colour", "unknown-key /skills/1/colour"
IGNORE = '[[ignore]]\nrule = "unknown-key"\nreason = "Our registry reads it. 물때"\n'
EXPECT = '[[expect]]\nrule = "unknown-key"\nfile = "agents/*.json"\n'


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ('[rules]\nunknown-key = "off"', [MODE]),
        ('[rules]\nmedia-type = "note"', [HIGH, LOW]),
        (IGNORE, [MODE]),
        (IGNORE + 'pointer = "/skills/0"', [MODE, LOW]),
        (IGNORE + 'pointer = "/skills/*/colour"\nfile = "./agents/"', [MODE]),
        (IGNORE + 'file = "other.json"', [MODE, HIGH, LOW]),
        (EXPECT, [MODE]),
        (EXPECT + 'pointer = "/name"', [MODE, HIGH, LOW, "unmet-expectation"]),
        ('exclude = ["agents/"]', []),
        ('exclude = ["agents/*", "!a.json"]', [MODE, HIGH, LOW]),
        ("\ufeff" + IGNORE.replace("\n", "\r\n"), [MODE]),
    ],
)
def test_policy(project, config, expected):
    assert project.write({CARD: card(), "agents/a.json": FAULTY, ".cardlint.toml": config}).found() == expected


def test_the_option_beats_the_config_and_pyproject_is_found_from_below(project):
    project.commit(
        {"a/b/c.json": card({"defaultInputModes": ["text"]}), "pyproject.toml": '[tool.cardlint]\nfail-on = "warning"'}
    )
    project.write({"a/pyproject.toml": '[project]\ndependencies = ["cardlint"]'})
    assert (project.run("check", cwd="a/b").code, project.run("check", "--fail-on", "error", cwd="a/b").code) == (1, 0)


def test_some_files_may_stay_on_0_3(project):
    project.write(
        {
            "old/a.json": old_card(),
            "b.json": old_card(),
            ".cardlint.toml": '[[files]]\npaths = ["old"]\nprotocol = "0.3"',
        }
    )
    assert [finding["target"] for finding in project.findings()] == ["b.json"]


def test_an_expectation_outlives_neither_its_file_nor_its_content(project):
    project.write({CARD: card(), "agents/a.json": {}, ".cardlint.toml": EXPECT})
    assert "unmet-expectation" in project.found()
    assert project.write({"agents/a.json": GONE}).run("check").code == 2


@pytest.mark.parametrize(
    ("config", "says"),
    [
        ('fail_on = "error"', 'Did you mean "fail-on"'),
        ('fail-on = "warn"', "warning"),
        ("protocol = 0.3", "a string in quotes"),
        ('[rules]\nunknwon-key = "off"', 'Did you mean "unknown-key"'),
        ('[rules]\nskill-removed = "off"', "[[accept]]"),
        ('[[ignore]]\nrule = "secret"', '"reason"'),
        ('[ignore]\nrule = "secret"', "two brackets"),
        (IGNORE + 'pointer = "skills"', 'start with "/"'),
        ('[clients.web]\nsupports = ["JSONRPC"]', "@1.0"),
        ('[[files]]\npaths = ["a"]\nclient = "web"', "client"),
        ("exclude = [1]", "must be a string"),
        ('[changes]\nskill-removd = "note"', 'Did you mean "skill-removed"'),
        ('[changes]\nskill-removed = "fine"', '"warning"'),
        ("[vars]\nPORT = 80", "a string in quotes"),
        ('schema = "\\u0000"', "cannot be the name of a file"),
        pytest.param("x = " + "9" * 5000, "too long", id="long number"),
        ('[[depends]]\nurl = "https://a.example"\nfile = "../pin.json"', "inside the repository"),
        ('[[depends]]\nurl = "https://a.example"\nfile = ".git/config"', "inside the repository"),
        ('[[depends]]\nurl = "a.example"\nfile = "pin.json"', "not a URL"),
        ("exclude = [", "not valid TOML"),
        ('fail-on = "error"'.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_exit_2_with_advice(project, config, says):
    code, out, err = project.write({CARD: card(), ".cardlint.toml": config}).run("check")
    assert (code, out, says in err, ".cardlint.toml" in err) == (2, "", True, True)


def test_the_last_files_entry_wins(project):
    entry = '[[files]]\npaths = ["{}"]\nprotocol = "{}"\n'
    config = entry.format("*.json", "0.3") + entry.format("b.json", "1.0")
    project.write({"a.json": old_card(), "b.json": old_card(), ".cardlint.toml": config})
    assert [finding["target"] for finding in project.findings()] == ["b.json"]


def test_the_schema_for_editors_is_current():
    assert generate_config_schema.FILE.read_text(encoding="utf-8") == generate_config_schema.schema_text()


@pytest.mark.parametrize(
    ("config", "is_valid"),
    [
        (IGNORE + EXPECT + '[rules]\nsecret = "off"\n[changes]\ntag-removed = "note"\n[vars]\nA = "b"', True),
        ('source = false\n[clients.web]\nsupports = ["GRPC@1.0"]\nskills = ["high"]', True),
        ('fail_on = "error"', False),
        ('[rules]\nunknwon-key = "off"', False),
        ('[[ignore]]\nrule = "secret"\nreason = " "', False),
        ("[clients.web]\nsupports = []", False),
        ('[[files]]\npaths = ["a"]\nsource = "no"', False),
    ],
)
def test_the_schema_for_editors_agrees_with_the_parser(project, config, is_valid):
    validator = jsonschema.Draft7Validator(json.loads(generate_config_schema.schema_text()))
    project.write({CARD: card(), ".cardlint.toml": config})
    assert (validator.is_valid(tomllib.loads(config)), project.run("check", CARD).code != 2) == (is_valid, is_valid)
