"""What other code of the file may do to a list or an object after it is made."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from cardlint.model.wording import fold
from cardlint.syntax.code import tree
from cardlint.syntax.code.aliases import Aliases, Target
from cardlint.syntax.code.names import Names
from cardlint.syntax.code.tree import Call, Entry, Expression, Member, Record

_APPENDS = frozenset({"append", "extend", "push", "add", "addall", "addrange", "addlast"})
_PREPENDS = frozenset({"unshift", "insert", "insertrange", "addfirst"})
_KEYED = frozenset({"pop", "remove", "put", "putifabsent", "set", "setdefault", "tryadd", "delete", "clearfield"})
_MERGES = frozenset({"update", "putall", "mergefrom", "copyfrom"})
_REWRITES = frozenset(
    {"clear", "sort", "reverse", "splice", "shift", "popitem", "fill", "replaceall"}
    | {"removeat", "removeall", "removeif", "removerange", "retainall"}
)
_KEYED_FUNCTIONS = ("setattr", "delattr", "delete", "Reflect.set", "Object.defineProperty")
_CHANGING_VERBS = (
    *("add", "append", "apply", "attach", "augment", "complete", "configure", "customise", "customize", "decode"),
    *("decorate", "enrich", "ensure", "extend", "fill", "inject", "merge", "modify", "mutate", "normalise"),
    *("normalize", "parsedict", "patch", "populate", "unmarshal", "update"),
)
_READING_VERBS = ("log", "map")
_READING_WORDS = (
    *("json", "print", "debug", "info", "warn", "error", "send", "write", "encode", "marshal", "dump", "stringify"),
    *("respon", "serve", "run", "start", "listen", "mount", "valid", "assert", "main"),
)
_SERVING_WORDS = ("route", "handle", "endpoint", "singleton", "server")


class Change(NamedTuple):
    """One thing that may happen to a list or an object.

    "set" gives the member `key` another value, or removes it. "append" and "prepend" add items. "complete" may add
    anything and fill in what is empty. "rewrite" may do anything at all.
    """

    kind: Literal["set", "append", "prepend", "complete", "rewrite"]
    cause: Expression
    key: str = ""


class Changes(NamedTuple):
    by_maker: dict[Expression, list[Change]]
    """The changes to each list and object, by the expression that makes it."""
    untraced_keys: dict[str, Expression]
    """The folded keys that the file sets on a copy, or on an object that cannot be traced, each with one cause."""


def find_changes(names: Names, aliases: Aliases) -> Changes:
    changes = Changes(by_maker={}, untraced_keys={})
    for subject, change in _all_changes(names, aliases):
        targets = aliases.targets(subject)
        for maker, absent_key in targets:
            if absent_key is None:
                changes.by_maker.setdefault(maker, []).append(change)
            elif change.kind != "complete" or _says_change(tree.last_name(change.cause)):
                changes.by_maker.setdefault(maker, []).append(Change("set", change.cause, absent_key))
        if change.kind == "complete" or any(_is_original(target, names) for target in targets):
            continue
        if change.kind == "set" and not names.class_of(subject):
            changes.untraced_keys.setdefault(fold(change.key), change.cause)
        elif isinstance(subject, Member) and not names.class_of(subject.owner):
            changes.untraced_keys.setdefault(fold(tree.last_name(subject)), change.cause)
    return changes


def _is_original(target: Target, names: Names) -> bool:
    """Whether a list or an object is written out here, and is not a copy or the result of a call."""
    if isinstance(target.maker, Call):
        return names.library.is_type(names.path(target.maker.callee))
    return not (isinstance(target.maker, Record) and any(entry.is_spread for entry in target.maker.entries))


def _all_changes(names: Names, aliases: Aliases) -> Iterator[tuple[Expression, Change]]:
    for target, value in names.program.assignments:
        if isinstance(target, Member):
            yield target.owner, _set(target.key, value)
    for call, _ in names.program.sites:
        if isinstance(call, Record) and call.is_builder and not call.is_built:
            yield call, Change("complete", tree.Opaque("builder"))
        if not isinstance(call, Call):
            continue
        if isinstance(call.callee, Member):
            owner = call.callee.owner
            is_builder = any(isinstance(maker, Record) and maker.is_builder for maker, _ in aliases.targets(owner))
            for change in _by_method(call, is_builder=is_builder):
                yield owner, change
        yield from _to_arguments(call, names)


def _set(key: Expression, cause: Expression) -> Change:
    name = tree.constant_text(key)
    return Change("rewrite", cause) if name is None else Change("set", cause, name)


def _by_method(call: Call, *, is_builder: bool) -> Iterator[Change]:
    """What a method does to the object that it is called on."""
    written = tree.last_name(call.callee)
    method = written.lower()
    arguments = tree.Opaque(method, [entry.value for entry in call.entries])
    if is_builder and call.entries:
        yield Change("set", arguments, written)
    elif method in _KEYED or (method == "add" and len(call.entries) == 2 and call.entries[0].key is None):
        yield _set(call.entries[0].value, arguments) if call.entries else Change("rewrite", arguments)
    elif method in _APPENDS:
        yield Change("append", arguments)
    elif method in _PREPENDS:
        yield Change("prepend", arguments)
    elif method in _MERGES:
        yield from _by_merging(call.entries)
    elif method in _REWRITES:
        yield Change("rewrite", arguments)
    elif method.startswith("set") and call.entries:
        yield Change("set", arguments, written[3:].lstrip("_"))
    elif _says_change(method):
        yield Change("complete", arguments)


def _by_merging(sources: list[Entry]) -> Iterator[Change]:
    for source in sources:
        entries = source.value.entries if source.key is None and isinstance(source.value, Record) else [source]
        for entry in entries:
            yield _set(entry.key, entry.value) if entry.key else Change("rewrite", entry.value)


def _to_arguments(call: Call, names: Names) -> Iterator[tuple[Expression, Change]]:
    """What a function may do to its arguments. The changes that one of this file makes are found in its own body."""
    if not call.entries:
        return
    path, first = names.path(call.callee), call.entries[0].value
    if path == "Object.assign":
        for change in _by_merging(call.entries[1:]):
            yield first, change
    elif path in _KEYED_FUNCTIONS and len(call.entries) > 1:
        yield first, _set(call.entries[1].value, call.entries[-1].value)
    elif not names.library.owns(path) and not names.function(call) and _may_change_arguments(call):
        for entry in call.entries:
            yield entry.value, Change("complete", call.callee)


def _may_change_arguments(call: Call) -> bool:
    """A guess from the name and the use of a function that we cannot see."""
    name = tree.last_name(call.callee)
    if name.lower() in _APPENDS | _PREPENDS | _KEYED | _MERGES:
        return False
    if _says_change(name):
        return not any(word in name.lower() for word in _SERVING_WORDS)
    return call.is_statement and not only_reads(call)


def only_reads(call: Call) -> bool:
    """Whether a function's name says that it prints, sends or serves what it is given."""
    name = tree.last_name(call.callee).lower()
    return name.startswith(_READING_VERBS) or any(word in name for word in _READING_WORDS + _SERVING_WORDS)


def _says_change(name: str) -> bool:
    return name.lstrip("_").lower().startswith(_CHANGING_VERBS)
