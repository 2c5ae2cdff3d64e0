"""The examples and recipes of docs/fixture-formats.md. Each recipe records a call with the real recorder."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import jsonschema
import pytest

from fixture_forms import FORMS
from kit import CARD, ROOT, TOKEN, card, task

PAGE = (ROOT / "docs/fixture-formats.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGE)


@pytest.mark.parametrize("language", ["json", "http"])
def test_the_examples_are_correct_fixtures(project, language):
    project.write({f"example.{language}": blocks(language)[0]})
    (report,) = project.report("check", "--card", str(ROOT / "examples" / CARD))["reports"]
    assert (report["document"], report["findings"]) == ("traffic", [])


@pytest.mark.parametrize("source", [blocks("json")[0], FORMS["exchange.json"], FORMS["pair.json"]])
def test_exchange_files_fit_the_published_schema(source):
    jsonschema.validate(json.loads(source), json.loads((ROOT / "schemas/exchange.schema.json").read_bytes()))


def follow_recipe(project, serve, commands):
    """Records from an agent whose task has one wrong key, and expects cardlint to find that alone."""
    reply = json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"task": task(colour="blue")}}).encode()
    origin = serve(lambda *_: (200, {"Content-Type": "application/json"}, reply))
    record, check = map(shlex.split, commands.splitlines())
    if record[0] == "pytest":
        record = [sys.executable, "-m", *record]
    environment = os.environ | {"AGENT_URL": f"{origin}/a2a", "AGENT_TOKEN": TOKEN}
    subprocess.run(record, cwd=project.folder, env=environment, check=True, timeout=120)
    assert [finding["rule"] for finding in project.write({CARD: card()}).findings(*check[1:])] == ["unknown-key"]


def test_the_pytest_recording_recipe(project, serve):
    pytest.importorskip("pytest_recording")
    follow_recipe(project.write({"test_tides.py": blocks("python")[0]}), serve, blocks("sh")[0])


def test_the_nock_recipe(project, serve):
    probe = ["node", "--eval", "require('nock')"]
    if not shutil.which("node") or subprocess.run(probe, cwd=project.folder, capture_output=True).returncode:
        pytest.skip("This needs node, and nock 14 in a folder that NODE_PATH names.")
    follow_recipe(project.write({"tides.test.js": blocks("js")[0]}), serve, blocks("sh")[1])
