"""What a name refers to: a variable of this file, or something that is imported."""

from typing import Protocol

from cardlint.syntax.code import tree
from cardlint.syntax.code.tree import Call, Constant, Definition, Expression, Import, Instance, Member, Name, Variable

MAX_STEPS = 20


class Library(Protocol):
    """The imported things whose meaning the caller knows, by their dotted paths."""

    def owns(self, path: str) -> bool:
        """Whether the path is anywhere in the library. Its functions change nothing that they are given."""

    def is_type(self, path: str) -> bool:
        """Whether calling it makes an object of its arguments."""

    def is_text_type(self, path: str) -> bool:
        """Whether it is a type that only wraps a string."""

    def constant(self, path: str) -> str | None:
        """The text that it stands for."""


class Names:
    """Looks up the names of one program."""

    def __init__(self, program: tree.Program, library: Library) -> None:
        self.program = program
        self.library = library
        self._members: dict[str, list[Variable]] = {}

    def record_assignments(self) -> None:
        """Give each variable the values that are assigned to it, and each parameter its arguments. Call this once."""
        for target, value in self.program.assignments:
            if isinstance(target, Member) and (owner := self.class_of(target.owner)) and tree.last_name(target):
                owner.bind(tree.last_name(target), value)
            elif isinstance(target, Name):
                if variable := self.variable(target):
                    variable.values.append(value)
                else:
                    target.scope.nearest("module").bind(target.name, tree.Opaque("global", [value]))
        for members in self.program.classes:
            for name, variable in members.variables.items():
                self._members.setdefault(name, []).append(variable)
        assigned_on_others = {
            tree.last_name(target)
            for target, _ in self.program.assignments
            if isinstance(target, Member) and not self.class_of(target.owner)
        }
        for name in assigned_on_others:
            for variable in self.members_named(name):
                variable.values.append(tree.Opaque("assigned from outside"))
        for site in self.program.sites:
            if isinstance(site.expression, Call):
                self._record_arguments(site.expression)

    def _record_arguments(self, call: Call) -> None:
        if function := self.function(call):
            for index, entry in enumerate(call.entries):
                named = function.variables.get(entry.name or "")
                if named and named.values and isinstance(named.values[0], tree.Parameter):
                    named.values[0].arguments.append(entry.value)
                elif entry.key is None and index < len(function.parameters):
                    function.parameters[index].arguments.append(entry.value)
        elif isinstance(call.callee, Member):
            # As in `items.forEach(item => …)`.
            for entry in call.entries:
                callback = self.definition(entry.value)
                if isinstance(callback, Definition) and callback.scope.parameters:
                    callback.scope.parameters[0].arguments.append(tree.any_item(call.callee.owner))

    def members_named(self, name: str) -> list[Variable]:
        """The members with this name in any class of the file."""
        return self._members.get(name, [])

    def variable(self, expression: Expression, *, suffix: str = "", steps: int = MAX_STEPS) -> Variable | None:
        """The variable that a name or a member of a class refers to."""
        if isinstance(expression, Member):
            owner = self.class_of(expression.owner, steps=steps - 1)
            return owner.variables.get(tree.last_name(expression) + suffix) if owner else None
        if not isinstance(expression, Name):
            return None
        has_left_function = False
        for scope in expression.scope.outwards():
            is_hidden = scope.kind == "class" and has_left_function and not self.program.sees_class_members
            variable = scope.variables.get(expression.name + suffix)
            if variable and not is_hidden and variable.visible_from <= expression.start:
                return variable
            has_left_function = has_left_function or scope.kind == "function"
        return None

    def definition(self, expression: Expression, *, steps: int = MAX_STEPS) -> Expression:
        """The expression behind a name, through variables that have one value."""
        for remaining in range(steps, 0, -1):
            variable = self.variable(expression, steps=remaining // 2)
            value = only_value(variable) if variable else None
            if value is None:
                break
            expression = value
        return expression

    def class_of(self, expression: Expression, *, steps: int = MAX_STEPS) -> tree.Scope | None:
        """The members of a class of this file, when the expression is that class or `self` inside it."""
        found = self.definition(expression, steps=steps)
        return found.scope if isinstance(found, Definition | Instance) and found.scope.kind == "class" else None

    def function(self, call: Call) -> tree.Scope | None:
        """The function of this file that is called."""
        java_method = self.variable(call.callee, suffix="()")
        found = only_value(java_method) if java_method else self.definition(call.callee)
        return found.scope if isinstance(found, Definition) and found.scope.kind == "function" else None

    def path(self, expression: Expression | None) -> str:
        """The dotted path of something imported or built in. It is empty for anything else."""
        keys: list[str] = []
        while expression is not None and len(keys) < MAX_STEPS:
            expression = self.definition(expression)
            if isinstance(expression, Import):
                return ".".join([expression.path, *keys])
            if isinstance(expression, Name) and self.variable(expression) is None:
                return self._from_wildcard(".".join([expression.name, *keys]))
            if not isinstance(expression, Member) or not tree.last_name(expression):
                break
            keys.insert(0, tree.last_name(expression))
            expression = expression.owner
        return ""

    def _from_wildcard(self, name: str) -> str:
        for module in self.program.wildcard_imports[: MAX_STEPS * 5]:
            path = f"{module}.{name}"
            if self.library.is_type(path) or self.library.constant(path) is not None:
                return path
        return name


def only_value(variable: Variable) -> Expression | None:
    """The value of a variable that has one.

    A name that is imported twice has one, and so has an import that falls back on None when a library is missing.
    """
    if len(variable.values) == 1:
        return variable.values[0]
    if len(variable.values) > MAX_STEPS:
        return None
    values = [value for value in variable.values if not (isinstance(value, Constant) and value.value is None)]
    imports = [value for value in values if isinstance(value, Import)]
    if len(imports) == len(values) and len({each.path.partition(".")[0] for each in imports}) == 1:
        return imports[0]
    return None
