"""Cards in YAML."""

import pytest

from cardlint.model.document import ReadOptions
from cardlint.readers.read import read
from fixture_forms import SAVED, YAML_CARD
from kit import CARD, PASSWORD, ROOT, TOKEN, card, position

NAME = "card.yaml"
MOON = YAML_CARD.replace("Tides", "Moon").replace("tides.example", "moon.example")
HELM = "{{- if .Values.on }}\nsupportedInterfaces: {{ .Values.interfaces | toJson }}\n{{- end }}\n"


def with_text(old, new):
    assert old in YAML_CARD
    return YAML_CARD.replace(old, new, 1)


@pytest.mark.parametrize("save", SAVED)
def test_a_correct_card_is_clean_and_a_mistake_is_placed(project, save):
    (report,) = project.write({NAME: SAVED[save](YAML_CARD)}).report()["reports"]
    assert (report["document"], report["findings"]) == ("card", [])
    (finding,) = project.write({NAME: SAVED[save](with_text("streaming", "straming"))}).findings()
    assert (finding["rule"], finding["line"], finding["column"]) == ("unknown-key", *position(YAML_CARD, "streaming"))


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("[tides]", "[no, on, 1:30, 2027-01-04, 1_000]", []),
        ('"1.0"', "!!str 1.0", []),
        ('"1.0"', "1.0", ["wrong-type /supportedInterfaces/0/protocolVersion"]),
        ("streaming: true", "streaming: yes", ["wrong-type /capabilities/streaming"]),
        ("name: Tides", "name: Tides\n'name': Moon", ["duplicate-key /name"]),
        ("    id: low", "", ["duplicate-skill-id /skills/1/id"]),
    ],
)
def test_scalars_and_keys_are_read_as_yaml_1_2(project, old, new, found):
    assert project.write({NAME: with_text(old, new)}).found() == found


def test_placeholders_and_custom_tags_are_unknown():
    source = with_text("https://tides.example.com", "${HOST}").replace("1.4.0", "!Ref Version")
    (document,) = read(NAME, source.encode(), ReadOptions()).documents
    assert list(document.unknown) == [("version",), ("supportedInterfaces", 0, "url")]


@pytest.mark.parametrize(
    "member",
    [f"password: {PASSWORD}", f'note: "{TOKEN[:9]}\\\n        {TOKEN[9:]}"', f'note: "\\x67{TOKEN[1:]}"'],
    ids=["plain", "folded", "escaped"],
)
def test_a_secret_is_found_in_any_spelling_and_not_printed(project, member):
    source = with_text("{streaming: true}", f"\n  extensions:\n  - uri: urn:x\n    params:\n      {member}")
    assert [found.split()[0] for found in project.write({NAME: source}).found()] == ["secret"]
    output = project.run("check").out
    assert PASSWORD not in output
    assert TOKEN[9:] not in output


def test_several_cards_go_by_name_so_their_order_is_no_change(project):
    project.commit({NAME: f"kind: Service\n---\n{YAML_CARD}---\n{MOON}"})
    report = project.write({NAME: f"{MOON}---\n{YAML_CARD}"}).report("check", "--base", "HEAD")
    assert sorted((one["anchor"], one["changes"]) for one in report["reports"]) == [("Moon", []), ("Tides", [])]
    changes = project.write({NAME: YAML_CARD}).changes("check", "--base", "HEAD")
    assert [change["impact"] for change in changes] == ["breaking"]


def test_cards_with_one_name_get_different_anchors():
    documents = read(NAME, f"{YAML_CARD}---\n{YAML_CARD}".encode(), ReadOptions()).documents
    assert [document.anchor for document in documents] == ["Tides", "Tides (2)"]


@pytest.mark.parametrize("source", [HELM, with_text("name: Tides", "name: {{ .Values.name }}")])
def test_a_template_is_skipped_with_a_note(project, source):
    findings = project.write({CARD: card(), "chart.yaml": source, "other.yaml": "{{- end }}"}).findings()
    assert [(one["target"], one["rule"], one["level"]) for one in findings] == [("chart.yaml", "not-checked", "note")]


def test_a_card_that_no_longer_parses_is_an_error(project):
    project.commit({NAME: YAML_CARD})
    assert "invalid-yaml" in project.write({NAME: YAML_CARD + "name: [\n"}).found("check", "--base", "HEAD")


def test_a_card_that_is_not_utf_8_is_an_error(project):
    assert project.write({NAME: YAML_CARD.encode("utf-16")}).found() == ["invalid-encoding"]


def test_a_card_inside_another_document_is_not_ours():
    nested = "spec:\n" + "".join(f"  {row}\n" for row in YAML_CARD.splitlines())
    reading = read(NAME, nested.encode(), ReadOptions())
    assert (list(reading.documents), reading.problem) == ([], "")


@pytest.mark.parametrize("save", SAVED)
@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("protocolBinding: JSONRPC", "protocol_binding: jsonrpc"),
        ('"1.0"', '"1.0.0"'),
        ("defaultOutputM", "default_output_m"),
    ],
)
def test_fix_changes_one_key_or_scalar_and_no_other_byte(project, save, right, wrong):
    project.write({NAME: SAVED[save](with_text(right, wrong))}).run("check", "--fix")
    assert project.read(NAME) == SAVED[save](YAML_CARD)


def test_fix_works_on_each_card_of_a_file(project):
    source = f"{YAML_CARD}---\n{MOON}"
    project.write({NAME: source.replace("JSONRPC", "json-rpc")}).run("check", "--fix")
    assert project.read(NAME) == source


def test_fix_leaves_a_value_that_an_alias_repeats(project):
    source = with_text("[text/plain]", "[text]")
    project.write({NAME: source}).run("check", "--fix")
    assert project.read(NAME) == source


def test_the_card_in_the_manual_is_correct(project):
    page = (ROOT / "docs/yaml-cards.md").read_text(encoding="utf-8")
    (report,) = project.write({NAME: page.split("```")[1].removeprefix("yaml")}).report()["reports"]
    assert report["findings"] == []
