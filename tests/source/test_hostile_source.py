"""Source that is made to hurt is read or refused, and never crashes."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlint.model.unknown import as_plain_json
from cardlint.model.values import Node, walk
from source_kit import FRAMES, field, outline, program, read, value_of
from source_samples import SAMPLES


def chain(first, step, length):
    return "\n".join([f"a0 = {first}", *(f"a{n + 1} = " + step.replace("X", f"a{n}") for n in range(length))])


@pytest.mark.parametrize(
    "step", ["X + X", "f'{X}{X}'", "X + param", "[*X, *X]", "f(X, X)", "X if X else X", "X.y", "X"]
)
@pytest.mark.parametrize("first", ["'ab'", "['ab']", "param", "a900"])
def test_constants_that_double_or_form_a_circle(first, step):
    for length in (30, 900):
        reading = read("py", program("py", f"version=a{length}", top=chain(first, step, length) + "\na9.append(1)"))
        assert len(json.dumps(outline(reading.documents[0].value))) < 200_000


@pytest.mark.parametrize("step", ["[X, X]", "{'a': X, 'b': X}"])
def test_a_value_that_doubles_is_refused(step):
    reading = read("py", program("py", "version=a35", top=chain("'ab'", step, 35)))
    assert (
        reading.problem == "This file builds cards that are too large or too deeply nested, so no card in it was read."
    )


@pytest.mark.parametrize("language", FRAMES)
@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ("f(", ")"), ("", ".f()"), ("", ' + "a"')])
def test_deep_nesting_leaves_the_rest_of_the_card_readable(language, opening, closing):
    assert value_of(language, "version", opening * 3000 + "param" + closing * 3000).startswith("?")


def test_many_copies_of_a_large_value_are_refused():
    large = "A = {" + "".join(f"'k{n}': 1,\n" for n in range(2000)) + "}\n"
    assert "too large" in read("py", program("py", top=large + "b = {**A}\n" * 2000)).problem


def test_a_bundle_is_not_parsed():
    line = program("ts").replace("\n", "")
    assert "is minified" in read("js", line * 1000).problem
    assert "larger than 1 MiB" in read("js", line * 30_000).problem


def check_reading(language, source):
    reading = read(language, source)
    anchors = [document.anchor for document in reading.documents]
    assert len(set(anchors)) == len(anchors)
    for document in reading.documents:
        plain = as_plain_json(document.value)
        json.dumps(plain, ensure_ascii=False).encode()
        for node in walk(Node(plain, ())):
            span = document.syntax.locate(node.path)
            assert 0 <= span.start <= span.end <= len(document.syntax.text)


@given(st.sampled_from(sorted(SAMPLES)), st.data())
def test_damaged_samples(name, data):
    """Words and bracketed groups change places, which often gives odd code that still parses."""
    source = SAMPLES[name]
    for _ in range(data.draw(st.integers(1, 4))):
        pattern = data.draw(
            st.sampled_from([r'"[^"\n]*"|\w+', r"\w*\([^()]*\)|\{[^{}]*\}|\[[^][]*\]|\"[^\"\n]*\"", r".+"])
        )
        pieces = list(re.finditer(pattern + "|$", source))
        old, new = data.draw(st.sampled_from(pieces)), data.draw(st.sampled_from(pieces))
        replacement = data.draw(st.sampled_from([new[0], new[0], "", "null", "x", '"물"', "1", "f()", "[]", "{}"]))
        source = source[: old.start()] + replacement + source[old.end() :]
    check_reading(name.rpartition(".")[2], source)


_FORMS = [
    "f(%s)",
    "[%s]",
    "%s + card",
    "%s.get()",
    "%s.join(param)",
    "%s.format()",
    "%s[0]",
    "(%s).strip(1)",
    '{"a": %s}',
]


@given(
    st.sampled_from(sorted(FRAMES)),
    st.sampled_from(["version", "skills", "securitySchemes", "securityRequirements", "supportedInterfaces"]),
    st.sampled_from(['"a"', '"%"', '"{"', "1", "param", "card", "[]", "{}", "os.getenv()", "AgentSkill(1)"]),
    st.lists(st.sampled_from(_FORMS), max_size=4),
)
def test_any_expression_in_any_field(language, key, code, forms):
    for form in forms:
        code = form % code
    check_reading(language, program(language, field(language, key, code)))
