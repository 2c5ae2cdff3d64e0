"""What docs/fix.md and docs/leaving-0.3.md show is run."""

import json
import re
import shlex

from kit import CARD, ROOT, card, old_card, text


def blocks(page, language):
    source = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", source)


def run(project, command):
    return project.run(*shlex.split(command)[1:])


def test_the_fix_commands(project):
    preview, fix = blocks("fix.md", "sh")[0].splitlines()
    before = project.write({CARD: card({"defaultInputModes": ["text"]})}).read()
    assert ('+    "text/plain"' in run(project, preview).out, project.read()) == (True, before)
    assert (run(project, fix).code, project.read()) == (0, text(card()))


def test_the_migration_example(project):
    before, gained = blocks("leaving-0.3.md", "json")
    to_both, to_1_0 = blocks("leaving-0.3.md", "sh")
    assert project.write({CARD: before}).found() == ["legacy-card /url"]
    assert run(project, to_both).code == 0
    assert json.loads(project.read()) == json.loads(before) | json.loads(f"{{{gained}}}")
    assert (run(project, to_1_0).code, project.findings()) == (0, [])


def test_the_config_for_staying_on_0_3(project):
    project.write({".cardlint.toml": blocks("leaving-0.3.md", "toml")[0], f"legacy/{CARD}": old_card()})
    assert project.findings() == []
