"""YAML as plain values with positions. It is built from parser events, so no tag ever constructs an object."""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import yaml

from cardlint.model.document import ReadError
from cardlint.model.values import MAX_DEPTH, Json, Path
from cardlint.readers.draft import Draft
from cardlint.readers.traffic.recordings import Packed
from cardlint.syntax.json.locate import OffsetMap, Span

_GROWTH = 10  # How many times its own size a file may become once its aliases are written out.

# One unit of each style of scalar. Group 1 is set where the unit is a visible character of the value.
_UNITS = {
    '"': r"\\[\s0nrtvfNLP_]|\\(?:x|u00)(?:0[0-9a-dA-D]|20|85|[aA]0)|(\\x..|\\u....|\\U........|\\.|\S)",
    "'": r"(''|\S)",
}


class _Tree(NamedTuple):
    value: Json
    start: int
    end: int
    style: str | None
    children: "dict[str | int, tuple[Span, _Tree]]"
    size: int


class _LimitError(Exception):
    pass


class _Builder:
    def __init__(self, text: str) -> None:
        self.events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self.anchors: dict[str, _Tree] = {}
        self.allowance = _GROWTH * len(text) + 100_000
        self.offset = 0

    def build(self, event: Json, depth: int) -> _Tree:
        start = self.offset = event.start_mark.index
        if depth > MAX_DEPTH:
            raise _LimitError(f"Nesting goes deeper than the limit of {MAX_DEPTH} levels. Flatten this value.")
        if isinstance(event, yaml.AliasEvent):
            tree = self.anchors.get(event.anchor or "", _Tree(None, start, start, None, {}, 1))
            self.allowance -= tree.size
            if self.allowance < 0:
                raise _LimitError(f"Aliases make this file over {_GROWTH} times its size. Write the values out.")
            return tree
        if isinstance(event, yaml.ScalarEvent):
            tree = _Tree(_scalar(event), start, _end(event), event.style, {}, len(event.value) + 1)
        else:
            tree = self._collection(isinstance(event, yaml.MappingStartEvent), start, depth)
        if event.anchor:
            self.anchors[event.anchor] = tree
        return tree

    def _collection(self, is_mapping: bool, start: int, depth: int) -> _Tree:
        children: dict[str | int, tuple[Span, _Tree]] = {}
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            first = self.build(event, depth + 1)
            child = self.build(next(self.events), depth + 1) if is_mapping else first
            key = str(first.value if not first.children else "") if is_mapping else len(children)
            children[key] = Span(first.start, first.end, child.start), child
        values = {key: child.value for key, (_, child) in children.items()}
        size = 1 + sum(child.size for _, child in children.values())
        return _Tree(values if is_mapping else list(values.values()), start, start + 1, None, children, size)


def _end(event: Json) -> int:
    return int(event.end_mark.index)


def _scalar(event: yaml.ScalarEvent) -> Json:
    if event.tag == "tag:yaml.org,2002:binary":
        return Packed(event.value)
    if not event.style and event.value in ("", "~", "null"):
        return None
    return int(event.value) if not event.style and re.fullmatch(r"[0-9]{1,9}", event.value) else event.value


def read_yaml(document: Draft) -> Callable[[Path], OffsetMap]:
    """Sets the document's value or its fault. Returns the way to map offsets in a string to the file."""
    builder = _Builder(document.text)
    root = _Tree(None, 0, 0, None, {}, 0)
    try:
        for event in builder.events:
            if isinstance(event, yaml.NodeEvent):
                root = builder.build(event, 1)
                break
        document.value = root.value
    except _LimitError as error:
        document.faults.append(ReadError("limit", str(error), builder.offset))
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "it has a control character")
        document.faults.append(
            ReadError("layout", f"This is not YAML: {problem}.", mark.index if mark else builder.offset)
        )

    def find(path: Path) -> tuple[Span, _Tree]:
        span, tree = Span(root.start, root.end, root.start), root
        for step in path:
            if step not in tree.children:
                return span._replace(exact=False), tree
            span, tree = tree.children[step]
        return span, tree

    document.mounts[()] = lambda path: find(path)[0]
    return lambda path: _offsets(document.text, find(path)[1])


def _offsets(text: str, scalar: _Tree) -> OffsetMap:
    """Folding and quoting change only white space and escapes, so the nth visible character is the same in both."""
    openers = {'"': '"', "'": "'", "|": r"\n", ">": r"\n"}
    lead = re.compile(openers.get(scalar.style or "", r"(?:[!&]\S*\s+)*")).search(text, scalar.start)
    units = re.compile(_UNITS.get(scalar.style or "", r"(\S)")).finditer(text, lead.end() if lead else 0, scalar.end)
    in_file = [unit.start() for unit in units if unit[1]] or [scalar.start]
    in_value = [character.start() for character in re.finditer(r"[^\s\0]", scalar.value)]
    return lambda offset: in_file[min(bisect_left(in_value, offset), len(in_file) - 1)]
