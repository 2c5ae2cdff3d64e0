"""When a break is accepted, and at which level a change is shown."""

import io
import json
import sys

import pytest

from diff_kit import CONFIG, changes, loud, secured
from kit import API_KEY, BEARER, CARD, FIRST, GONE, SMALLER, URL, card, changed, entry, requires, text

BASE = ("check", "--base", "HEAD")
MAJOR = {"version": "2.0.0"}


def accept(reason="No calls since March.", file=None):
    lines = ["[[accept]]", 'id = "skill-removed:low"', f'reason = "{reason}"']
    return "\n".join([*lines, f'file = "{file}"'] if file else lines) + "\n"


@pytest.mark.parametrize(
    ("before", "after", "is_accepted"),
    [
        ("1.4.0", "2.0.0", True),
        ("1.4.0", "2.0.0-rc.1", True),
        ("1.4.0.dev1", "2.0rc1", True),
        ("v1.2", "v2", True),
        ("1", "2+build.5", True),
        ("0.4.0", "0.5.0", True),
        ("0.4.0", "1.0.0", True),
        ("1.4.0", "1.5.0", False),
        ("v1.4.0", "v1.4.1", False),
        ("1.4.0", "1.5", False),
        ("1.4.0", "0.9", False),
        ("2.0.0-rc.1", "2.0.0", False),
        ("0.4.0", "0.4.1", False),
        ("May", "June", False),
        ("dev", "2.0.0", False),
        ("1.4.0", "2027.1.4", False),
        ("2026-12-01", "2027-01-04", False),
        ("1.4.0", "2.0.0.1", False),
        ("3fa9c1d", "5af94ea", False),
        ("1.4.0", "${VERSION}", False),
        ("1.${BUILD}", "2.${BUILD}", False),
    ],
)
def test_only_a_new_major_version_accepts_a_break(project, before, after, is_accepted):
    first = changes(project, card({"version": before}), changed(SMALLER, {"version": after}))[0]
    level = "note" if is_accepted else "error"
    assert (first["impact"], first["accepted"], first["level"]) == ("breaking", is_accepted, level)


@pytest.mark.parametrize(("version", "advice"), [("1.4.0", "to 2.0.0"), ("0.4.1", "to 0.5.0"), ("2027-01-04", None)])
def test_the_remedy_names_a_version_only_where_one_would_accept(project, version, advice):
    changes(project, card({"version": version}), changed(SMALLER, {"version": version}))
    output = project.run("diff", "old.json", "new.json").out
    assert f'raise "version" {advice}' in output if advice else "raise" not in output


@pytest.mark.parametrize(("config", "start"), [(CONFIG, ""), ("pyproject.toml", "[tool.cardlint]\n")])
def test_the_text_to_paste_accepts_that_change_and_no_other(project, config, start):
    name, url = "물때 [1]/agent card.json", f"{FIRST}/url"
    project.commit({name: card(), config: start})
    (change,) = project.write({name: card({url: f"{URL}/2"})}).changes(*BASE)
    outcome = project.write({config: start + change["accept"]}).run(*BASE)
    assert (outcome.code, "Write your own reason" in outcome.out) == (1, True)
    entry = change["accept"].replace("Say why clients can take this.", "Announced in May.")
    project.write({config: start + entry, name: json.dumps(card({url: f"{URL}/2"}), sort_keys=True)})
    assert project.run(*BASE).code == 0
    assert project.write({name: card({url: f"{URL}/3"})}).run(*BASE).code == 1


@pytest.mark.parametrize("reason", ["say why clients can take this", " Say why  clients can take this. ", "..."])
def test_our_prompt_is_no_reason(project, reason):
    assert loud(project.write({CONFIG: accept(reason)}), card(), SMALLER) == ["error skill-removed"]


@pytest.mark.parametrize(("file", "accepted"), [(None, ["a", "b"]), (f"/a/{CARD}", ["a"]), ("/c/", [])])
def test_an_entry_accepts_a_change_only_in_its_file(project, file, accepted):
    project.commit({f"{folder}/{CARD}": card({"name": folder}) for folder in "ab"} | {CONFIG: accept(file=file)})
    project.write({f"{folder}/{CARD}": changed(SMALLER, {"name": folder}) for folder in "ab"})
    assert [one["target"][0] for one in project.report(*BASE)["reports"] if one["changes"][0]["accepted"]] == accepted


def test_the_entry_for_a_url_or_stdin_names_a_file_that_exists_or_none(project, serve, monkeypatch):
    old = serve(lambda *_: (200, {}, text(card()).encode()))
    new = serve(lambda *_: (200, {}, text(SMALLER).encode()))
    project.write({"tides.json": card()})
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text(SMALLER).encode())))
    for sides, named in [(("tides.json", new), True), (("tides.json", "-"), True), ((old, new), False)]:
        (change,) = project.changes("diff", *sides)
        files = [line for line in change["accept"].splitlines() if line.startswith("file")]
        assert files == (['file = "/tides.json"'] if named else [])
    project.write({CONFIG: accept(file="/tides.json")})
    assert (project.run("diff", "tides.json", new).code, project.run("diff", old, new).code) == (0, 1)


OFFER = secured({"login": BEARER, "key": API_KEY}, requires(login=[]), requires(key=[]))
OFFER = changed(OFFER, {"supportedInterfaces/+": entry("GRPC"), "capabilities/pushNotifications": True})
WEB = '[clients.web]\nsupports = ["JSONRPC@1.0"]\nneeds = ["streaming"]\nskills = ["high"]\nschemes = ["login"]\n'


@pytest.mark.parametrize(
    ("edit", "is_accepted"),
    [
        ({FIRST: GONE}, False),
        ({f"{FIRST}/url": f"{URL}/v2"}, False),
        ({"capabilities/streaming": GONE}, False),
        ({"skills/0": GONE}, False),
        ({"defaultInputModes": ["image/png"]}, False),
        ({"securityRequirements/0": GONE}, False),
        ({"capabilities/extensions": [{"uri": "urn:a", "required": True}]}, False),
        ({"supportedInterfaces/1": GONE}, True),
        ({"capabilities/pushNotifications": GONE}, True),
        ({"skills/1": GONE}, True),
        ({"securityRequirements/1": GONE}, True),
    ],
)
def test_a_version_never_accepts_a_break_of_a_named_client(project, edit, is_accepted):
    found = changes(project.write({CONFIG: WEB}), OFFER, changed(OFFER, edit | MAJOR))
    assert {change["accepted"] for change in found if change["impact"] == "breaking"} == {is_accepted}


@pytest.mark.parametrize(
    ("options", "edit", "expected"),
    [
        (("--client", "JSONRPC@1.0"), {FIRST: GONE}, ["error client-held", "error interface-removed"]),
        (("--needs", "streaming"), {"capabilities/streaming": GONE}, ["error capability-removed"]),
        (("--client", "JSONRPC@1.0"), {"skills/1": GONE, "capabilities/streaming": GONE}, []),
    ],
)
def test_a_client_on_the_command_line_is_a_named_client(project, options, edit, expected):
    assert loud(project, OFFER, changed(OFFER, edit | MAJOR), *options) == expected


def test_changes_sets_the_level_of_a_kind(project):
    project.write({CONFIG: '[changes]\nskill-removed = "warning"\ntag-added = "error"\nname-changed = "off"\n'})
    new = changed(SMALLER, {"skills/0/tags/+": "sea", "name": "Currents"})
    removed, tagged = changes(project, card(), new)
    assert [(one["impact"], one["level"]) for one in (removed, tagged)] == [
        ("breaking", "warning"),
        ("compatible", "error"),
    ]
    project.write({CONFIG: project.read(CONFIG) + tagged["accept"].replace("Say why", "We know that")})
    assert loud(project, card(), new) == ["warning skill-removed"]


def test_deleting_a_card_that_never_parsed_is_a_break(project):
    project.commit({CARD: text(card())[:-5]})
    (change,) = project.write({CARD: GONE}).changes(*BASE)
    assert (change["id"], change["level"], "null" in change["message"]) == ("card-removed", "error", False)
