"""Start-up time is mostly imports, so each kind of run must import only what it uses."""

import subprocess
import sys

import pytest

import samples
from history import stage
from kit import CARD, SMALLER, card

HEAVY = {"cryptography", "gitdb", "jsonschema", "jsonschema_rs", "pathspec", "tree_sitter", "yaml"}
SOURCE = samples.python_card(card())


def heavy_imports(project, *words):
    script = "import sys; from cardlint.cli.main import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script, *words], cwd=project.folder, capture_output=True, text=True)
    return sorted(HEAVY.intersection(done.stderr.split()))


def test_a_clean_json_card_imports_nothing_heavy(project):
    assert heavy_imports(project.write({CARD: card()}), "check", CARD) == []


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"app.py": "print(2)", "package.json": {"name": "b"}, "ci.yaml": "on: push"}, []),
        ({CARD: SMALLER}, ["gitdb"]),
        ({"server.py": SOURCE.replace("high", "neap")}, ["gitdb", "tree_sitter"]),
    ],
)
def test_the_hook_loads_gitpython_and_a_grammar_only_for_a_card(project, edit, expected):
    project.commit({CARD: card(), "server.py": SOURCE, "app.py": "print(1)", "package.json": {"name": "a"}})
    assert heavy_imports(project, *stage(project, edit)) == expected


def test_gitpython_is_loaded_in_part_and_can_still_be_imported_whole():
    script = (
        "import sys; from cardlint.workspace.gitpython import command_runner; command_runner(); "
        "assert 'configparser' not in sys.modules; import git; print(git.Git().version(), git.Repo.__name__)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert (output.startswith("git version"), output.endswith(" Repo\n")) == (True, True)
