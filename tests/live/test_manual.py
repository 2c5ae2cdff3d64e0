"""The commands and snippets of docs/probe.md, docs/recorder.md and docs/snapshots.md."""

import asyncio
import inspect
import re
import shlex
import subprocess
import sys
import types

import pytest

from cardlint.rules.catalog import all_rules
from cardlint.testing import snapshot
from kit import CARD, PASSWORD, ROOT, SMALLER, card
from live_agent import OLD_RPC, RPC, Agent, agent_card

SHOWN_ORIGIN = "http://localhost:8000"


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(encoding="utf-8"))


def run_shown(project, command, origin):
    return project.run(*shlex.split(command.replace(SHOWN_ORIGIN, origin))[1:])


def test_the_probe_page_shows_real_output(project, start):
    command, _, output = blocks("probe.md", "console")[0].removeprefix("$ ").partition("\n")
    origin = start(Agent(agent_card(), rest=None))
    assert run_shown(project, command, origin).out.replace(origin, SHOWN_ORIGIN) == output


def test_the_probe_page_gives_each_rule_its_level():
    rows = re.findall(r"(?m)\| `([a-z-]+)` \| (error|warning|note) \|$", (ROOT / "docs/probe.md").read_text())
    assert len(rows) == 8
    assert rows == [(name, all_rules()[name].level) for name, _ in rows]


def test_the_strict_config_fails_when_an_interface_is_not_asked(project, start):
    origin = start(Agent(agent_card(RPC, RPC | {"protocolBinding": "GRPC"})))
    assert project.run("probe", origin).code == 0
    assert project.write({".cardlint.toml": blocks("probe.md", "toml")[0]}).run("probe", origin).code == 1


def test_each_probe_command_passes(project, start, monkeypatch):
    monkeypatch.setenv("AGENT_AUTHORIZATION", f"Bearer {PASSWORD}")
    origin = start(Agent(agent_card(RPC, OLD_RPC), speaks_0_3=True))
    commands = [text for page in ("snapshots.md", "probe.md") for text in blocks(page, "sh") if "cardlint " in text]
    assert [run_shown(project, command, origin).code for command in commands] == [0] * 6


@pytest.fixture
def _my_agent(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "my_agent", types.SimpleNamespace(app=Agent(agent_card())))
    monkeypatch.chdir(project.folder)


@pytest.mark.usefixtures("_my_agent")
@pytest.mark.parametrize(
    ("page", "index"), [("recorder.md", 0), ("recorder.md", 1), ("recorder.md", 3), ("snapshots.md", 0)]
)
def test_each_shown_test_passes(project, page, index):
    names = {}
    exec(blocks(page, "python")[index], names)
    (test,) = [value for name, value in names.items() if name.startswith("test_")]
    outcome = test()
    if inspect.iscoroutine(outcome):
        asyncio.run(outcome)
    if any(project.folder.iterdir()):
        assert project.findings("check") == []


def test_the_fixture_passes_and_a_failed_assertion_shows_the_report(project):
    plain_test, _, with_fixture, _ = blocks("recorder.md", "python")
    my_agent = "from live_agent import *\napp = Agent(agent_card(capabilities={}), actual=agent_card())\n"
    project.write({"my_agent.py": my_agent, "test_plain.py": plain_test, "test_fixture.py": with_fixture})
    command = [sys.executable, "-m", "pytest", "-o", f"pythonpath={shlex.quote(str(ROOT / 'tests'))}"]
    output = subprocess.run(command, cwd=project.folder, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in output
    assert 'SendStreamingMessage needs "streaming": true' in output


def test_the_snapshots_page_shows_the_real_failure(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    snapshot(card(), CARD)
    with pytest.raises(AssertionError) as failure:
        snapshot(SMALLER, CARD)
    assert f"{failure.value}\n" == blocks("snapshots.md", "text")[0]
