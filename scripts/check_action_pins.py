"""Proves that each pin of the Action has a wheel for each of GitHub's hosted runners. It needs a package index.

To pin again after a change to the dependencies:

    uv pip compile pyproject.toml --constraint scripts/action-constraints.txt --universal --python-version 3.11 \\
      --generate-hashes --no-header --no-annotate --output-file scripts/action-requirements.txt
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

REQUIREMENTS = Path(__file__).resolve().parent / "action-requirements.txt"
_LINUX_TAGS = ("manylinux_2_34", "manylinux_2_28", "manylinux_2_17", "manylinux2014", "manylinux_2_5", "manylinux1")


class Runner(NamedTuple):
    label: str
    python: str
    """The version that scripts/action.sh finds there."""
    system: str
    machine: str
    platforms: list[str]


def linux(label: str, *, python: str, machine: str) -> Runner:
    platforms = [f"{tag}_{machine}" for tag in _LINUX_TAGS]
    return Runner(label=label, python=python, system="linux", machine=machine, platforms=platforms)


RUNNERS = [
    linux("ubuntu-22.04", python="3.11", machine="x86_64"),  # Its own Python is too old, so this is the tool cache's.
    linux("ubuntu-24.04", python="3.12", machine="x86_64"),
    linux("ubuntu-26.04", python="3.14", machine="x86_64"),
    linux("ubuntu-24.04-arm", python="3.12", machine="aarch64"),
    Runner(label="macos", python="3.14", system="darwin", machine="arm64", platforms=["macosx_14_0_arm64"]),
    Runner(label="macos-intel", python="3.14", system="darwin", machine="x86_64", platforms=["macosx_15_0_x86_64"]),
    Runner(label="windows", python="3.12", system="win32", machine="AMD64", platforms=["win_amd64"]),
    Runner(label="windows-11-arm", python="3.13", system="win32", machine="ARM64", platforms=["win_arm64"]),
]


def requirements_for(runner: Runner) -> str:
    """`pip download --platform` judges markers by the machine that it runs on, so they are judged here."""
    environment = {
        "python_version": runner.python,
        "python_full_version": f"{runner.python}.0",
        "sys_platform": runner.system,
        "platform_machine": runner.machine,
    }
    lines = []
    for line in REQUIREMENTS.read_text(encoding="utf-8").replace("\\\n", "").splitlines():
        text, option, hashes = line.partition("--hash")
        requirement = Requirement(text.strip())
        if requirement.marker is None or requirement.marker.evaluate(environment):
            lines.append(f"{requirement.name}{requirement.specifier} {option}{hashes}\n")
    return "".join(lines)


def has_every_wheel(runner: Runner) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "requirements.txt")
        file.write_text(requirements_for(runner), encoding="utf-8")
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
        command += ["--require-hashes", "--python-version", runner.python, "--dest", folder, "--requirement", str(file)]
        command += [f"--platform={platform}" for platform in runner.platforms]
        return subprocess.run(command).returncode == 0


def main() -> int:
    failures = 0
    for runner in RUNNERS:
        is_complete = has_every_wheel(runner)
        print(f"{runner.label} (Python {runner.python}): {'ok' if is_complete else 'a wheel is missing'}", flush=True)
        failures += not is_complete
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
