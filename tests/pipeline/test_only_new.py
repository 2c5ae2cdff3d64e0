"""Under only-new, following our own advice blocks no commit, and a new fault still does."""

import pytest
from joserfc import jwk, jws

from history import BASE, CONFIG
from kit import CARD, FIRST, GONE, card, entry, old_card

HTTP = "http://tides.example.com/a2a"
FLOW = {"tokenUrl": "http://id.example.com/token", "scopes": {"read": "Read"}}
FAULTY_0_3 = old_card(
    {
        "url": HTTP,
        "additionalInterfaces": [{"url": f"{HTTP}/rest", "transport": "HTTP+JSON", "colour": 1}],
        "securitySchemes": {"login": {"type": "oauth2", "flows": {"clientCredentials": FLOW}}},
        "security": [{"login": ["write"]}, {"nobody": []}],
    }
)


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (FAULTY_0_3, ("migrate", CARD)),
        (FAULTY_0_3, ("migrate", CARD, "--to", "both")),
        (card({FIRST: entry("jsonrpc", url=HTTP, colour=1)}), ("check", "--fix")),
        (card({FIRST: {"url": HTTP, "protocol_binding": "JSONRPC"}}), ("check", "--fix")),
        (card({"supportedInterfaces": GONE, "supported_interfaces": [entry(url=HTTP, colour=1)]}), ("check", "--fix")),
    ],
)
def test_an_old_fault_stays_old_when_our_advice_moves_it(project, content, advice):
    project.commit({CARD: content, CONFIG: "only-new = true"})
    project.run(*advice)
    assert project.git("status", "--porcelain") == f"M {CARD}"
    assert project.found() != []
    assert project.found(*BASE) == []


def test_a_copy_of_a_fault_that_is_still_there_is_new(project):
    project.commit({CARD: card({f"{FIRST}/url": HTTP}), CONFIG: "only-new = true"})
    project.write({CARD: card({f"{FIRST}/url": HTTP, "supportedInterfaces/+": entry("HTTP+JSON", url=HTTP)})})
    assert project.found(*BASE) == ["interface-url /supportedInterfaces/1/url"]


def test_a_fault_that_moves_to_another_skill_is_new(project):
    project.commit({CARD: card({"skills/0/tags": GONE}), CONFIG: "only-new = true"})
    assert project.write({CARD: card({"skills/1/tags": GONE})}).found(*BASE) == ["missing-field /skills/1/tags"]


def test_a_signature_that_only_the_new_key_set_rejects_is_new(project):
    old_key, new_key = (jwk.ECKey.generate_key("P-256", {"kid": "k"}) for _ in range(2))
    payload = project.write({CARD: card()}).run("canonical", CARD).out
    protected, _, signature = jws.serialize_compact(
        {"alg": "ES256", "typ": "JOSE", "kid": "k"}, payload, old_key
    ).split(".")
    signed = card({"signatures": [{"protected": protected, "signature": signature}]})
    keys = {"keys": [old_key.as_dict(private=False)]}
    project.commit({CARD: signed, "keys.json": keys, CONFIG: 'only-new = true\njwks = "keys.json"'})
    assert project.found() == []
    project.write({"keys.json": {"keys": [new_key.as_dict(private=False)]}})
    assert project.found(*BASE) == ["signature-invalid /signatures/0"]
