"""`cardlint action`: each event's base, the inputs, and the files that are checked."""

import base64
import json
import os
import shutil
from pathlib import Path

import pytest

from kit import CARD, GONE, SMALLER, card, position, rpc, skill, text
from workflow import BROKEN, run_step

ZEROS = "0" * 40
PYTHON_CARD = f"import os\n\nCARD = {json.dumps(card({'name': 'Moon', 'capabilities': {}}), indent=4)}\n"


def test_a_pull_request_gets_its_own_changes_on_its_own_lines(remote):
    ours = card({"skills/1": skill("neap", colour=1)})
    theirs = {"iconUrl": "https://example.com/i.png", "documentationUrl": "https://example.com", **card()}
    step = remote.run_pull_request({f"a/{CARD}": ours}, meanwhile={f"a/{CARD}": theirs, "theirs.json": BROKEN})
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
    step = remote.run_pull_request({"package.json": {}})
    assert (step.code, step.annotations, step.outputs["errors"]) == (0, [], "0")


def test_a_deleted_card_and_an_untouched_fixture_are_annotated(remote):
    remote.commit({"a/f.json": rpc("SendStreamingMessage")})
    step = remote.run_pull_request({f"old/{CARD}": GONE, f"a/{CARD}": card({"capabilities": {}})})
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
        ("schedule", {}, {"paths": ".."}, "outside the repository"),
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
        ({"config": "strict.toml"}, 1, ["unknown-key", "media-type"]),
        ({"all_files": "true"}, 1, ["unknown-key", "media-type"]),
        ({"all_files": "true", "only_new": "true"}, 0, ["media-type"]),
        ({"paths": "old\n"}, 0, []),
        ({"base": "pr"}, 0, []),
        ({"paths": f"old/{CARD}"}, 1, ["unknown-key"]),
        ({"require_signature": "true"}, 1, ["signature-required", "media-type"]),
    ],
)
def test_inputs(remote, inputs, code, expected):
    step = remote.run_pull_request(
        {f"a/{CARD}": card({"defaultInputModes": ["text"]}), "strict.toml": 'fail-on = "warning"'}, **inputs
    )
    assert (step.code, step.titles) == (code, expected)


def test_a_link_that_leaves_the_repository_is_not_followed(remote, tmp_path):
    (tmp_path / "outside.json").write_text(text(card({"private": 1})))
    (remote.folder / "link.json").symlink_to(tmp_path / "outside.json")
    step = remote.run_pull_request({})
    assert (step.code, "is not followed" in step.log, "private" in step.log + step.summary) == (0, True, False)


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


@pytest.mark.parametrize(
    ("event", "inputs"),
    [
        ({"ref": "refs/tags/v1", "before": ZEROS}, {}),
        ({"ref": "refs/heads/copy-of-main", "before": ZEROS}, {}),
        ({"ref": "refs/heads/main", "before": ZEROS}, {"base": "main"}),
    ],
)
def test_where_the_base_is_the_commit_itself_every_file_is_checked(remote, event, inputs):
    workspace = remote.checkout(remote.git("rev-parse", "main"))
    step = run_step(workspace, "push", {"repository": {"default_branch": "main"}, **event}, **inputs)
    assert (step.code, step.titles) == (1, ["unknown-key"])
    assert "The base is this commit itself" in step.summary


def test_a_push_to_the_branch_that_is_named_as_the_base_is_compared_with_its_old_tip(remote):
    event = {"ref": "refs/heads/main", "before": remote.git("rev-parse", "main")}
    step = run_step(remote.checkout(remote.commit({f"a/{CARD}": SMALLER})), "push", event, base="main")
    assert step.titles == ["skill-removed", "unknown-key"]


def test_a_tag_on_a_branch_checks_every_file_and_compares_with_the_default_branch(remote):
    remote.git("switch", "-qc", "release")
    event = {"ref": "refs/tags/v1", "before": ZEROS, "repository": {"default_branch": "main"}}
    step = run_step(remote.checkout(remote.commit({f"a/{CARD}": SMALLER})), "push", event)
    assert step.titles == ["skill-removed", "unknown-key"]


def test_a_change_to_the_config_checks_every_file_and_says_what_it_hides(remote):
    step = remote.run_pull_request({".cardlint.toml": '[rules]\nmedia-type = "off"'})
    assert (step.code, step.titles) == (1, ["unknown-key"])
    assert all("turns media-type off" in output for output in (step.log, step.summary, str(step.report["notices"])))


def test_a_card_that_moves_out_of_paths_is_removed(remote):
    step = remote.run_pull_request({f"a/{CARD}": GONE, f"b/{CARD}": card()}, paths="a")
    assert (step.code, step.titles) == (1, ["card-removed"])


def test_a_changed_card_that_paths_leaves_out_is_named(remote):
    step = remote.run_pull_request({f"a/{CARD}": SMALLER, "b/package.json": {}}, paths="b")
    assert (step.code, step.titles) == (0, [])
    (notice,) = step.report["notices"]
    assert f'leaves them out: "a/{CARD}".' in notice


def test_paths_follows_a_link_to_a_folder(remote):
    (remote.folder / "agents").symlink_to("a")
    remote.commit({})
    assert remote.run_pull_request({f"a/{CARD}": SMALLER}, paths="agents").titles == ["skill-removed"]


def test_a_folder_of_paths_with_nothing_to_read_is_named(remote):
    step = remote.run_pull_request({"docs/index.md": ""}, paths="docs")
    assert step.report["notices"] == ['git tracks no file that cardlint reads in "docs", so none is checked.']


@pytest.mark.parametrize("paths", ["", "a", f"a/{CARD}"])
def test_a_card_outside_a_sparse_checkout_is_checked(remote, paths):
    event, merge = remote.pull_request({f"a/{CARD}": SMALLER})
    workspace = remote.checkout(merge)
    workspace.git("sparse-checkout", "set", "old")
    assert run_step(workspace, "pull_request", event, paths=paths).titles == ["skill-removed"]


def test_new_wording_gets_no_annotation(remote):
    step = remote.run_pull_request({f"a/{CARD}": card({"description": "Tide tables."})})
    assert (step.code, step.annotations, "wording-changed" in step.summary) == (0, [], True)


def test_a_card_in_code_is_annotated_on_the_heads_source_line(remote):
    remote.commit({"agent.py": PYTHON_CARD})
    ours = PYTHON_CARD.replace('"JSONRPC"', '"jsonrpc"')
    step = remote.run_pull_request({"agent.py": ours}, meanwhile={"agent.py": "import sys\n" * 3 + PYTHON_CARD})
    (annotation,) = step.annotations
    place = annotation["file"], int(annotation["line"]), int(annotation["col"])
    assert place == ("agent.py", *position(ours, '"protocolBinding"'))
    assert step.report["reports"][0]["line"] == 3


def test_probe_adds_the_served_card_and_annotates_no_file_for_it(remote, serve, post, api):
    served = text(card({"colour": 1, "supportedInterfaces/0/protocolBinding": "GRPC"})).encode()
    url = serve(lambda *_: (200, {"Content-Type": "application/json"}, served))
    step = post({f"a/{CARD}": SMALLER}, probe=f"{url}\n\n", sarif_file="../out.sarif")
    assert [report["target"] for report in step.report["reports"]] == [f"a/{CARD}", f"{url}/.well-known/{CARD}"]
    assert [annotation["path"] for annotation in api.annotations] == [f"a/{CARD}"]
    assert (step.code, step.outputs["errors"], step.titles) == (1, "2", [])
    assert step.annotations[0]["message"].startswith(f"{url}/.well-known/{CARD}: ")
    assert f"/{url}" not in step.summary
    assert url not in (remote.folder.parent / "out.sarif").read_text()


def test_an_agent_that_serves_no_card_cannot_be_probed(remote, serve):
    step = remote.run_pull_request({}, probe=serve(lambda *_: (404, {}, b"")))
    assert (step.code, "could not run" in step.summary) == (2, True)


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can give a folder away")
def test_a_checkout_of_another_user_is_trusted_and_the_users_own_git_config_still_counts(remote, tmp_path):
    """OTHER_GIT names a folder with another git to try, such as 2.37, which reads safe.directory from files only."""
    event, merge = remote.pull_request({f"a/{CARD}": SMALLER})
    workspace = remote.checkout(merge, path='odd "name"')
    folder = workspace.folder / 'odd "name"'
    workspace.git("-C", str(folder), "remote", "set-url", "origin", "mirror:tides")
    (tmp_path / "gitconfig").write_text(f'[url "{remote.folder.as_uri()}"]\ninsteadOf = mirror:tides\n')
    shutil.chown(folder, user=12345)
    path = os.pathsep.join(filter(None, [os.environ.get("OTHER_GIT"), os.environ["PATH"]]))
    environment = {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"), "PATH": path}
    step = run_step(workspace, "pull_request", event, environment, working_directory=folder.name)
    assert step.titles == ["skill-removed"], step.log
