"""What the docs show is run, and what they list is complete."""

import json
import os
import re
import shlex
import sys

import jsonschema
import pytest
from a2a.types import AgentCard
from google.protobuf.json_format import ParseDict
from joserfc import jwk

import generate_docs
from cardlint.cli.arguments import COMMANDS
from cardlint.cli.main import main
from cardlint.config.parse import TABLES, parse_config
from kit import CARD, ROOT, Project, card, full_card

PAGES = {path.name: path for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
REPOSITORY = Project(ROOT)


def page(name):
    return PAGES[name].read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page(name))


def script(name):
    names = {}
    exec(blocks(name, "python")[0], names)
    return names


def assert_prints(project, transcript):
    command, _, output = transcript.partition("\n")
    assert project.run(*shlex.split(command)[2:]).out == output


def test_the_rule_reference_is_current():
    assert page("rules.md") == "".join(generate_docs.parts()), "run scripts/generate_docs.py"


def test_the_readme_shows_real_output_for_a_card_that_the_schema_passes(project):
    project.write({CARD: blocks("README.md", "json")[0]})
    assert_prints(project, blocks("README.md", "console")[0])
    assert project.report()["reports"][0]["schemaPass"]


def test_the_examples_pass_and_fail_as_their_folders_say():
    reports = REPOSITORY.report("check", "examples")["reports"]
    assert [len(one["findings"]) for one in reports] == ["failing" in one["target"] for one in reports]
    assert REPOSITORY.found("check", "examples", "--config", "examples/expected.toml") == []


def test_the_fixtures_page(project):
    assert_prints(REPOSITORY, blocks("fixtures.md", "console")[0])
    project.write({"f.json": blocks("fixtures.md", "json")[0]})
    assert project.findings("check", "--card", str(ROOT / "examples" / CARD)) == []


def test_the_api_example():
    test_card = script("commands.md")["test_card"]
    test_card(ParseDict(full_card(), AgentCard()))
    with pytest.raises(AssertionError, match="missing-field"):
        test_card(AgentCard(name="Tides", skills=[{"id": "a"}]))


def test_the_editor_schema_stands_alone():
    validator = jsonschema.Draft202012Validator(json.loads((ROOT / "schemas/a2a-1.0.1.strict.json").read_bytes()))
    assert [validator.is_valid(one) for one in (full_card(), card({"skills/0": {}}))] == [True, False]


def test_every_config_example_loads_and_every_key_is_described():
    for source in (block for name in PAGES for block in blocks(name, "toml")):
        assert parse_config(str(ROOT / ".cardlint.toml"), source.encode(), must_be_there=True)
    assert [key for keys, _ in TABLES.values() for key in keys if f"`{key}`" not in page("config.md")] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_described(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    manual = "".join(map(page, PAGES))
    assert [word for word in set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) if word not in manual] == ["--help"]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]+)#?([^)]*)\)", page(name)):
        path = PAGES[name].parent / target
        assert path.exists(), target
        titles = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8")) if anchor else [""]
        assert anchor in [title.lower().replace(".", "").replace(" ", "-") for title in titles]
