"""Findings about the run itself: what could not be checked, and what the config expected."""

from cardlint.model.findings import Example, Rule

_EXPECT = '[[expect]]\nfile = "agent-card.json"\nrule = "empty-field"'
_CALL = '{"request": {"url": "https://%s/a2a", "body": {"jsonrpc": "2.0", "id": 1, "method": "ListTasks"}}}'

NOT_CHECKED = Rule(
    "not-checked", "note", "capability", "advice",
    "A part of a fixture was not checked: it has no card, or several, or calls another agent, or is 0.3 ProtoJSON.",
    Example(fixture=_CALL % "other.example.org"), Example(fixture=_CALL % "tides.example.com"),
)  # fmt: skip
NOT_COMPARED = Rule(
    "not-compared", "note", "diff", "advice",
    "The previous version of a card could not be read, so its changes are not known.",
    Example('"name": "Tides"', old='"name": '), Example('"name": "Tides"', old='"name": "Tides"'),
)  # fmt: skip
UNMET_EXPECTATION = Rule(
    "unmet-expectation", "error", "spec", "advice",
    "The config expects a finding in a file that is red on purpose, and the finding no longer appears.",
    Example('"name": "Tides"', config=_EXPECT), Example('"skills": []', config=_EXPECT),
)  # fmt: skip
