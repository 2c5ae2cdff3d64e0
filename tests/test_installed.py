"""This repository as users get it: through pre-commit, prek, act, a wheel and a git URL."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml
from joserfc import jwk

from kit import CARD, GONE, ROOT, SMALLER, Project, card, old_card, position, rpc, skill, text
from source_samples import CURRENT
from workflow import Remote, run_step

pytestmark = pytest.mark.xdist_group("installed")  # One process, so that each install is made once.
BROKEN = card({"colour": 1})
REQUIREMENTS = ROOT / "scripts/action-requirements.txt"
SHIPPED = [
    "src",
    "schemas",
    "scripts",
    "action.yml",
    ".pre-commit-hooks.yaml",
    "pyproject.toml",
    "README.md",
    "LICENSE",
]
SCRIPTS = os.path.dirname(sys.executable)


def tool(name):
    return shutil.which(name, path=SCRIPTS) or pytest.skip(f"{name} is in the dev extra, which is not installed")


def shell(project, *words, **options):
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(words, cwd=project.folder, encoding="utf-8", **merged, **options)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The working tree as a repository of its own, so that edits count before they are committed."""
    release = Project(tmp_path_factory.mktemp("release"))
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, release.folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, release.folder)
    release.commit({})
    return release


@pytest.fixture
def guarded(project, release, monkeypatch):
    """Makes the project a repository with one of our hooks installed."""
    monkeypatch.setenv("PATH", SCRIPTS + os.pathsep + os.environ["PATH"])  # prek uses the uv that it finds.
    for variable in ("PRE_COMMIT_HOME", "PREK_HOME"):
        monkeypatch.setenv(variable, str(release.folder.parent / variable))

    def install(hook="cardlint", runner="pre-commit", stage="pre-commit"):
        source = {"repo": release.folder.as_uri(), "rev": release.git("rev-parse", "HEAD"), "hooks": [{"id": hook}]}
        project.write({".pre-commit-config.yaml": yaml.safe_dump({"repos": [source]})}).git("init", "-q", "-b", "main")
        installed = shell(project, tool(runner), "install", "--install-hooks", "--hook-type", stage)
        assert installed.returncode == 0, installed.stdout
        return project

    return install


def commit(project, files, *options):
    """The output of a commit that is blocked, or None."""
    project.write(files)
    if not options:
        project.git("add", "-A")
    outcome = shell(project, "git", "commit", "-m", "change", *options)
    return outcome.stdout if outcome.returncode else None


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_the_hook_guards_real_commits(guarded, runner):
    project = guarded(runner=runner)
    assert "{}:{}:{}: error unknown-key".format(CARD, *position(text(BROKEN), '"colour"')) in commit(
        project, {CARD: BROKEN}
    )
    assert commit(project, {CARD: card(), "tests/f.json": rpc("SendStreamingMessage")}) is None
    assert commit(project, {"package.json": "{ // not ours\n}", "notes.txt": "x"}) is None
    assert "skill-removed" in commit(project, {CARD: SMALLER}, "-a")
    assert "tests/f.json" in commit(project, {CARD: card({"capabilities": {}, "version": "2.0.0"})})
    assert "card-removed" in commit(project, {CARD: GONE})
    assert "-x.json:" in commit(project, {CARD: card(), "-x.json": BROKEN})
    assert commit(project, {CARD: SMALLER | {"version": "2.0.0"}, "-x.json": GONE}) is None


def in_python(content):
    return f"CARD = {content!r}\n"


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_the_hook_guards_a_card_in_code(guarded, runner):
    project = guarded(runner=runner)
    assert "agent.py:1:" in commit(project, {"agent.py": in_python(BROKEN)})
    assert commit(project, {"agent.py": in_python(card())}) is None
    assert commit(project, {"agent.py": "import os\n" + in_python(card())}) is None
    assert "skill-removed" in commit(project, {"agent.py": in_python(SMALLER)})
    assert commit(project, {"agent.py": GONE, "agent.ts": f"export const card = {text(card())}"}) is None
    assert "card-removed" in commit(project, {"agent.ts": GONE})


def push(project, branch):
    """The output of a push that is blocked, or None."""
    outcome = shell(project, "git", "push", "origin", branch)
    return outcome.stdout if outcome.returncode else None


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_the_hook_guards_real_pushes(guarded, tmp_path, runner):
    project = guarded(runner=runner, stage="pre-push")
    project.git("init", "-q", "--bare", "-b", "main", str(tmp_path / "origin"))
    project.git("remote", "add", "origin", str(tmp_path / "origin"))
    project.commit({CARD: card()})
    assert push(project, "main") is None

    project.git("switch", "-qc", "experiment")
    project.commit({CARD: card({"skills/+": skill("neap")})})
    assert push(project, "experiment") is None
    project.commit({CARD: card()})
    assert push(project, "experiment") is None

    project.git("switch", "-qc", "breaking", "main")
    project.commit({CARD: SMALLER})
    project.git("switch", "-q", "main")
    assert "skill-removed" in push(project, "breaking")


def test_the_hook_judges_what_is_staged_in_a_worktree_and_over_a_range(guarded):
    project = guarded()
    assert commit(project, {CARD: card()}) is None
    project.git("worktree", "add", "-q", "../linked")
    linked = Project(project.folder.parent / "linked")
    linked.write({CARD: SMALLER}).git("add", "-A")
    assert "skill-removed" in commit(linked, {CARD: card()}, "-q")
    assert commit(linked, {CARD: SMALLER}, "-a", "--no-verify") is None
    assert shell(linked, tool("pre-commit"), "run", "--all-files").returncode == 0
    ranged = shell(linked, tool("pre-commit"), "run", "--from-ref", "main", "--to-ref", "HEAD")
    assert (ranged.returncode, "skill-removed" in ranged.stdout) == (1, True)


def test_the_fix_hook_fixes_and_the_next_commit_passes(guarded):
    project = guarded("cardlint-fix")
    assert "Fixed 1" in commit(project, {CARD: card({"defaultInputModes": ["text"]})})
    assert (project.read(), commit(project, {})) == (text(card()), None)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """The Action's pins, so that its tests download them once."""
    folder = tmp_path_factory.mktemp("wheels")
    pip("download", "--no-deps", "--only-binary=:all:", "-d", folder, "-r", REQUIREMENTS)
    return folder


def pip(*words):
    subprocess.run([sys.executable, "-m", "pip", "-q", "--disable-pip-version-check", *map(str, words)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_outside_the_checkout_checks_a_card(project, release, tmp_path, source):
    wanted = f"git+{release.folder.as_uri()}"
    if source == "wheel":
        pip("wheel", "--no-deps", "-w", tmp_path, release.folder)
        (wanted,) = tmp_path.glob("cardlint-*.whl")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    pip("--python", tmp_path / "venv/bin/python", "install", "--no-compile", wanted)
    outcome = shell(project.write({CARD: BROKEN}), tmp_path / "venv/bin/cardlint", "check")
    assert (outcome.returncode, "error unknown-key" in outcome.stdout) == (1, True)


def test_init_takes_a_repository_from_nothing_to_guarded(project, release, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    pip("--python", tmp_path / "venv/bin/python", "install", "--no-compile", f"git+{release.folder.as_uri()}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(release.folder.parent / "PRE_COMMIT_HOME"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    faulty = old_card({"skills/0/tags": GONE})
    in_code = card({"name": "Moon", "colour": 1})
    project.commit({CARD: faulty, "agent.py": in_python(in_code)})

    for words in [(tmp_path / "venv/bin/cardlint", "init"), (tool("pre-commit"), "install")]:
        outcome = shell(project, *words)
        assert outcome.returncode == 0, outcome.stdout
    revision = release.git("rev-parse", "HEAD")
    (source,) = yaml.safe_load(project.read(".pre-commit-config.yaml"))["repos"]
    assert source == {"repo": release.folder.as_uri(), "rev": revision, "hooks": [{"id": "cardlint"}]}
    assert f"git+{release.folder.as_uri()}@{revision}" in project.read(".github/workflows/cardlint.yml")

    assert commit(project, {}) is None
    wording = {"description": "Tide times for a harbour."}
    assert commit(project, {CARD: faulty | wording, "agent.py": in_python(in_code | wording)}) is None
    assert "capability-removed" in commit(project, {CARD: faulty | {"capabilities": {}}})
    assert "skill-removed" in commit(
        project, {CARD: faulty, "agent.py": in_python(in_code | {"skills": [skill("high")]})}
    )
    assert "unknown-key" in commit(project, {"agent.py": in_python(in_code | {"size": 1})})


@pytest.mark.parametrize(
    "words",
    [("zizmor", "--offline", "--persona=pedantic"), ("check-jsonschema", "--builtin-schema=vendor.github-actions")],
)
def test_linters_pass_action_yml(release, words):
    outcome = shell(release, tool(words[0]), *words[1:], "action.yml")
    assert outcome.returncode == 0, outcome.stdout


@pytest.fixture
def run_script(release, wheels, tmp_path):
    """Runs scripts/action.sh over some files. Each call is one more step of the same job."""
    remote = Remote(tmp_path / "remote")
    job = Project(tmp_path / "job")

    def run(files, *, environment=None, **inputs):
        variables = {"RUNNER_TEMP": str(job.folder), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
        workspace = remote.checkout(remote.commit(files))
        command = ["bash", release.folder / "scripts/action.sh"]
        step = run_step(workspace, "schedule", {}, variables | (environment or {}), command=command, **inputs)
        return step, {path.name.partition("-")[0] for path in job.folder.glob("*/*.dist-info")}

    return run


def test_the_action_installs_a_grammar_or_cryptography_only_when_it_needs_one(run_script):
    step, at_first = run_script({CARD: BROKEN})
    assert step.titles == ["unknown-key"], step.log
    assert not [name for name in at_first if name.startswith(("tree_sitter_", "cryptography"))]

    step, with_python = run_script({CARD: card(), "card.py": CURRENT["card.py"]})
    assert (step.code, with_python - at_first) == (0, {"tree_sitter_python"}), step.log

    keys = {"keys": [jwk.ECKey.generate_key("P-256", {"kid": "k"}).as_dict(private=False)]}
    step, with_all = run_script({"keys.json": keys, **CURRENT}, jwks="keys.json")
    assert (step.code, len(step.report["reports"]), "cryptography" in with_all) == (0, 6, True), step.log


def test_the_action_runs_on_a_python_with_no_pip(run_script, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    step, _ = run_script({CARD: BROKEN}, environment={"PATH": f"{tmp_path}/bare/bin:{os.environ['PATH']}"})
    assert step.titles == ["unknown-key"], step.log


def test_an_action_that_cannot_install_says_so(run_script, tmp_path):
    step, _ = run_script({CARD: card()}, environment={"PIP_FIND_LINKS": str(tmp_path), "PIP_CONFIG_FILE": os.devnull})
    assert (step.code, step.annotations[0]["title"]) == (2, "cardlint could not run")


WORKFLOW = """
on: [pull_request, push]
jobs:
  cards:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: lint
        uses: owner/cardlint@main
        with:
          fail-on: warning
      - if: always()
        run: echo "OUTPUTS ${{ steps.lint.outputs.errors }} ${{ steps.lint.outputs.breaking }}"
"""
# act opens a socket towards a public address as it starts, so it runs only where there is nothing but loopback.
ISOLATED = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


@pytest.mark.parametrize("name", ["pull_request", "push"])
def test_act_runs_the_real_action(release, wheels, tmp_path, name):
    act = tool("act")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("a network namespace needs Linux, root and ip")
    remote = Remote(tmp_path / "remote")
    # The Action must not import what the checked repository holds.
    before = remote.commit({CARD: card(), ".github/workflows/t.yml": WORKFLOW, "venv.py": "1/0", "json.py": "1/0"})
    event, merge = remote.pull_request({CARD: SMALLER})
    if name == "push":
        event = {"before": before, "after": merge, "ref": "refs/heads/main"}
    Project(tmp_path).write({"event.json": event})
    outcome = shell(
        remote.checkout(merge),
        *ISOLATED,
        *("env", "-i", f"PATH={SCRIPTS}:{os.environ['PATH']}", f"HOME={tmp_path}", "ACT_DISABLE_VERSION_CHECK=1"),
        *(f"DOCKER_HOST=unix://{tmp_path}/none", act, name, "-e", tmp_path / "event.json", "--json"),
        *("-P", "ubuntu-latest=-self-hosted", "--action-offline-mode", "--no-cache-server", "-s", "GITHUB_TOKEN=dummy"),
        *("--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"),
        *("--local-repository", f"owner/cardlint@main={release.folder}", "--env", "GITHUB_API_URL=http://127.0.0.1:9"),
        *("--env", "PIP_NO_INDEX=1", "--env", f"PIP_FIND_LINKS={wheels}"),
    )
    rows = [json.loads(row) for row in outcome.stdout.splitlines() if row.startswith("{")]
    places = [
        (row["kvPairs"]["file"], int(row["kvPairs"]["line"]))
        for row in rows
        if row.get("command") == "error" and "file" in row["kvPairs"]
    ]
    assert (outcome.returncode, places) == (1, [(CARD, position(text(SMALLER), '"skills"')[0])]), outcome.stdout
    assert "OUTPUTS 1 true" in outcome.stdout
    assert "cardlint failed: 1 breaking change" in outcome.stdout
