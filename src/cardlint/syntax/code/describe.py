"""Names for values that cannot be read.

A name is the same however the code is laid out, differs when the value may differ, and is short. It holds no text from
a string, which could be a secret. What it leaves out goes into a digest at its end, as in `build_url(…)#4f1c09`.
"""

import hashlib
import re

from cardlint.syntax.code import tree
from cardlint.syntax.code.names import Names
from cardlint.syntax.code.tree import Call, Constant, Definition, Expression, Member, Name, Opaque, Parameter, Variable

MAX_DEPTH = 40
MAX_LENGTH = 60
_PLAIN_KEY = re.compile(r"[A-Za-z_]{1,24}")
_LEFT_OUT = "…"


class Describer:
    """Names the unknown values of one program."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._digests: dict[Expression | Variable, str] = {}
        self._depth = 0

    def describe(self, expression: Expression, *causes: Expression) -> str:
        """A name for the value of an expression. `causes` are other code that the value depends on."""
        label = self._label(expression, depth=0)
        if len(label) > MAX_LENGTH:
            label = label[:MAX_LENGTH] + _LEFT_OUT
        if _LEFT_OUT not in label and not causes and self._is_input(expression):
            return label
        return f"{label}#{_hash([self._digest(each) for each in (expression, *causes)])[:6]}"

    def _label(self, expression: Expression, *, depth: int) -> str:
        if depth > 6:
            return _LEFT_OUT
        match expression:
            case Name(name=name) | Parameter(name=name):
                return name
            case tree.Instance():
                return "this"
            case tree.Import(path=path):
                return re.split(r"\W", path)[-1]
            case Member():
                return self._label(expression.owner, depth=depth + 1) + _step(expression.key)
            case Call(callee=Member(owner=owner), entries=[key, *more]) if tree.last_name(expression.callee) == "get":
                return self._label(owner, depth=depth + 1) + _step(key.value) + (_LEFT_OUT if more else "")
            case Call():
                return f"{self._label(expression.callee, depth=depth + 1)}({_LEFT_OUT if expression.entries else ''})"
            case tree.Operation(left=first) | tree.Choice(if_true=first) | Opaque(label="more", parts=[first, *_]):
                return self._label(first, depth=depth + 1).removesuffix(_LEFT_OUT) + _LEFT_OUT
        return _LEFT_OUT

    def _is_input(self, expression: Expression) -> bool:
        """Whether the value comes from outside the file, so that its label says all that the file knows of it."""
        if variable := self._names.variable(expression):
            return all(isinstance(value, Parameter | tree.Import | tree.Instance) for value in variable.values)
        if isinstance(expression, Call) and self._names.function(expression):
            return False
        return all(self._is_input(part) for part in tree.parts_of(expression))

    def _digest(self, source: Expression | Variable) -> str:
        if source not in self._digests and self._depth < MAX_DEPTH:
            self._digests[source] = "circle"
            self._depth += 1
            self._digests[source] = _hash(self._ingredients(source))
            self._depth -= 1
        return self._digests.get(source, "deep")

    def _ingredients(self, source: Expression | Variable) -> list[str]:
        if isinstance(source, Variable):
            return [self._digest(value) for value in source.values]
        if variable := self._names.variable(source) or self._names.variable(source, suffix="()"):
            return [self._digest(variable)]
        parts = tree.parts_of(source)
        match source:
            case Constant(value=value):
                own = repr(value) if isinstance(value, str | int | float) else "null"
            case Name(name=own) | Parameter(name=own) | Opaque(label=own) | tree.Import(path=own):
                pass
            case tree.Operation():
                own = source.operator
            case Definition():
                own, parts = "definition", source.scope.returns
            case _:
                own = type(source).__name__
        return [own, *map(self._digest, parts)]


def _step(key: Expression) -> str:
    """A key after its owner. One in quotes is only shown when it is a plain word."""
    text = tree.constant_text(key) or ""
    is_bare = key.end - key.start == len(text)
    return f".{text}" if text and (is_bare or _PLAIN_KEY.fullmatch(text)) else f"[{_LEFT_OUT}]"


def _hash(texts: list[str]) -> str:
    return hashlib.sha256(repr(texts).encode(errors="replace")).hexdigest()
