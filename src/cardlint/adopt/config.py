"""The smallest config under which a repository's existing cards and fixtures block no harmless commit."""

import json
import re
from collections.abc import Sequence

from cardlint.model.diagnostics import Report, Run

_SIGNS_OF_0_3 = ("legacy-card", "legacy-traffic")

ONLY_NEW = """\
# Findings that the base has too do not block a commit. `cardlint check` lists them all.
# Remove this line once they are fixed.
only-new = true
"""
_ALL_0_3 = """\
# These agents speak A2A 0.3. Remove this line when they move to 1.0.
protocol = "0.3"
"""
_SOME_0_3 = """\
# These files are A2A 0.3. Take each off the list when it moves to 1.0.
[[files]]
protocol = "0.3"
paths = [
{paths}]
"""


def is_0_3(report: Report) -> bool:
    return any(diagnostic.code in _SIGNS_OF_0_3 for diagnostic in report.diagnostics)


def protocol_setting(run: Run) -> str:
    """The config's text for what is 0.3, or nothing. A file that also holds a 1.0 card is left as it is."""
    cards = [report for report in run.reports if report.document == "card" and report.is_judged]
    with_newer_card = {report.target for report in cards if not is_0_3(report)}
    targets = [report.target for report in run.reports if is_0_3(report) and report.target not in with_newer_card]
    if not targets:
        return ""
    if cards and not with_newer_card:
        return _ALL_0_3
    return _SOME_0_3.format(paths="".join(f"  {_pattern_for(target)},\n" for target in dict.fromkeys(targets)))


def _pattern_for(target: str) -> str:
    """A TOML string with a pattern that matches this file. `?` stands for a character that cannot be written."""
    escaped = re.sub(r"[\\*?\[]", r"\\\g<0>", target)
    printable = "".join(character if character.isprintable() else "?" for character in escaped)
    return json.dumps("/" + printable, ensure_ascii=False)


def config_text(parts: Sequence[str]) -> str:
    return "\n".join(part for part in parts if part)
