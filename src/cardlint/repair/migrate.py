"""Migrates the text of one JSON card."""

from typing import NamedTuple

from cardlint.model.document import Document, ReadOptions
from cardlint.model.findings import Edit, Finding
from cardlint.model.values import same
from cardlint.readers.read import read
from cardlint.repair.fix import edited, fix
from cardlint.repair.upgrade import CannotMigrate, Target, upgrade
from cardlint.rules.card.check import check_card
from cardlint.rules.card.interfaces import BINDING_SPELLING
from cardlint.rules.settings import RuleSettings
from cardlint.rules.shape.keys import CAMEL_CASE
from cardlint.rules.shape.values import WRONG_TYPE

AS_WRITTEN = ReadOptions(keeps_placeholders=True, expects="document")
"""How a card is read for migration: a placeholder is copied like any other text."""

_SPELLING_RULES = (CAMEL_CASE, BINDING_SPELLING, WRONG_TYPE)
"""Their fixes are made before a migration, which needs camelCase keys, and after it, for what it brought into view."""


class Migration(NamedTuple):
    document: Document
    notes: list[str]
    """What was assumed, and what was removed."""


def migrate(document: Document, *, target: Target, drop_signatures: bool) -> Migration:
    """`document` is a card that parses, read with AS_WRITTEN. Raises CannotMigrate."""

    def reread(text: str) -> Document | None:
        return next(iter(read(document.name, text.encode(), AS_WRITTEN).documents), None)

    respelt, _ = fix(document, reread=reread, check=_misspellings)
    if any(finding.rule is CAMEL_CASE for finding in _misspellings(respelt)):
        raise CannotMigrate("It spells one key in two ways, with two values. Keep one: `cardlint check` says where.")
    card, notes = upgrade(respelt.value, target)
    if card is respelt.value or same(card, document.value):
        return Migration(document, notes)
    if card.get("signatures"):
        if not drop_signatures:
            raise CannotMigrate("It is signed, and a change voids that. Pass --drop-signatures, then sign it again.")
        del card["signatures"]
        notes.append("Removed the signatures. Sign the card again.")
    migrated = edited(respelt, [Edit("set", (), card)], reread)
    if migrated is None or not same(migrated.value, card):
        raise CannotMigrate("The result would not read as a card. Fix what `cardlint check` reports first.")
    migrated, _ = fix(migrated, reread=reread, check=_misspellings)
    return Migration(migrated, notes)


def _misspellings(document: Document) -> list[Finding]:
    findings = check_card(document.value, RuleSettings()).findings
    return [finding for finding in findings if finding.rule in _SPELLING_RULES]
