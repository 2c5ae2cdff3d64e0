"""No damage to a fixture makes a rule fail."""

import random

import pytest

from cardlint.model.values import Node, walk
from kit import GONE, changed
from traffic_cases import CASES
from traffic_kit import findings

REPLACEMENTS = [GONE, None, True, -1, 1.5, 10**30, "", " ", "http://[", "{{x}}", "{", [], [[]], [None], {}, {"a": {}}]


def damaged(fixture, chance):
    paths = [path for _, path in walk(Node(fixture, ())) if path]
    return changed(fixture, {"/".join(map(str, chance.choice(paths))): chance.choice(REPLACEMENTS)})


@pytest.mark.parametrize("name", CASES)
def test_any_value_may_be_of_any_type(name):
    chance = random.Random(name)
    for _ in range(15):
        findings(damaged(CASES[name][0], chance), wants_schema_errors=True)
