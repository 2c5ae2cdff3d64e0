"""Applies the fixes that findings carry, in rounds, until none is left."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from cardlint.model.document import Document
from cardlint.model.findings import Edit, Finding
from cardlint.model.unknown import unknown_paths
from cardlint.model.values import MISSING, Path, value_at
from cardlint.syntax.edits import spliced

_MOST_ROUNDS = 12  # A round fixes one level of nesting, and no A2A object has this many.

Reread = Callable[[str], Document | None]
"""Finds the same document in a new text of its file."""
Check = Callable[[Document], list[Finding]]


def is_fixable(document: Document, finding: Finding) -> bool:
    """A document with a duplicate key has no fixes, since no one can say which of the two an edit should touch."""
    if not finding.fix or document.errors:
        return False
    return all(_is_sound(edit, document) for edit in finding.fix) and document.syntax.splices(finding.fix) is not None


def _is_sound(edit: Edit, document: Document) -> bool:
    """No edit writes out an unknown value. Nor does one touch a part of a card that only its 1.0 view has."""
    if next(unknown_paths(edit.value), None) is not None:
        return False
    if document.kind != "card" or not edit.path:
        return True
    if edit.action == "set" and isinstance(value_at(document.value, edit.path[:-1]), dict):
        return True
    return value_at(document.value, edit.path) is not MISSING


def edited(document: Document, edits: Iterable[Edit], reread: Reread) -> Document | None:
    """The document as it reads after the edits. None if they cannot be made, or if they spoil it."""
    splices = document.syntax.splices(edits)
    if splices is None:
        return None
    result = reread(spliced(document.syntax.text, splices))
    if result is None or result.value is MISSING or result.errors or result.kind != document.kind:
        return None
    return result


def fix(document: Document, *, reread: Reread, check: Check) -> tuple[Document, int]:
    """The fixed document, and the number of fixes made. A round that would add an error is not kept."""
    findings = check(document)
    count = 0
    for _ in range(_MOST_ROUNDS):
        fixable = [finding for finding in findings if is_fixable(document, finding)]
        for chosen in _rounds_to_try(fixable):
            result = edited(document, [edit for finding in chosen for edit in finding.fix], reread)
            if result is None:
                continue
            remaining = check(result)
            if _errors_by_rule(remaining) <= _errors_by_rule(findings):
                document, findings = result, remaining
                count += len(chosen)
                break
        else:
            break
    return document, count


def _rounds_to_try(fixable: list[Finding]) -> Iterator[list[Finding]]:
    """All the fixes at once, and then those of each rule, so that one rule's bad fix does not stop the others."""
    if fixable:
        yield _independent(fixable)
    rules = dict.fromkeys(finding.rule for finding in fixable)
    if len(rules) > 1:
        for rule in rules:
            yield _independent([finding for finding in fixable if finding.rule is rule])


def _errors_by_rule(findings: list[Finding]) -> Counter[str]:
    return Counter(finding.rule.id for finding in findings if finding.level == "error")


def _independent(findings: list[Finding]) -> list[Finding]:
    """Findings whose edits do not touch each other. The deepest win, since a fix that copies a value must wait."""
    chosen = []
    edited_paths: set[Path] = set()
    enclosing_paths: set[Path] = set()
    for finding in sorted(findings, key=lambda finding: len(finding.path), reverse=True):
        paths = [edit.path for edit in finding.fix]
        paths += [(*edit.path[:-1], edit.value) for edit in finding.fix if edit.action == "rename"]
        prefixes = {path[:length] for path in paths for length in range(len(path) + 1)}
        if edited_paths.isdisjoint(prefixes) and enclosing_paths.isdisjoint(paths):
            chosen.append(finding)
            edited_paths.update(paths)
            enclosing_paths.update(prefixes)
    return chosen
