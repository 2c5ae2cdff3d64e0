"""Runs the rules on one document, with the options and the card that belong to it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cardlint.model.findings import Finding
from cardlint.model.values import MISSING, UsageError
from cardlint.pipeline.job import Job
from cardlint.pipeline.settings import Settings
from cardlint.readers.draft import Document
from cardlint.readers.read import read
from cardlint.rules.card.check import check_card
from cardlint.rules.parsing import check_faults
from cardlint.rules.settings import RuleSettings
from cardlint.spec.bundle import SchemaError
from cardlint.spec.card import Card
from cardlint.workspace.files import name_of

if TYPE_CHECKING:
    from cardlint.pipeline.pairing import CardFinder
    from cardlint.rules.traffic.check import Pairing, Traffic


class Checked(NamedTuple):
    """All that the rules say about a document, before the config has its word."""

    document: Document
    options: RuleSettings
    findings: list[Finding]
    card: Card | None = None
    schema_errors: Sequence[SchemaError] = ()
    traffic: "Traffic | None" = None
    card_name: str | None = None


class Checker:
    """`read_card` gives the bytes of a fixture's card: those on disk, or those of the previous version."""

    def __init__(self, job: Job, settings: Settings, read_card: Callable[[str], bytes]) -> None:
        self._job, self._settings, self._read_card = job, settings, read_card
        self._cards: dict[str, Card | None] = {}
        self._finder: CardFinder | None = None

    @property
    def finder(self) -> "CardFinder":
        from cardlint.pipeline.pairing import CardFinder

        self._finder = self._finder or CardFinder(self._job)
        return self._finder

    def reading(self, read_card: Callable[[str], bytes]) -> "Checker":
        """A checker that pairs as this one does, with other versions of the cards."""
        other = Checker(self._job, self._settings, read_card)
        other._finder = self._finder
        return other

    def check(self, document: Document, path: str) -> Checked:
        findings = check_faults(document.faults) if document.faults else []
        if document.kind == "card":
            options = self._settings.for_card(path)
            if document.value is MISSING:
                return Checked(document, options, findings)
            card, found, errors = check_card(document.value, options, document.text)
            return Checked(document, options, findings + found, card, errors)
        from cardlint.rules.traffic.check import Traffic

        options, pairing = self._settings.for_fixture(path), self._pairing(path)
        traffic = Traffic(document, pairing, options)
        name = pairing.name if pairing.card else None
        return Checked(
            document, options, findings + traffic.findings, pairing.card, traffic.shapes.schema_errors, traffic, name
        )

    def card_at(self, path: str) -> Card | None:
        if path not in self._cards:
            document = read(name_of(path), self._read_card(path), is_given=True)
            is_card = document and document.kind == "card" and document.value is not MISSING
            self._cards[path] = check_card(document.value, RuleSettings(), "").card if document and is_card else None
        return self._cards[path]

    def _pairing(self, path: str) -> "Pairing":
        from cardlint.rules.traffic.check import Pairing

        match = self.finder.card_for(path)
        if match.path is None:
            return Pairing(None, problem=match.problem)
        name, card = name_of(match.path), self.card_at(match.path)
        if card is None and not match.is_guess and self._read_card == self._job.files.read:
            raise UsageError(f"{name}, the card for {name_of(path)}, is not a card that parses. Check it first.")
        return Pairing(card, name, match.is_guess, f"Its card, {name}, cannot be read")
