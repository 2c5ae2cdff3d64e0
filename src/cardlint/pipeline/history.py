"""Gives each document its previous version, follows renames, and finds the cards that are gone."""

import os
from collections.abc import Hashable, Iterable, Iterator

from cardlint.diff.change import match
from cardlint.model.values import MISSING, Node, UsageError
from cardlint.pipeline.checker import Checker
from cardlint.pipeline.job import Job, Previous
from cardlint.readers import recognise
from cardlint.readers.draft import Document
from cardlint.readers.read import read
from cardlint.workspace.files import name_of

Entry = tuple[str, Document]


def _quietly(job: Job, path: str) -> bytes:
    """A file that no one asked about: if it cannot be read, that is not this run's concern."""
    try:
        return job.files.read(path, sample_first=True)
    except UsageError:
        return b""


def _in_scope(job: Job, path: str) -> bool:
    inside = any(path == one or path.startswith(os.path.join(one, "")) for one in job.scope)
    return inside and not job.config.excludes(path)


def dependants(job: Job, checker: Checker, documents: dict[str, Document]) -> Iterator[Entry]:
    """The files that a changed card bears on, touched or not: its fixtures, and links to it."""
    cards = {os.path.realpath(path) for path, document in documents.items() if document.kind == "card"}
    for path in [p for folder in job.scope for p in job.list_folder(folder)] if cards else ():
        if path in documents or job.config.excludes(path):
            continue
        data = _quietly(job, path)
        if not recognise.has_marks(data):
            continue
        is_link = os.path.islink(path) and os.path.realpath(path) in cards
        card = None if is_link else checker.finder.card_for(path).path
        if is_link or (card and os.path.realpath(card) in cards):
            document = read(name_of(path), data)
            if document and (is_link or document.kind == "traffic"):
                yield path, document


class History:
    """`earlier` has the previous version of each document that had one, and `gone` the cards with no successor."""

    def __init__(
        self, job: Job, previous: Previous, checker: Checker, documents: dict[str, Document], asked: Iterable[str]
    ) -> None:
        only_new = job.only_new or job.config.only_new
        wanted = [path for path, document in documents.items() if only_new or document.kind == "card"]
        fixtures = [path for path in wanted if documents[path].kind == "traffic"]
        cards = {card for path in fixtures if (card := checker.finder.card_for(path).path)}
        # A file that is still there but is no card any more has lost its card as surely as a deleted one.
        emptied = {path for path in asked if previous.changed.get(path) == "M"}
        deleted = {path for path, status in previous.changed.items() if status == "D" and _in_scope(job, path)}
        lost = sorted(
            p for p in emptied | deleted if (only_new or p.lower().endswith(".json")) and not _is_card(documents.get(p))
        )
        blobs = previous.read({*wanted, *cards, *lost})
        self.checker = checker.reading(lambda path: blobs.get(path, b""))
        self.earlier: dict[str, Entry] = {}
        for path in wanted:
            document = documents[path]
            old = read(document.name, blobs[path], is_given=False) if path in blobs else None
            if old and (old.kind == document.kind or old.value is MISSING):
                self.earlier[path] = path, old
        olds = [(p, old) for p in lost if p in blobs and p not in self.earlier and (old := read(name_of(p), blobs[p]))]
        news = [(path, documents[path]) for path in wanted if path not in self.earlier]
        if any(_is_card(old) for _, old in olds):
            # pre-commit may split its files over several runs, and each run sees every deletion.
            others = (p for p, status in previous.changed.items() if status == "A" and p not in documents)
            news += [(p, new) for p in others if (new := read(name_of(p), _quietly(job, p))) and _is_card(new)]
        for old_entry, (path, _) in match(olds, news, _text, _name, _urls, _skills):
            self.earlier[path] = old_entry
        self.gone = [(path, old) for path, old in olds if _is_card(old) and old.value is not MISSING]


def _is_card(document: Document | None) -> bool:
    return document is not None and document.kind == "card"


def _text(entry: Entry) -> Hashable:
    return entry[1].text.replace("\r\n", "\n")


def _name(entry: Entry) -> Hashable:
    name = Node(entry[1].value, ()).get("name").value
    return name if _is_card(entry[1]) and isinstance(name, str) else None


def _urls(entry: Entry) -> Hashable:
    root = Node(entry[1].value, ())
    urls = [one.get("url").value for one in (*root.get("supportedInterfaces").items(), root)]
    return next((url for url in urls if isinstance(url, str)), None) if _is_card(entry[1]) else None


def _skills(entry: Entry) -> Hashable:
    return frozenset(str(skill.get("id").value) for skill in Node(entry[1].value, ()).get("skills").items()) or None
