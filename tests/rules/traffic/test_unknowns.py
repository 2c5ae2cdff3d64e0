"""A variable in a fixture, or a placeholder in its card, hides its own value and nothing else."""

import pytest

from cardlint.model.values import Node, walk
from kit import call, card, changed, message, rpc, task
from traffic_cases import CASES
from traffic_kit import AGENT, STREAM, findings, found, send


def with_each_value_hidden(content, placeholder):
    for value, path in walk(Node(content, ())):
        if path and not isinstance(value, dict | list) and "binding" not in path and path[-1] != "text":
            yield path, changed(content, {"/".join(map(str, path)): placeholder})


def faults(fixture, agent=AGENT):
    """Without the findings that only say that something is not known."""
    every = findings(fixture, agent) or ()
    return {(one.rule.id, one.path) for one in every if one.rule.id not in ("not-checked", "template-value")}


@pytest.mark.parametrize("name", CASES)
def test_hiding_a_value_of_a_fixture_adds_no_finding(name):
    fixture = CASES[name][0]
    before = faults(fixture)
    for path, hidden in with_each_value_hidden(fixture, "{{hidden}}"):
        after = faults(hidden)
        # Hiding what a call is, or what an earlier call showed, may leave the same mistake for another rule to find.
        is_in_earlier_call = isinstance(fixture, list) and path[0] < len(fixture) - 1
        if path[-1] in ("url", "method", "status") or is_in_earlier_call:
            assert len(dict(after)) <= len(dict(before)), (path, after)
        else:
            assert after <= before, (path, after)


@pytest.mark.parametrize("name", list(CASES)[::4])
def test_hiding_a_value_of_the_card_adds_no_finding(name):
    fixture = CASES[name][0]
    before = faults(fixture)
    added = {path: faults(fixture, hidden) - before for path, hidden in with_each_value_hidden(AGENT, "${HIDDEN}")}
    assert {path: new for path, new in added.items() if new} == {}


def test_flags_and_modes_are_checked_when_the_url_of_the_card_is_unknown():
    agent = card({"supportedInterfaces/0/url": "${PUBLIC_URL}", "capabilities": {}})
    fixture = call(changed(STREAM, {"params/message/parts/0/mediaType": "image/png"}))
    assert found(fixture, agent) == [
        "undeclared-capability /request/body/method",
        "unsupported-media-type /request/body/params/message/parts/0/mediaType",
    ]


def test_a_card_whose_url_is_unknown_is_not_held_against_calls_to_several_hosts():
    agent = card({"supportedInterfaces/0/url": "${PUBLIC_URL}", "capabilities": {}})
    fixture = [call(STREAM), call(STREAM, url="https://moon.example.com/a2a")]
    assert found(fixture, agent) == ["not-checked /0/request/body/method"]


def test_a_variable_hides_no_fault_beside_it():
    fixture = call(send({"messageId": "{{$guid}}", "role": "user"}, tenant="north"), url="{{host}}/a2a")
    assert found(fixture) == ["enum-name /request/body/params/message/role", "wrong-tenant /request/body/params/tenant"]


@pytest.mark.parametrize("text", ["Hello {{name}}", "${HOME}", "__INIT__"])
def test_text_that_looks_like_a_template_loses_no_finding(text):
    assert found(message({"parts/0/text": text}), card({"defaultInputModes": ["image/png"]})) == [
        "implied-media-type /parts/0/text"
    ]


@pytest.mark.parametrize("value", ["${STATE}", "__STATE__"])
def test_only_double_braces_are_a_variable(value):
    assert found(changed(task(), {"status/state": value})) == ["enum-name /status/state"]
    assert found(rpc(params={"message": message({"role": "{{role}}"})})) == []
