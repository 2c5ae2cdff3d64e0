import pytest

from cardlint.config.paths import is_test_file


@pytest.mark.parametrize("path", ["src/test-utils/agent.ts", "internal/testutil/card.go", "src/agent-test-helpers.ts"])
def test_helpers_of_tests_are_test_code(path):
    assert is_test_file(path)


@pytest.mark.parametrize("path", ["src/latest-utils.ts", "contest_helpers/agent.py", "src/main/test-utils/Card.java"])
def test_a_name_that_only_has_the_word_in_it_is_not(path):
    assert not is_test_file(path)
