"""Cards in code through the commands."""

import json
import subprocess
import sys

import pytest

from source_samples import CSHARP_OLD, CURRENT, GO, JAVA, OLD, PYTHON, PYTHON_OLD

WITH_VARIABLE = "import os\n" + PYTHON.replace('"https://tides.example.com/a2a"', 'os.environ["PUBLIC_URL"] + "/a2a"')


def breaking(project, *words):
    return [change["kind"] for change in project.changes(*words) if change["impact"] == "breaking"]


@pytest.mark.parametrize("name", CURRENT)
def test_a_right_card_is_quiet_and_a_renamed_skill_blocks_the_commit(project, name):
    project.commit({name: CURRENT[name]})
    assert project.found() == []
    project.write({name: CURRENT[name].replace("next-tide", "tide")})
    assert project.run("hook", name).code == 1
    assert len(breaking(project, "hook", name)) == 1


@pytest.mark.parametrize("name", OLD)
def test_an_old_card_only_gets_a_warning(project, name):
    project.write({name: OLD[name]})
    assert [(each["rule"], each["level"]) for each in project.findings()] == [("legacy-card", "warning")]


def test_what_the_sdk_fills_in_is_not_a_finding(project):
    modes = 'DefaultInputModes = ["text/plain"], DefaultOutputModes = ["text/plain"],'
    project.write({"Card.cs": CSHARP_OLD.replace(modes, "")})
    assert project.found("check", "--protocol", "0.3") == []


def test_the_java_sdk_has_its_own_fields_for_old_clients(project):
    project.write({"Cards.java": JAVA.replace('.name("Tides")', '.name("Tides").preferredTransport("JSONRPC")')})
    assert project.found() == []


def test_a_finding_is_on_the_line_of_its_field(project):
    source = GO.replace('"1.2.0"', '""')
    project.write({"card.go": source})
    line = source[: source.index("Version:")].count("\n") + 1
    assert [(each["path"], each["line"], each["column"]) for each in project.findings()] == [("/version", line, 2)]


def test_a_card_moves_to_another_file_and_language(project):
    project.commit({"card.py": PYTHON})
    project.git("rm", "-q", "card.py")
    project.write({"server/card.go": GO})
    project.git("add", ".")
    assert project.changes("check", "--base", "HEAD") == []


def test_moving_to_the_new_sdk_breaks_old_clients_unless_an_interface_is_kept_for_them(project):
    project.write(
        {"old.py": PYTHON_OLD, "new.py": PYTHON, "kept.py": PYTHON.replace("=PROTOCOL_VERSION_CURRENT", '="0.3"')}
    )
    assert project.run("diff", "old.py", "new.py").code == 1
    assert project.run("diff", "old.py", "kept.py").code == 0


def test_select_reads_source(project):
    project.write({"card.go": GO})
    assert "https://tides.example.com/a2a" in project.run("select", "card.go", "--client", "JSONRPC@1.0").out


def test_show_lists_what_is_unknown_until_the_config_names_it(project):
    def shown():
        (card,) = json.loads(project.run("show", "--format", "json").out)["cards"]
        return card["anchor"], card["card"]["supportedInterfaces"][0]["url"], card["unknown"]

    project.write({"card.py": WITH_VARIABLE})
    assert shown() == ("card", "${PUBLIC_URL}/a2a", ["/supportedInterfaces/0/url"])
    project.write({".cardlint.toml": '[vars]\nPUBLIC_URL = "https://tides.example.com"\n'})
    assert shown() == ("card", "https://tides.example.com/a2a", [])


def test_fix_replaces_a_literal_and_leaves_a_constant(project):
    right = PYTHON.replace("input_modes=MODES", "input_modes=['text/plain']").replace('["text/plain"]', '["text"]')
    project.write({"card.py": right.replace("'text/plain'", "'text'")})
    project.run("check", "--fix")
    assert project.read("card.py") == right


def test_source_without_a_card_loads_no_grammar(project):
    project.commit({"app.py": "skills = []\n", "app.ts": "export const AgentCard = 1;\n"})
    script = (
        "import sys; from cardlint.cli.main import main; main(['hook', 'app.py', 'app.ts']);"
        "print([name for name in sys.modules if 'tree_sitter' in name])"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=project.folder, capture_output=True, text=True)
    assert result.stdout.splitlines()[-1] == "[]"
