"""Links each document to its previous version, follows renames, and finds the cards that are gone."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardlint.model.document import ReadOptions
from cardlint.model.values import MISSING
from cardlint.pipeline.changed_files import ChangedFiles
from cardlint.pipeline.collect import CollectedFile, Entry, collect, read_files
from cardlint.pipeline.match_cards import match_moved
from cardlint.readers.recognise import has_card_name
from cardlint.readers.registry import is_source
from cardlint.workspace.tree import Tree

Files = Mapping[str, CollectedFile]


class Lineage(NamedTuple):
    previous: Mapping[tuple[str, str], Entry]
    """The previous version of each document that had one, by the document's id."""
    removed: Sequence[Entry]
    """The old cards with no successor."""
    obscured: Sequence[Entry]
    """The old cards that may still be there, in code that cannot be read or a file that no longer parses."""
    unavailable: Mapping[str, str]
    """For each file whose previous version could not be had, a sentence that says why."""


def link_history(tree: Tree, asked: Files, changed: ChangedFiles, *, lost: Sequence[str]) -> Lineage:
    """`lost` are the files that may have held a card at the base, and have none now."""
    wants_fixtures = changed.settings.findings.only_new
    wanted = [path for path, file in asked.items() if file.cards or (wants_fixtures and file.entries)]
    if wants_fixtures and wanted:  # A fixture that was renamed keeps its old findings.
        lost = [*lost, *(p for p in changed.changes if changed.status(p) == "deleted" and not is_source(p))]
    old_files = _read_previous(changed, [*wanted, *lost])
    lineage = _link(tree, old_files, asked, changed, reported=set(old_files))
    is_settled = not lineage.removed and not lineage.obscured
    if is_settled and all(card.id in lineage.previous for path in wanted for card in asked[path].cards):
        return lineage
    # A card came or went, so it may have moved to or from a changed file that this run was not given.
    others = [p for p in changed.changes if p not in asked and changed.status(p) != "deleted"]
    other_files = {f.path: f for f in collect(tree, filter(changed.is_in_scope, others), changed.settings.reading)}
    modified = [path for path in other_files if changed.status(path) == "modified"]
    more_old_files = _read_previous(changed, changed.may_have_held_card(modified))
    return _link(tree, old_files | more_old_files, {**asked, **other_files}, changed, reported=set(old_files))


def _read_previous(changed: ChangedFiles, paths: Sequence[str]) -> dict[str, CollectedFile]:
    existed = [path for path in dict.fromkeys(paths) if changed.status(path) != "added"]
    options = ReadOptions(variables=changed.previous_variables)
    return {file.path: file for file in read_files(changed.base.read_each(existed), options)}


def _link(tree: Tree, old_files: Files, new_files: Files, changed: ChangedFiles, *, reported: set[str]) -> Lineage:
    olds = {entry.id: entry for file in old_files.values() for entry in file.entries}
    news = [entry for file in new_files.values() for entry in file.entries]
    previous = {}
    for new in news:
        old = olds.get(new.id)
        if old and (old.document.kind == new.document.kind or old.document.value is MISSING):
            previous[new.id] = olds.pop(new.id)
    unavailable = _unavailable(old_files, new_files, changed)
    moved = match_moved(
        [old for old in olds.values() if changed.was_in_scope(old.path)],
        [new for new in news if new.id not in previous and new.path not in unavailable],
    )
    for old, new in moved:
        previous[new.id] = olds.pop(old.id)
    gone = [old for old in olds.values() if old.path in reported and _was_guarded(old, changed)]
    is_obscured = {
        old.id: _is_obscured(old, old_files[old.path], new_files.get(old.path)) or _anchor_remains(tree, old, changed)
        for old in gone
    }
    return Lineage(
        previous=previous,
        removed=[old for old in gone if not is_obscured[old.id]],
        obscured=[old for old in gone if is_obscured[old.id]],
        unavailable={path: reason for path, reason in unavailable.items() if path in reported},
    )


def _was_guarded(old: Entry, changed: ChangedFiles) -> bool:
    """Dropping the pin of an agent that we no longer call breaks no one."""
    is_ended_dependency = old.path in changed.previous_settings.dependencies and (
        old.path not in changed.settings.dependencies
    )
    was_dangling = any(error.kind == "link" for error in old.document.errors)
    return old.is_card and changed.was_in_scope(old.path) and not is_ended_dependency and not was_dangling


def _is_obscured(old: Entry, old_file: CollectedFile, new_file: CollectedFile | None) -> bool:
    if new_file is None:
        return False
    newly_unreadable = set(new_file.reading.unreadable_anchors) - set(old_file.reading.unreadable_anchors)
    # Cards that share a variable's name have longer anchors, such as main.card[Tides]#2.
    variable = re.split(r"[\[#]", old.document.anchor)[0].rpartition(".")[2]
    return bool(new_file.reading.problem) or variable in newly_unreadable


def _anchor_remains(tree: Tree, old: Entry, changed: ChangedFiles) -> bool:
    """`card = load()` has no mark of a card, so the reader passes over it unless it is asked."""
    if not is_source(old.path) or changed.status(old.path) == "deleted":
        return False
    from cardlint.readers.source.read import anchor_remains

    ((_, content),) = tree.read_each([old.path])
    return isinstance(content, bytes) and anchor_remains(old.document.name, content, old.document.anchor)


def _unavailable(old_files: Files, new_files: Files, changed: ChangedFiles) -> dict[str, str]:
    reasons = {}
    without_card = []
    for path, old in old_files.items():
        cause = old.unreadable.cause if old.unreadable else None
        is_listed_by_git = path in changed.changes and not changed.changes[path].was_link
        if cause == "unavailable" or (cause == "missing" and is_listed_by_git):
            reasons[path] = "git cannot give its previous version. In a partial clone, git must reach the remote."
        elif cause is None and all(entry.document.value is MISSING for entry in old.entries):
            has_card_now = path in new_files and bool(new_files[path].cards)
            if has_card_now or has_card_name(path):
                without_card.append(path)
    for path in changed.base.repository.filtered(without_card):
        reasons[path] = (
            "a `filter` attribute in .gitattributes hides its previous version. Take the filter off this file, or "
            "compare two copies with `cardlint diff`."
        )
    return reasons
