"""The half of the front end for C# that reads expressions."""

from typing import ClassVar

from tree_sitter import Node

from cardlint.model.values import Json
from cardlint.syntax.code import tree
from cardlint.syntax.code.frontend import FrontEnd, child_of_type, children, give_type, placed, spread, text_of
from cardlint.syntax.code.languages.csharp_text import conditional_children, unescape_text, without_raw_margin
from cardlint.syntax.code.tree import Call, Constant, Entry, Expression, Items, Member, Opaque, Record

_LIST_TYPES = ("List", "Collection", "HashSet")


class CSharpExpressions(FrontEnd):
    constants: ClassVar[dict[str, Json]] = {"null_literal": None}
    names = ("identifier", "implicit_parameter", "predefined_type")
    numbers = ("integer_literal", "real_literal")
    wrappers: ClassVar[dict[str, int]] = {
        **dict.fromkeys(("parenthesized_expression", "nullable_type", "generic_name", "await_expression"), 0),
        **dict.fromkeys(("arrow_expression_clause", "collection_element", "expression_element", "array_type"), 0),
        **dict.fromkeys(("cast_expression", "alias_qualified_name", "implicit_array_creation_expression"), -1),
    }
    blocks = ("block", "for_statement", "foreach_statement", "catch_clause", "switch_section", "query_expression")
    sees_class_members = True

    on_conditional_expression = FrontEnd.on_ternary_expression

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._has_conditions = b"#if" in source
        self._conditional: set[Node] = set()

    def read(self, node: Node | None) -> Expression:
        if node is not None and self._has_conditions:
            self._conditional.update(conditional_children(node))
        expression = super().read(node)
        return placed(Opaque("#if", [expression]), node) if node and node in self._conditional else expression

    def on_boolean_literal(self, node: Node) -> Expression:
        return Constant(self.text(node) == "true")

    def on_string_literal(self, node: Node) -> Expression:
        written = self.text(node)
        prefix = written[: written.index('"')]
        quotes = len(written) - len(written[len(prefix) :].lstrip('"')) - len(prefix)
        is_raw = quotes >= 3 and "@" not in prefix
        quotes = quotes if is_raw else 1
        holes = [child for child in children(node) if child.type == "interpolation"]
        pieces = self.interpolate(node.start_byte + len(prefix) + quotes, node.end_byte - quotes, holes)
        parts: list[Expression] = []
        for piece in without_raw_margin(pieces) if is_raw else pieces:
            if isinstance(piece, Node):
                inside = [self.read(child) for child in children(piece) if child.type != "interpolation_brace"]
                parts.append(inside[0] if len(inside) == 1 else Opaque("format", inside))
            else:
                parts.append(Constant(piece if is_raw else unescape_text(piece, prefix)))
        return text_of(parts)

    on_verbatim_string_literal = on_raw_string_literal = on_interpolated_string_expression = on_string_literal

    def on_member_access_expression(self, node: Node) -> Expression:
        name = children(node)[-1]
        return Member(self.read(node.children[0]), self.key(child_of_type(name, "identifier") or name))

    on_qualified_name = on_member_access_expression

    def on_conditional_access_expression(self, node: Node) -> Expression:
        binding = children(node)[-1]
        return Member(self.field(node, "condition"), self.key(binding.child_by_field_name("name") or binding))

    def on_element_access_expression(self, node: Node) -> Expression:
        return Member(self.field(node, "expression"), self.field(node, "subscript"))

    def on_bracketed_argument_list(self, node: Node) -> Expression:
        entries = self._arguments(node)
        return entries[0].value if len(entries) == 1 else Items(entries)

    on_element_binding_expression = on_bracketed_argument_list

    def on_postfix_unary_expression(self, node: Node) -> Expression:
        return self.read(children(node)[0]) if node.children[-1].type == "!" else self.on_update_expression(node)

    def on_switch_expression(self, node: Node) -> Expression:
        subject, *arms = children(node)
        chosen: Expression = Opaque("switch", [self.read(subject)])
        for arm in arms:
            *tests, result = map(self.read, children(arm))
            chosen = tree.Choice(Opaque("case", tests), result, chosen)
        return chosen

    def _arguments(self, node: Node | None) -> list[Entry]:
        entries = []
        for argument in children(node):
            value = self.read(argument.children[-1] if argument.type == "argument" else argument)
            if any(child.type in ("ref", "out") for child in argument.children):
                self.assign(value, Opaque("ref"))
            name = argument.child_by_field_name("name")
            entries.append(Entry(value, self.key(name) if name else None))
        return entries

    def on_invocation_expression(self, node: Node) -> Expression:
        callee, entries = self.field(node, "function"), self._arguments(node.child_by_field_name("arguments"))
        if tree.last_name(callee) == "nameof" and entries:
            return tree.Text([Constant(tree.last_name(entries[0].value))])
        if tree.last_name(callee) == "FromResult" and entries:
            function = node.child_by_field_name("function")
            give_type(entries[0].value, self._type(function and function.child_by_field_name("name")))
            return entries[0].value
        return self.site(Call(callee, entries))

    def on_collection_expression(self, node: Node) -> Expression:
        entries = []
        for element in children(node):
            inner = child_of_type(element, "spread_element")
            entries.append(spread(self.read(children(inner)[0])) if inner else Entry(self.read(element)))
        return Items(entries)

    def on_array_creation_expression(self, node: Node) -> Expression:
        items = self.read(child_of_type(node, "initializer_expression"))
        give_type(items, self._type(node.child_by_field_name("type")))
        return items

    def on_initializer_expression(self, node: Node) -> Expression:
        entries = self._initializer(node)
        return Record(entries) if any(entry.key for entry in entries) else Items(entries)

    def _initializer(self, node: Node | None) -> list[Entry]:
        entries = [self._initializer_entry(child) for child in children(node)]
        if node is None or not conditional_children(node):
            return entries
        hidden = set(conditional_children(node))
        kept = [entry for entry, child in zip(entries, children(node), strict=True) if child not in hidden]
        return [spread(placed(Opaque("#if"), node)), *kept]

    def _initializer_entry(self, node: Node) -> Entry:
        if node.type == "assignment_expression":
            left = children(node)[0]
            return Entry(self.field(node, "right"), self.key(left) if left.type == "identifier" else self.read(left))
        if node.type == "initializer_expression" and len(children(node)) == 2:
            key, value = map(self.read, children(node))
            return Entry(value, key)
        return Entry(self.read(node))

    def on_object_creation_expression(self, node: Node) -> Expression:
        written_type = node.child_by_field_name("type")
        created = self.read(written_type) if written_type else None
        arguments = self._arguments(child_of_type(node, "argument_list"))
        entries = self._initializer(child_of_type(node, "initializer_expression"))
        copied = [spread(entry.value) for entry in arguments if not isinstance(entry.value, Constant)]
        if tree.last_name(created) in _LIST_TYPES or any(not entry.key and not entry.is_spread for entry in entries):
            items = Items(copied + entries)
            give_type(items, self._type(written_type))
            return items
        if tree.last_name(created) == "Dictionary":
            return Record(copied + entries)
        return self.site(Record(arguments + entries, type=created, takes_declared_type=created is None))

    on_implicit_object_creation_expression = on_object_creation_expression

    def on_with_initializer(self, node: Node) -> Expression:
        key, value = children(node)
        entry = Entry(self.read(value), self.key(key))
        self.assign_on_copy([entry])
        return Record([entry])

    def _type(self, node: Node | None) -> Expression | None:
        """A declared type. For `Task<T>`, `List<T>` and their like it is T, which is what a `new()` inside makes."""
        while arguments := children(child_of_type(node, "type_argument_list")):
            node = arguments[-1]
        return self.read(node) if node else None
