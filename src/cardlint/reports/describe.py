"""The words and the place of one diagnostic, as every format gives them. Nothing here is escaped yet."""

from cardlint.model.diagnostics import Diagnostic, Report

QUOTED_VALUE = r'"(?:[^"\\]|\\.)*+"|"[^"]*?…'
"""A pattern for a string that `model.wording.quote` put in a message, whole or cut short."""


def sentence(diagnostic: Diagnostic) -> str:
    """The message, with the reason that a change is accepted or the way to accept it."""
    change = diagnostic.change
    if change and change.accepted_because:
        return f"{diagnostic.message} Accepted: {change.accepted_because}"
    if change and change.remedy:
        return f"{diagnostic.message} {change.remedy}"
    return diagnostic.message


def accept_entry(diagnostic: Diagnostic) -> str:
    """The config that would accept a break, or nothing."""
    return diagnostic.change.accept_entry if diagnostic.change else ""


def message_lines(diagnostic: Diagnostic) -> list[str]:
    """The sentence, and then the lines of any config entry that it announces."""
    return [sentence(diagnostic), *accept_entry(diagnostic).splitlines()]


def full_text(diagnostic: Diagnostic) -> str:
    return "\n".join(message_lines(diagnostic))


def related_lines(report: Report, diagnostic: Diagnostic) -> list[str]:
    """One line for each other place that explains a finding."""
    return [f"{report.target}:{place.line}:{place.column}: {label}" for place, label in diagnostic.related]


def location(report: Report, diagnostic: Diagnostic) -> str:
    """`file:line:column`, or the file alone where the card is gone."""
    if report.deleted:
        return report.target
    return f"{report.target}:{diagnostic.place.line}:{diagnostic.place.column}"


def is_break(diagnostic: Diagnostic) -> bool:
    """Whether this is a breaking change, accepted or not."""
    return diagnostic.change is not None and diagnostic.change.impact == "breaking"


def is_accepted(diagnostic: Diagnostic) -> bool:
    return diagnostic.change is not None and bool(diagnostic.change.accepted_because)


def is_served(report: Report) -> bool:
    """Whether the document came from a URL, so that no file holds it."""
    return report.target.lower().startswith(("http://", "https://"))
