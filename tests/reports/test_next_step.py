import re

import pytest

from kit import CARD, old_card


@pytest.mark.parametrize("names", [[CARD], ["a b.json"], [CARD, "agents/moon.json"]])
def test_the_migrate_command_that_is_suggested_runs_as_it_is_written(project, names):
    output = project.write(dict.fromkeys(names, old_card())).run("check").out
    (command,) = re.findall(r"Next: run `cardlint (.*?)`", output)
    assert (project.run(*command.split()).code, project.found()) == (0, [])
