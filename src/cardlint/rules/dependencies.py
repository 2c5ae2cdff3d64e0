"""What `cardlint deps` finds when it has no two cards to compare."""

from cardlint.model.findings import Rule

UNAVAILABLE_DEPENDENCY = Rule(id="unavailable-dependency", level="error", layer="diff", section="§8.2")
MISSING_PIN = Rule(id="missing-pin", level="error", layer="diff", section="advice")
