"""The front end for JavaScript and TypeScript."""

import re
from typing import ClassVar

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from cardlint.model.values import MISSING, Json
from cardlint.syntax.code import tree
from cardlint.syntax.code.frontend import FrontEnd, blanked, child_of_type, children, give_type, spread, text_of
from cardlint.syntax.code.strings import unescape
from cardlint.syntax.code.tree import Call, Constant, Entry, Expression, Import, Member, Name, Opaque, Scope


class JavaScript(FrontEnd):
    grammars: ClassVar[dict[str, object]] = {
        **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), tree_sitter_javascript.language()),
        **dict.fromkeys((".ts", ".mts", ".cts"), tree_sitter_typescript.language_typescript()),
        ".tsx": tree_sitter_typescript.language_tsx(),
    }
    constants: ClassVar[dict[str, Json]] = {"true": True, "false": False, "null": None, "undefined": MISSING}
    names = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
    numbers = ("number",)
    wrappers: ClassVar[dict[str, int]] = {
        "parenthesized_expression": -1,
        "non_null_expression": 0,
        "await_expression": 0,
        "type_assertion": -1,
        "computed_property_name": 0,
    }
    blocks = ("statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body")

    on_augmented_assignment_expression = FrontEnd.on_assignment_expression

    def without_new_syntax(self) -> bytes:
        # The grammar does not know `import("x")` inside every kind of type, nor `export type *`.
        source = re.sub(rb"import\([^()\n]{1,300}\)(?=[.>])", lambda match: b"_" * len(match[0]), self.source)
        source = blanked(source, rb"[<,] ?(?P<blank>(?:in out|in|out) )(?=[A-Z])")  # As in `Box<out T>`.
        # It refuses a bare `&` in JSX text. In code, `|` may stand wherever `&` does.
        source = re.sub(rb"(?<=\s)&(?=\s)", b"|", source)
        return source.replace(b"export type *", b"export      *")

    def on_string(self, node: Node) -> Expression:
        holes = [child for child in children(node) if child.type == "template_substitution"]
        parts: list[Expression] = []
        for piece in self.interpolate(node.start_byte + 1, node.end_byte - 1, holes):
            if isinstance(piece, str):
                parts.append(Constant(unescape(piece, letters="ntrbfv")))
            else:
                parts.append(self.read(children(piece)[0]))
        return text_of(parts)

    on_template_string = on_string

    def on_property_identifier(self, node: Node) -> Expression:
        return self.key(node)

    on_private_property_identifier = on_property_identifier

    def on_member_expression(self, node: Node) -> Expression:
        return Member(self.field(node, "object"), self.field(node, "property"))

    def on_subscript_expression(self, node: Node) -> Expression:
        return Member(self.field(node, "object"), self.field(node, "index"))

    def on_meta_property(self, node: Node) -> Expression:
        return Import(self.text(node))

    def on_as_expression(self, node: Node) -> Expression:
        inner, *types = children(node)
        value = self.read(inner)
        for written_type in types:
            give_type(value, self._type(written_type))
        return value

    on_satisfies_expression = on_as_expression

    def _type(self, node: Node | None) -> Expression | None:
        """A type as one name, spelt as it is written."""
        if node is None:
            return None
        written = self.text(node).lstrip(": ")
        if written.startswith("Promise<"):
            written = written.removeprefix("Promise<").removesuffix(">")
        return Name(written, self.scope)

    def on_array(self, node: Node) -> Expression:
        return tree.Items([self._entry(child) for child in children(node)])

    def on_object(self, node: Node) -> Expression:
        return self.site(tree.Record([self._entry(child) for child in children(node)]))

    def _entry(self, node: Node) -> Entry:
        if node.type == "spread_element":
            return spread(self.read(children(node)[0]))
        if node.type == "pair":
            return Entry(self.field(node, "value"), self.field(node, "key"))
        if node.type == "shorthand_property_identifier":
            return Entry(self.read(node), self.key(node))
        if node.type == "method_definition":
            return Entry(self.read(node), self.field(node, "name"))
        return Entry(self.read(node))

    def on_call_expression(self, node: Node) -> Expression:
        callee = self.read(node.child_by_field_name("function") or node.child_by_field_name("constructor"))
        arguments = node.child_by_field_name("arguments")
        if arguments is not None and arguments.type == "template_string":
            return Opaque("tagged template", [callee, self.read(arguments)])
        entries = [self._entry(child) for child in children(arguments)]
        written = self.source[callee.start : min(callee.end, callee.start + 20)]
        if written in (b"require", b"import") and entries and (module := tree.constant_text(entries[0].value)):
            return Import(module)
        if written in (b"Object.freeze", b"Promise.resolve") and entries:
            return entries[0].value
        if written == b"Object.assign" and entries and isinstance(entries[0].value, tree.Record):
            return self.site(tree.Record([spread(entry.value) for entry in entries]))
        return self.site(Call(callee, entries))

    on_new_expression = on_call_expression

    def on_unary_expression(self, node: Node) -> Expression:
        if self.field_text(node, "operator") == "delete":
            return self.assign(self.field(node, "argument"), Opaque("delete"))
        return self.opaque(node)

    def on_assignment_expression(self, node: Node) -> Expression:
        target = node.child_by_field_name("left")
        if target is None or target.type not in ("object_pattern", "array_pattern"):
            return super().on_assignment_expression(node)
        value = self.field(node, "right")
        for name in self.names_in(target):
            self.assign(Name(name, self.scope), tree.any_item(value))
        return value

    def on_variable_declarator(self, node: Node) -> Expression:
        pattern = children(node)[0]
        name = self.text(pattern) if pattern.type == "identifier" else ""
        value = self.read_value(name, node.child_by_field_name("value"), self._type(node.child_by_field_name("type")))
        is_var = node.parent is not None and node.parent.type == "variable_declaration"
        self._bind(pattern, value, self.scope.nearest("function") if is_var else self.scope)
        return value

    def _bind(self, pattern: Node | None, value: Expression, scope: Scope) -> None:
        if pattern is None or pattern.type != "object_pattern":
            is_one_name = pattern is not None and pattern.type in self.names
            for name in self.names_in(pattern):
                scope.bind(name, value if is_one_name else tree.any_item(value))
            return
        for part in children(pattern):
            if part.type == "pair_pattern":
                self._bind(part.child_by_field_name("value"), Member(value, self.field(part, "key")), scope)
            elif part.type == "object_assignment_pattern":
                left = part.child_by_field_name("left")
                self._bind(left, tree.Operation("??", Member(value, self.key(left)), self.field(part, "right")), scope)
            else:
                self._bind(part, Member(value, self.key(part)), scope)

    def on_for_in_statement(self, node: Node) -> Expression:
        item = tree.any_item(self.field(node, "right"))
        self._bind(node.child_by_field_name("left"), item, self.scope)
        return Opaque("for", [item, self.field(node, "body")])

    def on_catch_clause(self, node: Node) -> Expression:
        self._bind(node.child_by_field_name("parameter"), Opaque("error"), self.scope)
        return self.field(node, "body")

    def on_import_statement(self, node: Node) -> Expression:
        module = self.field_text(node, "source")[1:-1].removeprefix("npm:").removeprefix("node:")
        for clause in children(child_of_type(node, "import_clause")):
            if clause.type != "named_imports":
                self._bind(child_of_type(clause, "identifier") or clause, Import(module), self.scope)
                continue
            for specifier in children(clause):
                name = self.field_text(specifier, "name")
                self.scope.bind(self.field_text(specifier, "alias") or name, Import(f"{module}.{name}"))
        return Opaque("import")

    def on_function_declaration(self, node: Node) -> Expression:
        name, outer = self.field_text(node, "name"), self.scope
        with self.inside("function", name) as function:
            single = node.child_by_field_name("parameter")
            for parameter in [single] if single else children(node.child_by_field_name("parameters")):
                self._parameter(parameter)
            self.declare_return_type(self._type(node.child_by_field_name("return_type")))
            body = node.child_by_field_name("body")
            value = self.read(body)
            if body is not None and body.type != "statement_block":
                self.add_return(value)
        definition = tree.Definition(function)
        if node.type.endswith("declaration") or (node.type == "method_definition" and outer.kind == "class"):
            outer.bind(name, definition)
        return definition

    on_function_expression = on_arrow_function = on_method_definition = on_function_declaration
    on_generator_function = on_generator_function_declaration = on_function_declaration

    def _parameter(self, node: Node) -> None:
        pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
        if pattern.type == "identifier":
            self.add_parameter(self.text(pattern))
            return
        whole = tree.Parameter("options")
        self.scope.parameters.append(whole)
        self._bind(pattern, whole, self.scope)

    def on_class_declaration(self, node: Node) -> Expression:
        name = self.field_text(node, "name")
        self.program.base_classes.update(self.names_in(child_of_type(node, "class_heritage")))
        with self.inside("class", name) as members:
            self.field(node, "body")
        definition = tree.Definition(members)
        self.scope.bind(name, definition)
        return definition

    on_class = on_abstract_class_declaration = on_enum_declaration = on_class_declaration

    def on_field_definition(self, node: Node) -> Expression:
        name = self.field_text(node, "name") or self.field_text(node, "property")
        if value := node.child_by_field_name("value"):
            self.scope.bind(name, self.read_value(name, value, self._type(node.child_by_field_name("type"))))
        return Opaque("field")

    on_public_field_definition = on_enum_assignment = on_field_definition

    def on_interface_declaration(self, node: Node) -> Expression:
        return Opaque("type")

    on_type_alias_declaration = on_interface_declaration


FRONT_END = JavaScript
