"""Which of a file's lists and objects an expression may refer to."""

from typing import NamedTuple

from cardlint.model.wording import fold
from cardlint.syntax.code import tree
from cardlint.syntax.code.limits import Budget
from cardlint.syntax.code.names import Names
from cardlint.syntax.code.tree import Call, Choice, Expression, Items, Member, Name, Operation, Parameter, Record

MAX_DEPTH = 50
MAX_WORK = 1_000_000
_ITEM_GETTERS = frozenset({"get", "setdefault", "find", "at", "first", "firstordefault", "single", "last", "getfirst"})


class Target(NamedTuple):
    """The expression that makes a list or an object. With `absent_key`, a member that it does not write."""

    maker: Expression
    absent_key: str | None = None


Targets = dict[Target, None]
"""A set that keeps its order, so that every run gives the same result."""


class Aliases:
    """Traces names, members, arguments and results back to the expressions that make their values."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._known: dict[Expression | tree.Variable, Targets] = {}
        self._depth = 0
        self._budget = Budget(MAX_WORK, reason="has too many names that refer to one another")

    def targets(self, source: Expression | tree.Variable) -> Targets:
        """Everything that an expression or a variable may be. When in doubt, this includes too much."""
        if source not in self._known and self._depth < MAX_DEPTH:
            self._known[source] = {}  # For names that form a circle.
            self._depth += 1
            self._known[source] = self._find(source)
            self._depth -= 1
        found = self._known.get(source, {})
        self._budget.spend(1 + len(found))
        return found

    def _union(self, sources: list[Expression] | list[tree.Variable]) -> Targets:
        return {target: None for source in sources for target in self.targets(source)}

    def _find(self, source: Expression | tree.Variable) -> Targets:
        match source:
            case tree.Variable(values=values) | Parameter(arguments=values):
                return self._union(values)
            case Name() | Member() if variable := self._names.variable(source):
                return self.targets(variable)
            case Member():
                key = tree.constant_text(source.key)
                inside = self._members(self.targets(source.owner), key)
                return inside or self._union(self._names.members_named(key or ""))
            case Choice():
                return self._union([source.if_true, source.if_false])
            case Operation(operator="or" | "??"):
                return self._union([source.left, source.right])
            case Call():
                return {Target(source): None} | self._results(source)
            case Items() | Record() | Operation():
                return {Target(source): None}
        return {}

    def _results(self, call: Call) -> Targets:
        if function := self._names.function(call):
            return self._union(function.returns)
        if not isinstance(call.callee, Member):
            return {}
        method = tree.last_name(call.callee)
        owners = self.targets(call.callee.owner)
        if method.lower() in _ITEM_GETTERS:
            return self._members(owners, tree.constant_text(call.entries[0].value) if call.entries else None)
        found: Targets = {owner: None for owner in owners if isinstance(owner.maker, Record) and owner.maker.is_builder}
        # A method of an object whose class we cannot tell may be any method with that name.
        for variable in self._names.members_named(method):
            for value in variable.values:
                if isinstance(value, tree.Definition):
                    found |= self._union(value.scope.returns)
        return found

    def _members(self, owners: Targets, key: str | None) -> Targets:
        """What the owners hold under a key, or under any key when it is None."""
        found: Targets = {}
        pending = list(owners)
        seen = set(owners)
        for owner in pending:
            if owner.absent_key is not None:
                found[owner] = None
                continue
            held, shared = _contents(owner.maker, key)
            self._budget.spend(1 + len(tree.parts_of(owner.maker)))
            found |= self._union(held)
            if key is not None and not held:
                found[Target(owner.maker, key)] = None
            more = [target for target in self._union(shared) if target not in seen]
            seen.update(more)
            pending += more
        return found


def _contents(maker: Expression, key: str | None) -> tuple[list[Expression], list[Expression]]:
    """The values that a list or an object holds under a key, and the collections whose values it shares."""
    if isinstance(maker, Operation):
        return [], [maker.left, maker.right]
    if not isinstance(maker, Items | Record | Call):
        return [], []
    held, shared = [], []
    for entry in maker.entries:
        if entry.is_spread:
            shared.append(entry.value)
        elif key is None or (entry.name is not None and fold(entry.name) == fold(key)):
            held.append(entry.value)
    if isinstance(maker, Call) and key is None:
        # As in `enumerate(items)` and `items.values()`.
        shared += [entry.value for entry in maker.entries if entry.key is None]
        if isinstance(maker.callee, Member):
            shared.append(maker.callee.owner)
    return held, shared
