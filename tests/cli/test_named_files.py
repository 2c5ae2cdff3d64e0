"""Files that an option or the config names, and that cannot be used as they are."""

import os

from history import CONFIG, results
from kit import CARD, call, card, rpc, text

FIXTURE = {"call.json": call(rpc()), CONFIG: f'[[files]]\npaths = ["call.json"]\ncard = "{CARD}"'}


def test_no_report_is_written_through_a_hard_link(project):
    project.write({CARD: card()})
    os.link(project.folder / CARD, project.folder / "report.txt")
    assert (project.run("check", "--output", "text=report.txt").code, project.read()) == (2, text(card()))


def test_two_formats_cannot_share_a_file(project):
    project.write({CARD: card()})
    assert project.run("check", "--output", "json=out", "--output", "sarif=out").code == 2


def test_a_typo_in_the_card_of_fixtures_is_a_finding_of_that_card(project):
    project.write({CARD: text(card()) + ",", **FIXTURE})
    assert results(project, "check") == [f"{CARD} error invalid-json", "call.json note not-checked"]


def test_a_card_of_fixtures_that_is_not_there_is_called_missing(project):
    outcome = project.write(FIXTURE).run("check")
    assert (outcome.code, "there is no such file" in outcome.err) == (2, True)
