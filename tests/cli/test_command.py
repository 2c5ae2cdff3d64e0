"""The command as a process: its sources, its limits, and how it ends."""

import contextlib
import errno
import io
import json
import os
import pty
import resource
import signal
import subprocess

import pytest

import cardlint
from cardlint.cli import progress
from kit import CARD, COMMAND, GONE, card, old_card, rpc, text

BROKEN = card({"name": GONE})


def spawn(project, *words, **options):
    return subprocess.run([*COMMAND, *words], cwd=project.folder, capture_output=True, timeout=60, **options)


def on_a_terminal(project, **environment):
    ours, theirs = pty.openpty()
    subprocess.run(
        [*COMMAND, "check"], cwd=project.folder, stdout=theirs, env=os.environ | {"TERM": "xterm"} | environment
    )
    os.close(theirs)
    with open(ours, "rb", buffering=0) as screen:
        return screen.read(4096)


def test_colour_is_for_terminals_that_want_it(project):
    project.write({CARD: BROKEN})
    outputs = on_a_terminal(project, NO_COLOR=""), on_a_terminal(project, NO_COLOR="1"), spawn(project, "check").stdout
    assert [b"\x1b[" in shown for shown in outputs] == [True, False, False]


def test_a_long_run_shows_progress_and_clears_it(project, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", -1)
    monkeypatch.setattr(io, "StringIO", type("Terminal", (io.StringIO,), {"isatty": lambda _: True}))
    err = project.write({"a.json": card(), "b.json": card()}).run("check").err
    assert err == "\r\x1b[K".join(["", "Checking file 1 of 2", "Checking file 2 of 2", ""])


def test_stdin_in_any_locale(project):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    outcome = spawn(project, "check", "-", input=text(card({"물때": 1})).encode(), env=environment)
    assert (outcome.returncode, outcome.stdout.startswith(b"stdin:"), "물때".encode() in outcome.stdout) == (
        1,
        True,
        True,
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("is_repository", [False, True])
def test_a_folder_is_walked_as_git_would(project, is_repository):
    if is_repository:
        project.commit({})
    hidden = ["build/a.json", "sub/b.json", "node_modules/a.json", "env/a.json"]
    project.write(dict.fromkeys(hidden, BROKEN) | dict.fromkeys([".well-known/agent.json", "b.json"], card()))
    project.write({".gitignore": "build/\r\n[[Bb]in]/\r\n[z-a]\r\n", "sub/.gitignore": "*.json", "env/pyvenv.cfg": ""})
    assert [one["target"] for one in project.report()["reports"]] == [".well-known/agent.json", "b.json"]
    assert project.run("check", "build").code == 1


@pytest.mark.parametrize(
    "words",
    [
        ("check",),
        ("check", "nothing.json"),
        ("check", "--output", "xml=a"),
        ("diff", "a", "b"),
        ("select", "package.json"),
    ],
)
def test_what_cannot_run_is_exit_2(project, words):
    code, out, err = project.write({"package.json": {}}).run(*words)
    assert (code, out, err.startswith("cardlint: "), err.count("\n")) == (2, "", True, 1)


def test_many_files_give_the_same_report_as_few(project):
    project.write({f"{n // 100}/{n:03}.json": BROKEN if n % 7 else {} for n in range(500)})
    whole = json.loads(spawn(project, "check", "--format", "json").stdout)
    for key in ("reports", "skipped"):
        assert whole[key] == [entry for n in range(5) for entry in project.report("check", str(n))[key]]


@pytest.mark.parametrize(
    "value",
    ["[" * 10**6, "[" * 201 + "]" * 201, "9" * 10**6, "1e999", '"' + "x" * 2**26 + '"'],
    ids=["deep", "201", "digits", "exponent", "size"],
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(project, value):
    project.write({"a.json": text(card())[:-2] + f', "x": {value}}}'})
    outcome = spawn(project, "check", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2))
    assert (outcome.returncode, outcome.stdout.count(b"error limit-exceeded"), outcome.stderr) == (1, 1, b"")


def test_a_large_file_is_recognised_by_its_ends(project):
    filler = "x" * 2**21
    project.write({"card.json": card({"description": filler, "colour": 1}), "data.json": [filler, {"name": "x"}]})
    assert (project.found(), project.report()["skipped"][0]["target"]) == (["unknown-key /colour"], "data.json")


def test_links_and_special_files_end_cleanly(project):
    project.write({"a.json": card()})
    (project.folder / "dangling.json").symlink_to("nothing")
    (project.folder / "loop").symlink_to(".")
    os.mkfifo(project.folder / "pipe.json")
    assert [one["target"] for one in project.report()["skipped"]] == ["dangling.json", "pipe.json"]
    (project.folder / CARD).symlink_to("nothing")
    assert project.found() == ["dangling-link"]


def test_an_unreadable_file_is_exit_2(project, monkeypatch):
    """Root can read any file, so the refusal is made here."""

    def refuse(path, *rest, real_open=os.open):
        if path.endswith(CARD):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return real_open(path, *rest)

    project.write({CARD: card()})
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        outcome = project.run("check")
    assert outcome == (2, "", f"cardlint: Cannot read {CARD}: Permission denied.\n")


def test_a_closed_pipe_ends_cleanly(project):
    project.write({CARD: BROKEN})
    reading, writing = os.pipe()
    os.close(reading)
    outcome = subprocess.run([*COMMAND, "check"], cwd=project.folder, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (outcome.returncode, outcome.stderr) == (141, b"")


@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_stream_that_is_closed_from_the_start_changes_no_verdict(project, descriptor):
    outcome = spawn(project.write({CARD: BROKEN}), "check", preexec_fn=lambda: os.close(descriptor))
    assert (outcome.returncode, outcome.stderr) == (1, b"")


@pytest.mark.parametrize(
    "words",
    [
        ("check", CARD, "--output", f"json={CARD}"),
        ("check", "--output", "json=./sub/../call.json"),
        ("check", CARD, "--output", "json=call.json"),
        ("check", CARD, "--output", "json=link.txt"),
        ("check", CARD, "--output", "json=hard.txt"),
        ("check", "--output", "text=.cardlint.toml"),
        ("check", "--jwks", "keys", "--output", "json=keys"),
        ("diff", CARD, "copy.txt", "--output", "json=copy.txt"),
        ("migrate", CARD, "--output", f"json={CARD}"),
    ],
)
def test_a_report_is_never_written_over_an_input(project, words):
    files = {CARD: text(card()), "copy.txt": text(card()), "call.json": text(rpc()), ".cardlint.toml": "", "keys": "{}"}
    project.write(files)
    (project.folder / "link.txt").symlink_to("call.json")
    os.link(project.folder / CARD, project.folder / "hard.txt")
    code, _, err = project.run(*words)
    assert (code, "no report is written over it" in err) == (2, True)
    assert {name: project.read(name) for name in files} == files


def test_a_report_replaces_an_earlier_report_and_can_go_to_a_device(project):
    project.write({CARD: BROKEN})
    assert [project.run("check", "--output", "json=out/report.json").code for _ in range(2)] == [1, 1]
    assert json.loads(project.read("out/report.json"))["ok"] is False
    os.mkfifo(project.folder / "pipe")
    with subprocess.Popen(["cat", "pipe"], cwd=project.folder, stdout=subprocess.PIPE) as reader:
        assert project.run("check", "--output", "json=pipe").code == 1
        assert json.loads(reader.stdout.read())["ok"] is False
    assert (project.folder / "pipe").is_fifo()


@pytest.mark.parametrize("option", ["--card", "--jwks", "--schema"])
def test_a_url_where_a_file_belongs_is_explained(project, option):
    code, _, err = project.write({CARD: card()}).run("check", option, "https://tides.example.com/a.json")
    assert (code, "is a URL" in err, "Save it" in err) == (2, True, True)


def test_ctrl_c_ends_cleanly():
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell starts background jobs with SIGINT ignored.
    with subprocess.Popen(
        [*COMMAND, "check", "-"], **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        process.stdin.write(b" " * 2**20)  # More than a pipe holds, so it is being read.
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(BrokenPipeError):
            process.stdin.close()
        assert (process.wait(), process.stderr.read()) == (130, b"cardlint: Interrupted.\n")


def test_the_python_api(project):
    assert cardlint.check(card()).findings == []
    result = cardlint.check(BROKEN)
    assert (bool(result), [(one.rule, one.path) for one in result.findings]) == (False, [("missing-field", "/name")])
    assert '"name" is missing' in str(result)
    assert cardlint.check(old_card(), protocol="0.3")
    assert not cardlint.check(card(), clients=["GRPC@1.0"])
    project.write({CARD: card({"capabilities": {}}), "own.toml": '[rules]\nmissing-field = "warning"'})
    assert not cardlint.check(rpc("SendStreamingMessage"), card=project.folder / CARD)
    assert not cardlint.check(rpc("SendStreamingMessage"), card=card({"capabilities": {}}))
    assert cardlint.check(rpc("SendStreamingMessage"), card=card())
    assert cardlint.check(BROKEN, config=project.folder / "own.toml")
    with pytest.raises(cardlint.UsageError, match="not JSON"):
        cardlint.check(object())
