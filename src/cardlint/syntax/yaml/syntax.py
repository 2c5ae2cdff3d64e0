"""The Syntax of one document of a YAML file."""

import json
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from cardlint.model.document import Span, Splice
from cardlint.model.findings import Edit
from cardlint.model.values import Json, Path
from cardlint.syntax.edits import smallest_steps
from cardlint.syntax.offsets import OffsetMap
from cardlint.syntax.recent import RecentResults
from cardlint.syntax.yaml.nodes import Nodes, Style
from cardlint.syntax.yaml.scalars import plain_value

MERGE_KEY = "<<"

_REMEMBERED_COLLECTIONS = 256
_ANCHOR_AND_TAG = r"(?:[!&]\S*+\s++)*+"

# Text that needs no quotes in any place, and that YAML 1.1 parsers read as text too.
_SAFE_PLAIN = r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][A-Za-z0-9_./+-]*"

# JSON takes these as they are, and YAML forbids them or reads them as line breaks.
_NEEDS_ESCAPE = r"[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]"

# One unit of each style of scalar. Group 1 is set where the unit is a visible character of the value.
_UNITS = {
    Style.PLAIN: r"(\S)",
    Style.BLOCK: r"(\S)",
    Style.SINGLE_QUOTED: r"(''|\S)",
    Style.DOUBLE_QUOTED: (
        r"\\[\s0nrtvfNLP_]|\\(?:x|u00)(?:0[0-9a-dA-D]|20|85|[aA]0)|(\\x..|\\u....|\\U........|\\.|\S)"
    ),
}
# What stands between the start of a scalar and its text.
_OPENERS = {Style.PLAIN: "", Style.BLOCK: r"[^\r\n]*+", Style.SINGLE_QUOTED: "'", Style.DOUBLE_QUOTED: '"'}


class _Member(NamedTuple):
    """The nodes of a member. An item of a sequence has no key."""

    key: int | None
    value: int
    is_shared: bool = False
    """Whether its text also gives a value somewhere else, through an alias."""


class YamlSyntax:
    """A path through an alias leads to the place where the value is written."""

    is_code = False

    def __init__(self, text: str, value: Json, *, nodes: Nodes, root: int) -> None:
        self.text = text
        self.value = value
        self._nodes = nodes
        self._root = root
        self._listed: RecentResults[int, dict[str | int, _Member]] = RecentResults(_REMEMBERED_COLLECTIONS)

    def locate(self, path: Path) -> Span:
        member, is_exact = self._find(path)
        nodes = self._nodes
        marked = member.value if member.key is None else member.key
        is_collection = nodes.styles[marked] in (Style.MAPPING, Style.SEQUENCE)
        # The value is given where it is written, so that masking a secret hides its text and not an alias's name.
        value = nodes.resolved(member.value)
        return Span(
            start=nodes.starts[marked],
            end=nodes.starts[marked] + 1 if is_collection else nodes.ends[marked],
            value_start=nodes.starts[value],
            value_end=nodes.ends[value],
            exact=is_exact,
        )

    def splices(self, edits: Iterable[Edit]) -> list[Splice] | None:
        """A key can be renamed and a scalar replaced, unless an alias would carry the change elsewhere."""
        splices = []
        for step in smallest_steps(self.value, edits):
            splice = self._splice(step.edit)
            if splice is None:
                return None
            splices.append(splice)
        return sorted(splices)

    def string_offsets(self, path: Path) -> OffsetMap:
        """Folding and quoting change only white space and escapes, so the nth visible character is the same in both."""
        node = self._nodes.resolved(self._find(path)[0].value)
        style, start, end = Style(self._nodes.styles[node]), self._nodes.starts[node], self._nodes.ends[node]
        opener = re.compile(_ANCHOR_AND_TAG + _OPENERS[style]).match(self.text, start)
        units = re.compile(_UNITS[style]).finditer(self.text, opener.end() if opener else start, end)
        in_file = array("I", (unit.start() for unit in units if unit[1]))
        in_file.append(end)
        in_value = array("I", (visible.start() for visible in re.finditer(r"[^\s\0]", self._nodes.texts[node] or "")))
        return lambda offset: in_file[min(bisect_left(in_value, offset), len(in_file) - 1)]

    def _find(self, path: Path) -> tuple[_Member, bool]:
        """The member at a path and True, or else its nearest existing parent and False."""
        member = _Member(key=None, value=self._root)
        for step in path:
            parent = self._nodes.resolved(member.value)
            child = self._members(parent).get(step)
            if child is None:
                return member, False
            is_shared = member.is_shared or parent in self._nodes.aliased
            member = child._replace(is_shared=True) if is_shared else child
        return member, True

    def _members(self, node: int) -> dict[str | int, _Member]:
        return self._listed.get(node, self._list_members)

    def _list_members(self, node: int) -> dict[str | int, _Member]:
        children = self._nodes.children(node)
        if self._nodes.styles[node] != Style.MAPPING:
            return {index: _Member(key=None, value=child) for index, child in enumerate(children)}
        members: dict[str | int, _Member] = {}
        merged = []
        for key, value in zip(children, children, strict=True):
            members[self._nodes.texts[key] or ""] = _Member(key=key, value=value)
            if self._nodes.texts[key] == MERGE_KEY:
                merged += self._merged_mappings(self._nodes.resolved(value))
        for mapping in merged:
            for name, member in self._members(mapping).items():
                members.setdefault(name, member._replace(is_shared=True))
        return members

    def _merged_mappings(self, node: int) -> list[int]:
        if self._nodes.styles[node] == Style.MAPPING:
            return [node]
        return [self._nodes.resolved(child) for child in self._nodes.children(node)]

    def _splice(self, edit: Edit) -> Splice | None:
        member, is_exact = self._find(edit.path)
        node = member.key if edit.action == "rename" else member.value
        if edit.action == "remove" or not is_exact or member.is_shared or node is None:
            return None
        style, start, end = self._nodes.styles[node], self._nodes.starts[node], self._nodes.ends[node]
        is_simple = style in (Style.PLAIN, Style.SINGLE_QUOTED, Style.DOUBLE_QUOTED) and start < end
        if not is_simple or self.text[start] in "&!":
            return None
        return Splice(start=start, end=end, text=_render(edit.value, style=Style(style), old=self.text[start:end]))


def _render(value: Json, *, style: Style, old: str) -> str:
    """A value in the old one's style where that is safe, and otherwise as JSON, which is YAML too."""
    if isinstance(value, str):
        if style is Style.PLAIN and isinstance(plain_value(old), float) and value == str(plain_value(old)):
            return f'"{old}"'  # `version: 1.10` is the number 1.1, and its author meant "1.10".
        if style is Style.PLAIN and re.fullmatch(_SAFE_PLAIN, value):
            return value
        if style is Style.SINGLE_QUOTED and value.isprintable():
            return "'" + value.replace("'", "''") + "'"
    return re.sub(_NEEDS_ESCAPE, lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
