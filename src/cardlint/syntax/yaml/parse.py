"""YAML as plain JSON values. They are built from the parser's events, so no tag ever constructs an object."""

import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import yaml

from cardlint.model.document import ReadError
from cardlint.model.unknown import Hole, Unknown
from cardlint.model.values import MAX_DEPTH, Json, Object, Path
from cardlint.syntax.json.errors import duplicate_key_message
from cardlint.syntax.lazy import LARGE_TEXT
from cardlint.syntax.limits import TOO_DEEP, ReadingStopped, SizeBudget
from cardlint.syntax.recent import RecentResults
from cardlint.syntax.yaml import errors
from cardlint.syntax.yaml.nodes import Nodes, Style
from cardlint.syntax.yaml.scalars import Base64Text, plain_value
from cardlint.syntax.yaml.syntax import MERGE_KEY, YamlSyntax

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_STANDARD_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = tuple(_STANDARD_TAG + name for name in ("null", "bool", "int", "float"))
_SCALAR_STYLES = {"'": Style.SINGLE_QUOTED, '"': Style.DOUBLE_QUOTED, "|": Style.BLOCK, ">": Style.BLOCK}

_GROWTH = 10  # Aliases may make a file this many times its size, so that checking it takes time in proportion.
_FREE_GROWTH = 100_000
_SHORT_TEXT = 64  # Keys and headers repeat, so short texts are kept once.
_SMALL_COLLECTION = 400


class YamlDocument(NamedTuple):
    syntax: YamlSyntax
    errors: list[ReadError]
    """Its duplicate keys."""
    has_custom_tags: bool
    """What a tag such as `!Ref` or `!include` stands for is known only to its own program, so it is an Unknown."""


class _Built(NamedTuple):
    """A node's value. `size` and `height` are what it would take with every alias written out."""

    value: Json
    node: int
    size: int
    height: int = 0


def parse_yaml(text: str, budget: SizeBudget) -> Iterator[YamlDocument]:
    """The documents of a text. Raises ReadingStopped if it does not parse, or is past a limit."""
    try:
        yield from _Builder(text, budget).documents()
    except yaml.YAMLError as error:
        raise ReadingStopped(errors.explain(text, error)) from None


def _end(event: Any) -> int:
    return int(event.end_mark.index)


class _Builder:
    def __init__(self, text: str, budget: SizeBudget) -> None:
        self._text = text
        self._budget = budget
        self._has_custom_tags = False
        self._next_event: Callable[[], Any] = _LOADER(text).get_event
        self._nodes = Nodes()
        self._anchors: dict[str, _Built] = {}
        self._duplicates: list[ReadError] = []
        self._is_large = len(text) > LARGE_TEXT
        self._recent_collections: RecentResults[str, Json] = RecentResults(256)
        self._growth_left = _GROWTH * len(text) + _FREE_GROWTH

    def documents(self) -> Iterator[YamlDocument]:
        while not isinstance(event := self._next_event(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent):
                self._anchors, self._duplicates, self._has_custom_tags = {}, [], False
                root = self._build(event, path=())
                syntax = YamlSyntax(self._text, root.value, nodes=self._nodes, root=root.node)
                yield YamlDocument(syntax=syntax, errors=self._duplicates, has_custom_tags=self._has_custom_tags)

    def _build(self, event: Any, path: Path) -> _Built:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth=len(path))
        if isinstance(event, yaml.ScalarEvent):
            built = self._scalar(event)
        elif len(path) >= MAX_DEPTH:
            raise ReadingStopped(ReadError(kind="limit", message=TOO_DEEP, offset=event.start_mark.index))
        elif isinstance(event, yaml.MappingStartEvent):
            built = self._mapping(event, path)
        else:
            built = self._sequence(event, path)
        if event.tag and path and event.tag.startswith("!") and event.tag != "!":
            written = self._text[self._nodes.starts[built.node] : self._nodes.ends[built.node]]
            built = built._replace(value=Unknown(Hole(expression=" ".join(written.split()), written=written)))
            self._has_custom_tags = True
        elif self._is_large and built.height > 0 and built.size <= _SMALL_COLLECTION:
            built = built._replace(value=self._shared(built.value))
        if event.anchor:
            self._anchors[event.anchor] = built
        return built

    def _shared(self, collection: Json) -> Json:
        """An equal collection that was built lately, or else this one. A long cassette repeats its headers."""
        return self._recent_collections.get(repr(collection), lambda _: collection)

    def _scalar(self, event: Any) -> _Built:
        text = sys.intern(event.value) if len(event.value) <= _SHORT_TEXT else event.value
        style = _SCALAR_STYLES.get(event.style, Style.PLAIN)
        node = self._nodes.add(style, start=event.start_mark.index, end=_end(event), text=text)
        value: Json
        if event.tag == _STANDARD_TAG + "binary":
            value = Base64Text(text)
        elif event.tag in _TYPED_TAGS or (style is Style.PLAIN and not event.tag):
            value = plain_value(text)
        else:
            value = text
        return _Built(value=value, node=node, size=len(text) + 1)

    def _alias(self, event: Any, *, depth: int) -> _Built:
        start = event.start_mark.index
        target = self._anchors.get(event.anchor)
        if target is None:
            problem = "this alias names no value that is complete before it. Quote it if it is text, as in '*/*'"
            raise ReadingStopped(errors.not_yaml(problem, offset=start))
        if depth + target.height > MAX_DEPTH:
            raise ReadingStopped(ReadError(kind="limit", message=TOO_DEEP, offset=start))
        self._growth_left -= target.size
        if self._growth_left < 0:
            message = f"Aliases make this file more than {_GROWTH} times its size. Repeat fewer or smaller values."
            raise ReadingStopped(ReadError(kind="limit", message=message, offset=start))
        self._budget.spend(target.size)
        node = self._nodes.add(Style.ALIAS, start=start, end=_end(event), text=self._nodes.texts[target.node])
        self._nodes.alias_targets[node] = target.node
        self._nodes.aliased.add(target.node)
        return target._replace(node=node)

    def _sequence(self, opening: Any, path: Path) -> _Built:
        node = self._nodes.add(Style.SEQUENCE, start=opening.start_mark.index, end=0)
        items: list[Json] = []
        size = height = 0
        while not isinstance(event := self._next_event(), yaml.SequenceEndEvent):
            item = self._build(event, (*path, len(items)))
            items.append(item.value)
            size, height = size + item.size, max(height, item.height)
        self._nodes.close(node, end=_end(event))
        return _Built(value=items, node=node, size=size + 1, height=height + 1)

    def _mapping(self, opening: Any, path: Path) -> _Built:
        node = self._nodes.add(Style.MAPPING, start=opening.start_mark.index, end=0)
        members: Object = {}
        merged: list[Object] = []
        size = height = 0
        while not isinstance(event := self._next_event(), yaml.MappingEndEvent):
            key = self._key(event, path)
            member = self._build(self._next_event(), (*path, key))
            size, height = size + len(key) + member.size, max(height, member.height)
            sources = member.value if isinstance(member.value, list) else [member.value]
            if key == MERGE_KEY and all(isinstance(source, dict) for source in sources):
                merged += sources
                continue
            if key in members:
                offset, message = event.start_mark.index, duplicate_key_message(key)
                self._duplicates.append(ReadError(kind="duplicate", message=message, offset=offset, path=(*path, key)))
            members[key] = member.value
        for source in merged:
            for key, value in source.items():
                members.setdefault(key, value)
        self._nodes.close(node, end=_end(event))
        return _Built(value=members, node=node, size=size + 1, height=height + 1)

    def _key(self, event: Any, path: Path) -> str:
        """A key is its text, as in JSON: `200` and `"200"` are the same key."""
        text = None
        if not isinstance(event, yaml.CollectionStartEvent):
            text = self._nodes.texts[self._build(event, path).node]
        if text is None:
            start = event.start_mark.index
            is_template = self._text.startswith("{{", start - 1)
            problem = errors.TEMPLATE if is_template else "this key is a list or a mapping. Write a key as text"
            raise ReadingStopped(errors.not_yaml(problem, offset=start))
        return text
