"""What the docs show is run, and what they list is complete."""

import json
import re
import shlex
import textwrap

import jsonschema
import pytest
import yaml
from a2a.types import AgentCard
from google.protobuf.json_format import ParseDict

import cardlint
import generate_docs
from cardlint.cli.arguments import COMMANDS
from cardlint.cli.main import main
from cardlint.config.keys import CONFIG
from cardlint.config.load import load_settings
from cardlint.config.settings import Options
from cardlint.model import findings
from cardlint.readers.registry import SUFFIXES
from cardlint.rules.card import subjects
from kit import CARD, ROOT, Project, card, full_card

PAGES = {path.name: path for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md"))}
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


SERVER = """from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill

next_tide = AgentSkill(id="next-tide", name="Next tide", description="High and low.", tags=["tides"])
chart = AgentSkill(id="tide-chart", name="Chart", description="A week of tides.", tags=["tides"])

{shown}    supported_interfaces=[AgentInterface(url=URL, protocol_binding="JSONRPC", protocol_version="1.0")],
    capabilities=AgentCapabilities(), default_input_modes=["text/plain"], default_output_modes=["text/plain"],
)
""".replace("URL", '"https://tides.example.com"')


def test_the_readme_shows_real_output_for_its_edit(project):
    lines = blocks("README.md", "diff")[0].splitlines(keepends=True)
    before, after = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    project.commit({"server.py": SERVER.format(shown=before)})
    assert_prints(project.write({"server.py": SERVER.format(shown=after)}), blocks("README.md", "console")[0])


def test_the_readmes_command_passes_on_the_examples():
    command = blocks("README.md", "sh")[1].rpartition("cardlint ")[2]
    assert REPOSITORY.run(*command.split()).code == 0


def test_the_example_of_a_new_rule_works(monkeypatch):
    monkeypatch.setattr(subjects.CARD_CHECKS, "_checks", {})
    source = textwrap.dedent(re.findall(r"(?ms)^   ```python\n(.*?)^   ```", page("architecture.md"))[0])
    exec(source, vars(subjects) | vars(findings))
    result = cardlint.check(card({"supportedInterfaces/0/tenant": ""}))
    assert [(found.rule, found.path) for found in result.findings] == [
        ("empty-tenant", "/supportedInterfaces/0/tenant")
    ]


def test_the_hook_and_the_manual_have_every_suffix_that_is_read():
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes()):
        passed = [suffix for suffix in (*SUFFIXES, ".md", ".toml", ".css") if re.search(hook["files"], f"a{suffix}")]
        assert passed == list(SUFFIXES)
    assert [suffix for suffix in SUFFIXES if f"`{suffix}`" not in page("commands.md")] == []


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


@pytest.mark.parametrize("name", [name for name in PAGES if name != "rules.md" and blocks(name, "toml")])
def test_every_config_example_loads(name):
    for source in blocks(name, "toml"):
        assert load_settings(Options(), read=lambda _, source=source: source.encode()).config_path


def test_every_config_key_is_described():
    tables = [CONFIG.keys, *(key.item.keys for key in CONFIG.keys.values() if key.item and key.item.keys)]
    assert [name for table in tables for name in table if f"`{name}`" not in page("config.md")] == []


def test_the_readme_links_to_every_page():
    assert [name for name in PAGES if f"{name})" not in page("README.md")] == ["README.md"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_described(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    manual = "".join(map(page, PAGES))
    assert [word for word in set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) if word not in manual] == ["--help"]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page(name)):
        path = PAGES[name].parent / target if target else PAGES[name]
        assert path.exists(), target
        titles = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8")) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
