"""Ten times the card takes at most about twelve times the work, counted in function calls."""

import cProfile
import re
import subprocess
import sys

import pytest

from cardlint.diff.compare import compare
from diff_kit import comparison, secured
from kit import BEARER, OAUTH, URL, card, changed, entry, requires, skill


def key(number):
    return {"apiKeySecurityScheme": {"location": "header", "name": f"X-{number}"}}


def modes(size, family):
    return [f"{family}/m{number}" for number in range(size)]


def skills(size, **members):
    return [skill(f"s{number}", **members) for number in range(size)]


def scopes_in_binary(number):
    return [f"bit{bit}-{number >> bit & 1}" for bit in range(11)]


def alternatives(size, more=()):
    return [requires(a=[f"s{number}", *more]) for number in range(size)]


SHAPES = {
    "alternatives of one scheme": lambda n, new: secured({"a": OAUTH}, *alternatives(n, [f"v{new}"])),
    "alternatives that share most scopes": lambda n, new: secured(
        {"a": OAUTH}, *(requires(a=[*scopes_in_binary(i), f"v{new}"]) for i in range(n))
    ),
    "alternatives with a scheme in common": lambda n, new: secured(
        {"a": BEARER, **{f"k{i}": key(i + n * new) for i in range(n)}},
        *(requires(a=[], **{f"k{i}": []}) for i in range(n)),
    ),
    "renamed schemes with one definition": lambda n, new: secured(
        {f"{new}-{i}": BEARER for i in range(n)}, *(requires(**{f"{new}-{i}": []}) for i in range(n))
    ),
    "one alternative with many schemes": lambda n, new: secured(
        {f"k{i}": key(i) for i in range(n)}, requires(**{f"k{i}": [] for i in range(new, n)})
    ),
    "skills that inherit alternatives": lambda n, new: changed(
        secured({"a": OAUTH}, *alternatives(n, [f"v{new}"])), {"skills": skills(n)}
    ),
    "skills that stop inheriting alternatives": lambda n, new: changed(
        secured({"a": OAUTH, "b": BEARER}, *alternatives(n)),
        {"skills": skills(n, securityRequirements=[requires(b=[])] * new)},
    ),
    "skills that start inheriting alternatives": lambda n, new: changed(
        secured({"a": OAUTH, "b": BEARER}, *alternatives(n)),
        {"skills": skills(n, securityRequirements=[requires(b=[])] * (1 - new))},
    ),
    "skills that drop inherited alternatives": lambda n, new: changed(
        secured({"a": OAUTH}, *alternatives(n)), {"skills": skills(n, securityRequirements=[{}] * new)}
    ),
    "skills that inherit modes": lambda n, new: card({"defaultInputModes": modes(n, f"v{new}"), "skills": skills(n)}),
    "skills that stop inheriting modes": lambda n, new: card(
        {"defaultInputModes": modes(n, "text"), "skills": skills(n, inputModes=["image/png"] * new)}
    ),
    "skills that take a wildcard": lambda n, new: card(
        {"defaultInputModes": modes(n, "text"), "skills": skills(n, inputModes=["text/*"] * new)}
    ),
    "interfaces": lambda n, new: card({"supportedInterfaces": [entry(url=f"{URL}/{new}/{i}") for i in range(n)]}),
    "extensions": lambda n, new: card({"capabilities/extensions": [{"uri": f"urn:{new}:{i}"} for i in range(n)]}),
    "tags": lambda n, new: card({"skills/0/tags": [f"{new}-{i}" for i in range(n)]}),
}


def calls(shape, size):
    pair = comparison(shape(size, 0), shape(size, 1))
    with cProfile.Profile() as profile:
        ids = [change.id for change in compare(pair)]
    assert ids
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("name", SHAPES)
def test_work_grows_in_step_with_size(name):
    assert calls(SHAPES[name], 600) <= 13 * calls(SHAPES[name], 60)


def test_an_edit_of_the_description_loads_one_area(project):
    project.write({"old.json": card(), "new.json": card({"description": "Tides."})})
    command = [sys.executable, "-X", "importtime", "-m", "cardlint", "diff", "old.json", "new.json"]
    imported = subprocess.run(command, cwd=project.folder, capture_output=True, text=True, check=True).stderr
    assert not re.findall(r"cardlint\.(?:spec\.mirror|diff\.(?:lists|media|demands|urls))\b", imported)
