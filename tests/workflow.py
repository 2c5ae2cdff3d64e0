"""A repository on a remote, and the checkouts and events that GitHub would make of it."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from kit import COMMAND, Project, card, workflow_commands

BROKEN = card({"name": "Other", "colour": 1})


class Step(NamedTuple):
    code: int
    log: str
    annotations: list
    summary: str
    outputs: dict

    @property
    def titles(self):
        return [one["title"].split()[1] for one in self.annotations if "file" in one]

    @property
    def report(self):
        return json.loads(Path(self.outputs["report"]).read_bytes())


class Remote(Project):
    def pull_request(self, files, meanwhile=None):
        """Gives the event and the test merge. The event's base is stale, as it can be."""
        base = self.git("rev-parse", "main")
        self.git("switch", "-qC", "pr", "main")
        head = self.commit(files)
        self.git("switch", "-q", "main")
        self.commit(meanwhile or {})
        self.git("switch", "-q", "--detach")
        self.git("merge", "-q", "--no-ff", "-m", "test merge", head)
        merge = self.git("rev-parse", "HEAD")
        self.git("update-ref", "refs/pull/1/merge", merge)
        self.git("switch", "-q", "main")
        request = {"number": 1, "base": {"ref": "main", "sha": base}, "head": {"ref": "pr", "sha": head}}
        return {"number": 1, "pull_request": request}, merge

    def run_pull_request(self, files, *, meanwhile=None, environment=None, **inputs):
        """Opens a pull request that writes the files, and runs the step on its test merge."""
        event, merge = self.pull_request(files, meanwhile)
        return run_step(self.checkout(merge), "pull_request", event, environment, **inputs)

    def checkout(self, commit, path=".", depth=("--depth=1",)):
        """As actions/checkout does it, into a new workspace."""
        workspace = Path(tempfile.mkdtemp(dir=self.folder.parent))
        copy = Project(workspace / path)
        copy.git("init", "-q", f"--object-format={self.git('rev-parse', '--show-object-format')}")
        copy.git("remote", "add", "origin", self.folder.as_uri())
        copy.git("fetch", "-q", *depth, "origin", f"{commit}:refs/remotes/pull/1/merge")
        copy.git("checkout", "-q", "--detach", commit)
        return Project(workspace)


def run_step(workspace, name, event, environment=None, *, command=(*COMMAND, "action"), **inputs):
    runner = Project(Path(tempfile.mkdtemp(dir=workspace.folder.parent)))
    runner.write({"EVENT_PATH": json.dumps(event), "STEP_SUMMARY": "", "OUTPUT": ""})
    variables = {f"GITHUB_{file}": str(runner.folder / file) for file in os.listdir(runner.folder)}
    variables |= {
        "GITHUB_EVENT_NAME": name,
        "GITHUB_WORKSPACE": str(workspace.folder),
        "RUNNER_TEMP": str(runner.folder),
    }
    variables |= {"GITHUB_REPOSITORY": "harbour/tides", "GITHUB_SHA": "f" * 40, **(environment or {})}
    variables |= {f"CARDLINT_{key.upper()}": value for key, value in inputs.items()}
    outcome = subprocess.run(
        command,
        cwd=workspace.folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    outputs = dict(row.split("=", 1) for row in runner.read("OUTPUT").splitlines())
    return Step(
        outcome.returncode, outcome.stdout, workflow_commands(outcome.stdout), runner.read("STEP_SUMMARY"), outputs
    )
