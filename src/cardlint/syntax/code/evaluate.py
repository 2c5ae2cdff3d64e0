"""The value of an expression, as far as the file alone tells it."""

from collections.abc import Mapping

from cardlint.model.values import MISSING
from cardlint.model.wording import fold
from cardlint.syntax.code import functions, tree
from cardlint.syntax.code.changes import Change, Changes
from cardlint.syntax.code.containers import Containers
from cardlint.syntax.code.describe import Describer
from cardlint.syntax.code.limits import Budget
from cardlint.syntax.code.names import Names, only_value
from cardlint.syntax.code.tree import Call, Entry, Expression, Member, Operation, Record
from cardlint.syntax.code.values import (
    ListValue,
    ObjectValue,
    Scalar,
    Unread,
    Value,
    concatenate,
    is_empty,
    known_text,
    size,
)

MAX_DEPTH = 80
MAX_WORK = 500_000


class Evaluator:
    """Evaluates each expression once. `variables` are the environment variables whose values are known."""

    def __init__(self, names: Names, changes: Changes, variables: Mapping[str, str]) -> None:
        self._names = names
        self.program = names.program
        self.changes = changes
        self.variables = variables
        self.containers = Containers(self.evaluate, Describer(names))
        self._unread = self.containers.unread
        self._budget = Budget(MAX_WORK, reason="builds values that are too large")
        self._values: dict[Expression, Value] = {}
        self._in_progress: set[Expression] = set()

    def evaluate(self, expression: Expression) -> Value:
        if expression in self._values:
            return self._values[expression]
        if expression in self._in_progress or len(self._in_progress) > MAX_DEPTH:
            return self._unread(expression)
        self._in_progress.add(expression)
        value = self._work_out(expression) or self._unread(expression)
        if changes := self.changes.by_maker.get(expression, []) + self._filled_blanks(expression, value):
            value = self.containers.changed(value, changes)
        self._budget.spend(size(value))
        self._in_progress.remove(expression)
        self._values[expression] = value
        return value

    def _filled_blanks(self, expression: Expression, value: Value) -> list[Change]:
        """A blank member is probably filled in when the file sets its key on something that we cannot trace."""
        if not isinstance(value, ObjectValue) or value.place is not expression:
            return []
        untraced = self.changes.untraced_keys
        blanks = [key for key, field in value.fields.items() if is_empty(field.value) and fold(key) in untraced]
        return [Change("set", untraced[fold(key)], key) for key in blanks]

    def _work_out(self, expression: Expression) -> Value | None:
        match expression:
            case tree.Constant():
                return Scalar(expression, expression.value)
            case tree.Text():
                return concatenate(expression, [self._printed(part) for part in expression.parts])
            case tree.Name() | Member() | tree.Import():
                return self._reference(expression)
            case tree.Items():
                return self._list(expression)
            case Record():
                return self._record(expression)
            case Call():
                return self._call(expression)
            case Operation():
                return self._operation(expression)
            case tree.Choice():
                return self._choice(expression)
        return None

    def _printed(self, part: Expression) -> Value:
        """A part of a string. One that languages print in different ways is unknown, and the rest is still known."""
        value = self.evaluate(part)
        return value if concatenate(part, [value]) else self._unread(part)

    def _reference(self, expression: Expression) -> Value | None:
        if variable := self._names.variable(expression):
            bound = only_value(variable)
            if isinstance(bound, tree.Import):
                return self._imported(expression, bound.path)
            if bound is None or isinstance(bound, tree.Parameter | tree.Definition | tree.Instance):
                return None
            value = self.evaluate(bound)
            if self._may_be_overridden(expression, value):
                return self._unread(expression, guess=value)
            if isinstance(value, Unread):
                return value._replace(place=expression)
            return value
        if path := self._names.path(expression):
            return self._imported(expression, path)
        if isinstance(expression, Member):
            return self._member(expression, expression.owner, expression.key)
        return None

    def _imported(self, expression: Expression, path: str) -> Value | None:
        owner, _, name = path.rpartition(".")
        if owner in functions.ENVIRONMENTS:
            return functions.environment_variable(expression, name, self.variables)
        if path in functions.EMPTY_STRINGS:
            return Scalar(expression, "")
        text = self._names.library.constant(path.removesuffix(".value"))
        return None if text is None else Scalar(expression, text)

    def _may_be_overridden(self, reference: Expression, value: Value) -> bool:
        """Whether this is `self.x`, and a subclass seems meant to give it another value."""
        owner = self._names.definition(reference.owner) if isinstance(reference, Member) else None
        if not isinstance(owner, tree.Instance) or isinstance(value, Unread):
            return False
        return is_empty(value) or owner.scope.name in self._names.program.base_classes

    def _member(self, place: Expression, owner: Expression, key: Expression) -> Value | None:
        index = self.evaluate(key)
        name = known_text(index)
        if name is not None and self._names.path(owner) in functions.ENVIRONMENTS:
            return functions.environment_variable(place, name, self.variables)
        holder = self.evaluate(owner)
        if isinstance(holder, ObjectValue) and name is not None and name in holder.fields:
            return holder.fields[name].value
        if isinstance(holder, ListValue) and isinstance(index, Scalar) and type(index.value) is int:
            reached = holder.items[: index.value + 1]
            if len(reached) > index.value and not any(isinstance(item, Unread) for item in reached):
                return reached[-1]
        if isinstance(holder, Scalar) and name == "value":
            return holder  # A member of an enum.
        return None

    def _list(self, items: tree.Items) -> Value:
        if items.flattens and len(items.entries) == 1:
            only = self._names.definition(items.entries[0].value)
            if isinstance(only, tree.Items) and not only.flattens:
                return self.evaluate(items.entries[0].value)
        return self.containers.list_of(items, items.entries)

    def _record(self, record: Record) -> Value | None:
        if record.type is None:
            return self.containers.object_of(record, "")
        path = self._names.path(record.type)
        if self._names.library.is_text_type(path) and record.entries:
            return self.evaluate(record.entries[0].value)
        if not self._names.library.is_type(path) and record.entries and not record.entries[0].key:
            return functions.call_function(record, path, [self.evaluate(entry.value) for entry in record.entries])
        return self.containers.object_of(record, path or tree.last_name(record.type) or "struct")

    def _call(self, call: Call) -> Value | None:
        path = self._names.path(call.callee)
        if self._names.library.is_text_type(path) and call.entries:
            return self.evaluate(call.entries[0].value)
        if self._names.library.is_type(path):
            return self.containers.object_of(call, path)
        if any(entry.is_spread for entry in call.entries):
            return None
        arguments = [self.evaluate(entry.value) for entry in call.entries if entry.key is None]
        keywords = {entry.name: self.evaluate(entry.value) for entry in call.entries if entry.name}
        if len(arguments) == 1 and functions.is_pointer_helper(tree.last_name(call.callee)):
            return arguments[0]
        if function := self._names.function(call):
            return self._result(call, function)
        if self._reads_environment(call, path) and arguments and (name := known_text(arguments[0])):
            value = functions.environment_variable(call, name, self.variables)
            defaults = arguments[1:] or list(keywords.values())
            return (functions.with_default(value, defaults[0]) if defaults else None) or value
        result = functions.call_function(call, path, arguments)
        if result is not None or not isinstance(call.callee, Member):
            return result
        method = tree.last_name(call.callee).lower()
        if method in ("get", "getordefault") and arguments:
            member = self._member(call, call.callee.owner, call.entries[0].value)
            return member or self._unread(call, guess=arguments[1] if len(arguments) > 1 else None)
        owner = self.evaluate(call.callee.owner)
        if method == "build" and isinstance(owner, ObjectValue):
            return owner
        return functions.call_method(call, owner, method, arguments, keywords)

    def _reads_environment(self, call: Call, path: str) -> bool:
        if isinstance(call.callee, Member) and isinstance(call.callee.owner, Call) and not call.callee.owner.entries:
            # Java's System.getenv().getOrDefault(…).
            is_getter = tree.last_name(call.callee).startswith("get")
            return is_getter and self._names.path(call.callee.owner.callee) in functions.ENVIRONMENT_READERS
        return path in functions.ENVIRONMENT_READERS

    def _result(self, call: Call, function: tree.Scope) -> Value | None:
        """What a function returns, when it has no parameters and one `return`. An empty result may be a stub's."""
        if function.parameters or len(function.returns) != 1:
            return None
        value = self.evaluate(function.returns[0])
        if is_empty(value) or self._may_be_overridden(call.callee, value):
            return None
        return value

    def _operation(self, operation: Operation) -> Value | None:
        left, right = self.evaluate(operation.left), self.evaluate(operation.right)
        if operation.operator == "+":
            return self._sum(operation, left, right)
        if operation.operator == "%":
            template = known_text(left)
            arguments = right.items if isinstance(right, ListValue) else [right]
            return None if template is None else functions.format_percent(operation, template, arguments)
        if isinstance(left, Unread):
            return functions.with_default(left, right) or self._unread(operation, guess=right)
        if not isinstance(left, Scalar):
            return None if is_empty(left) else left  # Languages differ on whether an empty list counts as false.
        is_absent = left.value is None or left.value is MISSING
        return right if is_absent or (operation.operator == "or" and not left.value) else left

    def _sum(self, operation: Operation, left: Value, right: Value) -> Value | None:
        if isinstance(left, ListValue) or isinstance(right, ListValue):
            sides = [Entry(operation.left, is_spread=True), Entry(operation.right, is_spread=True)]
            return self.containers.list_of(operation, sides)
        has_number = any(isinstance(side, Scalar) and known_text(side) is None for side in (left, right))
        has_text = any(_is_text(side) for side in (left, right))
        return concatenate(operation, [left, right]) if has_text or not has_number else None

    def _choice(self, choice: tree.Choice) -> Value | None:
        condition = self.evaluate(choice.condition)
        if isinstance(condition, Scalar) and isinstance(condition.value, bool):
            return self.evaluate(choice.if_true if condition.value else choice.if_false)
        return None


def _is_text(value: Value) -> bool:
    return known_text(value) is not None or (isinstance(value, Unread) and len(value.unknown.parts) > 1)
