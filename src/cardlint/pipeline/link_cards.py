"""Links a fixture to the cards that its calls may belong to."""

import os
from collections.abc import Sequence
from functools import cached_property, partial

from cardlint.config.paths import is_within, repository_root
from cardlint.config.settings import Settings
from cardlint.model.document import ReadOptions
from cardlint.model.guard import peek
from cardlint.model.values import UsageError
from cardlint.pipeline.collect import Entry, read_files, read_given
from cardlint.readers.recognise import might_be_card
from cardlint.readers.registry import is_source
from cardlint.rules.card.check import check_card_document
from cardlint.rules.settings import CardChoices, NamedCard, NearestCard, RuleSettings
from cardlint.workspace.given import Given
from cardlint.workspace.repository import paths_under
from cardlint.workspace.tree import Tree, name_of, read_optional


class CardFinder:
    """Finds cards in a tree, and reads each file at most once."""

    def __init__(self, tree: Tree, settings: Settings, *, given: Sequence[Given] = (), is_strict: bool = True) -> None:
        """With `is_strict`, a card that the user names and that cannot be read is an error of usage."""
        self._tree = tree
        self._settings = settings
        self._given = given
        self._is_strict = is_strict
        self._options = ReadOptions(variables=settings.reading.variables)
        self._top = repository_root(os.getcwd()) or os.getcwd()
        self._entries: dict[str, list[Entry]] = {}
        self._views: dict[tuple[str, str], NamedCard | None] = {}
        self._nearest: dict[str, NearestCard] = {}
        self.paths_by_name: dict[str, str] = {}
        """The file of each card that has been handed out."""

    def choices_for(self, fixture: str) -> CardChoices:
        configured = self._settings.checking.card_by_path.text_for(fixture)
        if configured and not self.asked_for and self._is_broken_card(configured):
            # The card has its own finding, with a line, which an error of usage would keep from being shown.
            unreadable = NearestCard(card=None, problem=f"Its card, {name_of(configured)}, cannot be read")
            return CardChoices(named=(), in_repository=list, nearest=lambda: unreadable)
        return CardChoices(
            named=self.asked_for or (self._named(configured) if configured else ()),
            in_repository=lambda: self._all,
            nearest=partial(self._nearest_to, os.path.dirname(fixture)),
        )

    @cached_property
    def asked_for(self) -> list[NamedCard]:
        """The cards of --card."""
        cards = [card for path in self._settings.checking.cards for card in self._named(path)]
        for given in self._given:
            cards += self._usable(read_given(given, self._options), name=given.name)
        return cards

    def cards_under(self, folder: str) -> list[Entry]:
        """A card and a link to it count once, and so do a card in JSON and its namesake in code."""
        listing = paths_under(folder, self._listing) if is_within(folder, self._top) else self._tree.files_under(folder)
        paths = [path for path in listing if self._settings.reading.reason_to_skip(path) is None]
        self._load([path for path in paths if path not in self._entries])
        distinct: dict[tuple[str, str], Entry] = {}
        for path in paths:
            for entry in self._entries[path]:
                distinct.setdefault((self._tree.identity(path), entry.document.anchor), entry)
        names_in_data = {_agent_name(entry) for entry in distinct.values() if not is_source(entry.path)} - {None}
        return [e for e in distinct.values() if not (is_source(e.path) and _agent_name(e) in names_in_data)]

    @cached_property
    def _listing(self) -> list[str]:
        return sorted(self._tree.files_under(self._top))

    @cached_property
    def _all(self) -> list[NamedCard]:
        return [card for entry in self.cards_under(self._top) if (card := self._view(entry))]

    def _load(self, paths: list[str]) -> None:
        self._entries |= {path: [] for path in paths}
        contents = (
            (path, content)
            for path, content in self._tree.read_each(paths)
            if isinstance(content, bytes) and (is_source(path) or might_be_card(path, content))
        )
        for file in read_files(contents, self._options):
            self._entries[file.path] = file.cards

    def _cards_in(self, path: str) -> list[Entry]:
        if path not in self._entries:
            self._load([path])
        return self._entries[path]

    def _is_broken_card(self, path: str) -> bool:
        entries = self._cards_in(path)
        return bool(entries) and not any(map(self._view, entries))

    def _named(self, path: str) -> list[NamedCard]:
        entries = self._cards_in(path)
        if not entries and self._is_strict and read_optional(self._tree, path) is None:
            raise UsageError(f"{name_of(path)} is named as the card for fixtures, and there is no such file.")
        return self._usable(entries, name=name_of(path))

    def _usable(self, entries: list[Entry], *, name: str) -> list[NamedCard]:
        cards = [card for entry in entries if entry.is_card and (card := self._view(entry))]
        if not cards and self._is_strict:
            raise UsageError(f"{name}, named as the card for fixtures, is not a card that parses. Check it first.")
        return cards

    def _view(self, entry: Entry) -> NamedCard | None:
        if entry.id not in self._views:
            document = entry.document
            card = check_card_document(document, RuleSettings(is_code=document.syntax.is_code)).card
            has_siblings = len(self._entries.get(entry.path, ())) > 1
            name = f"{document.name}#{document.anchor}" if has_siblings else document.name
            self._views[entry.id] = NamedCard(card=card, name=name) if card else None
            self.paths_by_name[name] = entry.path
        return self._views[entry.id]

    def _nearest_to(self, folder: str) -> NearestCard:
        if folder not in self._nearest:
            self._nearest[folder] = self._search_upwards(folder)
        return self._nearest[folder]

    def _search_upwards(self, folder: str) -> NearestCard:
        """A pinned card is someone else's, so it is never the card of a fixture that only lies near it."""
        entries = [entry for entry in self.cards_under(folder) if entry.path not in self._settings.dependencies]
        if len(entries) > 1:
            return NearestCard(card=None, problem=f"There are several cards under {name_of(folder)}/")
        if entries:
            card = self._view(entries[0])
            return NearestCard(
                card=card, problem="" if card else f"Its card, {entries[0].document.name}, cannot be read"
            )
        top = repository_root(folder) or self._top
        if folder != top and is_within(folder, top):
            return self._nearest_to(os.path.dirname(folder))
        return NearestCard(card=None, problem="No card was found for this fixture")


def _agent_name(entry: Entry) -> str | None:
    name = peek(entry.document.value, "name")
    return name if isinstance(name, str) else None
