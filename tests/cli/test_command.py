"""The command as a process: its sources, its limits, and how it ends."""

import contextlib
import errno
import io
import os
import pty
import resource
import signal
import subprocess
import time

import pytest

import cardlint
from cardlint.cli import progress
from cardlint.workspace import http as fetch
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
    assert err == "\rChecking file 1 of 2\rChecking file 2 of 2\r\x1b[K"


def test_stdin_in_any_locale(project):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    outcome = spawn(project, "check", "-", input=text(card({"물때": 1})).encode(), env=environment)
    assert (outcome.returncode, outcome.stdout.startswith(b"stdin:"), "물때".encode() in outcome.stdout) == (
        1,
        True,
        True,
    )


def test_a_folder_is_walked_as_git_would(project):
    hidden = ["build/a.json", "sub/b.json", "node_modules/a.json", "env/a.json"]
    project.write(dict.fromkeys(hidden, BROKEN) | dict.fromkeys([".well-known/agent.json", "b.json"], card()))
    project.write({".gitignore": "build/\r\n", "sub/.gitignore": "*.json", "env/pyvenv.cfg": ""})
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
    whole = spawn(project, "check").stdout.decode().rpartition("\n\n")[0]
    assert whole == "\n\n".join(project.run("check", str(n)).out.rpartition("\n\n")[0] for n in range(5))


def test_a_url_and_a_bare_origin_are_fetched(project, serve):
    asked = []

    def answer(_method, path, *_):
        asked.append(path)
        return (
            (302, {"Location": "/card"}, b"")
            if path == "/moved"
            else (200, {}, text(card({"skills/1": GONE})).encode())
        )

    url = serve(answer)
    assert (project.found("check", url), project.found("check", f"{url}/moved")) == ([], [])
    assert [change["kind"] for change in project.write({CARD: card()}).changes("diff", CARD, url)] == ["skill-removed"]
    assert asked == ["/.well-known/agent-card.json", "/moved", "/card", "/.well-known/agent-card.json"]


def drip():
    while True:
        yield b" "
        time.sleep(0.05)


def test_a_url_has_a_limit_in_time_and_size_and_stays_on_its_host(project, serve, monkeypatch):
    other = serve(lambda *_: (200, {}, text(card()).encode())).replace("127.0.0.1", "localhost")
    answers = {"/404": (404, {}, b""), "/away": (302, {"Location": other}, b""), "/slow": (200, {}, drip())}
    url = serve(lambda _, path, *__: answers.get(path, (200, {}, iter(lambda: b" " * 2**20, None))))
    assert project.found("check", f"{url}/endless") == ["limit-exceeded"]
    monkeypatch.setattr(fetch, "SECONDS", 0.5)
    for path, says in (("/404", "answered 404"), ("/away", "redirects"), ("/slow", "no whole answer")):
        code, _, err = project.run("check", url + path)
        assert (code, says in err) == (2, True)


def test_a_url_in_a_file_is_never_asked(project, serve):
    asked = []
    url = serve(lambda *request: asked.append(request))
    schema = {"$defs": {"AgentCard": {"$ref": f"{url}/schema"}}}
    project.write({CARD: card({"supportedInterfaces/0/url": url, "iconUrl": url, "$schema": url}), "own": schema})
    assert (project.run("check").code, project.run("check", "--schema", "own").code, asked) == (1, 2, [])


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
    assert project.run("check") == (2, "", f"cardlint: {CARD} is a link to a file that does not exist.\n")


def test_an_unreadable_file_is_exit_2(project, monkeypatch):
    """Root can read any file, so the refusal is made here."""

    def refuse(path, *_):
        raise PermissionError(errno.EACCES, "Permission denied", path)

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
    assert cardlint.check(BROKEN, config=project.folder / "own.toml")
    with pytest.raises(cardlint.UsageError, match="not JSON"):
        cardlint.check(object())
