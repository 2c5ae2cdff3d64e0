"""The front end for Go."""

import re
from typing import ClassVar

import tree_sitter_go
from tree_sitter import Node

from cardlint.model.values import Json
from cardlint.syntax.code import tree
from cardlint.syntax.code.frontend import FrontEnd, blanked, child_of_type, children, placed, spread
from cardlint.syntax.code.strings import unescape
from cardlint.syntax.code.tree import Call, Constant, Entry, Expression, Import, Items, Member, Name, Opaque, Record

_LIST_TYPES = ("slice_type", "array_type", "implicit_length_array_type")
_JSON_MAPS = ("gin.H", "fiber.Map", "echo.Map")
_FILLS_POINTER = re.compile(r"VarP?$|(?i:scan|parse|process|load|bind|read|env|unmarshal|decode|override)")
_JSON_TAG = re.compile(r'json:"([^"]*)"')


class Go(FrontEnd):
    grammars: ClassVar[dict[str, object]] = {".go": tree_sitter_go.language()}
    constants: ClassVar[dict[str, Json]] = {"true": True, "false": False, "nil": None}
    names = ("identifier", "type_identifier", "package_identifier")
    numbers = ("int_literal", "float_literal")
    wrappers: ClassVar[dict[str, int]] = {"parenthesized_expression": 0, "pointer_type": 0, "literal_element": 0}
    blocks = (
        *("block", "if_statement", "for_statement", "expression_switch_statement", "type_switch_statement"),
        *("expression_case", "type_case", "default_case", "communication_case"),
    )

    _element_type: Node | None = None
    """The type of the `{…}` that is about to be read, when that leaves it out."""

    on_inc_statement = on_dec_statement = FrontEnd.on_update_expression

    def without_new_syntax(self) -> bytes:
        # The grammar knows neither a method with type parameters, nor a `new` that takes a value.
        source = blanked(self.source, rb"\nfunc \([^()\n]{1,200}\) \w+(?P<blank>\[[^\n]{1,200}?\](?=\())")
        return re.sub(rb"\bnew\((?![*\[]|(?:map|struct|chan|func|interface)\b)", b"NEW(", source)

    def on_interpreted_string_literal(self, node: Node) -> Expression:
        return Constant(unescape(self.text(node)[1:-1]))

    def on_raw_string_literal(self, node: Node) -> Expression:
        return Constant(self.text(node)[1:-1])

    def on_selector_expression(self, node: Node) -> Expression:
        owner, key = children(node)
        return Member(self.read(owner), self.key(key))

    on_qualified_type = on_selector_expression

    def on_index_expression(self, node: Node) -> Expression:
        return Member(self.field(node, "operand"), self.field(node, "index"))

    def on_unary_expression(self, node: Node) -> Expression:
        operator, operand = self.field_text(node, "operator"), self.field(node, "operand")
        if operator == "*":
            return Record([spread(operand)])  # A copy, which can be changed without changing the original.
        return operand if operator == "&" else Opaque(operator, [operand])

    def on_composite_literal(self, node: Node) -> Expression:
        return placed(self._literal(children(node)[-1], node.child_by_field_name("type")), node)

    def _literal(self, body: Node, written_type: Node | None) -> Expression:
        """A `{…}` of a type. Inside a slice or a map, the type of the elements may be left out."""
        kind = written_type.type if written_type else ""
        element_type = None
        if written_type is not None:
            element_type = written_type.child_by_field_name("value" if kind == "map_type" else "element")
        entries = [self._element(child, element_type, is_map=kind == "map_type") for child in children(body)]
        if kind in _LIST_TYPES or (entries and all(entry.key is None for entry in entries)):
            is_struct = kind == "type_identifier"  # A struct whose values are given in order.
            return Opaque("struct", [entry.value for entry in entries]) if is_struct else Items(entries)
        is_named = written_type is not None and kind != "map_type" and self.text(written_type) not in _JSON_MAPS
        return self.site(Record(entries, type=self.read(written_type) if is_named else None))

    def _element(self, node: Node, element_type: Node | None, *, is_map: bool) -> Entry:
        key = None
        if node.type == "keyed_element":
            key_node, node = children(node)
            key = self.read(key_node)
            if isinstance(key, Name) and not is_map:
                key = placed(tree.FieldName(key), key_node)
        inner = child_of_type(node, "literal_value")
        if inner is None:
            return Entry(self.read(node), key)
        self._element_type = element_type
        return Entry(self.read(inner), key)

    def on_literal_value(self, node: Node) -> Expression:
        return self._literal(node, self._element_type)

    def on_call_expression(self, node: Node) -> Expression:
        callee = self.field(node, "function")
        entries = []
        for argument in children(node.child_by_field_name("arguments")):
            is_spread = argument.type == "variadic_argument"
            value = self.read(children(argument)[0] if is_spread else argument)
            entries.append(Entry(value, is_spread=is_spread))
            may_be_filled = isinstance(value, Member) or _FILLS_POINTER.search(tree.last_name(callee))
            if may_be_filled and self.field_text(argument, "operator") == "&":
                self.assign(value, Opaque("pointer"))
        if isinstance(callee, Name) and callee.name == "append" and entries:
            return Items([spread(entries[0].value), *entries[1:]])
        return self.site(Call(callee, entries))

    def on_return_statement(self, node: Node) -> Expression:
        values = [self.read(child) for child in children(child_of_type(node, "expression_list"))]
        return self.add_return(values[0] if values else Opaque("nothing"))

    def _values(self, targets: list[Node], values: Node | None, declared_type: Node | None = None) -> list[Expression]:
        """The value for each target of a declaration or an assignment."""
        nodes = children(values)
        if len(nodes) != len(targets):
            result = self.read_value(self.text(targets[0]), nodes[0]) if nodes else Opaque("zero")
            return [result] + [Opaque(f"result {index}", [result]) for index in range(1, len(targets))]
        written_type = self.read(declared_type) if declared_type else None
        return [
            self.read_value(self.text(target.child_by_field_name("field") or target), node, written_type)
            for target, node in zip(targets, nodes, strict=True)
        ]

    def _declare(self, target: Node, value: Expression, declaration: Node) -> None:
        visible_from = 0 if self.scope.kind == "module" else declaration.end_byte
        self.scope.bind(self.text(target), value, visible_from=visible_from)

    def on_var_spec(self, node: Node) -> Expression:
        targets = [target for target in node.children_by_field_name("name") if target.is_named]
        values = self._values(targets, node.child_by_field_name("value"), node.child_by_field_name("type"))
        for target, value in zip(targets, values, strict=True):
            # The linker fills in a package's empty string, such as its version.
            is_set_by_linker = (
                node.type == "var_spec" and self.scope.kind == "module" and tree.constant_text(value) == ""
            )
            self._declare(target, Opaque("zero") if is_set_by_linker else value, node)
        return Opaque("declaration", values)

    on_const_spec = on_var_spec

    def on_short_var_declaration(self, node: Node) -> Expression:
        targets = children(node.child_by_field_name("left"))
        values = self._values(targets, node.child_by_field_name("right"))
        for target, value in zip(targets, values, strict=True):
            self._declare(target, value, node)
        return Opaque("declaration", values)

    def on_assignment_statement(self, node: Node) -> Expression:
        targets = children(node.child_by_field_name("left"))
        operator = self.field_text(node, "operator")
        values = self._values(targets, node.child_by_field_name("right"))
        for target, value in zip(targets, values, strict=True):
            if isinstance(value, Items) and value.entries and self._is_spread_of(value.entries[0], target):
                self.site(placed(Call(Member(self.read(target), Constant("append")), value.entries[1:]), node))
            else:
                self.assign(self.read(target), value if operator == "=" else Opaque(operator, [value]))
        return Opaque("assignment", values)

    def _is_spread_of(self, entry: Entry, target: Node) -> bool:
        """Whether this is the `x` of `x = append(x, …)`."""
        return entry.is_spread and self.between(entry.value.start, entry.value.end) == self.text(target)

    def on_range_clause(self, node: Node) -> Expression:
        item = tree.any_item(self.field(node, "right"))
        for target in children(node.child_by_field_name("left")):
            self._declare(target, item, node)
        return item

    on_receive_statement = on_range_clause

    def on_type_switch_statement(self, node: Node) -> Expression:
        for name in self.names_in(node.child_by_field_name("alias")):
            self.scope.bind(name, Opaque("case"))
        return self.opaque(node)

    def on_import_spec(self, node: Node) -> Expression:
        path = self.field_text(node, "path")[1:-1]
        name = self.field_text(node, "name") or path.rpartition("/")[2]
        if name == ".":
            self.program.wildcard_imports.append(path)
        else:
            self.scope.bind(name, Import(path))
        return Opaque("import")

    def on_function_declaration(self, node: Node) -> Expression:
        name, outer = self.field_text(node, "name"), self.scope
        with self.inside("function", name) as function:
            result = node.child_by_field_name("result")
            for declaration in children(node.child_by_field_name("parameters")):
                for parameter in declaration.children_by_field_name("name"):
                    if parameter.is_named:
                        self.add_parameter(self.text(parameter))
            for declaration in children(node.child_by_field_name("receiver")) + children(result):
                for parameter in declaration.children_by_field_name("name"):
                    if parameter.type == "identifier":
                        function.bind(self.text(parameter), tree.Parameter(self.text(parameter)))
            if result is not None:
                first = child_of_type(result, "parameter_declaration")
                self.declare_return_type(self.field(first, "type") if first else self.read(result))
            self.field(node, "body")
        definition = tree.Definition(function)
        if node.type == "function_declaration":
            outer.bind(name, definition)
        return definition

    on_method_declaration = on_func_literal = on_function_declaration

    def on_type_spec(self, node: Node) -> Expression:
        fields = child_of_type(node.child_by_field_name("type"), "field_declaration_list")
        if fields is not None:
            keys = self.program.json_keys.setdefault(self.field_text(node, "name"), {})
            for declaration in children(fields):
                if tag := _JSON_TAG.search(self.field_text(declaration, "tag")):
                    keys[self.field_text(declaration, "name")] = tag[1]
        return Opaque("type")


FRONT_END = Go
