"""The front end for Python."""

import re
from typing import ClassVar

import tree_sitter_python
from tree_sitter import Node

from cardlint.model.values import Json
from cardlint.syntax.code import tree
from cardlint.syntax.code.frontend import FrontEnd, blanked, child_of_type, children, placed, spread, text_of
from cardlint.syntax.code.strings import unescape
from cardlint.syntax.code.tree import Call, Constant, Entry, Expression, Import, Member, Name, Opaque, Scope

_SPLATS = ("list_splat", "dictionary_splat")
_VALIDATORS = ("model_validate", "parse_obj")
_PLAIN_DECORATORS = ("staticmethod", "classmethod", "cache", "lru_cache")


class Python(FrontEnd):
    grammars: ClassVar[dict[str, object]] = {".py": tree_sitter_python.language()}
    constants: ClassVar[dict[str, Json]] = {"true": True, "false": False, "none": None}
    numbers = ("integer", "float")
    wrappers: ClassVar[dict[str, int]] = {"parenthesized_expression": 0, "type": 0, "await": 0}

    on_boolean_operator = FrontEnd.on_binary_expression

    def without_new_syntax(self) -> bytes:
        # Since Python 3.13, a type parameter may have a default.
        return blanked(self.source, rb"\b(?:type|def|class) \w+(?P<blank>\[[^\n]{1,200}?\](?= ?[=(:]))")

    def on_binary_operator(self, node: Node) -> Expression:
        operation = self.on_binary_expression(node)
        is_union = isinstance(operation, Opaque) and operation.label == "|"
        if is_union and any(isinstance(side, tree.Record) for side in tree.parts_of(operation)):
            return self.site(tree.Record([spread(side) for side in tree.parts_of(operation)]))
        return operation

    def on_string(self, node: Node) -> Expression:
        opening, *inside, closing = children(node)
        prefix = self.text(opening).lower()
        holes = [child for child in inside if child.type == "interpolation"]
        parts: list[Expression] = []
        for piece in self.interpolate(opening.end_byte, node.end_byte - len(prefix.lstrip("bfrtu")), holes):
            if isinstance(piece, Node):
                is_plain = piece.child_count == 3  # No conversion, format or `=`.
                parts.append(self.field(piece, "expression") if is_plain else placed(self.opaque(piece), piece))
                continue
            text = piece.replace("{{", "{").replace("}}", "}") if "f" in prefix else piece
            parts.append(Constant(text if "r" in prefix else unescape(text, keeps_unknown=True)))
        if "b" in prefix or "t" in prefix or closing.is_missing:
            return Opaque(prefix, parts)
        return text_of(parts)

    def on_concatenated_string(self, node: Node) -> Expression:
        return tree.Text([self.read(child) for child in children(node)])

    def on_attribute(self, node: Node) -> Expression:
        return Member(self.field(node, "object"), self.key(node.child_by_field_name("attribute")))

    def on_subscript(self, node: Node) -> Expression:
        return Member(self.field(node, "value"), self.field(node, "subscript"))

    def on_conditional_expression(self, node: Node) -> Expression:
        if_true, condition, if_false = map(self.read, children(node))
        return tree.Choice(condition, if_true, if_false)

    def on_list(self, node: Node) -> Expression:
        return tree.Items([self._entry(child) for child in children(node)])

    on_tuple = on_expression_list = on_list

    def on_dictionary(self, node: Node) -> Expression:
        return self.site(tree.Record([self._entry(child) for child in children(node)]))

    def _entry(self, node: Node) -> Entry:
        if node.type in _SPLATS:
            return spread(self.read(children(node)[0]))
        if node.type == "keyword_argument":
            return Entry(self.field(node, "value"), self.key(node.child_by_field_name("name")))
        if node.type == "pair":
            return Entry(self.field(node, "value"), self.field(node, "key"))
        return Entry(self.read(node))

    def on_call(self, node: Node) -> Expression:
        callee = self.field(node, "function")
        arguments = node.child_by_field_name("arguments")
        if arguments is None or arguments.type != "argument_list":
            return self.site(Call(callee, [Entry(self.read(arguments))]))
        entries = [self._entry(child) for child in children(arguments)]
        name = tree.last_name(callee)
        if isinstance(callee, Name) and name == "dict":
            return self.site(tree.Record([entry if entry.key else spread(entry.value) for entry in entries]))
        if name in ("model_copy", "copy") and entries and isinstance(update := entries[0].value, tree.Record):
            self.assign_on_copy(update.entries)
        # pydantic and protobuf each have a way to say `Type(**data)`.
        if isinstance(callee, Member) and name in _VALIDATORS and entries:
            return self.site(Call(callee.owner, [spread(entries[0].value)]))
        if name == "ParseDict" and len(entries) > 1 and isinstance(message := entries[1].value, Call):
            message.entries.append(spread(entries[0].value))
            return placed(message, node)
        return self.site(Call(callee, entries))

    def on_list_comprehension(self, node: Node) -> Expression:
        self.scope = Scope("block", self.scope)
        return self.opaque(node)

    on_set_comprehension = on_dictionary_comprehension = on_generator_expression = on_list_comprehension

    def on_for_statement(self, node: Node) -> Expression:
        target, collection, *rest = children(node)
        item = tree.any_item(self.read(collection))
        self._bind(target, item)
        return Opaque("for", [item, *map(self.read, rest)])

    on_for_in_clause = on_for_statement

    def on_assignment(self, node: Node) -> Expression:
        target, right = children(node)[0], node.child_by_field_name("right")
        annotation = node.child_by_field_name("type")
        if right is None:
            return Opaque("annotation")
        name = self.text(target.child_by_field_name("attribute") or target)
        declared_type = self.read(annotation) if annotation else None
        value = self.read_value(name if name.isidentifier() else "", right, declared_type)
        self._bind(target, value)
        if annotation and self.scope.kind == "class" and self._is_model_field(node):
            self._bind(target, Opaque("field"))
        return value

    def _is_model_field(self, assignment: Node) -> bool:
        """Whether an annotated attribute is only a default, as in a dataclass or a pydantic model."""
        if any(word in self.field_text(assignment, "type") for word in ("ClassVar", "Final")):
            return False
        owner: Node | None = assignment
        while owner is not None and owner.type != "class_definition":
            owner = owner.parent
        if owner is None or owner.parent is None:
            return False
        bases = self.field_text(owner, "superclasses")
        return owner.parent.type == "decorated_definition" or any(word in bases for word in ("Model", "Settings"))

    def on_augmented_assignment(self, node: Node) -> Expression:
        target, value = self.field(node, "left"), self.field(node, "right")
        # On a list, += changes it for every name that it has.
        self.site(placed(Call(Member(target, Constant("extend")), [Entry(value)]), node))
        return self.assign(target, Opaque(self.field_text(node, "operator"), [value]))

    def on_named_expression(self, node: Node) -> Expression:
        name = self.field_text(node, "name")
        value = self.read_value(name, node.child_by_field_name("value"))
        self.scope.nearest("function").bind(name, value)
        return value

    def on_delete_statement(self, node: Node) -> Expression:
        self._bind(children(node)[0], Opaque("del"))
        return Opaque("del")

    def on_as_pattern_target(self, node: Node) -> Expression:
        for name in self.names_in(node):
            self.scope.bind(name, Opaque("as"))
        return Opaque("as")

    def on_case_pattern(self, node: Node) -> Expression:
        # A name before a bracket or beside a dot is a class or a constant. Any other takes a value.
        for name in re.findall(r"(?<![\w.])\w+(?![\w.(])", self.text(node)):
            self.scope.bind(name, Opaque("case"))
        return Opaque("case")

    def _bind(self, target: Node, value: Expression) -> None:
        if target.type in ("attribute", "subscript") or self.text(target) in self.scope.outer_names:
            self.assign(self.read(target), value)
        elif target.type == "identifier":
            self.scope.bind(self.text(target), value)
        elif isinstance(value, tree.Items) and _unpacks_evenly(target, value):
            for part, entry in zip(children(target), value.entries, strict=True):
                self._bind(part, entry.value)
        else:
            for part in children(target):
                self._bind(part, tree.any_item(value))

    def on_global_statement(self, node: Node) -> Expression:
        if self.scope.kind != "module":
            self.scope.outer_names.update(self.names_in(node))
        return Opaque("global")

    on_nonlocal_statement = on_global_statement

    def on_import_statement(self, node: Node) -> Expression:
        module = self.field_text(node, "module_name")
        if child_of_type(node, "wildcard_import"):
            self.program.wildcard_imports.append(module)
        for imported in node.children_by_field_name("name"):
            alias = self.field_text(imported, "alias")
            name = self.field_text(imported, "name") if alias else self.text(imported)
            if not module and not alias:
                name = name.partition(".")[0]
            self.scope.bind(alias or name, Import(f"{module}.{name}" if module else name))
        return Opaque("import")

    on_import_from_statement = on_import_statement

    def on_function_definition(self, node: Node) -> Expression:
        name, outer = self.field_text(node, "name"), self.scope
        with self.inside("function", name) as function:
            for index, parameter in enumerate(children(node.child_by_field_name("parameters"))):
                parameter_name = self.field_text(parameter, "name") or self.text(parameter).partition(":")[0]
                if index == 0 and outer.kind == "class" and parameter_name in ("self", "cls"):
                    function.bind(parameter_name, tree.Instance(outer))
                else:
                    self.add_parameter(parameter_name.strip("* "))
            if return_type := node.child_by_field_name("return_type"):
                self.declare_return_type(self.read(return_type))
            body = self.field(node, "body")
            if node.type == "lambda":
                self.add_return(body)
        definition = tree.Definition(function)
        if name:
            outer.bind(name, definition)
        return definition

    on_lambda = on_function_definition

    def on_decorated_definition(self, node: Node) -> Expression:
        *decorators, definition = map(self.read, children(node))
        if isinstance(definition, tree.Definition) and definition.scope.kind == "function":
            # A decorator may change what a function returns.
            definition.scope.returns += [each for each in decorators if tree.last_name(each) not in _PLAIN_DECORATORS]
        return definition

    def on_decorator(self, node: Node) -> Expression:
        decorator = self.read(children(node)[0])
        return decorator.callee if isinstance(decorator, Call) else decorator

    def on_class_definition(self, node: Node) -> Expression:
        name = self.field_text(node, "name")
        self.program.base_classes.update(self.names_in(node.child_by_field_name("superclasses")))
        with self.inside("class", name) as members:
            self.field(node, "body")
        definition = tree.Definition(members)
        self.scope.bind(name, definition)
        return definition


def _unpacks_evenly(target: Node, value: tree.Items) -> bool:
    """Whether `a, b = 1, 2` gives each name one value."""
    if target.type not in ("pattern_list", "tuple_pattern") or child_of_type(target, "list_splat_pattern"):
        return False
    return len(children(target)) == len(value.entries) and not any(entry.is_spread for entry in value.entries)


FRONT_END = Python
