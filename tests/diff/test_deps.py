"""`cardlint deps`, and the caller's judgement that it shares with the hook and with `diff --client NAME`."""

import json
import os
import re
import subprocess
import sys
import threading

import pytest
import yaml

from diff_kit import CONFIG, loud, secured
from kit import API_KEY, BEARER, CARD, FIRST, GONE, OAUTH, PASSWORD, ROOT, URL, card, changed, entry, requires, text

PIN = "vendor/tides.json"
CLIENT = (
    '[clients.planner]\nsupports = ["JSONRPC@1.0"]\nneeds = ["streaming"]\nskills = ["high"]\nschemes = ["login"]\n'
)
THEIRS = changed(
    secured({"login": OAUTH, "key": API_KEY}, requires(login=["read"]), requires(key=[])),
    {"supportedInterfaces/+": entry("GRPC"), "capabilities/pushNotifications": True},
)


def depends(url, file=PIN, client="planner"):
    return f'[[depends]]\nurl = "{url}"\nfile = "{file}"\n' + (f'client = "{client}"\n' if client else "")


@pytest.fixture
def agent(serve):
    """Starts a server that gives a card, on one line, to every request."""
    return lambda content: serve(lambda *_: (200, {"Content-Type": "application/json"}, json.dumps(content).encode()))


def levels(project, *words):
    """The changes that are more than notes."""
    return sorted(f"{one['level']} {one['kind']}" for one in project.changes(*words) if one["level"] != "note")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"skills/0": GONE}, ["error skill-removed"]),
        ({"capabilities/streaming": GONE}, ["error capability-removed"]),
        ({f"{FIRST}/url": f"{URL}/v2"}, ["error interface-url-changed", "warning client-moved"]),
        ({FIRST: GONE}, ["error client-held", "error interface-removed"]),
        ({"defaultInputModes": ["image/png"]}, ["error input-mode-removed"]),
        ({"defaultOutputModes/+": "image/png"}, ["warning output-mode-added"]),
        ({"securityRequirements/0": GONE}, ["error security-tightened"]),
        ({"securityRequirements/0": requires(login=["read", "write"])}, ["error security-tightened"]),
        ({"skills/0/securityRequirements": [requires(key=[])]}, ["error security-tightened"]),
        ({"securitySchemes/login": BEARER}, ["error scheme-redefined"]),
        ({"capabilities/extensions": [{"uri": "urn:a", "required": True}]}, ["error extension-required"]),
        ({"skills/1": GONE, "supportedInterfaces/1": GONE, "capabilities/pushNotifications": GONE}, []),
        ({"securityRequirements/1": GONE, "skills/1/securityRequirements": [requires(key=[])]}, []),
        ({"securitySchemes/key": BEARER, "skills/1/inputModes": ["image/png"]}, []),
        ({"skills/0/inputModes": ["text/plain"], "defaultInputModes": ["image/png"]}, []),
        ({"name": "Currents", "skills/0/tags": ["sea"], "skills/1/owner": "ops"}, []),
    ],
)
def test_only_what_touches_the_client_counts_whatever_the_version_says(project, agent, edit, expected):
    new = changed(THEIRS, {**edit, "version": "2.0.0"})
    project.commit({CONFIG: CLIENT + depends(agent(new)), PIN: THEIRS})
    outcome = project.run("deps")
    assert (outcome.code, "raise " in outcome.out) == (int(any("error" in one for one in expected)), False)
    assert levels(project, "deps") == expected
    assert loud(project, THEIRS, new, "--client", "planner") == expected
    assert levels(project, "diff", PIN, "new.json") == expected
    assert project.run("deps", "--update").code == outcome.code
    assert levels(project, "hook", PIN) == expected


def test_a_client_with_two_ways_in_survives_the_loss_of_one(project):
    project.write({CONFIG: CLIENT.replace('["login"]', '["login", "key"]')})
    assert loud(project, THEIRS, changed(THEIRS, {"securityRequirements/0": GONE}), "--client", "planner") == []


@pytest.mark.parametrize("client", ["", "any"])
def test_a_client_that_says_less_is_touched_by_more(project, agent, client):
    url = agent(changed(THEIRS, {"skills/1": GONE, "securityRequirements/1": GONE, "version": "2.0.0"}))
    project.write({CONFIG: '[clients.any]\nsupports = ["JSONRPC@1.0"]\n' + depends(url, client=client), PIN: THEIRS})
    assert levels(project, "deps") == ["error security-tightened", "error skill-removed"]


def test_the_first_update_writes_a_pin_that_can_be_reviewed(project, agent):
    project.write({CONFIG: CLIENT + depends(agent(THEIRS))})
    assert project.found("deps") == ["missing-pin"]
    assert not (project.folder / PIN).exists()
    assert project.run("deps", "--update").code == 0
    assert project.read(PIN) == text(THEIRS)
    assert (project.found("deps"), project.changes("deps")) == ([], [])


def test_a_pin_that_cannot_serve_the_client_still_fails(project, agent):
    theirs = changed(THEIRS, {"skills/0": GONE})
    project.write({CONFIG: "only-new = true\n" + CLIENT + depends(agent(theirs)), PIN: theirs})
    assert project.found("deps") == ["missing-skill /skills"]


def test_a_caller_accepts_a_break_in_its_pin(project, agent):
    config = CLIENT + depends(agent(changed(THEIRS, {f"{FIRST}/url": f"{URL}/v2"})))
    moved, _ = project.write({CONFIG: config, PIN: THEIRS}).changes("deps")
    assert f'file = "/{PIN}"' in moved["accept"]
    assert project.write({CONFIG: config + moved["accept"].replace("Say why", "We know")}).run("deps").code == 0


@pytest.mark.parametrize(
    ("status", "body"),
    [(503, b""), (200, b"<html>Sign in</html>"), (200, b'{"error": "no"}'), (200, text(THEIRS).encode()[:-9])],
)
def test_an_agent_with_no_card_keeps_its_pin_and_the_others_are_checked(project, serve, agent, status, body):
    down = serve(lambda *_: (status, {}, body))
    project.write({CONFIG: CLIENT + depends(down) + depends(agent(card()), "moon.json", ""), PIN: THEIRS})
    assert project.found("deps", "--update") == ["unavailable-dependency"]
    assert (project.read(PIN), project.read("moon.json")) == (text(THEIRS), text(card()))


def test_agents_are_asked_side_by_side(project, serve):
    all_have_asked = threading.Barrier(3, timeout=5)

    def answer(*_):
        all_have_asked.wait()
        return 200, {}, text(card()).encode()

    project.write({CONFIG: "".join(depends(serve(answer), f"{name}.json", "") for name in "abc")})
    assert project.found("deps", "--update") == []


def test_a_0_3_client_asks_as_one(project, serve):
    versions = []
    url = serve(lambda _method, _path, headers, _body: versions.append(headers["A2A-Version"]) or (404, {}, b""))
    project.write({CONFIG: '[clients.planner]\nsupports = ["JSONRPC@0.3"]\n' + depends(url)}).run("deps")
    assert versions == [None]


@pytest.mark.parametrize(
    ("file", "content"),
    [("package.json", '{"name": "ours"}'), (CARD, '{"mcp": 1}'), (PIN, "<<<<<<< HEAD"), ("card.py", "")],
)
def test_update_overwrites_nothing_but_a_card(project, agent, file, content):
    project.write({CONFIG: depends(agent(THEIRS), file, ""), file: content})
    assert (project.run("deps", "--update").code, project.read(file)) == (2, content)


@pytest.mark.parametrize(("link", "target"), [("vendor", "../outside"), ("vendor", ".git"), (PIN, "../hook.py")])
def test_no_link_takes_a_pin_elsewhere(project, agent, link, target):
    project.commit({CONFIG: depends(agent(THEIRS), client="")})
    (project.folder.parent / "outside").mkdir()
    (project.folder / link).parent.mkdir(exist_ok=True)
    (project.folder / link).symlink_to(target)
    assert project.run("deps", "--update").code == 2
    assert not (project.folder / PIN).exists()


def test_a_header_goes_to_the_typed_agent_alone_and_into_no_pin(project, serve, monkeypatch):
    seen = []

    def answer(_method, _path, headers, _body):
        seen.append(headers["X-Pass"])
        return 200, {}, text(card({"description": f"Hello {headers['X-Pass']}"})).encode()

    monkeypatch.setenv("PASS", PASSWORD)
    url, other, stranger = serve(answer), serve(answer), serve(answer)
    project.write({CONFIG: depends(url, client="") + depends(other, "moon.json", "")})
    header = ("--header-env", "X-Pass=PASS")
    assert (project.run("deps", *header).code, project.run("deps", stranger, *header).code, seen) == (2, 2, [])
    outcome = project.run("deps", f"{url}/", "--update", *header)
    assert (outcome.code, seen) == (0, [PASSWORD])
    assert PASSWORD not in project.read(PIN) + outcome.out


def test_with_no_dependency_there_is_nothing_to_pass(project):
    outcome = project.run("deps")
    assert (outcome.code, "[[depends]]" in outcome.err) == (2, True)


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs/dependencies.md").read_text())


def follow_the_manual(project, serve, served):
    """Writes the manual's config for a server that gives the last of `served`."""
    url = serve(lambda *_: (200, {}, text(served[-1]).encode()))
    project.write({CONFIG: blocks("toml")[0].replace("https://tides.example.com", url)})
    return url


def test_the_commands_in_the_manual_work(project, serve, monkeypatch):
    monkeypatch.setenv("TIDES_AUTH", f"Bearer {PASSWORD}")
    url = follow_the_manual(project, serve, [changed(THEIRS, {"skills/0/id": "next-tide"})])
    for command in blocks("sh"):
        assert project.run(*command.replace("https://tides.example.com", url).split()[1:]).code == 0, command


def test_the_scheduled_workflow_fails_for_a_break_and_says_which(project, serve, tmp_path):
    served = [changed(THEIRS, {"skills/0/id": "next-tide"})]
    follow_the_manual(project, serve, served)
    project.run("deps", "--update")
    script = yaml.safe_load(blocks("yaml")[0])["jobs"]["deps"]["steps"][-1]["run"]
    script = f'cardlint() {{ "{sys.executable}" -m cardlint "$@"; }}\n{script}'
    summary = tmp_path / "summary.md"
    environment = {**os.environ, "RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(summary)}

    def run_step():
        return subprocess.run(["bash", "-ec", script], cwd=project.folder, env=environment, capture_output=True)

    assert run_step().returncode == 0
    served.append(THEIRS)
    assert run_step().returncode == 1
    assert "next-tide" in summary.read_text()
