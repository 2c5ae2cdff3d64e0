"""Masking hides secrets, and leaves the rest readable."""

import json

import pytest

from cardlint.model.masking import hiding, mask, masked
from kit import PASSWORD, full_card


def test_a_card_with_no_secret_is_not_touched():
    assert masked(full_card()) == full_card()


@pytest.mark.parametrize("levels", [1, 2])
def test_a_named_value_is_hidden_past_its_escaped_quotes_and_no_further(levels):
    source = json.dumps({"password": 'correct "horse" battery', "next": "shown"})
    hidden = mask(json.dumps(source) if levels == 2 else source)
    assert [word in hidden for word in ("horse", "battery", "shown")] == [False, False, True]


@pytest.mark.parametrize("count", [1, 500])
def test_known_secrets_are_hidden_in_any_case_while_they_are_known(count):
    secrets = [f"{number:06}{PASSWORD}" for number in range(count)]
    source = f"/a/x{secrets[-1].upper()}/b"
    with hiding(secrets):
        assert mask(source) == f"/a/x{'*' * len(secrets[-1])}/b"
    assert mask(source) == source
