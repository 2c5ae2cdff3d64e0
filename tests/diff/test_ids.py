"""Users store the ids of changes in their config. released_ids.json has those that commit 5af94ea gave."""

import json
from pathlib import Path

import pytest

from cardlint.diff.kinds import KINDS
from diff_kit import CONFIG, ID_CLIENT, changes, pairs_for_ids

RELEASED = json.loads(Path(__file__).with_name("released_ids.json").read_text())


@pytest.mark.parametrize(("pair", "ids"), list(zip(pairs_for_ids(), RELEASED, strict=True)))
def test_a_change_keeps_its_released_id(project, pair, ids):
    assert sorted(change["id"] for change in changes(project.write({CONFIG: ID_CLIENT}), *pair)) == ids


def test_each_released_kind_between_two_cards_is_among_them():
    recorded = {change_id.partition(":")[0] for ids in RELEASED for change_id in ids}
    assert KINDS.keys() - recorded == {"card-added", "card-removed", "mode-parameters-changed"}
