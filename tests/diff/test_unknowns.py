"""A value that cannot be read hides its own changes, says so, and hides nothing else."""

import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlint.diff.checks import Uncompared
from cardlint.diff.compare import compare
from cardlint.diff.uncompared import findings_for
from cardlint.model.unknown import Hole, OpenObject, Unknown
from cardlint.model.values import MISSING, Node, pointer, value_at, walk
from cardlint.spec.clients import BindingVersion, Client
from diff_kit import EDITS, comparison, kinds, loud, only_changes, results
from kit import BEARER, CARD, DUAL, FIRST, GONE, OAUTH, URL, card, changed, full_card, old_card, requires, skill
from strategies import damaged

X, Y = Unknown(Hole("x")), Unknown(Hole("y"))
HIGH, LOW = skill("high"), skill("low")
CLIENT = Client("web", supports=(BindingVersion("JSONRPC", "0.3"),), skills=("high",), schemes=("key", "tls"))
LOGIN = {"securitySchemes": {"a": OAUTH}}


def with_values(content, **values):
    return {**content, **values}


def around(text):
    return Unknown(Hole("x"), text)


def interfaces(url=URL, binding="JSONRPC"):
    return [{"url": url, "protocolBinding": binding, "protocolVersion": "1.0"}]


def oauth(token_url):
    return {"a": {"oauth2SecurityScheme": {"flows": {"clientCredentials": {"tokenUrl": token_url, "scopes": {}}}}}}


def outcome(old, new):
    """Each kind of change, and each not-compared finding as its level and place."""
    pair = comparison(old, new)
    found = compare(pair)
    findings = findings_for([result for result in found if isinstance(result, Uncompared)], pair)
    return [change.kind for change in only_changes(found)] + [f"{f.level} {pointer(f.path)}" for f in findings]


@pytest.mark.parametrize(
    ("key", "old", "new", "expected"),
    [
        ("skills", X, X, []),
        ("skills", [HIGH, X], [X, HIGH], []),
        ("skills", [HIGH, LOW, X], [HIGH, X], ["skill-removed"]),
        ("skills", [HIGH, LOW], [HIGH, X], ["warning /skills"]),
        ("skills", [HIGH, LOW], X, ["warning /skills"]),
        ("skills", [HIGH, X], [HIGH], ["note /skills"]),
        ("skills", [HIGH, X], [HIGH, Y], ["note /skills"]),
        ("skills", X, [HIGH], ["note /skills"]),
        ("skills", [HIGH, LOW], [HIGH, {**LOW, "id": X}], ["warning /skills"]),
        ("skills", [{**HIGH, "id": around("-a")}], [{**HIGH, "id": around("-b")}], ["skill-removed", "skill-added"]),
        ("skills", [HIGH], [{**HIGH, "description": X}], ["note /skills/0/description"]),
        ("skills", [HIGH], [OpenObject(HIGH)], ["warning /skills/0"]),
        ("skills", [OpenObject(HIGH), LOW], [OpenObject(HIGH)], ["skill-removed"]),
        ("supportedInterfaces", interfaces(), interfaces(X), ["warning /supportedInterfaces/0/url"]),
        ("supportedInterfaces", interfaces(X), interfaces(Y), ["note /supportedInterfaces/0/url"]),
        ("supportedInterfaces", interfaces(X), interfaces(), ["note /supportedInterfaces/0/url"]),
        ("supportedInterfaces", interfaces(around("/a2a")), interfaces(around("/v2")), ["interface-url-changed"]),
        ("supportedInterfaces", interfaces(X), interfaces(X, "GRPC"), ["interface-removed", "interface-added"]),
        ("supportedInterfaces", interfaces(), interfaces(binding=X), ["warning /supportedInterfaces"]),
        ("supportedInterfaces", interfaces(binding=X), interfaces(f"{URL}/2", X), ["interface-url-changed"]),
        ("capabilities", {"streaming": True}, X, ["warning /capabilities"]),
        ("capabilities", {"streaming": X, "pushNotifications": True}, {"streaming": X}, ["capability-removed"]),
        ("defaultInputModes", ["text/plain"], [X], ["note /defaultInputModes"]),
        ("defaultInputModes", ["text/plain", X], ["image/png"], ["input-mode-removed", "note /defaultInputModes"]),
        ("version", "1.4.0", X, ["note /version"]),
        ("description", around(" one"), around(" two"), ["wording-changed"]),
        ("securityRequirements", [], X, ["warning /securityRequirements"]),
        ("securityRequirements", [], [requires(a=X)], ["security-tightened"]),
        ("securityRequirements", [requires(a=["read"])], [requires(a=[X])], ["warning /securityRequirements"]),
        ("securityRequirements", [requires(a=[around(".r")])], [requires(a=[around(".w")])], ["security-tightened"]),
    ],
)
def test_what_an_unknown_value_hides(key, old, new, expected):
    assert outcome(with_values(card(LOGIN), **{key: old}), with_values(card(LOGIN), **{key: new})) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (oauth(around("/token")), oauth(around("/token")), []),
        (oauth(around("/token")), oauth(around("/v2/token")), ["scheme-redefined"]),
        (oauth(X), {"a": BEARER}, ["scheme-redefined"]),
        (oauth(URL), oauth(X), ["warning /securitySchemes/a"]),
        (oauth(X), oauth(Y), ["note /securitySchemes/a"]),
        (oauth(URL), X, ["warning /securitySchemes"]),
    ],
)
def test_what_an_unknown_value_in_a_scheme_hides(old, new, expected):
    content = card({"securityRequirements": [requires(a=[])]})
    assert outcome(with_values(content, securitySchemes=old), with_values(content, securitySchemes=new)) == expected


def test_a_card_that_other_code_may_add_to_gives_one_finding():
    assert outcome(card(), OpenObject(card(), rest="**more")) == ["warning "]
    assert outcome(OpenObject(card()), OpenObject(card({"skills/1": GONE}))) == ["skill-removed"]


def test_a_0_3_card_names_its_own_field():
    pair = comparison(old_card(), with_values(old_card(), url=X))
    (finding,) = findings_for(compare(pair), pair)
    assert (finding.level, finding.path, '"url"' in finding.message) == ("warning", ("url",), True)


PYTHON = """\
import os
from a2a.types import AgentCapabilities, AgentCard, AgentSkill

card = AgentCard(
    name="Tides", description=__doc__, version=VERSION, url=os.environ["URL"] + "/a2a",
    capabilities=AgentCapabilities(streaming=True), default_input_modes=["text"], default_output_modes=["text"],
    skills=[AgentSkill(id="high", name="High", description="Tells the high tide.", tags=["tides"])],
)
"""


def test_a_break_is_found_when_a_card_moves_from_json_into_code(project):
    project.commit({CARD: old_card()})
    (moved,) = project.write({CARD: GONE, "card.py": PYTHON}).report("check", "--base", "HEAD")["reports"]
    assert [change["id"] for change in moved["changes"]] == ["skill-removed:low"]
    uncompared = {
        finding["path"]: finding["level"] for finding in moved["findings"] if finding["rule"] == "not-compared"
    }
    assert uncompared == {"/url": "warning", "/description": "note", "/version": "note"}


def test_a_url_that_moves_into_a_placeholder_does_not_block(project):
    template = card({f"{FIRST}/url": "${PUBLIC_URL}/a2a"})
    assert loud(project, card(), template, "--client", "JSONRPC@1.0") == ["warning not-compared"]
    assert kinds(project, template, changed(template, {"skills/1": GONE})) == ["skill-removed"]


def hidden(content, path, *, opens=False):
    """A copy with one value unknown, or with one object open. Equal values get the same expression."""
    value = value_at(content, path)
    if value is MISSING or (opens and not isinstance(value, dict)):
        return content
    content = changed(content, {})
    expression = repr(value)
    value_at(content, path[:-1])[path[-1]] = OpenObject(value) if opens else Unknown(Hole(expression))
    return content


def kinds_of(old, new):
    return {change.kind for change in only_changes(results(old, new))}


OLD_EDITS = [({"skills/1": GONE}, "skill-removed"), ({"capabilities/streaming": False}, "capability-removed")]
CASES = [
    *((full_card(), edit, kind) for edit, kind in [({}, None), *EDITS]),
    *((content, edit, kind) for content in (old_card(), card(DUAL)) for edit, kind in [({}, None), *OLD_EDITS]),
]


@pytest.mark.parametrize(("content", "edit", "kind"), CASES)
def test_hiding_any_value_adds_no_change_and_loses_none_in_silence(content, edit, kind):
    new = changed(content, edit)
    visible = kinds_of(content, new)
    paths = [node.path for node in walk(Node(new, ())) if node.path]
    if edit and not os.environ.get("CARDLINT_FUZZ"):
        # What lies around the edit, and a sample of the rest.
        around_the_edit = [path for path in paths if f"/{next(iter(edit))}".startswith(pointer(path))]
        paths = around_the_edit + random.Random(kind).sample(paths, 5)
    for path in paths:
        sides = [
            (content, hidden(new, path)),
            (hidden(content, path), new),
            (hidden(content, path), hidden(new, path)),
            (hidden(content, path, opens=True), hidden(new, path, opens=True)),
        ]
        for old_side, new_side in sides:
            found = results(old_side, new_side)
            found_kinds = {change.kind for change in only_changes(found)}
            assert found_kinds <= visible, path
            assert found_kinds == visible or any(isinstance(result, Uncompared) for result in found), path
        assert kind or results(*sides[2]) == [], path


def test_most_breaks_are_still_found_beside_a_hidden_value():
    """Each value in turn is hidden in both cards. Only hiding a break's own place may lose it."""
    old, new = full_card(), changed(full_card(), {"skills/1": GONE, "capabilities/streaming": False})
    lost = []
    for path in [node.path for node in walk(Node(new, ())) if node.path]:
        found = kinds_of(hidden(old, path), hidden(new, path))
        lost += [pointer(path) for kind in ("skill-removed", "capability-removed") if kind not in found]
    assert sorted(lost) == ["/capabilities", "/capabilities/streaming", "/skills"]


@given(st.data())
def test_no_unknown_value_stops_a_comparison(data):
    sides = []
    for _ in range(2):
        content = changed(data.draw(damaged(full_card(), old_card(), card(DUAL))), {})
        for _ in range(data.draw(st.integers(0, 3))):
            path = data.draw(st.sampled_from([node.path for node in walk(Node(content, ()))][1:] or [("name",)]))
            value = value_at(content, path)
            choices = [X, Y, around("/a"), *([OpenObject(value)] if isinstance(value, dict) else [])]
            value_at(content, path[:-1])[path[-1]] = choices[data.draw(st.integers(0, len(choices) - 1))]
        sides.append(OpenObject(content) if data.draw(st.booleans()) else content)
    if pair := comparison(*sides):
        found = compare(pair._replace(clients=[CLIENT]))
        assert all(change.id and change.touches(CLIENT) for change in only_changes(found))
        assert all(f.message for f in findings_for([one for one in found if isinstance(one, Uncompared)], pair))
