"""Whether a card serves the clients that the config names."""

import json

import pytest

from kit import API_KEY, BEARER, CARD, DUAL, card, entry, old_card, requires

SCHEMES = {"securitySchemes": {"login": BEARER, "key": API_KEY, "other": BEARER}}
WITHOUT_MIRROR = card({"supportedInterfaces/+": entry(version="0.3")})


def client(**keys):
    keys.setdefault("supports", ["JSONRPC@1.0"])
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in keys.items()]
    return {".cardlint.toml": "[clients.planner]\n" + "".join(lines)}


@pytest.mark.parametrize(
    ("content", "supports", "expected"),
    [
        (WITHOUT_MIRROR, ["JSONRPC@0.3"], ["missing-mirror /url"]),
        (WITHOUT_MIRROR, ["JSONRPC@0.3", "GRPC@1.0"], []),
        (WITHOUT_MIRROR, ["GRPC@0.3"], ["no-common-interface /supportedInterfaces"]),
        (card(DUAL), ["JSONRPC@0.3"], []),
        (old_card(), ["JSONRPC@0.3"], ["legacy-card /url"]),
    ],
)
def test_a_0_3_client_needs_the_mirror(project, content, supports, expected):
    assert project.write({CARD: content, **client(supports=supports)}).found() == expected


def test_fix_adds_the_mirror_that_a_client_needs(project):
    project.write({CARD: WITHOUT_MIRROR, **client(supports=["JSONRPC@0.3"])}).run("check", "--fix")
    assert project.found() == []
    assert project.found("check", "--protocol", "0.3") == []


def test_each_skill_that_a_client_calls_is_in_the_card(project):
    (finding,) = project.write({CARD: card(), **client(skills=["low", "higg"])}).findings()
    assert (finding["rule"], finding["layer"], finding["path"]) == ("missing-skill", "capability", "/skills")
    assert '"high"' in finding["message"]


@pytest.mark.parametrize(
    ("requirements", "schemes", "is_met"),
    [
        ([], [], True),
        ([requires(login=[])], [], False),
        ([requires(login=[]), {}], [], True),
        ([requires(login=[]), requires(key=[])], ["key"], True),
        ([requires(login=[], key=[])], ["key"], False),
        ([requires(login=[], key=[])], ["key", "login", "spare"], True),
    ],
)
def test_a_client_meets_one_requirement_in_full(project, requirements, schemes, is_met):
    project.write({CARD: card(SCHEMES | {"securityRequirements": requirements}), **client(schemes=schemes)})
    assert project.found() == ([] if is_met else ["unmet-security /securityRequirements"])


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"skills": ["high"], "schemes": ["key"]}, []),
        ({"skills": ["low"], "schemes": ["login"]}, []),
        ({"skills": ["high", "low"], "schemes": ["login"]}, ["unmet-security /skills/0/securityRequirements"]),
        ({"skills": ["high", "low"], "schemes": ["key"]}, ["unmet-security /securityRequirements"]),
        ({"schemes": ["login"]}, []),
        ({"skills": ["high", "low"]}, []),
    ],
)
def test_a_skills_own_requirements_replace_the_cards(project, keys, expected):
    changes = {"securityRequirements": [requires(login=[])], "skills/0/securityRequirements": [requires(key=[])]}
    assert project.write({CARD: card(SCHEMES | changes), **client(**keys)}).found() == expected
