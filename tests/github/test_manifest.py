"""action.yml, the pinned requirements and docs/action.md agree with the code."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cardlint.github.inputs import Inputs
from kit import ROOT
from start_action import ON_FIRST_IMPORT, read_pins

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
PAGE = (ROOT / "docs/action.md").read_text(encoding="utf-8")


def names_in_table(heading):
    section = PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"(?m)^\| `([\w-]+)` \|", section)


def test_action_yml_the_code_and_the_page_have_the_same_inputs():
    (step,) = ACTION["runs"]["steps"]
    names = [field.replace("_", "-") for field in Inputs._fields]
    assert list(ACTION["inputs"]) == names == names_in_table("Inputs")
    assert step["env"] == {f"CARDLINT_{name.upper().replace('-', '_')}": f"${{{{ inputs.{name} }}}}" for name in names}


def test_action_yml_and_the_page_have_the_same_outputs():
    values = {name: output["value"] for name, output in ACTION["outputs"].items()}
    assert values == {name: f"${{{{ steps.cardlint.outputs.{name} }}}}" for name in names_in_table("Outputs")}


def test_the_pages_workflows_use_only_inputs_that_exist():
    snippets = [yaml.safe_load(block) for block in re.findall(r"(?s)```yaml\n(.*?)```", PAGE)]
    steps = [step for snippet in snippets if isinstance(snippet, list) for step in snippet]
    steps += snippets[0]["jobs"]["cardlint"]["steps"]
    used = {name for step in steps if "/cardlint@" in step.get("uses", "") for name in step.get("with", {})}
    assert {"probe", "suggest", "sarif-file"} <= used <= set(ACTION["inputs"])


def test_every_dependency_is_pinned_at_a_version_that_it_allows():
    pins = read_pins()
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]:
        requirement = Requirement(line)
        versions = re.findall(r"(?m)^[\w-]+==(\S+)", pins[canonicalize_name(requirement.name)])
        assert all(version in requirement.specifier for version in versions)
    assert {package for packages in ON_FIRST_IMPORT.values() for package in packages} <= set(pins)
