"""The values of lists and objects: their entries, their spreads, and what other code does to them."""

from collections.abc import Callable, Sequence

from cardlint.model.unknown import Hole, Unknown
from cardlint.model.wording import fold
from cardlint.syntax.code import tree
from cardlint.syntax.code.changes import Change
from cardlint.syntax.code.describe import Describer
from cardlint.syntax.code.tree import Choice, Constant, Entry, Expression
from cardlint.syntax.code.values import Field, ListValue, ObjectValue, Scalar, Unread, Value, is_empty, known_text

MAX_ITEMS = 10_000


class Containers:
    """The part of the evaluator that builds lists and objects."""

    def __init__(self, evaluate: Callable[[Expression], Value], describer: Describer) -> None:
        self._evaluate = evaluate
        self._describer = describer

    def unread(self, expression: Expression, *causes: Expression, guess: Value | None = None) -> Unread:
        return Unread(expression, Unknown(Hole(self._describer.describe(expression, *causes))), guess)

    def list_of(self, place: Expression, entries: Sequence[Entry]) -> Value:
        items: list[Value] = []
        for entry in entries:
            value = self._evaluate(entry.value)
            if not entry.is_spread or isinstance(value, Unread):
                items.append(value)
            elif isinstance(value, ListValue):
                items += value.items
            elif not is_empty(value):
                items.append(self.unread(entry.value))
            if len(items) > MAX_ITEMS:
                return self.unread(place)
        return ListValue(place, items)

    def object_of(self, place: tree.Record | tree.Call, type_path: str) -> Value:
        """A record's value. In a call, a spread cannot replace an argument; elsewhere it replaces what came before."""
        fields: dict[str, Field] = {}
        arguments = []
        rest = None
        for entry in place.entries:
            if entry.is_spread:
                added = self._spread(entry.value)
                if added.rest is not None and isinstance(place, tree.Record) and rest is None:
                    fields = {key: self._doubted(field, entry.value) for key, field in fields.items()}
                fields.update(added.fields)
                rest = added.rest or rest
                type_path = type_path or added.type
            elif entry.key is None:
                arguments.append(self._evaluate(entry.value))
            elif (key := known_text(self._evaluate(entry.key))) is None:
                rest = self._describer.describe(entry.key, entry.value)
            elif (
                key in fields and isinstance(place, tree.Record) and place.is_builder and not place.entries[0].is_spread
            ):
                # The builder may have been used between the two calls, or the method may add to a list.
                fields[key] = self._doubted(fields[key], entry.value)
            else:
                fields[key] = Field(entry.key, self._evaluate(entry.value))
            if len(fields) > MAX_ITEMS:
                return self.unread(place)
        return ObjectValue(place, fields, type=type_path, arguments=arguments, rest=rest)

    def _spread(self, source: Expression) -> ObjectValue:
        """The members that a spread adds."""
        value = self._evaluate(source)
        if isinstance(value, ObjectValue):
            return value
        if isinstance(value, Scalar):
            return ObjectValue(source)
        if isinstance(source, Choice):
            # As in `...(secure ? {security} : {})`, which can only touch the keys that it names.
            branches = [self._spread(branch) for branch in (source.if_true, source.if_false)]
            if all(branch.rest is None for branch in branches):
                fields = {**branches[1].fields, **branches[0].fields}
                return ObjectValue(source, {key: self._doubted(field, source) for key, field in fields.items()})
        return ObjectValue(source, rest=self._describer.describe(source))

    def _doubted(self, field: Field, *causes: Expression) -> Field:
        """A member that other code may replace."""
        name = self._describer.describe(tree.Name(_word(field.key), tree.Scope("module")), field.value.place, *causes)
        return Field(field.key, Unread(field.value.place, Unknown(Hole(name)), field.value))

    def changed(self, value: Value, changes: Sequence[Change]) -> Value:
        """What is still known of a value after changes that may or may not happen."""
        if isinstance(value, ListValue):
            return self._changed_list(value, changes)
        if isinstance(value, ObjectValue):
            return self.changed_object(value, changes)
        return value

    def _changed_list(self, value: ListValue, changes: Sequence[Change]) -> Value:
        if any(change.kind in ("set", "rewrite") for change in changes):
            return self.unread(value.place, *(change.cause for change in changes), guess=value)
        before = [change.cause for change in changes if change.kind == "prepend"]
        after = [change.cause for change in changes if change.kind != "prepend"]
        return ListValue(value.place, [*self._more(value, before), *value.items, *self._more(value, after)])

    def _more(self, value: ListValue, causes: list[Expression]) -> list[Value]:
        if not causes:
            return []
        return [self.unread(tree.Opaque("more", causes).at(value.place.start, value.place.end))]

    def changed_object(self, value: ObjectValue, changes: Sequence[Change]) -> ObjectValue:
        general = [change.cause for change in changes if change.kind != "set"]
        is_rewritten = any(change.kind == "rewrite" for change in changes)
        fields = dict(value.fields)
        all_general = tree.Opaque("changes", general)
        for key, field in value.fields.items():
            if is_rewritten or (general and is_empty(field.value)):
                fields[key] = self._doubted(field, all_general)
        causes: dict[str, list[Expression]] = {}
        written = {fold(key): key for key in fields}
        for change in changes:
            if change.kind == "set":
                causes.setdefault(written.setdefault(fold(change.key), change.key), []).append(change.cause)
        for key, key_causes in causes.items():
            place = Constant(key).at(value.place.start, value.place.end)
            absent = Field(place, Unread(place, Unknown(Hole(key))))
            fields[key] = self._doubted(fields.get(key, absent), *key_causes)
        rest = self._describer.describe(general[0]) if general else value.rest
        return value._replace(fields=fields, arguments=() if is_rewritten else value.arguments, rest=rest)


def _word(key: Expression) -> str:
    """A key as a word that is safe to show."""
    text = tree.constant_text(key) or ""
    return text if text.replace("_", "").isalpha() else "value"
