"""`cardlint action`: each event's base, the inputs, and what is posted."""

import base64
import json
from pathlib import Path

import pytest

from kit import CARD, GONE, SMALLER, card, position, rpc, skill, text
from mock_github import BOT, GitHub
from workflow import Remote, run_step

BROKEN = card({"name": "Other", "colour": 1})
ZEROS = "0" * 40


@pytest.fixture
def remote(tmp_path):
    remote = Remote(tmp_path / "remote")
    remote.commit({f"a/{CARD}": card(), f"old/{CARD}": BROKEN})
    return remote


def on_pull_request(remote, files, meanwhile=None, environment=None, **inputs):
    event, merge = remote.pull_request(files, meanwhile)
    return run_step(remote.checkout(merge), "pull_request", event, environment, **inputs)


def test_a_pull_request_gets_its_own_changes_on_its_own_lines(remote):
    ours = card({"skills/1": skill("neap", colour=1)})
    theirs = {"iconUrl": "https://example.com/i.png", "documentationUrl": "https://example.com", **card()}
    step = on_pull_request(remote, {f"a/{CARD}": ours}, meanwhile={f"a/{CARD}": theirs, "theirs.json": BROKEN})
    assert [(one["level"], one["file"], int(one["line"])) for one in step.annotations] == [
        ("error", f"a/{CARD}", position(text(ours), '"skills"')[0]),
        ("error", f"a/{CARD}", position(text(ours), '"colour"')[0]),
        ("notice", f"a/{CARD}", position(text(ours), '"neap"')[0] - 1),
    ]
    report = json.loads(Path(step.outputs.pop("report")).read_bytes())
    assert (step.code, report["ok"], step.outputs) == (
        1,
        False,
        {"errors": "2", "warnings": "0", "notes": "1", "breaking": "true"},
    )
    assert (
        f"/harbour/tides/blob/{remote.git('rev-parse', 'pr')}/a/{CARD}#L{step.annotations[1]['line']})" in step.summary
    )
    assert '+      "id": "neap",' in step.summary


def test_a_pull_request_with_nothing_of_ours_passes(remote):
    step = on_pull_request(remote, {"package.json": {}})
    assert (step.code, step.annotations, step.outputs["errors"]) == (0, [], "0")


def test_a_deleted_card_and_an_untouched_fixture_are_annotated(remote):
    remote.commit({"a/f.json": rpc("SendStreamingMessage")})
    step = on_pull_request(remote, {f"old/{CARD}": GONE, f"a/{CARD}": card({"capabilities": {}})})
    assert sorted(step.titles) == ["capability-removed", "card-removed", "undeclared-capability"]


@pytest.mark.parametrize("depth", [("--depth=1",), ()])
def test_a_checkout_of_the_head_uses_the_merge_base_and_a_full_clone_stays_full(remote, depth):
    event, _ = remote.pull_request({f"a/{CARD}": SMALLER}, {f"old/{CARD}": card()})
    event["pull_request"]["base"]["sha"] = remote.git("rev-parse", "main")
    workspace = remote.checkout(event["pull_request"]["head"]["sha"], depth=depth)
    assert run_step(workspace, "pull_request", event).titles == ["skill-removed"]
    assert depth or workspace.git("rev-parse", "--is-shallow-repository") == "false"


def test_a_checkout_path_and_a_subfolder_give_names_from_the_root(remote):
    event, merge = remote.pull_request({f"a/{CARD}": SMALLER, f"old/{CARD}": GONE})
    workspace = remote.checkout(merge, path="code")
    assert "working-directory" in run_step(workspace, "pull_request", event).annotations[0]["message"]
    step = run_step(workspace, "pull_request", event, working_directory="code/a", sarif_file="out/c.sarif")
    assert [one["file"] for one in step.annotations] == [f"a/{CARD}"]
    assert f'"uri": "a/{CARD}"' in workspace.read("code/a/out/c.sarif")


@pytest.mark.parametrize(
    ("name", "event", "expected"),
    [
        ("push", {"before": "BASE"}, ["skill-removed"]),
        ("push", {"before": "BASE", "forced": True}, ["skill-removed"]),
        ("push", {"before": "1" * 40, "forced": True}, ["skill-removed"]),
        ("push", {"before": ZEROS}, ["skill-removed"]),
        ("push", {"before": ZEROS, "ref": "refs/heads/main"}, ["unknown-key"]),
        ("push", {"before": "BASE", "deleted": True}, []),
        ("merge_group", {"merge_group": {"base_sha": "BASE"}}, ["skill-removed"]),
        ("workflow_dispatch", {}, ["unknown-key"]),
        ("schedule", {}, ["unknown-key"]),
    ],
)
def test_each_event_finds_its_base(remote, name, event, expected):
    base = remote.git("rev-parse", "HEAD")
    remote.git("switch", "-qc", "work")
    remote.commit({f"a/{CARD}": SMALLER})
    event = {"ref": "refs/heads/work", "repository": {"default_branch": "main"}} | json.loads(
        json.dumps(event).replace("BASE", base)
    )
    step = run_step(remote.checkout(remote.commit({})), name, event)
    assert (step.code, step.titles) == (int(bool(expected)), expected)


@pytest.mark.parametrize(
    ("name", "event", "inputs", "says"),
    [
        ("pull_request_target", {}, {}, "Use the pull_request event"),
        ("push", {"before": "1" * 40}, {}, "fetch-depth: 0"),
        ("schedule", {}, {"base": "--upload-pack=x"}, "could not be fetched"),
        ("schedule", {}, {"only_new": "yes"}, "true or false"),
        ("schedule", {}, {"fail_on": "all"}, "fail-on"),
        ("schedule", {}, {"paths": "a old"}, "one path a line"),
    ],
)
def test_what_cannot_run_says_why(remote, name, event, inputs, says):
    step = run_step(remote.checkout(remote.git("rev-parse", "HEAD")), name, event, **inputs)
    assert (step.code, says in step.annotations[0]["message"], "could not run" in step.summary) == (2, True, True)


@pytest.mark.parametrize(
    ("inputs", "code", "expected"),
    [
        ({}, 0, ["media-type"]),
        ({"fail_on": "warning"}, 1, ["media-type"]),
        ({"config": "strict.toml"}, 1, ["media-type"]),
        ({"all_files": "true"}, 1, ["unknown-key", "media-type"]),
        ({"all_files": "true", "only_new": "true"}, 0, ["media-type"]),
        ({"paths": "old\n"}, 0, []),
        ({"base": "pr"}, 0, []),
        ({"require_signature": "true"}, 1, ["signature-required", "media-type"]),
    ],
)
def test_inputs(remote, inputs, code, expected):
    step = on_pull_request(
        remote, {f"a/{CARD}": card({"defaultInputModes": ["text"]}), "strict.toml": 'fail-on = "warning"'}, **inputs
    )
    assert (step.code, step.titles) == (code, expected)


def test_a_link_that_leaves_the_repository_is_not_followed(remote, tmp_path):
    (tmp_path / "outside.json").write_text(text(card({"private": 1})))
    (remote.folder / "link.json").symlink_to(tmp_path / "outside.json")
    step = on_pull_request(remote, {})
    assert (step.code, "is not followed" in step.log, "private" in step.log + step.summary) == (0, True, False)


def test_the_sarif_file_is_not_written_through_such_a_link(remote, tmp_path):
    (remote.folder / "out.sarif").symlink_to(tmp_path / "outside")
    assert (on_pull_request(remote, {}, sarif_file="out.sarif").code, (tmp_path / "outside").exists()) == (2, False)


def test_a_fetch_carries_the_token_once_and_the_log_never_does(remote, serve):
    sent = []
    server = serve(
        lambda _method, _path, headers, _body: sent.append(headers.get_all("Authorization")) or (403, {}, b"")
    )
    event, merge = remote.pull_request({})
    workspace = remote.checkout(merge)
    workspace.git("remote", "set-url", "origin", f"{server}/harbour/tides")
    workspace.git("config", f"http.{server}/.extraheader", "AUTHORIZATION: basic stale")
    step = run_step(workspace, "pull_request", event, {"GITHUB_SERVER_URL": server}, token="dummy")
    credentials = base64.b64encode(b"x-access-token:dummy").decode()
    assert (step.code, sent, credentials in step.log) == (2, [[f"basic {credentials}"]], False)


@pytest.fixture
def api():
    return GitHub()


@pytest.fixture
def post(remote, serve, api):
    """Runs a pull request with this many errors."""
    environment = {"GITHUB_API_URL": serve(api)}

    def run(count, **inputs):
        files = {f"a/{CARD}": card({f"key{n}": n for n in range(count)})}
        return on_pull_request(remote, files, None, environment, token="dummy", **inputs)

    return run


@pytest.mark.parametrize(
    "trouble",
    [
        {},
        {2: (429, {"retry-after": "0"}, False)},
        {1: (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "0"}, False)},
        {3: (502, {}, True)},
        {3: (502, {}, False)},
    ],
)
def test_the_checks_api_gets_every_annotation_once(post, api, remote, trouble):
    api.trouble = trouble
    step = post(120)
    assert (step.code, step.annotations, len(api.annotations)) == (1, [], 120)
    assert len({one["start_line"] for one in api.annotations}) == 120
    assert [(run["head_sha"], run["conclusion"]) for run in api.runs] == [(remote.git("rev-parse", "pr"), "failure")]


def test_without_the_permission_commands_post_and_the_verdict_stands(post, api):
    api.may_write = False
    step = post(12, comment="true")
    assert (step.code, len(step.annotations), "checks: write" in step.log) == (1, 10, True)
    assert "pull-requests: write" in step.summary


@pytest.mark.parametrize(
    "trouble", [(422, {}, False), (429, {"retry-after": "3600"}, False), (307, {"Location": "/x"}, False)]
)
def test_when_the_api_fails_midway_commands_post_only_the_rest(post, api, trouble):
    api.trouble = {3: trouble}
    step = post(55)
    lines = [one["start_line"] for one in api.annotations] + [int(one["line"]) for one in step.annotations]
    assert (step.code, len(lines), len(set(lines)), len(api.requests)) == (1, 55, 55, 3)


def test_one_comment_is_kept_and_updated(post, api):
    assert (post(0, comment="true").code, api.comments) == (0, [])
    post(1, comment="true")
    (own,) = api.comments
    api.comments[:0] = [{"user": {"login": "someone"}, "body": own["body"]}, *[{"user": BOT, "body": "Hello"}] * 150]
    post(0, comment="true")
    assert (len(api.comments), "passed" in api.comments[-1]["body"], "failed" in api.comments[0]["body"]) == (
        152,
        True,
        True,
    )


def test_a_huge_report_fits_every_limit(post, api):
    api.trouble = {3: (422, {}, False)}
    step = post(6000, comment="true")
    assert (len(api.runs), len(api.comments), "is cut here" in step.summary) == (1, 1, True)
    assert 900_000 < len(step.summary.encode()) < 2**20
