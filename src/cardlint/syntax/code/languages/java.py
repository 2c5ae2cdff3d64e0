"""The front end for Java. A builder becomes one record, and `List.of` and `Map.of` become literals."""

from typing import ClassVar

import tree_sitter_java
from tree_sitter import Node

from cardlint.model.values import Json
from cardlint.syntax.code import tree
from cardlint.syntax.code.frontend import FrontEnd, child_of_type, children, spread
from cardlint.syntax.code.strings import unescape, without_margin
from cardlint.syntax.code.tree import Call, Constant, Entry, Expression, Items, Member, Name, Opaque, Record

_LIST_MAKERS = ("List.of", "ImmutableList.of", "asList", "singletonList", "emptyList", "newArrayList")
_MAP_MAKERS = ("Map.of", "ImmutableMap.of", "singletonMap", "emptyMap", "Map.entry", "entry")
_LIST_COPIES = ("ArrayList", "LinkedList", "List.copyOf", "unmodifiableList")
_MAP_COPIES = ("HashMap", "LinkedHashMap", "TreeMap", "Map.copyOf", "unmodifiableMap", "ofEntries")


class Java(FrontEnd):
    grammars: ClassVar[dict[str, object]] = {".java": tree_sitter_java.language()}
    constants: ClassVar[dict[str, Json]] = {"true": True, "false": False, "null_literal": None}
    names = ("identifier", "type_identifier")
    numbers = ("decimal_integer_literal", "decimal_floating_point_literal")
    wrappers: ClassVar[dict[str, int]] = {
        "parenthesized_expression": 0,
        "cast_expression": -1,
        "generic_type": 0,
        "array_creation_expression": -1,
    }
    blocks = (
        *("block", "for_statement", "enhanced_for_statement", "catch_clause", "try_with_resources_statement"),
        *("if_statement", "while_statement", "switch_block", "ternary_expression"),
    )
    sees_class_members = True

    def on_string_literal(self, node: Node) -> Expression:
        text = self.text(node)
        body = without_margin(text[3:-3].partition("\n")[2]) if text.startswith('"""') else text[1:-1]
        return Constant(unescape(body, letters="ntrbfs"))

    def on_field_access(self, node: Node) -> Expression:
        parts = children(node)
        return Member(self.read(parts[0]), self.key(parts[-1]))

    on_scoped_type_identifier = on_field_access

    def on_array_access(self, node: Node) -> Expression:
        return Member(self.field(node, "array"), self.field(node, "index"))

    def on_array_initializer(self, node: Node) -> Expression:
        return Items([Entry(self.read(child)) for child in children(node)])

    def _arguments(self, node: Node) -> list[Entry]:
        return [Entry(self.read(child)) for child in children(node.child_by_field_name("arguments"))]

    def on_object_creation_expression(self, node: Node) -> Expression:
        created, arguments = self.field(node, "type"), self._arguments(node)
        if body := child_of_type(node, "class_body"):
            with self.inside("class", ""):
                return Opaque("anonymous class", [created, self.read(body)])
        if isinstance(created, Member) and tree.last_name(created) == "Builder":
            return self._builder(created.owner, arguments)
        return _collection(tree.last_name(created), arguments) or self.site(Record(arguments, type=created))

    def _builder(self, built_type: Expression, originals: list[Entry]) -> Record:
        return self.site(Record([spread(entry.value) for entry in originals], type=built_type, is_builder=True))

    def on_method_invocation(self, node: Node) -> Expression:
        key = self.key(node.child_by_field_name("name"))
        method = tree.constant_text(key) or ""
        owner = self.field(node, "object") if node.child_by_field_name("object") else None
        arguments = self._arguments(node)
        collection = _collection(self._with_class(owner, method), arguments) or _collection(method, arguments)
        if collection is not None:
            return collection
        if owner is None:
            return self.site(Call(Name(method, self.scope).at(key.start, key.end), arguments))
        if method == "builder":
            return self._builder(owner, arguments)
        builder = self._own_builder(owner)
        if builder is None:
            return self.site(Call(Member(owner, key), arguments))
        if arguments:
            value = arguments[0].value if len(arguments) == 1 else Items(arguments).at(key.start, node.end_byte)
            builder.entries.append(Entry(value, key))
        builder.is_built = builder.is_built or method == "build"
        if owner is builder:
            builder.end = node.end_byte
        return owner

    def _with_class(self, owner: Expression | None, method: str) -> str:
        """`List.of`, whether it is written so or `of` has a static import."""
        variable = self.scope.nearest("module").variables.get(method) if owner is None else None
        if variable and variable.values and isinstance(imported := variable.values[0], tree.Import):
            return ".".join(imported.path.split(".")[-2:])
        return f"{tree.last_name(owner)}.{method}"

    def _own_builder(self, owner: Expression) -> Record | None:
        """The builder that a method is certainly called on: in a chain, or in a variable of this very block."""
        if isinstance(owner, Name) and self.scope.kind == "block" and owner.name in self.scope.variables:
            owner = self.scope.variables[owner.name].values[0]
        return owner if isinstance(owner, Record) and owner.is_builder else None

    def on_local_variable_declaration(self, node: Node) -> Expression:
        modifiers = self.text(child_of_type(node, "modifiers"))
        is_field = node.type == "field_declaration"
        # A framework may set a field that has an annotation, and other files may set one that is not a constant.
        is_set_elsewhere = is_field and ("@" in modifiers or not ("final" in modifiers or "static" in modifiers))
        declared_type = self.field(node, "type")
        for declarator in node.children_by_field_name("declarator"):
            name, written = self.field_text(declarator, "name"), declarator.child_by_field_name("value")
            if is_field and written is None and "final" in modifiers:
                self.scope.bind(name, None)
                continue
            value = self.read_value(name, written, declared_type) if written else tree.Parameter(name)
            self.scope.bind(name, value, visible_from=0 if is_field else declarator.end_byte)
            if is_set_elsewhere and written:
                self.scope.bind(name, Opaque("field"))
        return Opaque("declaration")

    on_field_declaration = on_constant_declaration = on_local_variable_declaration

    def on_enhanced_for_statement(self, node: Node) -> Expression:
        item = tree.any_item(self.field(node, "value"))
        self.scope.bind(self.field_text(node, "name"), item)
        return Opaque("for", [item, self.field(node, "body")])

    def on_resource(self, node: Node) -> Expression:
        """Any construct that gives a name to something that we cannot read."""
        if name := node.child_by_field_name("name") or child_of_type(node, "identifier"):
            self.scope.bind(self.text(name), Opaque(node.type))
        return self.opaque(node)

    on_catch_formal_parameter = on_type_pattern = on_record_pattern_component = on_enum_constant = on_resource

    def on_instanceof_expression(self, node: Node) -> Expression:
        self.scope.nearest("function").bind(self.field_text(node, "name"), Opaque(node.type))
        return self.opaque(node)

    def on_import_declaration(self, node: Node) -> Expression:
        path = self.text(children(node)[0])
        if child_of_type(node, "asterisk"):
            self.program.wildcard_imports.append(path)
        else:
            self.scope.bind(path.rpartition(".")[2], tree.Import(path))
        return Opaque("import")

    def _add_parameters(self, node: Node) -> None:
        parameters = node.child_by_field_name("parameters")
        for parameter in [parameters] if parameters and parameters.type == "identifier" else children(parameters):
            named = child_of_type(parameter, "variable_declarator") or parameter
            self.add_parameter(self.field_text(named, "name") or self.text(named))

    def on_method_declaration(self, node: Node) -> Expression:
        name, outer = self.field_text(node, "name"), self.scope
        with self.inside("function", name) as function:
            self._add_parameters(node)
            self.declare_return_type(self.field(node, "type"))
            body = self.field(node, "body")
            if node.type == "lambda_expression":
                self.add_return(body)
        definition = tree.Definition(function)
        if node.type == "method_declaration":
            outer.bind(name + "()", definition)  # A method may have the name of a field.
        return definition

    on_constructor_declaration = on_lambda_expression = on_method_declaration

    def on_class_declaration(self, node: Node) -> Expression:
        name = self.field_text(node, "name")
        self.program.base_classes.update(self.names_in(node.child_by_field_name("superclass")))
        with self.inside("class", name) as members:
            self._add_parameters(node)
            self.field(node, "body")
        definition = tree.Definition(members)
        self.scope.bind(name, definition)
        return definition

    on_interface_declaration = on_enum_declaration = on_record_declaration = on_class_declaration


def _collection(maker: str, arguments: list[Entry]) -> Expression | None:
    """The list or the map that a standard method or constructor makes."""
    values = [entry.value for entry in arguments]
    if maker in _LIST_MAKERS:
        return Items(arguments, flattens=True)
    if maker in _MAP_MAKERS and len(values) % 2 == 0:
        return Record([Entry(value, key) for key, value in zip(values[::2], values[1::2], strict=True)])
    copied = [spread(value) for value in values if not isinstance(value, Constant)]
    if maker in _LIST_COPIES:
        return Items(copied)
    if maker in _MAP_COPIES:
        return Record(copied)
    return None


FRONT_END = Java
