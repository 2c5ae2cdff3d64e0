"""The impact table, acceptance, and the properties that every comparison has."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlint.diff.change import Pair
from cardlint.diff.compare import compare
from cardlint.diff.kinds import KINDS
from cardlint.rules.card.check import check_card
from cardlint.rules.settings import RuleSettings
from kit import (
    API_KEY,
    BEARER,
    CARD,
    DUAL,
    FIRST,
    GONE,
    OAUTH,
    URL,
    card,
    changed,
    entry,
    full_card,
    old_card,
    position,
    requires,
    signature,
    skill,
    text,
)
from strategies import damaged, values

CLIENT = '[clients.web]\nsupports = ["HTTP+JSON@1.0", "JSONRPC@1.0"]\n'
MACHINE = "securitySchemes/machine/oauth2SecurityScheme/flows/clientCredentials"
# Each edit of the full card, and the one kind of change that it is.
EDITS = [
    ({"skills/1": GONE}, "skill-removed"),
    ({"supportedInterfaces/1": GONE}, "interface-removed"),
    ({f"{FIRST}/url": f"{URL}/v2"}, "interface-url-changed"),
    ({f"{FIRST}/tenant": "south"}, "interface-tenant-changed"),
    ({"capabilities/streaming": False}, "capability-removed"),
    ({"capabilities/extensions/+": {"uri": "urn:more"}}, "extension-added"),
    ({"capabilities/extensions/0/required": GONE}, "extension-optional"),
    ({"capabilities/extensions/0/params/a_b": 2}, "extension-params-changed"),
    ({"skills/0/inputModes/1": "image/png"}, "input-mode-removed"),
    ({"defaultOutputModes/+": "text/html"}, "output-mode-added"),
    ({"securityRequirements/1": GONE}, "security-tightened"),
    ({"securityRequirements/0": requires(machine=["read", "write"])}, "security-tightened"),
    ({"skills/0/securityRequirements/0": requires(code=["read"])}, "security-relaxed"),
    ({"securityRequirements": GONE}, "authentication-dropped"),
    ({f"{MACHINE}/tokenUrl": "https://new.example.com/token"}, "scheme-redefined"),
    ({"securitySchemes/key/apiKeySecurityScheme/location": "query"}, "scheme-redefined"),
    ({"securitySchemes/oidc": GONE}, "scheme-removed"),
    ({f"{MACHINE}/scopes/admin": "All"}, "scheme-changed"),
    ({"supportedInterfaces": full_card()["supportedInterfaces"][::-1]}, "preferred-interface-changed"),
    ({"signatures": [signature()]}, "signatures-added"),
    ({"name": "Currents"}, "name-changed"),
    ({"provider": GONE}, "provider-changed"),
    ({"skills/0/tags/1": GONE}, "tag-removed"),
    ({"skills/0/examples/+": "How high?"}, "wording-changed"),
    ({"version": "1.4.0-rc.1"}, "version-lowered"),
]


def changes(project, old, new, *options):
    return project.write({"old.json": old, "new.json": new}).changes("diff", "old.json", "new.json", *options)


def kinds(project, old, new, *options):
    return sorted(change["kind"] for change in changes(project, old, new, *options))


@pytest.mark.parametrize(("edit", "kind"), EDITS)
def test_an_edit_is_one_change_and_undoing_it_is_the_mirror(project, edit, kind):
    (change,) = changes(project, full_card(), changed(full_card(), edit))
    assert (change["kind"], change["impact"], change["accepted"]) == (kind, KINDS[kind].impact, False)
    assert kinds(project, changed(full_card(), edit), full_card()) == [KINDS[kind].mirror]


def test_every_kind_has_a_mirror_or_a_reason():
    assert {name for name, kind in KINDS.items() if kind.mirror not in KINDS} == {"leftover-removed"}


def secured(schemes, *alternatives):
    return card({"securitySchemes": schemes, "securityRequirements": list(alternatives)})


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (card({"capabilities/pushNotifications": False}), card(), []),
        (card(), card({f"{FIRST}/url": "https://TIDES.example.com:443/a2a"}), []),
        (card(), card({"skills/0/inputModes": ["Text/Plain; charset=utf-8"]}), []),
        (card(), card({"defaultInputModes": ["text/*"]}), ["input-mode-added"]),
        (card(), card({"skills/0/inputModes": ["image/png"]}), ["input-mode-added", "input-mode-removed"]),
        (
            secured({"a": BEARER}, requires(a=[])),
            secured({"b": BEARER}, requires(b=[])),
            ["scheme-added", "scheme-removed"],
        ),
        (card({"securitySchemes": {"a": API_KEY}}), secured({"a": API_KEY}, requires(a=[])), ["security-tightened"]),
        (secured({"a": OAUTH}, {}), secured({"a": OAUTH}, {}, requires(a=["read"])), []),
        (full_card(), changed(full_card(), {f"{MACHINE}/scopes/read": GONE}), ["scheme-redefined"]),
        (old_card(), card(DUAL), ["interface-added", "preferred-interface-changed"]),
        (old_card(), card({f"{FIRST}/protocolVersion": "0.3"}), ["legacy-fields-removed"]),
        (card(DUAL), card({"supportedInterfaces/+": entry(version="0.3")}), ["legacy-fields-removed"]),
        (card({"signatures": [signature("a")]}), card({"signatures": [signature("b")]}), ["signing-key-changed"]),
        (
            card({"skills/0/tags": GONE, "name": 5}),
            card({"skills/1": GONE}),
            ["skill-removed", "tag-added", "wording-changed"],
        ),
    ],
)
def test_meaning_is_compared_and_not_spelling(project, old, new, expected):
    assert kinds(project, old, new) == expected


@pytest.mark.parametrize(
    "fault",
    [
        {f"{FIRST}/url": "http://tides.example.com/a2a"},
        {f"{FIRST}/url": "http://localhost:9999"},
        {f"{FIRST}/protocolBinding": "jsonrpc"},
        {f"{FIRST}/protocolBinding": "JSONRCP"},
        {f"{FIRST}/protocolVersion": "1.4.0"},
        {"defaultInputModes": ["text"]},
        {"defaultOutputModes": ["text/plain", "json"]},
        {"url": "https://old.example.com"},
        {"skills/1/id": "high"},
        {"securityRequirements": [requires(nobody=[])]},
    ],
)
def test_following_a_remedy_is_never_a_break(project, fault):
    assert project.write({CARD: card(fault)}).found("check", CARD)
    assert "breaking" not in {change["impact"] for change in changes(project, card(fault), card())}


def test_a_named_client_is_told_where_its_calls_go(project):
    project.write({".cardlint.toml": CLIENT})
    found = changes(project, full_card(), changed(full_card(), {FIRST: GONE}))
    assert f"{URL}/rest" in next(one for one in found if one["kind"] == "client-moved")["message"]
    assert "client-held" in kinds(project, card(), card({FIRST: entry("GRPC")}))


@pytest.mark.parametrize(
    ("before", "after", "is_accepted"),
    [
        ("1.4.0", "1.5.0", False),
        ("1.4.0", "2.0.0", True),
        ("0.4.0", "0.4.1", False),
        ("0.4.0", "0.5.0", True),
        ("May", "June", True),
        ("May", "May", False),
        ("2.0.0", "1.0.0", False),
    ],
)
def test_a_version_accepts_a_break(project, before, after, is_accepted):
    first = changes(project, card({"version": before}), card({"version": after, "skills/1": GONE}))[0]
    assert (first["impact"], first["accepted"], first["level"]) == (
        "breaking",
        is_accepted,
        "note" if is_accepted else "error",
    )


@pytest.mark.parametrize(("config", "start"), [(".cardlint.toml", ""), ("pyproject.toml", "[tool.cardlint]\n")])
def test_the_text_to_paste_accepts_that_change_and_no_other(project, config, start):
    name, url = "물때 [1]/agent card.json", f"{FIRST}/url"
    project.commit({name: card(), config: start})
    (change,) = project.write({name: card({url: f"{URL}/2"})}).changes("check", "--base", "HEAD")
    project.write({config: start + change["accept"], name: json.dumps(card({url: f"{URL}/2"}), sort_keys=True)})
    assert project.run("check", "--base", "HEAD").code == 0
    assert project.write({name: card({url: f"{URL}/3"})}).run("check", "--base", "HEAD").code == 1
    assert project.write({name: card()}).run("check", "--base", "HEAD").code == 0


def test_a_change_sits_on_its_item_and_a_removal_on_the_parent(project):
    new = card({"skills": [skill("low"), skill("neap")]})
    removed, added = changes(project, card(), new)
    assert (removed["path"], removed["oldPath"], removed["line"]) == (
        "/skills",
        "/skills/0",
        position(text(new), '"skills"')[0],
    )
    assert (added["path"], added["line"]) == ("/skills/1", position(text(new), '"neap"')[0] - 1)


def test_no_version_excuses_a_stale_signature(project):
    old = card({"signatures": [signature()]})
    project.write({"old.json": old, "new.json": changed(old, {"version": "2.0.0"})})
    assert project.found("diff", "old.json", "new.json") == ["stale-signature /signatures/0"]


def compared(old, new):
    cards = [check_card(one, RuleSettings()).card for one in (old, new)]
    return compare(Pair(*cards)) if all(cards) else []


def shuffled(value, order, key=""):
    if isinstance(value, dict):
        return {name: shuffled(value[name], order, name) for name in order.sample(list(value), len(value))}
    if isinstance(value, list):
        items = [shuffled(item, order) for item in value]
        return items if key == "supportedInterfaces" else order.sample(items, len(items))
    return value


@given(st.lists(st.sampled_from(EDITS), max_size=1), st.integers())
def test_reordering_changes_nothing(edits, seed):
    content = changed(full_card(), edits[0][0] if edits else {})
    assert compared(content, shuffled(content, random.Random(seed))) == []


@given(damaged(full_card(), old_card(), card(DUAL)))
def test_any_card_equals_itself(content):
    assert compared(content, json.loads(json.dumps(content))) == []


@given(damaged(full_card()))
def test_every_removal_has_its_addition(content):
    def named(old, new, ending):
        pairs = (
            (one.kind.removesuffix(ending), one.subject) for one in compared(old, new) if one.kind.endswith(ending)
        )
        return sorted(
            pair
            for pair in pairs
            if pair[0] in ("skill", "capability", "tag", "input-mode", "output-mode", "interface")
        )

    assert named(full_card(), content, "-removed") == named(content, full_card(), "-added")


@given(*[damaged(full_card(), old_card(), card(DUAL)) | values] * 2)
def test_no_pair_of_values_crashes(project, old, new):
    project.write({"old.json": text(old), "new.json": text(new), ".cardlint.toml": CLIENT})
    assert project.run("diff", "old.json", "new.json", "--format", "markdown").code in (0, 1, 2)
