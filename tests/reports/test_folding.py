"""Repeats are one entry, the worst comes first, and the last line names the next step."""

import json

import pytest

from kit import CARD, FIRST, GONE, TOKEN, card, old_card, skill, workflow_commands

FOURTEEN = card({"skills": [skill(f"s{n}", inputModes=["text"]) for n in range(14)]})


def headings(output):
    """The level and rule of each entry in a text report."""
    return [" ".join(paragraph.split()[1:3]) for paragraph in output.split("\n\n")[:-1]]


def test_copies_of_one_warning_are_one_entry_with_every_line(project):
    lines = [finding["line"] for finding in project.write({CARD: FOURTEEN}).findings()]
    output = project.run("check").out
    assert (len(lines), headings(output)) == (14, ["warning media-type"])
    assert f"     = 14 times. Also at:\n       {CARD}:{', '.join(map(str, lines[1:]))}\n" in output
    assert "14 warnings in 1 card. --verbose shows each repeat." in output


@pytest.mark.parametrize("name", ["text", "markdown", "github"])
def test_each_format_for_people_folds_across_files_unless_it_is_verbose(project, name):
    project.write({f"{folder}/{CARD}": card({"defaultInputModes": ["text"]}) for folder in "abc"})
    output = project.run("check", "--format", name).out
    assert output.count("is not a media type") == 1
    assert all(part in output for part in ("3 times in 3 files", f"b/{CARD}:16", f"c/{CARD}:16"))
    assert project.run("check", "--format", name, "--verbose").out.count("is not a media type") == 3


@pytest.mark.parametrize("name", ["json", "sarif", "junit"])
def test_the_formats_for_machines_keep_every_finding(project, name):
    output = project.write({CARD: FOURTEEN}).run("check", "--format", name).out
    assert output.replace('\\"', '"').count('"text" is not a media type. Write') == 14


def test_thousands_of_unknown_keys_fit_a_screen(project):
    project.write({f"{n:02}/{CARD}": card({f"zq{n}x{m}": 1 for m in range(100)}) for n in range(40)})
    lines = project.run("check").out.splitlines()
    assert len(lines) <= 24
    assert lines[4] == "     = 4,000 times in 40 files. Also at:"
    assert lines[5].endswith('"zq0x4", 44 "zq0x5" and 94 more')
    assert lines[20] == "       and 2,500 more in other files"


def test_a_few_causes_of_one_rule_each_say_what_to_write(project):
    output = project.write({CARD: card({"defaultInputModes": ["text", "json"]})}).run("check").out
    assert headings(output) == ["warning media-type"] * 2


def test_breaks_are_never_folded_since_each_has_its_own_accept_entry(project):
    project.commit({CARD: card({"skills": [skill(f"s{n}") for n in range(9)]})})
    project.write({CARD: card({"skills": [skill("s0")]})})
    assert project.run("check", "--base", "HEAD").out.count("[[accept]]") == 8


def test_the_worst_comes_first_across_files(project):
    first = card({"defaultInputModes": ["text"], "colour": 1})
    project.write({f"a/{CARD}": first, f"b/{CARD}": card({"description": f"Use {TOKEN}."})})
    assert headings(project.run("check").out) == ["error secret", "error unknown-key", "warning media-type"]


def test_statistics_count_by_rule_in_place_of_the_entries(project):
    project.write({CARD: FOURTEEN | {"colour": 1}})
    table = " 1  error    unknown-key\n14  warning  media-type (14 fixable)\n\n"
    assert project.run("check", "--statistics").out.startswith(table + "1 error and 14 warnings in 1 card.\n")
    assert project.run("check", "--statistics", "--verbose").out.count("\n\n") == 16
    assert "| media-type | warning | 14 | 14 |" in project.run("check", "--statistics", "--format", "markdown").out


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({CARD: card()}, None),
        ({CARD: card({"defaultInputModes": ["text"]})}, "cardlint check --fix"),
        ({CARD: card({f"{FIRST}/protocolBinding": "jsonrpc", "colour": 1})}, "cardlint check --fix"),
        ({CARD: old_card({"defaultInputModes": ["text"]})}, f"cardlint migrate {CARD}"),
        ({CARD: card({"skills/0/tags": GONE})}, "cardlint init"),
        ({CARD: card({"skills/0/tags": GONE}), ".cardlint.toml": 'fail-on = "error"'}, None),
        ({"agent.py": f"CARD = {old_card()!r}", ".cardlint.toml": 'fail-on = "warning"'}, None),
    ],
)
def test_the_last_line_names_one_next_step(project, files, expected):
    project.commit(files)
    last = project.run("check").out.splitlines()[-1]
    assert (last.split("`")[1] if last.startswith("Next: ") else None) == expected


def test_annotations_past_ten_of_a_level_are_counted_and_logged(project):
    project.write({CARD: card({f"extra{n}": n for n in range(13)} | {"skills/1/description": TOKEN})})
    output = project.run("check", "--format", "github", "--verbose").out
    commands = workflow_commands(output)
    assert (len(commands), commands[0]["title"]) == (10, "cardlint: secret (spec)")
    assert ("4 more errors" in commands[-1]["message"], output.count(f"cardlint: {CARD}:")) == (True, 4)


@pytest.mark.parametrize(("config", "count"), [("", 0), ('[changes]\nwording-changed = "warning"', 1)])
def test_new_wording_is_annotated_only_if_the_config_raises_it(project, config, count):
    project.commit({CARD: card(), ".cardlint.toml": config})
    project.write({CARD: json.dumps(card({"description": "Tide tables."}))})
    assert len(workflow_commands(project.run("check", "--base", "HEAD", "--format", "github").out)) == count
