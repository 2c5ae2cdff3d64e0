"""Findings about the run itself: what could not be checked, and what the config expected."""

from cardlint.model.findings import Rule

NOT_CHECKED = Rule(id="not-checked", level="note", layer="capability", section="advice")
NOT_COMPARED = Rule(id="not-compared", level="note", layer="diff", section="advice")
UNMET_EXPECTATION = Rule(id="unmet-expectation", level="error", layer="spec", section="advice")
UNCHANGED_CARD = Rule(id="unchanged-card", level="note", layer="diff", section="advice")
NO_LONGER_GUARDED = Rule(id="no-longer-guarded", level="note", layer="diff", section="advice")
