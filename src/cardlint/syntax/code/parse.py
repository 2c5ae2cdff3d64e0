"""A source file to its Program."""

import re
from importlib import import_module

from tree_sitter import Language, Node, Parser

from cardlint.syntax.code.frontend import FrontEnd
from cardlint.syntax.code.limits import UnreadableSource
from cardlint.syntax.code.tree import Program

LANGUAGES = {
    ".py": "python",
    ".go": "go",
    ".java": "java",
    ".cs": "csharp",
    **dict.fromkeys((".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"), "javascript"),
}
MAX_SOURCE_BYTES = 1024 * 1024
_LONGEST_MEAN_LINE = 2000


def parse(source: bytes, suffix: str) -> Program:
    """The program in UTF-8 source. Only the grammar of its own language is loaded."""
    if len(source) > MAX_SOURCE_BYTES:
        raise UnreadableSource("is larger than 1 MiB, the limit for source code")
    source = re.sub(rb"\r(?!\n)", b"\n", source)  # The grammars do not take a lone CR for the end of a line.
    if len(source) > _LONGEST_MEAN_LINE * (source.count(b"\n") + 25):
        raise UnreadableSource("is minified")
    front_end: FrontEnd = import_module(f"cardlint.syntax.code.languages.{LANGUAGES[suffix]}").FRONT_END(source)
    parser = Parser(Language(front_end.grammars[suffix]))
    root = parser.parse(source).root_node
    if root.has_error and (simpler := front_end.without_new_syntax()) != source:
        root = parser.parse(simpler).root_node
    if root.has_error:
        line = source.count(b"\n", 0, _first_error(root).start_byte) + 1
        raise UnreadableSource(f"does not parse near line {line}")
    front_end.read(root)
    return front_end.program


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node
