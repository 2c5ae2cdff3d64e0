"""The one command that does most for a run's findings."""

import re

from cardlint.model.diagnostics import Run
from cardlint.model.wording import counted
from cardlint.reports.describe import is_served


def next_step(run: Run, *, offers_init: bool = False) -> str:
    """A sentence, or nothing where every finding has to be fixed by hand."""
    old_cards = []
    fixable = []
    for report, diagnostic in run.diagnostics():
        is_in_code = report.line is not None
        if diagnostic.code == "legacy-card" and run.fails(diagnostic) and not is_in_code and not is_served(report):
            old_cards.append(report.target)
        if diagnostic.is_fixable:
            fixable.append(diagnostic)
    if old_cards:
        command = f"cardlint migrate {_argument_for(old_cards)}"
        return f"Next: run `{command}` to add the fields of A2A 1.0 to {counted(len(old_cards), 'card')}."
    if offers_init and not run.ok and not any(map(run.fails, fixable)):
        return "Next: fix these by hand, or run `cardlint init` to block only new faults and breaking changes."
    if fixable:
        return f"Next: run `cardlint check --fix` to fix {counted(len(fixable), 'finding')}."
    return ""


def _argument_for(targets: list[str]) -> str:
    """The file, if there is one and any shell takes its name as it is. Otherwise the working directory."""
    is_one_plain_name = len(targets) == 1 and re.fullmatch(r"[\w.][\w./-]*\.json", targets[0])
    return targets[0] if is_one_plain_name else "."
