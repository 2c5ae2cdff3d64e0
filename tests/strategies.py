"""Generated JSON, and valid documents with generated damage."""

import copy
import json

from hypothesis import strategies as st

from cardlint.model.values import Node, value_at, walk
from cardlint.spec.table import OLD, table

KEYS = sorted({key for fields in (*table().fields.values(), *table(OLD).fields.values()) for key in fields})
WORDS = [
    *("", " ", "text", "jsonrpc", "REST", "1.0", "0.3", "0.3.0", "1.0.1", "http", "oauth2", "apiKey", "Header", "task"),
    *("user", "completed", "https://a.example", "http://localhost:1", "{{x}}", "물때🌊", "message", "2.0", "GRPC"),
]
scalars = st.none() | st.booleans() | st.integers(-5, 500) | st.floats(allow_nan=False, allow_infinity=False)
scalars |= st.sampled_from(WORDS) | st.text(max_size=6)
keys = st.sampled_from([*KEYS, "authentication", "jsonrpc", "result", "error", "events", "binding", "0"]) | st.text(
    max_size=4
)
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3), max_leaves=8
)


def snake(key):
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in key)


@st.composite
def damaged(draw, *documents):
    """One of the documents with a few values replaced, removed, added, copied or respelt."""
    document = copy.deepcopy(draw(st.sampled_from(documents)))
    for _ in range(draw(st.integers(0, 4))):
        paths = [node.path for node in walk(Node(document, ())) if node.path]
        if not paths:
            break
        *parent, last = draw(st.sampled_from(paths))
        owner, action = value_at(document, tuple(parent)), draw(st.integers(0, 4))
        if action == 0:
            del owner[last]
        elif action == 1 and isinstance(owner, dict):
            owner[snake(last)] = owner.pop(last)
        elif action == 2 and isinstance(owner, dict):
            owner[draw(keys)] = draw(values)
        elif action == 3:
            owner[last] = copy.deepcopy(value_at(document, draw(st.sampled_from(paths))))
        else:
            owner[last] = draw(values)
    return document


@st.composite
def written(draw, documents):
    """A document as text, in one of the styles that people save."""
    indent = draw(st.sampled_from([None, 0, 2, "\t"]))
    separators = draw(st.sampled_from([None, (",", ":"), (" , ", " : ")]))
    text = json.dumps(draw(documents), indent=indent, separators=separators, ensure_ascii=draw(st.booleans()))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))) + draw(st.sampled_from(["", "\n"]))


@st.composite
def mangled(draw, *texts):
    """One of the texts with a few characters cut or put in."""
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(text)))
        pieces = [
            "",
            "\n",
            "\r",
            "\n\n",
            '"',
            "\\",
            "{{",
            "}}",
            "{{a}}",
            "###",
            "data:",
            "@a={{a}}\n",
            ",",
            "🌊",
            "*a",
            "&a ",
            ": ",
        ]
        text = text[:at] + draw(st.sampled_from(pieces)) + text[at + draw(st.integers(0, 12)) :]
    return text
