"""Applies the fixes that findings carry, in rounds, until none is left."""

from collections import Counter
from collections.abc import Callable, Iterable

from cardlint.model.document import Document
from cardlint.model.findings import Edit, Finding
from cardlint.model.values import MISSING, Path
from cardlint.syntax.json.edit import spliced

_ROUNDS = 12  # A round mends one level of nesting, and no A2A object has this many.


Reread = Callable[[str], Document | None]


def is_fixable(document: Document, finding: Finding) -> bool:
    """With a duplicate key, no one can say which of the two an edit should touch."""
    return bool(finding.fix) and not document.errors and document.syntax.splices(finding.fix) is not None


def edited(document: Document, edits: Iterable[Edit], reread: Reread) -> Document | None:
    """The document read afresh from its edited text, or None if that is not the same kind of document."""
    splices = document.syntax.splices(edits)
    result = None if splices is None else reread(spliced(document.syntax.text, splices))
    is_sound = result and result.value is not MISSING and not result.errors and result.kind == document.kind
    return result if is_sound else None


def fix(document: Document, *, reread: Reread, check: Callable[[Document], list[Finding]]) -> tuple[Document, int]:
    """The mended document, and how many findings that took. No round that adds an error is kept."""
    findings, count = check(document), 0
    for _ in range(_ROUNDS):
        chosen = _independent([finding for finding in findings if is_fixable(document, finding)])
        # If the whole round would add an error, one rule's fixes alone may still be sound.
        rules = dict.fromkeys(finding.rule for finding in chosen)
        for attempt in (chosen, *([f for f in chosen if f.rule is rule] for rule in rules if len(rules) > 1)):
            result = (
                edited(document, [edit for finding in attempt for edit in finding.fix], reread) if attempt else None
            )
            remaining = check(result) if result else []
            if result and not _errors(remaining) - _errors(findings):
                document, findings, count = result, remaining, count + len(attempt)
                break
        else:
            break
    return document, count


def _errors(findings: list[Finding]) -> Counter[str]:
    return Counter(finding.rule.id for finding in findings if finding.rule.level == "error")


def _independent(findings: list[Finding]) -> list[Finding]:
    """Findings whose edits do not touch each other, deepest first: a fix that copies a value must see it mended."""
    chosen = []
    taken: set[Path] = set()
    above: set[Path] = set()
    for finding in sorted(findings, key=lambda finding: -len(finding.path)):
        paths = [edit.path for edit in finding.fix]
        paths += [(*edit.path[:-1], edit.value) for edit in finding.fix if edit.action == "rename"]
        prefixes = {path[:length] for path in paths for length in range(len(path) + 1)}
        if taken.isdisjoint(prefixes) and above.isdisjoint(paths):
            chosen.append(finding)
            taken.update(paths)
            above |= prefixes
    return chosen
