"""Each format: its shape, and that a file's text stays text and its secrets stay hidden."""

import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from cardlint.reports.formats import FORMATS
from kit import CARD, GONE, PASSWORD, ROOT, TOKEN, URL, call, card, entry, message, rpc, skill, text, workflow_commands

NASTY = [
    "\n::error file=x::planted",
    "\r::add-mask::x ##[error]planted",
    "\x1b[2J\x07\x00\x9b\u202e",
    "\ud800",
    "<img src=x> </details> ]]> <!-- &amp;",
    "[planted](https://evil.example) https://evil.example @someone #1",
    "`` ` ``` | **planted** %0A",
    'a" <b>planted</b> "',
    "x" * 97 + '" <b>planted</b> www.evil.example',
    "\\|`<b>`",
]
OUR_TAGS = {"h2", "h3", "p", "ul", "li", "code", "pre", "strong", "blockquote", "details", "summary"}
TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}
LEAKS = [
    card({"description": f"Call with {TOKEN}."}),
    card({TOKEN: 1}),
    card({"skills/+": skill(TOKEN, inputModes=[TOKEN])}),
    card({"supportedInterfaces/0/url": f"https://ops:{PASSWORD}@tides.example.com"}),
    card({"supportedInterfaces/0/url": f"http://tides.example.com?api_key={PASSWORD}"}),
    card({"capabilities/extensions": [{"uri": "urn:a", "params": {"client_secret": PASSWORD}}]}),
    card({"capabilities/extensions": [{"uri": "urn:a", "params": {"jwk": {"kty": "EC", "d": PASSWORD * 2}}}]}),
    card({"description": "-----BEGIN " + f"PRIVATE KEY-----\n{PASSWORD * 4}\n-----END PRIVATE KEY-----"}),
    json.dumps(card({"authentication": {"credentials": PASSWORD}, "colour": 1})),
    json.dumps(card({"note": TOKEN}))[:-1] + ",}",
]


def busy(project):
    """A run with findings, a fix, changes of each impact, a deletion and a call."""
    project.commit(
        {
            CARD: card(),
            "gone/a.json": card({"name": "Gone", "supportedInterfaces/0/url": URL + "/g", "skills": [skill("g")]}),
        }
    )
    edit = {"skills/1": skill("neap"), "name": "물때", "defaultInputModes": ["text"]}
    project.write(
        {CARD: card(edit), "gone/a.json": GONE, "f.json": call(rpc("SendMessage", {"message": message({"role": 1})}))}
    )
    return "check", "--base", "HEAD"


def test_the_carets_stand_under_the_key_after_wide_characters(project):
    project.write({CARD: text(card({"name": "물때"})).replace('"물때",', '"물때", "colour": 1,')})
    assert project.run("check").out.splitlines()[:3] == [
        "agent-card.json:2:17: error unknown-key (schema)",
        '   2 |   "name": "물때", "colour": 1,',
        "     |                   ^^^^^^^^",
    ]


def test_json_fits_its_schema_and_the_schema_names_every_field(project):
    source = (ROOT / "schemas/report.schema.json").read_text()
    jsonschema.validate(
        project.report(*busy(project)),
        json.loads(source.replace('"properties"', '"additionalProperties": false, "properties"')),
    )


def test_sarif_fixes_give_what_fix_writes_and_fingerprints_outlive_lines(project):
    def results():
        return json.loads(project.run("check", "--format", "sarif").out)["runs"][0]["results"]

    project.write({CARD: card({"defaultInputModes": ["text"]})})
    (result,) = results()
    (change,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    rows, region = project.read().split("\n"), change["deletedRegion"]
    row = rows[region["startLine"] - 1]
    rows[region["startLine"] - 1] = (
        row[: region["startColumn"] - 1] + change["insertedContent"]["text"] + row[region["endColumn"] - 1 :]
    )
    assert "\n".join(rows) == text(card())
    project.write({CARD: "\n\n" + project.read()})
    assert results()[0]["partialFingerprints"] == result["partialFingerprints"]


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA does not name the SARIF 2.1.0 schema")
def test_sarif_fits_its_schema(project):
    log = json.loads(project.run(*busy(project), "--format", "sarif").out)
    jsonschema.validate(log, json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes()))
    assert len(log["runs"][0]["results"]) > 4


def test_one_run_writes_every_format_with_one_verdict(project):
    words = busy(project)
    assert project.run(*words, *(f"--output={name}=../out/{name}" for name in FORMATS)).code == 1
    suite = ElementTree.fromstring(project.read("../out/junit"))
    assert [failure.get("type") for failure in suite.iter("failure")] == ["skill-removed", "enum-name", "card-removed"]
    assert suite.get("failures") == "3"
    assert project.read("../out/markdown").startswith("## ❌ cardlint failed: 2 breaking changes")
    assert [project.run(*words, "--format", name).code for name in FORMATS] == [1] * len(FORMATS)


@pytest.mark.parametrize("nasty", NASTY, ids=range(len(NASTY)))
def test_a_files_text_stays_text(project, nasty):
    name = re.sub(r"[/\0\ud800]", "_", nasty) + ".json"
    project.commit({name: card({"skills/+": skill(nasty)})})
    edit = {nasty: nasty, "name": nasty, "supportedInterfaces/+": entry(nasty, url=nasty, tenant=nasty)}
    content = card({key: value for key, value in edit.items() if key != nasty}) | {nasty: nasty}
    fixture = call(
        rpc(params={"message": message(), "tenant": nasty, nasty: 1}), headers={"A2A-Version": nasty, nasty: "x"}
    )
    project.write({name: content, f"f{name}": fixture})
    outputs = {one: project.run("check", "--base", "HEAD", "--format", one).out for one in FORMATS}

    for one, output in outputs.items():
        assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|##\[", output), one
        assert all(command["title"].startswith("cardlint: ") for command in workflow_commands(output))
        assert bool(workflow_commands(output)) == (one == "github")
    assert {one["target"] for one in json.loads(outputs["json"])["reports"]} == {name, f"f{name}"}
    assert json.loads(outputs["sarif"])["runs"][0]["results"]
    assert ElementTree.fromstring(outputs["junit"]).tag == "testsuites"
    html = MarkdownIt("commonmark").enable("table").render(outputs["markdown"])
    assert set(re.findall(r"<(\w+)", html)) <= OUR_TAGS | TABLE_TAGS
    assert html.count("<details>") == html.count("</details>") == 2
    assert not re.search(r"<strong>planted|@someone|#1", re.sub(r"(?s)<code.*?</code>", "", html))


@pytest.mark.parametrize("leak", LEAKS, ids=range(len(LEAKS)))
@pytest.mark.parametrize("side", ["old", "new"])
def test_a_secret_is_never_printed(project, leak, side):
    project.commit({CARD: leak if side == "old" else card()})
    project.write({CARD: card() if side == "old" else leak})
    runs = [("check", "--base", "HEAD", "--dry-run", "--format", name) for name in FORMATS]
    runs += [
        ("select", CARD, "--client", "JSONRPC@1.0"),
        ("canonical", CARD),
        ("migrate", CARD, "--to", "1.0", "--dry-run"),
    ]
    for words in runs:
        assert not re.search(f"{PASSWORD[4:]}|{TOKEN[8:24]}", "".join(project.run(*words)[1:])), words
    assert side == "old" or {"secret", "url-credentials", "invalid-json"} & {one["rule"] for one in project.findings()}


def test_an_ignored_secret_is_still_hidden_beside_another_finding(project):
    fixture = f"POST {URL}\nA2A-Version: 1.0\nX-Api-Key: {PASSWORD}\n\n" + json.dumps(rpc(params={"token": PASSWORD}))
    project.write({CARD: card(), "a.http": fixture, ".cardlint.toml": '[rules]\nsecret = "off"'})
    outputs = [project.run("check", "--format", name) for name in FORMATS]
    assert {(code, PASSWORD in out) for code, out, _ in outputs} == {(1, False)}
