"""The front end for C#: its declarations, on top of its expressions."""

from typing import ClassVar

import tree_sitter_c_sharp
from tree_sitter import Node

from cardlint.syntax.code import tree
from cardlint.syntax.code.frontend import child_of_type, children, give_type
from cardlint.syntax.code.languages.csharp_expressions import CSharpExpressions
from cardlint.syntax.code.tree import Expression, Member, Opaque


class CSharp(CSharpExpressions):
    grammars: ClassVar[dict[str, object]] = {".cs": tree_sitter_c_sharp.language()}

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._declared_types: dict[tuple[tree.Scope, str], Expression | None] = {}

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
