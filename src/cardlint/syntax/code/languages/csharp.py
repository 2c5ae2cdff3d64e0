"""The front end for C#."""

from typing import ClassVar

import tree_sitter_c_sharp
from tree_sitter import Node

from cardlint.model.values import Json
from cardlint.syntax.code import tree
from cardlint.syntax.code.frontend import FrontEnd, child_of_type, children, give_type, placed, spread, text_of
from cardlint.syntax.code.languages.csharp_text import conditional_children, unescape_text, without_raw_margin
from cardlint.syntax.code.tree import Call, Constant, Entry, Expression, Items, Member, Opaque, Record

_LIST_TYPES = ("List", "Collection", "HashSet")


class CSharp(FrontEnd):
    grammars: ClassVar[dict[str, object]] = {".cs": tree_sitter_c_sharp.language()}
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
        self._declared_types: dict[tuple[tree.Scope, str], Expression | None] = {}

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

    def on_this(self, node: Node) -> Expression:
        return tree.Instance(self.scope.nearest("class"))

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

    def on_assignment_expression(self, node: Node) -> Expression:
        assignment = super().on_assignment_expression(node)
        target, value = tree.parts_of(assignment)
        if self.field_text(node, "operator") == "??=":
            (value,) = tree.parts_of(value)
        give_type(value, self._declared_type(target))
        return assignment

    def _declared_type(self, target: Expression) -> Expression | None:
        """The type of a variable, field or property that the file has declared so far."""
        if isinstance(target, Member) and isinstance(target.owner, tree.Instance):
            return self._declared_types.get((target.owner.scope, tree.last_name(target)))
        if isinstance(target, tree.Name):
            for scope in self.scope.outwards():
                if target.name in scope.variables:
                    return self._declared_types.get((scope, target.name))
        return None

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

    def on_variable_declaration(self, node: Node) -> Expression:
        declared_type = self._type(node.child_by_field_name("type"))
        for declarator in children(node)[1:]:
            pattern, *rest = children(declarator)
            name = self.text(pattern)
            self._declared_types[self.scope, name] = declared_type
            value = self.read_value(name, rest[-1], declared_type) if rest else None
            if pattern.type != "identifier" or node.parent in self._conditional:
                for each in self.names_in(pattern):
                    self.scope.bind(each, Opaque("declaration"))
            elif self.scope.kind == "class" and node.parent is not None:
                self._bind_member(name, value, node.parent)
            else:
                self.scope.bind(name, value or Opaque("nothing"))
        return Opaque("declaration")

    def on_property_declaration(self, node: Node) -> Expression:
        name, written = self.field_text(node, "name"), node.child_by_field_name("value")
        with self.inside("function", name) as getter:
            getter.return_type = self._type(node.child_by_field_name("type"))
            self.field(node, "accessors")
        self._declared_types[self.scope, name] = getter.return_type
        value = self.read_value(name, written, getter.return_type) if written else tree.Parameter(name)
        self._bind_member(name, value, node)
        return Opaque("property")

    def _bind_member(self, name: str, value: Expression | None, declaration: Node) -> None:
        """Record a field or a property. Other files may set one that is not read-only."""
        modifiers = {self.text(child) for child in children(declaration) if child.type == "modifier"}
        if declaration.type == "property_declaration":
            accessors = self.field_text(declaration, "accessors")
            is_fixed = "set" not in accessors and "init" not in accessors and "virtual" not in modifiers
        else:
            is_fixed = bool(modifiers & {"const", "readonly"}) or not modifiers & {"public", "internal", "protected"}
        self.scope.bind(name, value)
        if not is_fixed and not isinstance(value, tree.Parameter):
            self.scope.bind(name, Opaque("field"))

    def on_declaration_expression(self, node: Node) -> Expression:
        """Any construct that gives names to things that we cannot read."""
        for child in children(node):
            if child != node.child_by_field_name("type"):
                for name in self.names_in(child):
                    self.scope.bind(name, Opaque(node.type))
        return Opaque(node.type)

    on_declaration_pattern = on_var_pattern = on_catch_declaration = on_declaration_expression

    def on_from_clause(self, node: Node) -> Expression:
        self.scope.bind(self.text(child_of_type(node, "identifier")), Opaque(node.type))
        return self.opaque(node)

    on_let_clause = on_from_clause

    def on_foreach_statement(self, node: Node) -> Expression:
        item = tree.any_item(self.field(node, "right"))
        for name in self.names_in(node.child_by_field_name("left")):
            self.scope.bind(name, item)
        return Opaque("foreach", [item, self.field(node, "body")])

    def on_using_directive(self, node: Node) -> Expression:
        path = self.text(children(node)[-1]).removeprefix("global::")
        if alias := self.field_text(node, "name"):
            self.scope.bind(alias, tree.Import(path))
        else:
            self.program.wildcard_imports.append(path)
        return Opaque("using")

    def _add_parameters(self, parameters: Node | None) -> None:
        for parameter in children(parameters) or ([parameters] if parameters else []):
            self.add_parameter(self.field_text(parameter, "name") or self.text(parameter))

    def on_method_declaration(self, node: Node) -> Expression:
        name, outer = self.field_text(node, "name"), self.scope
        with self.inside("function", name) as function:
            self._add_parameters(node.child_by_field_name("parameters"))
            self.declare_return_type(
                self._type(node.child_by_field_name("returns") or node.child_by_field_name("type"))
            )
            body = node.child_by_field_name("body")
            value = self.read(body)
            if body is None or body.type != "block":
                self.add_return(value)
        definition = tree.Definition(function)
        if name and node.type != "constructor_declaration":
            outer.bind(name, definition)
        return definition

    on_constructor_declaration = on_local_function_statement = on_method_declaration
    on_lambda_expression = on_anonymous_method_expression = on_method_declaration

    def on_class_declaration(self, node: Node) -> Expression:
        name = self.field_text(node, "name")
        self.program.base_classes.update(self.names_in(child_of_type(node, "base_list")))
        with self.inside("class", name) as members:
            self._add_parameters(child_of_type(node, "parameter_list"))
            self.field(node, "body")
        definition = tree.Definition(members)
        self.scope.bind(name, definition)
        return definition

    on_record_declaration = on_struct_declaration = on_interface_declaration = on_class_declaration


FRONT_END = CSharp
