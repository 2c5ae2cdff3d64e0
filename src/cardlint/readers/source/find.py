"""Where a program builds cards, and which of them are only parts or copies of others."""

import re
from typing import NamedTuple

from cardlint.model.wording import fold
from cardlint.readers.source import recognise
from cardlint.readers.source.library import CARD, SdkLibrary
from cardlint.readers.source.uses import Uses
from cardlint.spec.table import CURRENT, OLD, table
from cardlint.syntax.code import tree
from cardlint.syntax.code.aliases import Aliases
from cardlint.syntax.code.changes import Change
from cardlint.syntax.code.evaluate import Evaluator
from cardlint.syntax.code.names import Names
from cardlint.syntax.code.tree import Call, Expression, Record, Site
from cardlint.syntax.code.values import Field, ObjectValue, is_empty, known_text

_DECLARED_CARD = re.compile(r"(?:\w+\.)?(?:A2A)?AgentCard(?:\[\])?")


class Candidate(NamedTuple):
    """An object that is the SDK's card, or has a card's shape."""

    site: Site
    value: ObjectValue
    is_sdk_type: bool


class Finder:
    """Looks through the records and calls of one program."""

    def __init__(self, names: Names, aliases: Aliases, evaluator: Evaluator, library: SdkLibrary) -> None:
        self._names = names
        self._aliases = aliases
        self._evaluator = evaluator
        self._library = library
        self._uses = Uses(names, aliases)

    def candidates(self, *, serves_card_path: bool) -> list[Candidate]:
        """In the file's order. With `serves_card_path`, the file mentions the address at which cards are served."""
        found = []
        for site in self._names.program.sites:
            if not self._is_sdk_card(site.expression) and not self._may_be_literal_card(site.expression):
                continue
            value = self._evaluator.evaluate(site.expression)
            if not isinstance(value, ObjectValue):
                continue
            is_sdk_type = self._library.name(value.type) == CARD
            if is_sdk_type:
                value = self._with_named_arguments(value)
            annotation = site.expression.annotation if isinstance(site.expression, Record) else ""
            is_declared_card = _DECLARED_CARD.fullmatch(annotation or value.type.rpartition(".")[2]) is not None
            has_shape = recognise.has_card_shape(value, is_declared_card=is_declared_card)
            if is_sdk_type or (has_shape and (serves_card_path or not recognise.is_snake_case(value))):
                found.append(Candidate(site, value, is_sdk_type))
        return sorted(found, key=lambda candidate: candidate.site.expression.start)

    def _with_named_arguments(self, card: ObjectValue) -> ObjectValue:
        """A card from Java's `new AgentCard(name, description, …)`, with a field for each argument."""
        keys = self._library.card_parameters(card.type, count=len(card.arguments))
        if not keys:
            return card
        written = zip(keys, tree.entries_of(card.place), card.arguments, strict=False)
        fields = {key: Field(entry.value, argument) for key, entry, argument in written}
        return card._replace(fields={**fields, **card.fields}, arguments=())

    def _is_sdk_card(self, expression: Expression) -> bool:
        if isinstance(expression, Call):
            return self._sdk_name(expression.callee) == CARD
        return isinstance(expression, Record) and self._sdk_name(expression.type) == CARD

    def _may_be_literal_card(self, expression: Expression) -> bool:
        if not self._library.package.has_literal_cards or not isinstance(expression, Record):
            return False
        return any(entry.is_spread or fold(entry.name or "") == "name" for entry in expression.entries)

    def cards(self, candidates: list[Candidate]) -> list[Candidate]:
        """The candidates that are cards in their own right, and not blanks, parts of other cards, or copies of them."""
        by_maker = {each.site.expression: each for each in candidates if recognise.says_something(each.value)}
        dropped = set()
        changes: dict[Expression, list[Change]] = {}
        for maker, card in by_maker.items():
            for source in self._uses.spread_sources(maker):
                if source not in by_maker:
                    continue
                if card.is_sdk_type and not by_maker[source].is_sdk_type:
                    dropped.add(source)  # It only holds the arguments of the SDK's card.
                    continue
                is_copy = not any(fold(key) in ("name", "skills") for key in _own_keys(maker))
                if is_copy:
                    dropped.add(maker)
                changes.setdefault(source, []).extend(_completions(by_maker[source].value, maker, is_copy=is_copy))
        values = {maker: card.value for maker, card in by_maker.items()}
        dropped.update(self._uses.made_for_a_client(values))
        for maker, user in self._uses.completed_elsewhere(values):
            changes.setdefault(maker, []).append(Change("complete", user))
        for maker, card in by_maker.items():
            changes.setdefault(maker, []).extend(self._filled_gaps(card.value))
            if _inherits_blank_url(card.value):
                changes[maker].append(Change("set", tree.Opaque("blank"), "url"))
        return [self._changed(card, changes.get(maker)) for maker, card in by_maker.items() if maker not in dropped]

    def _filled_gaps(self, card: ObjectValue) -> list[Change]:
        """A required field is probably not missing when the file sets it on something that we cannot trace."""
        untraced = self._evaluator.changes.untraced_keys
        is_old = recognise.is_old(card)
        versions = [version for version in (CURRENT, OLD) if is_old is None or is_old == (version == OLD)]
        required = dict.fromkeys(key for version in versions for key in table(version).required[CARD])
        written = recognise.members(card)
        gaps = [key for key in required if fold(key) in untraced and fold(key) not in written]
        return [Change("set", untraced[fold(key)], key) for key in gaps]

    def _changed(self, card: Candidate, changes: list[Change] | None) -> Candidate:
        if not changes:
            return card
        return card._replace(value=self._evaluator.containers.changed_object(card.value, changes))

    def unreadable(self, candidates: list[Candidate], cards: list[Candidate]) -> list[Site]:
        """The places that hold a card of which nothing can be read: one that is loaded, converted or blank."""
        sites = [each.site for each in candidates if not recognise.says_something(each.value)]
        for site in self._names.program.sites:
            # As in `AgentCard.model_validate_json(text)`.
            if isinstance(site.expression, Call) and self._sdk_name(site.expression.callee).startswith(CARD + "."):
                sites.append(site)
        readable = {card.site.expression for card in cards}
        for declared, values in self._names.program.declarations:
            if CARD in (self._sdk_name(declared.expression), tree.last_name(declared.expression)):
                makers = {target.maker for value in values for target in self._aliases.targets(value)}
                if values and makers.isdisjoint(readable):
                    sites.append(declared)
        return sites

    def _sdk_name(self, expression: Expression | None) -> str:
        return self._library.name(self._names.path(expression))


def _own_keys(maker: Expression) -> list[str]:
    return [entry.name for entry in tree.entries_of(maker) if entry.name]


def _inherits_blank_url(card: ObjectValue) -> bool:
    """Whether the URL is a blank among shared defaults, which some other file must fill in."""
    url = card.fields.get("url")
    return url is not None and known_text(url.value) == "" and not card.place.start <= url.key.start < card.place.end


def _completions(source: ObjectValue, maker: Expression, *, is_copy: bool) -> list[Change]:
    """What an object that spreads a card does to it. A copy is served in its place; any other may fill its gaps."""
    fields = recognise.members(source)
    keys = _own_keys(maker)
    changed = [key for key in keys if is_copy or fold(key) not in fields or is_empty(fields[fold(key)])]
    entries = tree.entries_of(maker)
    changes = [Change("set", entry.value, entry.name) for entry in entries if entry.name and entry.name in changed]
    if sum(entry.is_spread for entry in entries) > 1:
        changes.append(Change("complete", tree.Opaque("spread")))
    return changes
