"""The small expression tree that every language is turned into, and the scopes that its names live in.

These are plain classes, since defining as many dataclasses would take longer than reading a file does.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Self

from cardlint.model.values import Json


class Expression:
    """`start` and `end` are byte offsets. Two expressions are equal only when they are the same piece of code."""

    start = 0
    end = 0

    def at(self, start: int, end: int) -> Self:
        """This expression, after giving it a place in the file."""
        self.start, self.end = start, end
        return self


class Entry(NamedTuple):
    """An argument, an item of a list or a member of an object. A spread stands for all that its value holds."""

    value: Expression
    key: Expression | None = None
    is_spread: bool = False

    @property
    def name(self) -> str | None:
        """The key, when it is written as plain text."""
        return constant_text(self.key)


class Constant(Expression):
    """A string, number, boolean or null. JavaScript's `undefined` is MISSING."""

    def __init__(self, value: Json) -> None:
        self.value = value


class Text(Expression):
    """A string made of parts, as by interpolation."""

    def __init__(self, parts: list[Expression]) -> None:
        self.parts = parts


class Name(Expression):
    def __init__(self, name: str, scope: "Scope") -> None:
        self.name = name
        self.scope = scope


class FieldName(Constant):
    """A bare word as a key in Go. It names a field of a struct, but in a map it is a variable."""

    def __init__(self, variable: Name) -> None:
        super().__init__(variable.name)
        self.variable = variable


class Member(Expression):
    """`owner.key` or `owner[key]`."""

    def __init__(self, owner: Expression, key: Expression) -> None:
        self.owner = owner
        self.key = key


class Call(Expression):
    is_statement = False
    """Whether the result is thrown away, which suggests that the call is made for what it changes."""

    def __init__(self, callee: Expression, entries: list[Entry]) -> None:
        self.callee = callee
        self.entries = entries


class Items(Expression):
    """A list. With `flattens`, an array as the only entry stands for its items, as in Java's variable arguments."""

    def __init__(self, entries: list[Entry], *, flattens: bool = False) -> None:
        self.entries = entries
        self.flattens = flattens


class Record(Expression):
    """An object, map, struct, constructor call or builder.

    With `takes_declared_type` the type is left to the context, as with C#'s `new()`.
    """

    is_built = False
    """Whether a builder is finished where it is made, and not handed on."""
    annotation = ""
    """The type that a plain object is declared to have, as it is written."""

    def __init__(
        self,
        entries: list[Entry],
        *,
        type: Expression | None = None,
        is_builder: bool = False,
        takes_declared_type: bool = False,
    ) -> None:
        self.entries = entries
        self.type = type
        self.is_builder = is_builder
        self.takes_declared_type = takes_declared_type


class Operation(Expression):
    """`left + right`, `left % right`, or `left or right` however the language spells it."""

    def __init__(self, operator: Literal["+", "%", "or", "??"], left: Expression, right: Expression) -> None:
        self.operator = operator
        self.left = left
        self.right = right


class Choice(Expression):
    def __init__(self, condition: Expression, if_true: Expression, if_false: Expression) -> None:
        self.condition = condition
        self.if_true = if_true
        self.if_false = if_false


class Import(Expression):
    """Something from another file: its module and its name, joined by a dot."""

    def __init__(self, path: str) -> None:
        self.path = path


class Parameter(Expression):
    def __init__(self, name: str) -> None:
        self.name = name
        self.arguments: list[Expression] = []
        """What this file passes for it."""


class Definition(Expression):
    """A function or a class."""

    def __init__(self, scope: "Scope") -> None:
        self.scope = scope


class Instance(Expression):
    """`self` or `this`."""

    def __init__(self, scope: "Scope") -> None:
        self.scope = scope


class Opaque(Expression):
    """Any other code. Its value is unknown, and `label` and `parts` only tell it from other such code."""

    def __init__(self, label: str, parts: list[Expression] | None = None) -> None:
        self.label = label
        self.parts = parts or []


class Variable:
    """A name, with every value that the file gives it."""

    def __init__(self, name: str, visible_from: int) -> None:
        self.name = name
        self.visible_from = visible_from
        self.values: list[Expression] = []


class Scope:
    def __init__(
        self, kind: Literal["module", "class", "function", "block"], parent: "Scope | None" = None, name: str = ""
    ) -> None:
        self.kind = kind
        self.parent = parent
        self.name = name
        self.variables: dict[str, Variable] = {}
        self.outer_names: set[str] = set()
        """The names that Python's `global` and `nonlocal` leave to an outer scope."""
        self.parameters: list[Parameter] = []
        self.returns: list[Expression] = []
        self.return_type: Expression | None = None

    def outwards(self) -> Iterator["Scope"]:
        """This scope and each one around it."""
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def nearest(self, kind: str) -> "Scope":
        """The innermost scope of a kind, or else the module."""
        return next(scope for scope in self.outwards() if scope.kind in (kind, "module"))

    def bind(self, name: str, value: Expression | None, *, visible_from: int = 0) -> None:
        variable = self.variables.setdefault(name, Variable(name, visible_from))
        if value is not None:
            variable.values.append(value)


class Site(NamedTuple):
    """An expression, and the names of the classes, functions and variable that it stands in, outermost first."""

    expression: Expression
    names: tuple[str, ...]


class Declaration(NamedTuple):
    """A variable or a function that declares its type, with what it is given or what it returns."""

    type: Site
    values: list[Expression]


class Program:
    """What a front end found in one file."""

    def __init__(self, *, sees_class_members: bool) -> None:
        self.sees_class_members = sees_class_members
        """Whether a method may use the members of its class by their bare names."""
        self.sites: list[Site] = []
        """Every record and every call."""
        self.declarations: list[Declaration] = []
        self.held_values: list[Site] = []
        """What each variable is given and each function returns."""
        self.assignments: list[tuple[Expression, Expression]] = []
        """The target and the value of each assignment that is not a declaration."""
        self.classes: list[Scope] = []
        self.base_classes: set[str] = set()
        self.wildcard_imports: list[str] = []
        self.json_keys: dict[str, dict[str, str]] = {}
        """For each Go struct that the file defines, the JSON tag of each field."""


def constant_text(expression: Expression | None) -> str | None:
    if isinstance(expression, Constant) and isinstance(expression.value, str):
        return expression.value
    return None


def last_name(expression: Expression | None) -> str:
    """`c` for both `c` and `a.b.c`, and an empty string for anything else."""
    if isinstance(expression, Name):
        return expression.name
    if isinstance(expression, Member):
        return constant_text(expression.key) or ""
    return ""


def any_item(collection: Expression) -> Member:
    """What a loop over a collection gives its variable."""
    return Member(collection, Opaque("item")).at(collection.start, collection.end)


def entries_of(expression: Expression) -> list[Entry]:
    return expression.entries if isinstance(expression, Record | Call | Items) else []


def parts_of(expression: Expression) -> list[Expression]:
    """The expressions directly inside another."""
    match expression:
        case Text(parts=parts) | Opaque(parts=parts):
            return parts
        case Member(owner=first, key=second) | Operation(left=first, right=second):
            return [first, second]
        case Choice():
            return [expression.condition, expression.if_true, expression.if_false]
        case Call(callee=head) | Record(type=head):
            inside = [head, *(part for entry in expression.entries for part in (entry.key, entry.value))]
            return [part for part in inside if part is not None]
        case Items(entries=entries):
            return [entry.value for entry in entries]
    return []
