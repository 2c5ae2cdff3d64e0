"""The tables and snippets of docs/breaking-changes.md."""

import re

import pytest

from diff_kit import CONFIG, changes, loud, report
from kit import CARD, FIRST, GONE, ROOT, SMALLER, card, changed, text

MANUAL = (ROOT / "docs/breaking-changes.md").read_text()
VERSIONS = re.findall(r"(?m)^\| `(.*)` \| `(.*)` \| (yes|no) \|$", MANUAL)
URLS = re.findall(r"(?m)^\| `(.*/a2a)` \| `(.*)` \| (.*) \|$", MANUAL)
ACCEPT, LEVELS = re.findall(r"(?ms)^```toml\n(.*?)^```", MANUAL)


def test_the_tables_are_found():
    assert (len(VERSIONS), len(URLS)) == (7, 4)


@pytest.mark.parametrize(("old", "new", "answer"), VERSIONS)
def test_the_table_of_versions(project, old, new, answer):
    removal = changes(project, card({"version": old}), changed(SMALLER, {"version": new}))[0]
    assert removal["accepted"] == (answer == "yes")


@pytest.mark.parametrize(("old", "new", "result"), URLS)
def test_the_table_of_unknown_urls(project, old, new, result):
    one = report(project, card({f"{FIRST}/url": old}), card({f"{FIRST}/url": new}))
    found = [f"`{change['kind']}`" for change in one["changes"]]
    found += [f"`{finding['rule']}`, a {finding['level']}" for finding in one["findings"]]
    assert (found or ["nothing"]) == [result]


def test_the_commands_and_the_accept_entry(project, serve):
    project.commit({CARD: card({"skills/1/id": "tide-chart"})})
    project.git("tag", "v1.2")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    url = serve(lambda *_: (200, {}, text(SMALLER).encode()))
    script = re.search(r"(?ms)^```sh\n(.*?)^```", MANUAL)[1].replace("https://tides.example.com", url)
    commands = [line.partition("#")[0].split()[1:] for line in script.splitlines()]
    project.write({CARD: card({"skills/1": GONE})})
    assert [project.run(*command).code for command in commands] == [1, 1, 0]
    project.write({CONFIG: ACCEPT})
    assert [project.run(*command).code for command in commands] == [0, 0, 0]


def test_the_levels(project):
    new = card({"defaultOutputModes/+": "image/png", "description": "Tides."})
    assert loud(project.write({CONFIG: LEVELS}), card(), new) == ["error output-mode-added"]
    assert len(changes(project, card(), new)) == 1
