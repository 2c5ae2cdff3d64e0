"""The small expression tree that every language is turned into, and the scopes that its names live in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cardlint.model.values import Json


@dataclass(eq=False, repr=False)
class Expression:
    """`start` and `end` are byte offsets. Two expressions are equal only when they are the same piece of code."""

    start: int = field(default=0, kw_only=True)
    end: int = field(default=0, kw_only=True)


class Entry(NamedTuple):
    """An argument, an item of a list or a member of an object. A spread stands for all that its value holds."""

    value: Expression
    key: Expression | None = None
    is_spread: bool = False

    @property
    def name(self) -> str | None:
        """The key, when it is written as plain text."""
        return constant_text(self.key)


@dataclass(eq=False, repr=False)
class Constant(Expression):
    """A string, number, boolean or null. JavaScript's `undefined` is MISSING."""

    value: Json


@dataclass(eq=False, repr=False)
class Text(Expression):
    """A string made of parts, as by interpolation."""

    parts: list[Expression]


@dataclass(eq=False, repr=False)
class Name(Expression):
    name: str
    scope: "Scope"


@dataclass(eq=False, repr=False)
class FieldName(Constant):
    """A bare word as a key in Go. It names a field of a struct, but in a map it is a variable."""

    variable: Name


@dataclass(eq=False, repr=False)
class Member(Expression):
    """`owner.key` or `owner[key]`."""

    owner: Expression
    key: Expression


@dataclass(eq=False, repr=False)
class Call(Expression):
    callee: Expression
    entries: list[Entry]
    is_statement: bool = False
    """Whether the result is thrown away, which suggests that the call is made for what it changes."""


@dataclass(eq=False, repr=False)
class Items(Expression):
    """A list."""

    entries: list[Entry]
    flattens: bool = False
    """Whether an array as the only entry stands for its items, as with Java's variable arguments."""


@dataclass(eq=False, repr=False)
class Record(Expression):
    """An object, map, struct, constructor call or builder."""

    entries: list[Entry]
    type: Expression | None = None
    is_builder: bool = False
    is_built: bool = False
    """Whether a builder is finished where it is made, and not handed on."""
    takes_declared_type: bool = False
    """Whether the type is left to the context, as with C#'s `new()`."""
    annotation: str = ""
    """The type that a plain object is declared to have, as it is written."""


@dataclass(eq=False, repr=False)
class Operation(Expression):
    """`left + right`, `left % right`, or `left or right` however the language spells it."""

    operator: Literal["+", "%", "or", "??"]
    left: Expression
    right: Expression


@dataclass(eq=False, repr=False)
class Choice(Expression):
    condition: Expression
    if_true: Expression
    if_false: Expression


@dataclass(eq=False, repr=False)
class Import(Expression):
    """Something from another file: its module and its name, joined by a dot."""

    path: str


@dataclass(eq=False, repr=False)
class Parameter(Expression):
    name: str
    arguments: list[Expression] = field(default_factory=list)
    """What this file passes for it."""


@dataclass(eq=False, repr=False)
class Definition(Expression):
    """A function or a class."""

    scope: "Scope"


@dataclass(eq=False, repr=False)
class Instance(Expression):
    """`self` or `this`."""

    scope: "Scope"


@dataclass(eq=False, repr=False)
class Opaque(Expression):
    """Any other code. Its value is unknown, and `label` and `parts` only tell it from other such code."""

    label: str
    parts: list[Expression] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Variable:
    """A name, with every value that the file gives it."""

    name: str
    visible_from: int = 0
    values: list[Expression] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Scope:
    kind: Literal["module", "class", "function", "block"]
    parent: "Scope | None" = None
    name: str = ""
    variables: dict[str, Variable] = field(default_factory=dict)
    outer_names: set[str] = field(default_factory=set)
    """The names that Python's `global` and `nonlocal` leave to an outer scope."""
    parameters: list[Parameter] = field(default_factory=list)
    returns: list[Expression] = field(default_factory=list)
    return_type: Expression | None = None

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


@dataclass(eq=False, repr=False)
class Program:
    """What a front end found in one file."""

    sees_class_members: bool
    """Whether a method may use the members of its class by their bare names."""
    sites: list[Site] = field(default_factory=list)
    """Every record and every call."""
    declarations: list[Declaration] = field(default_factory=list)
    assignments: list[tuple[Expression, Expression]] = field(default_factory=list)
    """The target and the value of each assignment that is not a declaration."""
    classes: list[Scope] = field(default_factory=list)
    base_classes: set[str] = field(default_factory=set)
    wildcard_imports: list[str] = field(default_factory=list)
    json_keys: dict[str, dict[str, str]] = field(default_factory=dict)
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
    return Member(collection, Opaque("item"), start=collection.start, end=collection.end)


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
