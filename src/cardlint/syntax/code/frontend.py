"""What the front ends share: the walk over a tree-sitter tree, and the recording of names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import ClassVar, Literal, TypeVar

from tree_sitter import Node

from cardlint.model.values import Json
from cardlint.syntax.code import tree
from cardlint.syntax.code.tree import Call, Constant, Entry, Expression, Name, Opaque, Record, Scope, Site

MAX_NESTING = 120
_PUNCTUATION = frozenset("()[]{},;\n")
_OPERATORS: dict[str, Literal["+", "%", "or", "??"]] = {"+": "+", "%": "%", "or": "or", "||": "or", "??": "??"}
_Placed = TypeVar("_Placed", bound=Expression)


def children(node: Node | None) -> list[Node]:
    """The named children of a node, without comments and C#'s directives."""
    if node is None:
        return []
    return [child for child in node.named_children if not child.is_extra and not child.type.startswith("preproc_")]


def child_of_type(node: Node | None, *types: str) -> Node | None:
    return next((child for child in children(node) if child.type in types), None)


def placed(expression: _Placed, node: Node) -> _Placed:
    return expression.at(node.start_byte, node.end_byte)


class FrontEnd:
    """Turns one file into a Program. A method `on_<type>` handles nodes of that type; any other node is opaque."""

    grammars: ClassVar[dict[str, object]]
    """The tree-sitter language for each suffix."""
    constants: ClassVar[dict[str, Json]] = {"true": True, "false": False}
    names: ClassVar[tuple[str, ...]] = ("identifier",)
    numbers: ClassVar[tuple[str, ...]] = ()
    wrappers: ClassVar[dict[str, int]] = {"parenthesized_expression": 0}
    """The nodes that have the value of one of their children, with that child's index."""
    blocks: ClassVar[tuple[str, ...]] = ()
    """The nodes that have a scope of their own."""
    sees_class_members: ClassVar[bool] = False

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.program = tree.Program(sees_class_members=self.sees_class_members)
        self.scope = Scope("module")
        self._holders: tuple[str, ...] = ()
        self._depth = 0

    def without_new_syntax(self) -> bytes:
        """The source with syntax that is newer than the grammar put in older words. No byte changes its offset."""
        return self.source

    def read(self, node: Node | None) -> Expression:
        """The expression for a node. The names, calls and assignments inside it are recorded on the way."""
        if node is None:
            return Opaque("nothing")
        if self._depth > MAX_NESTING:
            return placed(Opaque(f"{node.end_byte - node.start_byte} bytes"), node)
        self._depth += 1
        outer = self.scope
        if node.type in self.blocks:
            self.scope = Scope("block", outer)
        expression: Expression = getattr(self, "on_" + node.type, self._read_common)(node)
        self.scope = outer
        self._depth -= 1
        return expression if expression.end else placed(expression, node)

    def _read_common(self, node: Node) -> Expression:
        kind = node.type
        if kind in self.names:
            return Name(self.text(node), self.scope)
        if kind in self.constants:
            return Constant(self.constants[kind])
        if kind in self.wrappers and children(node):
            return self.read(children(node)[self.wrappers[kind]])
        if kind in self.numbers:
            return self._number(self.text(node))
        return self.opaque(node)

    def _number(self, text: str) -> Expression:
        if len(text) > 18 or not text.isascii() or not text.replace(".", "", 1).isdigit():
            return Opaque(text)
        return Constant(float(text) if "." in text else int(text))

    def opaque(self, node: Node) -> Expression:
        if node.child_count == 0:
            return Opaque(self.text(node))
        label = node.type
        parts = []
        for child in node.children:
            if child.is_named and not child.is_extra:
                parts.append(self.read(child))
            elif not child.is_named and child.type not in _PUNCTUATION:
                label += " " + child.type
        return Opaque(label, parts)

    def field(self, node: Node, name: str) -> Expression:
        return self.read(node.child_by_field_name(name))

    def text(self, node: Node | None) -> str:
        return self.between(node.start_byte, node.end_byte) if node else ""

    def field_text(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace").replace("\r\n", "\n")

    def key(self, node: Node | None) -> Expression:
        """A bare word as the key of a member."""
        return placed(Constant(self.text(node)), node) if node else Opaque("nothing")

    def site(self, expression: _Placed) -> _Placed:
        self.program.sites.append(Site(expression, self._holders))
        return expression

    @contextmanager
    def held_by(self, name: str) -> Iterator[None]:
        """While reading what a variable, function or class holds."""
        outer = self._holders
        if name:
            self._holders = (*outer, name)
        yield
        self._holders = outer

    @contextmanager
    def inside(self, kind: Literal["class", "function"], name: str) -> Iterator[Scope]:
        outer = self.scope
        self.scope = Scope(kind, outer, name)
        if kind == "class":
            self.program.classes.append(self.scope)
        with self.held_by(name):
            yield self.scope
        self.scope = outer

    def read_value(self, name: str, node: Node | None, declared_type: Expression | None = None) -> Expression:
        """The value that is given to a variable."""
        with self.held_by(name):
            value = self.read(node)
            self._declare_type(declared_type, [value])
            self.program.held_values.append(Site(value, self._holders))
        give_type(value, declared_type)
        return value

    def declare_return_type(self, declared_type: Expression | None) -> None:
        self.scope.return_type = declared_type
        self._declare_type(declared_type, self.scope.returns)

    def _declare_type(self, declared_type: Expression | None, values: list[Expression]) -> None:
        if declared_type is not None:
            self.program.declarations.append(tree.Declaration(Site(declared_type, self._holders), values))

    def add_parameter(self, name: str) -> None:
        parameter = tree.Parameter(name)
        self.scope.parameters.append(parameter)
        self.scope.bind(name, parameter)

    def add_return(self, value: Expression) -> Expression:
        function = self.scope.nearest("function")
        give_type(value, function.return_type)
        function.returns.append(value)
        self.program.held_values.append(Site(value, self._holders))
        return Opaque("return", [value])

    def assign(self, target: Expression, value: Expression) -> Expression:
        self.program.assignments.append((target, value))
        return Opaque("=", [target, value])

    def assign_on_copy(self, entries: list[Entry]) -> None:
        """Record the members that are replaced while an object is copied."""
        for entry in entries:
            if entry.key is not None:
                self.assign(tree.Member(Opaque("copy"), entry.key), entry.value)

    def names_in(self, pattern: Node | None) -> Iterable[str]:
        """Every name in a pattern that binds several."""
        pending = [pattern] if pattern else []
        while pending:
            node = pending.pop()
            if node.type in self.names:
                yield self.text(node)
            pending += children(node)

    def interpolate(self, start: int, end: int, holes: Iterable[Node]) -> list[str | Node]:
        """The source from `start` to `end`, as the holes and the raw text around them."""
        pieces: list[str | Node] = []
        for hole in holes:
            pieces += [self.between(start, hole.start_byte), hole]
            start = hole.end_byte
        return [*pieces, self.between(start, end)]

    def on_expression_statement(self, node: Node) -> Expression:
        parts = []
        for child in children(node):
            part = self.read(child)
            if isinstance(part, Call) and child.type != "assignment":
                part.is_statement = True
            parts.append(part)
        return Opaque("statement", parts)

    def on_this(self, node: Node) -> Expression:
        return tree.Instance(self.scope.nearest("class"))

    def on_return_statement(self, node: Node) -> Expression:
        return self.add_return(self.read(next(iter(children(node)), None)))

    def on_binary_expression(self, node: Node) -> Expression:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = self.field_text(node, "operator")
        if operator in _OPERATORS:
            return tree.Operation(_OPERATORS[operator], left, right)
        if operator in ("&&", "and"):
            return tree.Choice(left, right, Constant(False))
        return Opaque(operator, [left, right])

    def on_ternary_expression(self, node: Node) -> Expression:
        condition = self.field(node, "condition")
        return tree.Choice(condition, self.field(node, "consequence"), self.field(node, "alternative"))

    def on_assignment_expression(self, node: Node) -> Expression:
        target = self.field(node, "left")
        value = self.read_value(tree.last_name(target), node.child_by_field_name("right"))
        operator = self.field_text(node, "operator")
        if operator not in ("", "="):
            value = Opaque(operator, [value])
        return self.assign(target, value)

    def on_update_expression(self, node: Node) -> Expression:
        return self.assign(self.read(children(node)[0]), Opaque("++"))


def blanked(source: bytes, pattern: bytes) -> bytes:
    """The source with spaces in place of the group `blank` at the end of each match."""
    return re.sub(pattern, lambda match: match[0].removesuffix(match["blank"]).ljust(len(match[0])), source)


def text_of(parts: list[Expression]) -> Expression:
    """A string literal with these parts."""
    return parts[0] if len(parts) == 1 and isinstance(parts[0], Constant) else tree.Text(parts)


def spread(value: Expression) -> Entry:
    return Entry(value, is_spread=True)


def give_type(value: Expression, declared_type: Expression | None) -> None:
    """Hand a declared type to the records that leave their type to the context."""
    if declared_type is None:
        return
    if isinstance(value, Record) and value.takes_declared_type:
        value.type = value.type or declared_type
    elif isinstance(value, Record) and value.type is None and isinstance(declared_type, Name):
        value.annotation = value.annotation or declared_type.name
    elif isinstance(value, tree.Choice | tree.Operation | tree.Items):
        for part in tree.parts_of(value):
            give_type(part, declared_type)
