"""The parts of C# that work on text and not on the tree: its strings and its preprocessor."""

from tree_sitter import Node

from cardlint.syntax.code.strings import unescape


def unescape_text(text: str, prefix: str) -> str:
    if "$" in prefix:
        text = text.replace("{{", "{").replace("}}", "}")
    return text.replace('""', '"') if "@" in prefix else unescape(text)


def without_raw_margin(pieces: list[str | Node]) -> list[str | Node]:
    """A raw string of several lines loses its first and last lines, and the indentation of the last from the rest."""
    last = str(pieces[-1])
    if "\n" not in last:
        return pieces
    kept, _, margin = last.rpartition("\n")
    pieces = [piece.replace("\n" + margin, "\n") if isinstance(piece, str) else piece for piece in [*pieces[:-1], kept]]
    return [str(pieces[0]).partition("\n")[2], *pieces[1:]]


def conditional_children(node: Node) -> list[Node]:
    """The children of a node that stand between an `#if` and its `#endif`. Other branches are not in the tree."""
    found = []
    depth = 0
    for child in node.named_children:
        if child.type == "preproc_if":
            depth += 1
        elif child.type == "preproc_endif":
            depth -= 1
        elif depth > 0:
            found.append(child)
    return found
