"""0.x cards, leftovers and dual-version cards, with and without unknown values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlint.model.unknown import Hole, OpenObject, Unknown, as_plain_json
from cardlint.model.values import Node, pointer, value_at, walk
from cardlint.rules.card.check import check_card
from cardlint.rules.settings import RuleSettings
from cardlint.spec.legacy.card import lift_card
from cardlint.spec.legacy.partial import has_unknown
from kit import CARD, GONE, URL, card, changed, entry, old_card, requires
from old_cards import (
    CASE_SCHEMES,
    FLAT_BEARER,
    FULL_DUAL,
    MIXED_CARDS,
    OLD_CARDS,
    RICH,
    SERVED_TO_0_3,
    WITH_0_3,
    dual_card,
)
from strategies import damaged

SETTINGS = {"json": RuleSettings(), "code": RuleSettings(is_code=True), "0.3": RuleSettings(checks_as_0_3=True)}


def unknown(name="x"):
    return Unknown(Hole(name))


def with_value(content, path, make):
    content = changed(content, {})
    if not path:
        return make(content)
    owner = value_at(content, path[:-1])
    owner[path[-1]] = make(owner[path[-1]])
    return content


def found(content, settings=SETTINGS["json"]):
    findings = check_card(content, settings).findings
    return sorted(f"{one.rule.id} {pointer(one.path)}" for one in findings if one.rule.id != "template-value")


def versions_with_something_hidden(content):
    for value, path in walk(Node(content, ())):
        if path:
            yield f"{pointer(path)} unknown", with_value(content, path, lambda _: unknown())
        if isinstance(value, dict):
            yield f"{pointer(path)} open", with_value(content, path, OpenObject)
            # Without one of these it is another kind of card, whose faults are reported in other places.
            for key in value.keys() - ({"url", "supportedInterfaces"} if not path else set()):
                rest = {name: member for name, member in value.items() if name != key}
                yield (
                    f"{pointer((*path, key))} may be added",
                    with_value(content, path, lambda _, r=rest: OpenObject(r)),
                )


@pytest.mark.parametrize("mode", SETTINGS)
@pytest.mark.parametrize("content", [*OLD_CARDS, *MIXED_CARDS, FULL_DUAL])
def test_hiding_a_value_adds_no_finding(content, mode):
    before = set(found(content, SETTINGS[mode]))
    added = {}
    for what, hidden in versions_with_something_hidden(content):
        if new := set(found(hidden, SETTINGS[mode])) - before:
            added[what] = new
    assert added == {}


def test_an_unknown_url_hides_nothing_else():
    source = RICH | {"url": unknown("url"), "skills": unknown("skills"), "capabilities": unknown("flags")}
    view = lift_card(source).value
    assert as_plain_json(view["supportedInterfaces"][0]) == entry(version="0.3", url="${url}")
    assert view["supportedInterfaces"][-1] == entry("HTTP+JSON", "0.3", f"{URL}/rest")
    assert view["securityRequirements"] == lift_card(RICH).value["securityRequirements"]
    assert (type(view["capabilities"]), dict(view["capabilities"])) == (OpenObject, {"extendedAgentCard": True})


def test_open_objects_stay_open():
    source = OpenObject(old_card())
    source["securitySchemes"] = OpenObject({"a": OpenObject(FLAT_BEARER)})
    view = lift_card(source).value
    opened = [view, view["securitySchemes"], view["securitySchemes"]["a"]["httpAuthSecurityScheme"]]
    assert [type(value) for value in opened] == [OpenObject] * 3


def test_an_old_card_in_code_is_checked_as_0_3_with_a_warning_that_suits_code():
    content = old_card({"skills/0/tags": [], "provider": None}) | {"url": unknown()}
    (finding,) = check_card(content, SETTINGS["code"]).findings
    assert (finding.rule.id, finding.level, "migrate" in finding.message) == ("legacy-card", "warning", False)
    assert found(content, RuleSettings(is_code=True, checks_as_0_3=True)) == []


@pytest.mark.parametrize("make", [OpenObject, lambda content: content | {"supportedInterfaces": unknown()}])
def test_a_card_that_may_be_either_version_gets_only_what_is_wrong_in_both(make):
    content = make(old_card({"skills/0/tags": [], "skills/1/name": 7}))
    assert found(content, SETTINGS["code"]) == ["wrong-type /skills/1/name"]


def test_a_placeholder_is_a_leftover_but_an_expression_in_code_may_be_absent():
    content = card() | {"url": unknown()}
    assert (found(content), found(content, SETTINGS["code"])) == (["legacy-key /url"], [])


def test_the_same_placeholder_on_both_sides_is_a_complete_mirror(project):
    project.write({CARD: dual_card({"url": "${U}", "supportedInterfaces/1/url": "${U}"})})
    assert "dual-version-card" in [finding["rule"] for finding in project.findings()]


def test_no_fix_writes_out_an_unknown_value():
    content = card({"securitySchemes": {"a": FLAT_BEARER}})
    content["securitySchemes"]["a"]["bearerFormat"] = unknown()
    assert [one.fix for one in check_card(content, SETTINGS["code"]).findings] == [()]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (FULL_DUAL, "dual-version-card /url"),
        (changed(FULL_DUAL, {"securitySchemes/bearer/description": GONE}), "dual-version-card /url"),
        (changed(FULL_DUAL, {"protocolVersion": GONE}), "legacy-key /url"),
        (changed(FULL_DUAL, {"security": GONE, "skills/0/security": GONE}), "legacy-key /url"),
        (changed(FULL_DUAL, {"securitySchemes/key/in": GONE}), "legacy-key /url"),
        (changed(FULL_DUAL, {"url": "https://old.example.com"}), "legacy-key /url"),
        (changed(FULL_DUAL, {"protocolVersion": "1.0"}), "legacy-key /protocolVersion"),
        (changed(FULL_DUAL, {"preferredTransport": "GRPC"}), "legacy-key /preferredTransport"),
        (changed(FULL_DUAL, {"security": [{"key": []}]}), "legacy-key /security"),
        (changed(FULL_DUAL, {"securitySchemes/key/name": "K"}), "flat-security-scheme /securitySchemes/key"),
        (changed(FULL_DUAL, {"supportedInterfaces/2": GONE}), "legacy-key /url"),
        (dual_card({"authentication": {"schemes": ["OAuth2"]}}), "legacy-key /authentication"),
        (
            card(WITH_0_3 | {"protocolVersion": "0.3.0", "preferredTransport": "JSONRPC"}),
            "legacy-key /preferredTransport",
        ),
        (SERVED_TO_0_3, "legacy-key /url"),
    ],
)
def test_one_cause_is_one_finding(content, expected):
    assert found(content) == [expected]


def test_the_card_that_the_js_sdk_serves_to_0_3_clients_is_named_for_what_it_is():
    (finding,) = check_card(SERVED_TO_0_3, SETTINGS["json"]).findings
    assert ("JS SDK" in finding.message, "--protocol 0.3" in finding.message) == (True, True)
    assert found(SERVED_TO_0_3, SETTINGS["0.3"]) == []


def test_leftovers_of_a_card_with_no_0_3_interface_are_reported_one_by_one():
    content = card({"url": URL, "protocolVersion": "1.0", "supportsAuthenticatedExtendedCard": True})
    paths = ["/protocolVersion", "/supportsAuthenticatedExtendedCard", "/url"]
    assert found(content) == [f"legacy-key {path}" for path in paths]


def test_what_is_inside_a_case_wrapper_is_still_checked():
    content = card({"securitySchemes": CASE_SCHEMES, "securityRequirements": [requires(login=["read"])]})
    flow = "securitySchemes/login/scheme/value/flows/flow/value"
    assert found(changed(content, {f"{flow}/tokenUrl": "http://id.example.com"})) == [
        f"auth-url /{flow}/tokenUrl",
        "case-wrapper /securitySchemes/key",
        "case-wrapper /securitySchemes/login",
    ]


@given(damaged(*OLD_CARDS, *MIXED_CARDS, FULL_DUAL), st.sampled_from(list(SETTINGS)), st.data())
def test_unknown_values_in_a_damaged_card_raise_nothing_and_reach_no_fix(content, mode, data):
    content = changed(content, {})
    for _ in range(3):
        value, path = data.draw(st.sampled_from(list(walk(Node(content, ())))))
        if path:
            hidden = OpenObject(value) if isinstance(value, dict) and data.draw(st.booleans()) else unknown()
            value_at(content, path[:-1])[path[-1]] = hidden
    findings = check_card(data.draw(st.sampled_from([dict, OpenObject]))(content), SETTINGS[mode]).findings
    assert [edit for finding in findings for edit in finding.fix if has_unknown(edit.value)] == []


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"preferredTransport": "jsonrpc"}, "binding-spelling /preferredTransport"),
        ({"capabilities/stateTransitionHistory": "no"}, "wrong-type /capabilities/stateTransitionHistory"),
        ({"securitySchemes/tls/mtlsSecurityScheme/x": 1}, "unknown-key /securitySchemes/tls/mtlsSecurityScheme/x"),
    ],
)
def test_a_fault_that_leaves_the_mirror_in_agreement_is_reported_as_itself(changes, expected):
    assert found(changed(FULL_DUAL, changes)) == sorted([expected, "dual-version-card /url"])


def test_the_order_of_a_schemes_flows_changes_nothing_in_the_view():
    flows = RICH["securitySchemes"]["login"]["flows"]
    reordered = changed(RICH, {"securitySchemes/login/flows": dict(reversed(flows.items()))})
    assert lift_card(reordered).value == lift_card(RICH).value
