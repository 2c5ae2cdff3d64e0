"""The manual's pages on traffic, and the examples, are run."""

import re

from cardlint.rules.catalog import all_rules
from kit import CARD, ROOT, Project

REPOSITORY = Project(ROOT)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page("fixtures.md"))


def test_the_fixtures_of_the_page_pass_against_the_example_card(project):
    project.write({f"{number}.json": block for number, block in enumerate(blocks("json"))})
    reports = project.report("check", "--card", str(ROOT / "examples" / CARD))["reports"]
    assert [report["findings"] for report in reports] == [[], []]


def test_select_prints_what_the_page_shows():
    command, _, output = blocks("console")[0].partition("\n")
    assert REPOSITORY.run(*command.split()[2:]).out == output


def test_the_coverage_page_names_real_rules_and_every_rule_of_the_traffic_layer():
    rows = [line.split("|") for line in page("coverage.md").splitlines() if re.match(r"\| \d", line)]
    named = {rule for row in rows for rule in re.findall(r"`(.+?)`", row[3])}
    assert named <= all_rules().keys()
    assert {rule.id for rule in all_rules().values() if rule.layer == "traffic"} - named == {"legacy-traffic"}
