"""The whole of each report format, for one run that has a little of everything."""

import pytest

from cardlint.reports.formats import FORMATS
from kit import CARD, FIRST, GONE, URL, call, card, rpc, skill
from snapshot import assert_matches_snapshot

EDITED = {
    f"{FIRST}/protocolBinding": "jsonrpc",
    "skills/1": skill("slack", inputModes=["text"]),
    "skills/0/tags": GONE,
    "defaultOutputModes/+": "image/png",
}


@pytest.mark.parametrize("name", FORMATS)
def test_format_reads_as_reviewed(project, monkeypatch, name):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    moon = card({"name": "Moon", "skills": [skill("phase")], f"{FIRST}/url": "https://moon.example.com"})
    project.commit({f"tides/{CARD}": card(), f"moon/{CARD}": moon})
    fixture = call(rpc("GetTask", {"id": "t-1"}), url=f"{URL}/old")
    project.write({f"tides/{CARD}": card(EDITED), f"moon/{CARD}": GONE, "tides/call.json": fixture})
    outcome = project.run("check", "--base", "HEAD", "--format", name)
    assert outcome.code == 1
    assert_matches_snapshot(f"formats/{name}.txt", outcome.out)
