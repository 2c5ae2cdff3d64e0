"""Lines, columns and patches."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlint.syntax.lines import Lines
from cardlint.syntax.patch import line_changes, patch


@given(st.lists(st.sampled_from(["\n", "\r\n", "\r", "물🌊", "\u2028", "x" * 2047]), max_size=20), st.data())
def test_a_position_counts_lines_and_code_points(pieces, data):
    before = "".join(pieces[: data.draw(st.integers(0, len(pieces)))])
    rows = re.split(r"\r\n|\r|\n", before)
    assert Lines(before + "x" + "".join(pieces)).position(len(before)) == (len(rows), len(rows[-1]) + 1)


@pytest.mark.parametrize("size", [10, 5000])
@pytest.mark.parametrize("added", [[], ["new\n"]])
def test_a_patch_of_any_size_applies(project, size, added):
    old = [f"{number}\n" for number in range(size)]
    new = old[:5] + added + [row if index % 3 else "changed\n" for index, row in enumerate(old[5:])]
    project.commit({"a": "".join(old) + "end", "patch": patch("a", "".join(old) + "end", "a", "".join(new) + "END")})
    project.git("apply", "patch")
    assert project.read("a") == "".join(new) + "END"


def test_one_edit_in_a_long_text_is_one_change():
    old = list(range(50_000))
    assert [change[0] for change in line_changes(old, old[:9] + old[10:])] == ["equal", "delete", "equal"]
