"""Runs the rules on one document, with the settings and the cards that belong to it."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from cardlint.config.settings import Settings
from cardlint.model.findings import Finding
from cardlint.model.guard import known_items, peek
from cardlint.model.masking import hiding
from cardlint.model.secrets import names_a_credential
from cardlint.model.values import Json, Path, UsageError
from cardlint.pipeline.collect import OLD_ADDRESS, WELL_KNOWN, Entry
from cardlint.rules.card.check import check_card_document
from cardlint.rules.settings import RuleSettings
from cardlint.spec.addresses import address
from cardlint.spec.card import Card
from cardlint.spec.schema import SchemaError, own_schema
from cardlint.syntax.json.parse import parse
from cardlint.workspace.given import Given
from cardlint.workspace.tree import Tree, name_of, read_required

if TYPE_CHECKING:
    from cardlint.pipeline.link_cards import CardFinder
    from cardlint.rules.traffic.check import CheckedTraffic
else:  # An annotation in quotes would make NamedTuple start Python's compiler, which takes a millisecond.
    CheckedTraffic = object


class Analysis(NamedTuple):
    """All that the rules say about a document, before the config decides what counts."""

    entry: Entry
    settings: RuleSettings
    findings: list[Finding]
    card: Card | None = None
    """The document as a card, if it is one that can be read."""
    schema_errors: Sequence[SchemaError] = ()
    traffic: CheckedTraffic | None = None
    secret_variables: Sequence[str] = ()
    """The values of the config's [vars] that are named like credentials. They may have been filled in anywhere."""

    @property
    def secrets(self) -> list[str]:
        return [*self.secret_variables, *(finding.secret for finding in self.findings if finding.secret)]

    @property
    def is_signed(self) -> bool:
        return self.card is not None and bool(known_items(peek(self.card.value, "signatures")))


def load_rule_settings(settings: Settings, tree: Tree, *, wants_schema_errors: bool = False) -> RuleSettings:
    """What all the files of a run share. This reads the user's key set and schema."""
    checking = settings.checking
    keys = None
    if checking.jwks:
        from cardlint.rules.card.key_set import KeySet

        keys = KeySet(name_of(checking.jwks), _read_json(tree, checking.jwks))
    return RuleSettings(
        checks_as_0_3=checking.protocol == "0.3",
        schema=own_schema(name_of(checking.schema), _read_json(tree, checking.schema)) if checking.schema else None,
        wants_schema_errors=wants_schema_errors,
        keys=keys,
        require_signature=checking.require_signature,
        clients=checking.asked_clients,
        internal_hosts=checking.internal_hosts,
    )


def _read_json(tree: Tree, path: str) -> Json:
    try:
        value, errors = parse(read_required(tree, path).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{name_of(path)} is not UTF-8. Save it as UTF-8.") from None
    if errors:
        raise UsageError(f"{name_of(path)} is not valid JSON. {errors[0].message}")
    return value


def _is_the_authors(finding: Finding, supplied: Sequence[Path]) -> bool:
    """That a card is 0.x, or cannot serve a client, is worth saying whoever wrote the value."""
    if finding.rule.id == "legacy-card" or finding.rule.layer == "capability":
        return True
    return not any(finding.path[: len(path)] == path for path in supplied)


class Analyser:
    """Analyses the documents of one tree: the current one, or the base's."""

    def __init__(
        self,
        tree: Tree,
        settings: Settings,
        *,
        shared: RuleSettings | None = None,
        given_cards: Sequence[Given] = (),
        is_base: bool = False,
    ) -> None:
        self._tree = tree
        self._settings = settings
        self._given_cards = given_cards
        self._is_base = is_base
        self._secret_variables = [
            value
            for name, value in settings.reading.variables.items()
            if names_a_credential(name.replace("_", "-"), header=True)
        ]
        self.shared = shared or load_rule_settings(settings, tree)

    @cached_property
    def cards(self) -> "CardFinder":
        from cardlint.pipeline.link_cards import CardFinder

        return CardFinder(self._tree, self._settings, given=self._given_cards, is_strict=not self._is_base)

    def analyse(self, entry: Entry) -> Analysis:
        analysis = self._run_rules(entry)
        if self._secret_variables:
            analysis = analysis._replace(secret_variables=self._secret_variables)
        if not analysis.findings or not analysis.secrets:
            return analysis
        # Another rule may have quoted a secret before it was known for one, so its message is made again.
        with hiding(analysis.secrets):
            return self._run_rules(entry)._replace(secret_variables=self._secret_variables)

    def _run_rules(self, entry: Entry) -> Analysis:
        if entry.is_card:
            settings = self._card_settings(entry)
            card, findings, schema_errors = check_card_document(entry.document, settings)
            if entry.document.supplied:
                findings = [finding for finding in findings if _is_the_authors(finding, entry.document.supplied)]
            return Analysis(entry=entry, settings=settings, findings=findings, card=card, schema_errors=schema_errors)
        from cardlint.rules.traffic.check import check_traffic

        settings = self._fixture_settings(entry.path)
        traffic = check_traffic(entry.document, self.cards.choices_for(entry.path), settings)
        return Analysis(
            entry=entry,
            settings=settings,
            findings=traffic.findings,
            schema_errors=traffic.schema_errors,
            traffic=traffic,
        )

    def _file_settings(self, path: str) -> RuleSettings:
        protocol = self._settings.checking.protocol_by_path.text_for(path)
        return self.shared._replace(checks_as_0_3=protocol == "0.3") if protocol else self.shared

    def _card_settings(self, entry: Entry) -> RuleSettings:
        path = entry.path
        settings = self._file_settings(path)
        if dependency := self._settings.dependencies.get(path):
            clients = (dependency.client,) if dependency.client else ()
            return settings._replace(clients=clients, keys=None, require_signature=False, is_someone_elses=True)
        if configured := self._settings.checking.configured_clients:
            named = [client for client, cards in configured if cards is None or path in cards]
            settings = settings._replace(clients=(*settings.clients, *named))
        if entry.document.syntax.is_code:
            return settings._replace(is_code=True)
        if entry.served_from:
            origin = address(entry.served_from)
            is_public = origin is not None and origin.reach not in ("loopback", "wildcard")
            return settings._replace(served_from=entry.served_from, is_published=is_public)
        if WELL_KNOWN in path:
            return settings._replace(is_published=True, is_only_at_old_address=self._is_only_at_old_address(path))
        return settings

    def _is_only_at_old_address(self, path: str) -> bool:
        if not path.endswith(OLD_ADDRESS):
            return False
        ((_, content),) = self._tree.read_each([os.path.join(os.path.dirname(path), "agent-card.json")])
        return not isinstance(content, bytes)

    def _fixture_settings(self, path: str) -> RuleSettings:
        checking = self._settings.checking
        settings = self._file_settings(path)._replace(skill=checking.skill_by_path.text_for(path) or "")
        name = checking.client_by_path.text_for(path)
        return settings._replace(clients=(checking.clients_by_name[name],)) if name else settings
