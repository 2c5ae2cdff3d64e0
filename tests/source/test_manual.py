"""The snippets of docs/cards-in-code.md do what the page says."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "cards-in-code.md").read_text(encoding="utf-8")
(AGENT,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
VARIABLES, FILES = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


def test_the_card_is_shown_and_guarded(project):
    project.commit({"agent.py": AGENT})
    assert project.found() == []
    assert "${PUBLIC_URL}/a2a" in project.run("show").out
    for old, new in [("next-tide", "tide"), ("streaming=True", "streaming=False")]:
        project.write({"agent.py": AGENT.replace(old, new)})
        assert project.run("hook", "agent.py").code == 1


def test_the_variable_is_filled(project):
    project.write({"agent.py": AGENT, ".cardlint.toml": VARIABLES})
    assert "https://tides.example.com/a2a" in project.run("show").out


def test_source_is_turned_off_and_on_by_path(project):
    names = ["agent.py", "examples/agent.py", "tests/agent/agent.py", "tests/other.py"]
    project.write({".cardlint.toml": FILES, **dict.fromkeys(names, AGENT)})
    assert [report["target"] for report in project.report()["reports"]] == ["agent.py", "tests/agent/agent.py"]
