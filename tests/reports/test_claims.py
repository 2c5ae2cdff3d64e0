"""A report says all that matters to its verdict, and claims nothing that was not checked."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from cardlint.model.diagnostics import Diagnostic, Place, RelatedPlace, Report, Run
from cardlint.reports.formats import FORMATS, render
from kit import CARD, ROOT, SMALLER, card, signature, skill

SCHEMA_TEXT = (ROOT / "schemas/report.schema.json").read_text(encoding="utf-8")
CLOSED_SCHEMA = json.loads(SCHEMA_TEXT.replace('"properties"', '"additionalProperties": false, "properties"'))
MOON = repr(card({"name": "Moon"})).replace("'1.4.0'", "version()")
TWO_CARDS = f"TIDES = {card()!r}\nMOON = {MOON}\n"
HELM = "name: {{ .Values.name }\nsupportedInterfaces:\n{{- toYaml .Values.interfaces }}\nskills: [\n"


def checks(project, *options):
    (entry,) = project.report("check", *options)["reports"]
    return {check["id"]: check["pass"] for check in entry["specChecks"]}


@pytest.mark.parametrize("name", ["text", "github", "markdown", "junit"])
def test_an_accepted_break_is_in_the_headline(project, name):
    project.commit({CARD: card()})
    outcome = project.write({CARD: SMALLER | {"version": "2.0.0"}}).run("check", "--base", "HEAD", "--format", name)
    assert outcome.code == 0
    assert "2 notes in 1 card, with 1 accepted breaking change." in outcome.out
    assert name != "markdown" or outcome.out.startswith("## ✅ cardlint passed, with 1 accepted breaking change\n")


def test_a_break_that_the_config_lowers_is_in_the_headline(project):
    project.commit({CARD: card(), ".cardlint.toml": '[changes]\nskill-removed = "note"'})
    output = project.write({CARD: SMALLER}).run("check", "--base", "HEAD").out
    assert output.endswith("1 note in 1 card, with 1 breaking change.\n")


def test_the_counts_of_the_headline_are_those_of_the_lists(project):
    project.commit({CARD: card(), ".cardlint.toml": '[[accept]]\nid = "skill-removed:low"\nreason = "Unused."'})
    project.write({CARD: card({"skills": [skill("neap", colour=1)], "name": "Ebb"})})
    output = project.run("check", "--base", "HEAD", "--format", "markdown", "--fail-on", "warning").out
    assert output.startswith(
        "## ❌ cardlint failed: 1 breaking change, 1 accepted breaking change, 1 finding and 1 risky change\n"
    )
    lists = output.split("\n### ")[1:]
    assert [len(re.findall(r"(?m)^- ", part.partition("<details>")[0])) for part in lists] == [1] * 5


@pytest.mark.parametrize(("options", "passes"), [((), True), (("--require-signature",), False)])
def test_a_required_signature_that_was_not_verified_is_not_valid(project, options, passes):
    project.write({CARD: card({"signatures": [signature()]})})
    assert checks(project, *options)["signatures-valid"] is passes
    jsonschema.validate(project.report("check", *options), CLOSED_SCHEMA)


@pytest.mark.parametrize(
    ("change", "left_out"),
    [
        ({"version": "${VERSION}"}, {"required-version"}),
        ({"skills/0/id": "${ID}"}, {"skills-ids-unique"}),
        ({"skills/0/tags": ["${TAG}"]}, {"skills-tags-nonempty"}),
        ({"skills/0/name": "${NAME}"}, set()),
    ],
)
def test_the_checklist_leaves_out_what_an_unknown_value_hides(project, change, left_out):
    every = set(checks(project.write({CARD: card()})))
    assert checks(project.write({CARD: card(change)})) == dict.fromkeys(every - left_out - {"no-secrets"}, True)


def test_a_check_that_fails_stays_beside_an_unknown_value(project):
    project.write({CARD: card({"skills": [skill("a"), skill("a"), skill("${ID}")]})})
    assert checks(project)["skills-ids-unique"] is False


def test_two_cards_in_one_file_are_told_apart(project):
    report = project.write({"agent.py": TWO_CARDS}).report()
    jsonschema.validate(report, CLOSED_SCHEMA)
    entries = [(entry["anchor"], entry["line"], entry["unknown"]) for entry in report["reports"]]
    assert entries == [("TIDES", 1, []), ("MOON", 2, ["/version"])]
    assert "in 2 cards. 1 unknown value not checked" in project.run("check").out
    assert "| `agent.py:1` `TIDES` |" in project.run("check", "--format", "markdown").out
    cases = ElementTree.fromstring(project.run("check", "--format", "junit").out).iter("testcase")
    assert [case.get("name") for case in cases] == ["agent.py (TIDES)", "agent.py (MOON)"]


def test_a_file_that_only_mentions_a_card_is_not_counted_as_one(project):
    project.write({CARD: card(), "chart.yaml": HELM})
    assert project.run("check").out.endswith("1 note in 1 card and 1 skipped file.\n")
    jsonschema.validate(project.report(), CLOSED_SCHEMA)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_shows_notices_and_related_places(name):
    finding = Diagnostic(
        code="duplicate-skill-id",
        level="error",
        layer="spec",
        path="/skills/1/id",
        place=Place(line=9),
        message="Twice.",
        fingerprint="f",
        related=[RelatedPlace(Place(line=4), "first used here")],
    )
    run = Run([Report(target=CARD, document="card", diagnostics=[finding])], notices=["The config now hides all."])
    output = "".join(render(name, run))
    assert ("The config now hides all." in output, "first used here" in output) == (True, True)
    if name == "json":
        jsonschema.validate(json.loads(output), CLOSED_SCHEMA)


def test_a_report_that_the_first_release_stored_still_fits_the_schema():
    stored = json.loads(Path(__file__).with_name("report_of_first_release.json").read_bytes())
    jsonschema.validate(stored, CLOSED_SCHEMA)


def test_the_manual_names_every_field_of_the_json_report():
    page = (ROOT / "docs/reports.md").read_text(encoding="utf-8")
    parts = [CLOSED_SCHEMA, *CLOSED_SCHEMA["$defs"].values()]
    assert [field for part in parts for field in part["properties"] if f"`{field}`" not in page] == []


def test_the_manuals_example_is_real_output(project):
    page = (ROOT / "docs/reports.md").read_text(encoding="utf-8")
    modes = {"defaultInputModes": ["text"], "defaultOutputModes": ["text"]}
    project.write({f"moon/{CARD}": card(modes), f"tides/{CARD}": card(modes)})
    assert f"```text\n{project.run('check').out}```" in page
