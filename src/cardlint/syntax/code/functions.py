"""The standard functions and methods whose results can be worked out: the environment, text, and copies of lists."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence

from cardlint.model.unknown import Hole, Unknown
from cardlint.syntax.code.strings import clean_docstring
from cardlint.syntax.code.tree import Expression
from cardlint.syntax.code.values import ListValue, Scalar, Unread, Value, concatenate, known_text

ENVIRONMENTS = frozenset({"os.environ", "process.env", "Bun.env", "import.meta.env"})
"""The objects whose members are environment variables."""
ENVIRONMENT_READERS = frozenset(
    {"os.getenv", "os.environ.get", "os.Getenv", "Deno.env.get", "System.getenv"}
    | {"Environment.GetEnvironmentVariable", "System.Environment.GetEnvironmentVariable"}
)
EMPTY_STRINGS = frozenset({"string.Empty", "String.Empty"})

_TO_TEXT = frozenset({"str", "String", "string", "String.valueOf", "strconv.Itoa", "Uri", "System.Uri"})
_TO_INTEGER = frozenset({"int", "Number", "parseInt", "Number.parseInt", "Integer.parseInt", "int.Parse"})
_LIST_COPIES = frozenset({"list", "tuple", "Array.from", "slices.Clone"})
_POINTER_HELPER = re.compile(r"(?i)new|(?:str|string|bool|to)?_?(?:ptr|pointer)(?:\.?(?:to|of|string|bool))?")
_PERCENT_FORMATTERS = frozenset({"fmt.Sprintf", "String.format"})
_BRACE_FORMATTERS = frozenset({"string.Format", "String.Format"})
_TEXT_FUNCTIONS: dict[str, Callable[[str], str]] = {
    "textwrap.dedent": textwrap.dedent,
    "inspect.cleandoc": clean_docstring,
    "strings.TrimSpace": str.strip,
    "strings.ToLower": str.lower,
    "strings.ToUpper": str.upper,
}
_TEXT_METHODS: dict[str, Callable[..., str]] = {
    **dict.fromkeys(("strip", "trim"), str.strip),
    **dict.fromkeys(("rstrip", "trimend"), str.rstrip),
    **dict.fromkeys(("lstrip", "trimstart"), str.lstrip),
    **dict.fromkeys(("lower", "tolowercase", "tolower", "tolowerinvariant"), str.lower),
    **dict.fromkeys(("upper", "touppercase", "toupper", "toupperinvariant"), str.upper),
}
_PERCENT_FIELD = re.compile(r"%(.?)", re.DOTALL)
_BRACE_FIELD = re.compile(r"(\{\{|\}\}|\{[^{}]*\})")


def environment_variable(place: Expression, name: str, variables: Mapping[str, str]) -> Value:
    if name in variables:
        return Scalar(place, variables[name])
    return Unread(place, Unknown(Hole(name, variable=name)))


def variable_read(value: Value) -> Hole | None:
    """The hole of a value that is exactly one environment variable."""
    if isinstance(value, Unread) and len(value.unknown.parts) == 1 and value.unknown.holes[0].variable:
        return value.unknown.holes[0]
    return None


def with_default(value: Value, default: Value) -> Value | None:
    """An environment variable that falls back on a default. None when the value is anything else."""
    hole = variable_read(value)
    if hole is None:
        return None
    text = concatenate(default.place, [default])
    if text is None or hole.default is not None:
        return value
    if inner := variable_read(text):
        written = inner.default
    else:
        written = text.unknown.text if isinstance(text, Unread) else known_text(text)
    return Unread(value.place, Unknown(hole._replace(default=written)), default)


def call_function(place: Expression, path: str, arguments: Sequence[Value]) -> Value | None:
    """The result of a function with a dotted path, or None when it cannot be worked out."""
    if not arguments:
        return None
    first, *rest = arguments
    text = known_text(first)
    if path in _TO_TEXT and not rest:
        return first if text is not None else concatenate(place, [first])
    if path in _TO_INTEGER and variable_read(first):
        return first
    if path in _TO_INTEGER and text is not None and text.isascii() and text.isdigit() and len(text) < 18:
        return Scalar(place, int(text))
    if path in _LIST_COPIES and isinstance(first, ListValue) and not rest:
        return first
    if path == "strings.Join" and rest:
        return _join(place, rest[0], first)
    if path in ("String.join", "string.Join", "String.Join") and rest:
        return _join(place, first, rest[0] if isinstance(rest[0], ListValue) else ListValue(place, rest))
    if path == "cmp.Or" and len(rest) == 1:
        return first if text else with_default(first, rest[0])
    if text is None:
        return None
    if path in _TEXT_FUNCTIONS:
        return Scalar(place, _TEXT_FUNCTIONS[path](text))
    if path in _PERCENT_FORMATTERS:
        return format_percent(place, text, rest)
    if path in _BRACE_FORMATTERS:
        return _format_braces(place, text, rest, {})
    return None


def is_pointer_helper(name: str) -> bool:
    """Whether a function's name is one that Go programs give to `func(v T) *T`."""
    return _POINTER_HELPER.fullmatch(name) is not None


def call_method(
    place: Expression, owner: Value, method: str, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value | None:
    """The result of a method, whose name is in lower case, or None when it cannot be worked out."""
    if isinstance(owner, ListValue):
        if method in ("copy", "slice", "tolist", "toarray") and not arguments:
            return owner
        return _join(place, arguments[0], owner) if method == "join" and arguments else None
    if variable_read(owner) and method in ("strip", "rstrip", "trim", "trimend", "tostring"):
        return owner
    text = known_text(owner)
    if text is None:
        return None
    if method in ("asstring", "tostring") and not arguments:
        return owner
    if method in _TEXT_METHODS and not arguments:
        return Scalar(place, _TEXT_METHODS[method](text))
    if method in ("strip", "rstrip", "lstrip") and (characters := known_text(arguments[0])):
        return Scalar(place, _TEXT_METHODS[method](text, characters))
    if method == "join" and arguments:
        return _join(place, owner, arguments[0])
    if method == "format":
        return _format_braces(place, text, arguments, keywords)
    if method == "formatted":
        return format_percent(place, text, arguments)
    return None


def _join(place: Expression, separator: Value, items: Value) -> Value | None:
    if not isinstance(items, ListValue):
        return None
    return concatenate(place, [part for item in items.items for part in (separator, item)][1:])


def format_percent(place: Expression, template: str, arguments: Sequence[Value]) -> Value | None:
    """A template with `%s`, `%d` and `%v` filled in. Any other field gives None."""
    remaining = list(reversed(arguments))
    parts: list[Value | str] = []
    for index, piece in enumerate(_PERCENT_FIELD.split(template)):
        if index % 2 == 0 or piece == "%":
            parts.append(piece)
        elif piece in ("s", "d", "v") and remaining:
            parts.append(remaining.pop())
        else:
            return None
    return None if remaining else concatenate(place, parts)


def _format_braces(
    place: Expression, template: str, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value | None:
    """A template with `{}`, `{0}` and `{name}` filled in. Any other field gives None."""
    fields = {str(index): argument for index, argument in enumerate(arguments)} | dict(keywords)
    unnamed = iter(arguments)
    parts: list[Value | str] = []
    for index, piece in enumerate(_BRACE_FIELD.split(template)):
        if index % 2 == 0:
            parts.append(piece)
        elif piece in ("{{", "}}"):
            parts.append(piece[0])
        elif argument := next(unnamed, None) if piece == "{}" else fields.get(piece[1:-1]):
            parts.append(argument)
        else:
            return None
    return concatenate(place, parts)
