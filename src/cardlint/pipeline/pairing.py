"""Finds the card that a fixture is checked against."""

import os
from itertools import islice
from typing import NamedTuple

from cardlint.config.find import repository_root, upwards
from cardlint.model.values import UsageError
from cardlint.pipeline.job import Job
from cardlint.readers import recognise
from cardlint.readers.read import read
from cardlint.workspace.files import name_of


class Match(NamedTuple):
    """A card's path, or why there is none."""

    path: str | None
    is_guess: bool = False
    problem: str = ""


class CardFinder:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._by_folder: dict[str, Match] = {}
        self._is_card: dict[str, bool] = {}

    def card_for(self, path: str) -> Match:
        """--card, else the config's, else the only card under the nearest folder above the fixture that has any."""
        named = self._job.card or self._job.config.setting("card", path)
        return Match(named) if named else self._nearest(os.path.dirname(path))

    def _nearest(self, folder: str) -> Match:
        if folder not in self._by_folder:
            cards: dict[str, str] = {}
            for path in filter(self._holds_card, self._job.list_folder(folder)):
                cards.setdefault(os.path.realpath(path), path)  # A card and a link to it are one card.
                if len(cards) > 1:
                    break
            if len(cards) > 1:
                match = Match(None, problem=f"There are several cards under {name_of(folder)}/")
            elif cards:
                match = Match(next(iter(cards.values())), is_guess=True)
            elif parent := _parent(folder):
                match = self._nearest(parent)
            else:
                match = Match(None, problem="No card was found for this fixture")
            self._by_folder[folder] = match
        return self._by_folder[folder]

    def _holds_card(self, path: str) -> bool:
        if path not in self._is_card:
            document = None
            if path.lower().endswith(".json") and not self._job.config.excludes(path):
                try:
                    data = self._job.files.read(path, sample_first=True)
                except UsageError:  # If it matters, checking that file says so.
                    data = b""
                document = read(name_of(path), data) if recognise.might_be_card(path, data) else None
            self._is_card[path] = document is not None and document.kind == "card"
        return self._is_card[path]


def _parent(folder: str) -> str | None:
    """The search ends at the repository's root; outside a repository, at the working directory."""
    is_inside = repository_root(folder) or folder.startswith(os.path.join(os.getcwd(), ""))
    return next(islice(upwards(folder), 1, None), None) if is_inside else None
