"""Unknown values, the containers that guard them, and the runner that catches what they raise."""

import pytest

from cardlint.model.guard import guarded, known_items
from cardlint.model.unknown import Hole, OpenObject, Undecided, Unknown, filled, unknown_paths, with_placeholders
from cardlint.rules.runner import Checks

HIDDEN = Unknown(Hole("x"))


@pytest.mark.parametrize("text", ["${HOST}/a2a", "{{ HOST }}/a2a", "__HOST__/a2a", "${HOST:-localhost}/a2a"])
def test_every_spelling_of_a_placeholder_is_the_same_hole(text):
    value = with_placeholders(text)
    assert (value.text, value.written, filled(value, {"HOST": "h"})) == ("${HOST}/a2a", text, "h/a2a")


@pytest.mark.parametrize("text", ["{id}", "$HOST", "__init__", "a__b", "{}"])
def test_other_text_is_no_placeholder(text):
    assert with_placeholders(text) == text


@pytest.mark.parametrize(
    "read",
    [
        lambda value: value["hidden"],
        lambda value: value.get("hidden"),
        lambda value: "hidden" in value,
        lambda value: list(value.values()),
        lambda value: value["open"].get("other"),
        lambda value: list(value["open"]),
        lambda value: list(value["list"]),
        lambda value: len(value["list"]),
        lambda value: "c" in value["list"],
        lambda value: value["list"] == ["a", "b"],
    ],
)
def test_reading_what_is_not_known_raises(read):
    with pytest.raises(Undecided):
        read(guarded({"hidden": HIDDEN, "open": OpenObject({"a": 1}), "list": ["a", HIDDEN, "b"]}))


def test_what_is_known_can_be_read_beside_it():
    raw = {"hidden": HIDDEN, "open": OpenObject({"a": 1}), "list": ["a", HIDDEN, "b"]}
    value = guarded(raw)
    assert (value.get("absent"), value["open"]["a"], "b" in value["list"]) == (None, 1, True)
    assert known_items(value["list"]) == [(0, "a"), (2, "b")]
    assert list(unknown_paths(raw)) == [("hidden",), ("open",), ("list", 1)]


def test_the_runner_abandons_only_one_check_of_one_subject():
    checks = Checks()

    @checks.check(each=list)
    def first(subject):
        yield f"a is {subject['a']}"

    @checks.check(each=list)
    def second(subject):
        yield f"b is {subject['b']}"

    assert checks.run(guarded([{"a": HIDDEN, "b": 1}, {"a": 2, "b": 3}])) == ["b is 1", "a is 2", "b is 3"]
