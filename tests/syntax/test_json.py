"""The parser, positions and edits."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlint.model.findings import Edit
from cardlint.model.unknown import with_placeholders
from cardlint.model.values import MISSING, Node, same, walk
from cardlint.syntax.edits import spliced
from cardlint.syntax.json.large import parse_large
from cardlint.syntax.json.locate import JsonText, inside_string
from cardlint.syntax.json.parse import parse
from cardlint.syntax.json.syntax import JsonSyntax
from cardlint.syntax.lines import Lines
from kit import full_card, text
from strategies import damaged, mangled, values, written


@pytest.mark.parametrize(
    ("source", "at", "says"),
    [
        ('{"a": 1,\n}', (1, 8), "trailing comma"),
        ("[1, 2, ]", (1, 6), "trailing comma"),
        ('{\n  /* c */ "a": 1}', (2, 3), "comments"),
        ('{"a": 1} // c', (1, 10), "comments"),
        ("{'a': 1}", (1, 2), "double quotes"),
        ('{"a": True}', (1, 7), "lower case"),
        ('{"NaN": NaN}', (1, 9), "no NaN"),
        ('{"a": -Infinity}', (1, 7), "no -Infinity"),
        ('{"a": {{port}}}', (1, 8), "template"),
        ('{"물🌊": 1\r\n"b": 2}', (2, 1), "comma"),
        ('{"a": "x\ny"}', (1, 9), "line break"),
        ('{"a": [1', (1, 9), "ends too early"),
        ("{}\n{}", (2, 1), ".jsonl"),
        ('{\n<<<<<<< HEAD\n"a": 1}', (2, 1), "conflict"),
        ('{"a": 1e999}', (1, 7), "too large"),
        ("[" + "9" * 5000 + "]", (1, 2), "too large"),
        ("[" * 201 + "]" * 201, (1, 201), "200 levels"),
        ("[" * 500_000, (1, 201), "200 levels"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_is_named_and_placed(source, at, says):
    value, (error,) = parse(source)
    assert value is MISSING
    assert Lines(source).position(error.offset) == at
    assert says in error.message


def test_the_nesting_limit_itself_is_allowed():
    assert parse("[" * 200 + "]" * 200).errors == []


def test_duplicates_are_found_at_every_depth_and_in_every_spelling():
    source = '{"a": [0, {"b": 1, "\\u0062": 2}], "c": "\\"a\\":", "a": 3}'
    value, errors = parse(source)
    assert value["a"] == 3
    assert [(error.path, error.offset) for error in errors] == [(("a", 1, "b"), 19), (("a",), source.rindex('"a"'))]
    assert JsonText(source).locate(("a",)).start == source.rindex('"a"')


@given(written(values))
def test_every_position_points_at_its_value(source):
    located = JsonText(source)
    for value, path in walk(Node(parse(source).value, ())):
        span = located.locate(path)
        assert same(json.JSONDecoder().raw_decode(source, span.value_start)[0], value)
        if path and isinstance(path[-1], str):
            assert json.loads(source[span.start : span.end]) == path[-1]


@given(mangled(text(full_card()), '[1, 2.5e3, {"a": null}]'))
def test_mangled_text_gets_the_standard_verdict(source):
    value, errors = parse(source)
    try:
        expected = json.loads(source)
    except ValueError:
        assert value is MISSING
        assert 0 <= errors[0].offset <= len(source)
    else:
        assert value == expected


@given(st.text(), st.booleans())
def test_offsets_map_through_a_string(content, ascii_only):
    source = " " + json.dumps(content, ensure_ascii=ascii_only)
    to_source = inside_string(source, 1)
    for index in range(len(content) + 1):
        assert json.loads('"' + source[to_source(index) :]) == content[index:]


@given(written(values | damaged(full_card())), values | damaged(full_card()))
def test_any_value_can_be_edited_into_any_other(source, wanted):
    value = json.loads(source)
    splices = JsonSyntax(source, value).splices([Edit("set", (), wanted)])
    after = parse(spliced(source, splices))
    assert same(after.value, wanted)
    assert not after.errors
    assert bool(splices) != same(value, wanted)


@pytest.mark.parametrize(
    ("source", "edits", "expected"),
    [
        ('{"a": 1.50, "b": 2, "c": 3}', [Edit("remove", ("b",)), Edit("remove", ("c",))], '{"a": 1.50}'),
        ('{\r\n\t"a": 1\r\n}', [Edit("set", ("b",), [1])], '{\r\n\t"a": 1,\r\n\t"b": [\r\n\t\t1\r\n\t]\r\n}'),
        (
            '{"a":"\\u00e9"}',
            [Edit("rename", ("a",), "b"), Edit("set", ("c",), {"d": 1})],
            '{"b":"\\u00e9","c":{"d":1}}',
        ),
    ],
)
def test_edits_copy_the_style_around_them(source, edits, expected):
    assert spliced(source, JsonSyntax(source, json.loads(source)).splices(edits)) == expected


def test_an_unknown_value_is_written_as_the_file_spelt_it():
    source = '{"url": "{{host}}/a2a"}'
    edit = Edit("set", (), {"url": with_placeholders("{{host}}/a2a"), "urls": [with_placeholders("__URL__")]})
    splices = JsonSyntax(source, json.loads(source)).splices([edit])
    assert spliced(source, splices) == '{"url": "{{host}}/a2a", "urls": ["__URL__"]}'


@pytest.mark.parametrize("edit", [Edit("remove", ("b",)), Edit("rename", ("b",), "c"), Edit("set", ("b", "c"), 1)])
def test_an_edit_of_something_absent_is_not_made(edit):
    assert JsonSyntax('{"a": 1}', {"a": 1}).splices([edit]) is None


@given(written(values) | mangled('{"a": {"b": [1, {"c": 2}, []], "d": [], "e": {}}, "f": 3}', "[[1], {}, 2]"))
def test_a_lazy_parse_gives_what_an_ordinary_one_does(source):
    assert parse_large(source, lazy_paths=[(), ("a", "b"), ("a", "d"), ("a", "e", "x")]) == parse(source)
