"""YAML values, positions and edits."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from cardlint.model.findings import Edit
from cardlint.model.values import Node, same, value_at, walk
from cardlint.syntax.edits import spliced
from cardlint.syntax.limits import ReadingStopped, SizeBudget
from cardlint.syntax.yaml.parse import parse_yaml
from strategies import values


def syntax_of(source):
    first, *_ = parse_yaml(source, SizeBudget())
    return first.syntax


@pytest.mark.parametrize(
    ("scalar", "value"),
    [
        *((word, word) for word in ("yes", "No", "on", "y", "1:30", "1_000", "0b1", "2027-01-04", "1.4.0", ".inf")),
        *(("~", None), ("Null", None), ("", None), ("TRUE", True), ("false", False), ("'true'", "true")),
        *(("010", 10), ("0o10", 8), ("0x10", 16), ("+1", 1), ("1e3", 1000.0), (".5", 0.5), ("!!str 1", "1")),
    ],
)
def test_scalars_follow_the_core_schema(scalar, value):
    assert repr(syntax_of(f"key: {scalar}").value) == repr({"key": value})


def test_a_merge_key_gives_way_to_own_keys_and_to_earlier_merges():
    source = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\n"
    syntax = syntax_of(source)
    assert syntax.value["c"] == {"x": 3, "y": 1, "z": 2}
    assert [syntax.locate(("c", key)).start for key in "xyz"] == [
        source.rindex("x"),
        source.index("y"),
        source.index("z"),
    ]


@pytest.mark.parametrize("source", ["a: *b", "a: &a [*a]", "a: &a 1\n---\nb: *a", "a: {{ b }}", "a: \x00", "a: 'b"])
def test_what_is_not_yaml_stops_the_reading(source):
    with pytest.raises(ReadingStopped, match="not valid YAML"):
        syntax_of(source)


@pytest.mark.parametrize(
    ("source", "line", "says"),
    [
        ("a:\n\tb: 1\n", 2, "tab"),
        ("```yaml\na: 1\n```\n", 1, "code fence"),
        ("a: 1\nb:\xa02\nc: 3\n", 2, "Unicode space"),
        ("a: 1\nb: Tides: high and low\n", 2, "Quote the value"),
        ("a: 'x\nb: 1\n", 1, "never ends"),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n", 2, "conflict"),
        ("a: 1\nb: {{ .Values.b }}\n", 2, "template"),
        ("{{- if .Values.on }}\na: 1\n", 1, "template"),
    ],
)
def test_an_error_is_named_and_placed(source, line, says):
    with pytest.raises(ReadingStopped, match=says) as stop:
        syntax_of(source)
    assert source.count("\n", 0, stop.value.error.offset) + 1 == line


@given(values, st.booleans())
def test_what_pyyaml_writes_is_read_back_and_located(value, is_flow):
    source = yaml.safe_dump(value, default_flow_style=is_flow, default_style='"', allow_unicode=True)
    syntax = syntax_of(source)
    assert same(syntax.value, value)
    for node in walk(Node(value, ())):
        span = syntax.locate(node.path)
        assert span.exact
        if isinstance(node.value, str):
            assert syntax_of(source[span.value_start : span.value_end]).value == node.value


@given(st.sampled_from(["a: x\nb: 1\n", "{a: x, b: 1}", "a: 'x' # c\nb: 1", 'a: "x\n  y"\nb: 1']), values)
def test_a_scalar_can_be_replaced_by_any_value(source, wanted):
    splices = syntax_of(source).splices([Edit("set", ("a",), wanted)])
    assert same(syntax_of(spliced(source, splices)).value, {"a": wanted, "b": 1})


def test_a_number_that_becomes_a_string_keeps_its_digits():
    source = "version: 1.10\n"
    assert spliced(source, syntax_of(source).splices([Edit("set", ("version",), "1.1")])) == 'version: "1.10"\n'


@pytest.mark.parametrize(
    "edit",
    [
        Edit("set", ("shared", 0), "z"),
        Edit("set", ("alias", 0), "z"),
        Edit("set", ("alias",), "z"),
        Edit("rename", ("merged", "x"), "z"),
        Edit("set", ("block",), "z"),
        Edit("set", ("empty",), "z"),
        Edit("set", ("absent",), "z"),
        Edit("remove", ("block",)),
    ],
)
def test_an_edit_that_is_not_safe_is_not_made(edit):
    syntax = syntax_of("shared: &a [x]\nalias: *a\nbase: &b {x: 1}\nmerged: {<<: *b}\nblock: |\n  x\nempty:\n")
    assert value_at(syntax.value, edit.path[:-1])
    assert syntax.splices([edit]) is None
