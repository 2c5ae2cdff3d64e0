"""The first stage: from paths to documents."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardlint.config.settings import ReadSettings
from cardlint.model.document import NOT_OURS, Document, ReadError, Reading, ReadOptions
from cardlint.model.values import MISSING, UsageError
from cardlint.model.wording import listed
from cardlint.readers.read import read
from cardlint.readers.recognise import has_card_name
from cardlint.readers.registry import is_source
from cardlint.syntax.plain import PlainText
from cardlint.workspace.given import Given
from cardlint.workspace.tree import Tree, Unreadable, name_of

WELL_KNOWN = f"{os.sep}.well-known{os.sep}"
OLD_ADDRESS = f"{WELL_KNOWN}agent.json"


class Entry(NamedTuple):
    """A document, and the path by which the config knows it."""

    path: str
    document: Document
    served_from: str = ""

    @property
    def id(self) -> tuple[str, str]:
        return self.path, self.document.anchor

    @property
    def is_card(self) -> bool:
        return self.document.kind == "card"


class CollectedFile(NamedTuple):
    path: str
    name: str
    reading: Reading = Reading()
    skip_reason: str = NOT_OURS
    """Why the file is skipped, if it has no documents."""
    unreadable: Unreadable | None = None

    @property
    def entries(self) -> list[Entry]:
        return [Entry(path=self.path, document=document) for document in self.reading.documents]

    @property
    def cards(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_card]


def collect(tree: Tree, paths: Iterable[str], settings: ReadSettings) -> Iterator[CollectedFile]:
    """Each of the files in order, read unless the config leaves it out."""
    reasons = {path: settings.reason_to_skip(path) for path in paths}
    wanted = [path for path, reason in reasons.items() if reason is None]
    files = read_files(tree.read_each(wanted), ReadOptions(variables=settings.variables))
    for path, reason in reasons.items():
        yield CollectedFile(path=path, name=name_of(path), skip_reason=reason) if reason else next(files)


def read_files(contents: Iterable[tuple[str, bytes | Unreadable]], options: ReadOptions) -> Iterator[CollectedFile]:
    for path, content in contents:
        name = name_of(path)
        if not isinstance(content, Unreadable):
            reading = read(name, content, options)
            del content  # A large recording must not be held twice while its rules run.
            yield CollectedFile(path=path, name=name, reading=reading, skip_reason=reading.problem or NOT_OURS)
        elif content.cause == "dangling" and (has_card_name(name) or path.endswith(OLD_ADDRESS)):
            yield CollectedFile(path=path, name=name, reading=Reading([_dangling_card(name)]))
        else:
            yield CollectedFile(path=path, name=name, skip_reason=content.sentence, unreadable=content)


def _dangling_card(name: str) -> Document:
    message = "This link leads to no file, so there is no card to serve here. Point it at the card's file."
    return Document(name=name, kind="card", value=MISSING, syntax=PlainText(), errors=[ReadError("link", message, 0)])


def read_given(given: Given, options: ReadOptions) -> list[Entry]:
    """The documents in something that the user says is ours. There is at least one."""
    if given.served_from:
        name, path = "agent-card.json", os.path.abspath("agent-card.json")
        options = options._replace(variables={})  # Clients get a served placeholder as it is.
    else:
        name, path = given.name, os.path.abspath(given.name)
    if not is_source(name):
        options = options._replace(expects="card" if given.served_from else "document")
    reading = read(name, given.data, options)
    if not reading.documents:
        raise UsageError(f"{given.name}: {reading.problem}" if reading.problem else f"{given.name} is {NOT_OURS}.")
    documents = [document for document in reading.documents if given.anchor in ("", document.anchor)]
    if not documents:
        anchors = listed([document.anchor for document in reading.documents], "and")
        raise UsageError(f"{given.name} has no card at {given.anchor}. It has {anchors}.")
    return [
        Entry(path=path, document=document._replace(name=given.name), served_from=given.served_from)
        for document in documents
    ]
