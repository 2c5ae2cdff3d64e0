"""What a program hands its cards to, where that shows that a card is not served as it is written."""

import re
from collections.abc import Iterator, Mapping

from cardlint.readers.source import recognise
from cardlint.syntax.code import tree
from cardlint.syntax.code.aliases import Aliases
from cardlint.syntax.code.changes import only_reads
from cardlint.syntax.code.names import Names
from cardlint.syntax.code.tree import Call, Expression, Member, Record
from cardlint.syntax.code.values import ObjectValue

Cards = Mapping[Expression, ObjectValue]
"""Each card by the expression that makes it."""

_PARTIAL_TYPE = r"\b(?:Partial|Omit|Pick|DeepPartial)<|Options|Config|Input|Overrides"


class Uses:
    """Looks through the calls of one program."""

    def __init__(self, names: Names, aliases: Aliases) -> None:
        self._names = names
        self._aliases = aliases

    def spread_sources(self, maker: Expression) -> list[Expression]:
        """The objects that are spread into another."""
        return self._makers([entry.value for entry in tree.entries_of(maker) if entry.is_spread])

    def made_for_a_client(self, cards: Cards) -> Iterator[Expression]:
        """The cards without skills that a client is made from. They stand for somebody else's agent."""
        without_skills = {maker for maker, card in cards.items() if recognise.has_no_skills(card)}
        if not without_skills:
            return
        for expression, _ in self._names.program.sites:
            if _makes_client(expression):
                given = self._makers([entry.value for entry in tree.entries_of(expression)])
                yield from without_skills.intersection(given)

    def completed_elsewhere(self, cards: Cards) -> Iterator[tuple[Expression, Expression]]:
        """The values that are only a start of a card, each with the cause: its partial type, or a framework."""
        outlines = {maker for maker, card in cards.items() if recognise.is_outline(card)}
        literals = {maker for maker, card in cards.items() if not card.type}
        for expression, _ in self._names.program.sites:
            if expression in cards and _is_declared_partial(expression):
                yield expression, tree.Opaque("partial")
            if not isinstance(expression, Call) or self._names.library.owns(self._names.path(expression.callee)):
                continue
            handed = literals.intersection(self._written_arguments(expression)) if literals else set()
            if outlines and not self._names.function(expression):
                handed |= outlines.intersection(self._options(expression))
            for maker in handed:
                yield maker, expression.callee

    def _written_arguments(self, call: Call) -> Iterator[Expression]:
        """`new Server({card: {…}})` may well fill in defaults, though `response.json({…})` does not."""
        for entry in call.entries:
            if isinstance(entry.value, Record):
                yield from (inner.value for inner in entry.value.entries)
            if not only_reads(call) or tree.last_name(call.callee).endswith("Server"):
                yield entry.value
        if not self._names.function(call):
            yield from self.spread_sources(call)

    def _options(self, call: Call) -> list[Expression]:
        """What a call is given inside an object, as in `app.New(app.Config{Card: *card})`."""
        objects = [each for each in self._makers([entry.value for entry in call.entries]) if isinstance(each, Record)]
        options = self._makers([entry.value for each in objects for entry in each.entries if entry.key])
        return options + [source for option in options for source in self.spread_sources(option)]

    def _makers(self, expressions: list[Expression]) -> list[Expression]:
        targets = [target for expression in expressions for target in self._aliases.targets(expression)]
        return [target.maker for target in targets if target.absent_key is None]


def _is_declared_partial(expression: Expression) -> bool:
    annotation = expression.annotation if isinstance(expression, Record) else ""
    return bool(annotation) and re.search(_PARTIAL_TYPE, annotation) is not None


def _makes_client(expression: Expression) -> bool:
    """As `A2AClient(…)`, `Client.builder(…)`, `a2aclient.NewFromCard(…)` and `client_factory.create(…)` do."""
    made_by = None
    if isinstance(expression, Call):
        made_by = expression.callee
    elif isinstance(expression, Record):
        made_by = expression.type
    name = tree.last_name(made_by).lower()
    if isinstance(made_by, Member) and name.startswith(("new", "create", "connect", "from")):
        name += tree.last_name(made_by.owner).lower()
    return "client" in name
