"""What counts as a change, of which kind, and where it is shown."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlint.diff.kinds import KINDS
from diff_kit import CONFIG, EDITS, MACHINE, changes, kinds, results, secured
from kit import (
    API_KEY,
    BEARER,
    DUAL,
    FIRST,
    GONE,
    OAUTH,
    PASSWORD,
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

CLIENT = '[clients.web]\nsupports = ["HTTP+JSON@1.0", "JSONRPC@1.0"]\nschemes = ["key"]\nskills = ["high"]\n'
PROFILE = "application/json;profile=v1"
OWN_MODES = {"skills/0/inputModes": ["image/png"], "skills/1/inputModes": ["text/plain"]}


@pytest.mark.parametrize(("edit", "kind"), EDITS)
def test_an_edit_is_one_change_and_undoing_it_is_the_mirror(project, edit, kind):
    (change,) = changes(project, full_card(), changed(full_card(), edit))
    assert (change["kind"], change["impact"], change["accepted"]) == (kind, KINDS[kind].impact, False)
    assert kinds(project, changed(full_card(), edit), full_card()) == [KINDS[kind].mirror]


def test_every_kind_has_a_mirror_or_a_reason():
    assert {name for name, kind in KINDS.items() if kind.mirror not in KINDS} == {"leftover-removed"}


def modes(*listed):
    return card({"defaultInputModes": list(listed)})


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (card({"capabilities/pushNotifications": False}), card(), []),
        (card(), card({f"{FIRST}/url": "https://TIDES.example.com:443/a2a"}), []),
        (card(), card({f"{FIRST}/url": f"{URL}/"}), ["interface-url-changed"]),
        (card({f"{FIRST}/url": "https://a.example"}), card({f"{FIRST}/url": "https://a.example/"}), []),
        (card(), card({"skills/0/inputModes": ["Text/Plain"]}), []),
        (card(), modes("text/*"), ["input-mode-added"]),
        (card(), card({"skills/0/inputModes": ["image/png"]}), ["input-mode-added", "input-mode-removed"]),
        (card({**OWN_MODES, "defaultInputModes": ["text/plain", "image/png"]}), card(OWN_MODES), []),
        (modes('text/plain;a=1; Charset="UTF-8"'), modes("text/plain; charset=utf-8;a=1"), []),
        (modes(PROFILE), modes("application/json"), ["mode-parameters-changed"]),
        (modes(PROFILE), modes(PROFILE, "application/json;profile=v2"), ["input-mode-added"]),
        (
            secured({"a": BEARER}, requires(a=[])),
            secured({"b": BEARER}, requires(b=[])),
            ["scheme-added", "scheme-removed"],
        ),
        (card({"securitySchemes": {"a": API_KEY}}), secured({"a": API_KEY}, requires(a=[])), ["security-tightened"]),
        (secured({"a": OAUTH}, {}), secured({"a": OAUTH}, {}, requires(a=["read"])), []),
        (secured({"a": BEARER}, requires(a=[])), secured({}, requires(a=[])), ["scheme-redefined"]),
        (full_card(), changed(full_card(), {f"{MACHINE}/scopes/read": GONE}), ["scheme-redefined"]),
        (full_card(), changed(full_card(), {f"{MACHINE}/refreshUrl": URL}), ["scheme-changed"]),
        (old_card(), card(DUAL), ["interface-added", "preferred-interface-changed"]),
        (old_card(), card({f"{FIRST}/protocolVersion": "0.3"}), ["legacy-fields-removed"]),
        (card(DUAL), card({"supportedInterfaces/+": entry(version="0.3")}), ["legacy-fields-removed"]),
        (card(DUAL), card({**DUAL, "url": f"{URL}/v2"}), ["interface-url-changed"]),
        (card({"signatures": [signature("a")]}), card({"signatures": [signature("b")]}), ["signing-key-changed"]),
        (
            card({"skills/0/id": GONE, "skills/1/id": GONE}),
            card({"skills/0/id": GONE, "skills/1": GONE}),
            ["skill-removed"],
        ),
        (card({"skills/1/id": GONE}), card({"skills/1/name": "Ebb"}), ["skill-added"]),
        (card({"version": "v1.4"}), card({"version": "v1.3"}), ["version-lowered"]),
        (card({"version": "2027.1.4"}), card({"version": "2026.12.1"}), ["version-lowered"]),
        (
            card({"skills/0/tags": GONE, "name": 5}),
            card({"skills/1": GONE}),
            ["skill-removed", "tag-added", "wording-changed"],
        ),
    ],
)
def test_meaning_is_compared_and_not_spelling(project, old, new, expected):
    assert kinds(project, old, new) == expected


def test_a_named_client_is_told_where_its_calls_go(project):
    project.write({CONFIG: CLIENT})
    found = changes(project, full_card(), changed(full_card(), {FIRST: GONE}))
    assert f"{URL}/rest" in next(one for one in found if one["kind"] == "client-moved")["message"]
    assert kinds(project, card(), card({FIRST: entry("GRPC")})) == [
        "client-held",
        "interface-added",
        "interface-removed",
    ]


def test_a_change_sits_on_its_item_and_a_removal_on_the_parent(project):
    new = card({"skills": [skill("low"), skill("neap")]})
    removed, added = changes(project, card(), new)
    assert (removed["path"], removed["oldPath"]) == ("/skills", "/skills/0")
    assert removed["line"] == position(text(new), '"skills"')[0]
    assert (added["path"], added["line"]) == ("/skills/1", position(text(new), '"neap"')[0] - 1)


def test_no_version_excuses_a_stale_signature(project):
    old = card({"signatures": [signature()]})
    project.write({"old.json": old, "new.json": changed(old, {"version": "2.0.0"})})
    assert project.found("diff", "old.json", "new.json") == ["stale-signature /signatures/0"]


def with_params(params):
    return card({"capabilities/extensions": [{"uri": "urn:units", "params": params}]})


@pytest.mark.parametrize(
    "holding",
    [
        lambda secret: {"password": f'x"{secret}'},
        lambda secret: {"kty": "AKP", "priv": secret * 2},
        lambda secret: {"headers": [{"name": "Authorization", "value": secret}]},
    ],
)
def test_a_removed_secret_is_in_no_report_and_no_id(project, holding):
    ids = set()
    for secret in (PASSWORD, PASSWORD[::-1]):
        ids |= {change["id"] for change in changes(project, with_params(holding(secret)), with_params({}))}
        for name in ("text", "json", "markdown", "sarif", "github", "junit"):
            assert secret not in project.run("diff", "old.json", "new.json", "--format", name).out
    assert len(ids) == 1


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
    assert results(content, shuffled(content, random.Random(seed))) == []


@given(damaged(full_card(), old_card(), card(DUAL)))
def test_any_card_equals_itself(content):
    assert results(content, json.loads(json.dumps(content))) == []


@given(damaged(full_card()))
def test_every_removal_has_its_addition(content):
    def subjects(old, new, ending):
        kinds = [f"{thing}-{ending}" for thing in ("skill", "capability", "tag")]
        return sorted((kinds.index(one.kind), one.subject) for one in results(old, new) if one.kind in kinds)

    assert subjects(full_card(), content, "removed") == subjects(content, full_card(), "added")


@given(*[damaged(full_card(), old_card(), card(DUAL)) | values] * 2)
def test_no_pair_of_values_crashes(project, old, new):
    project.write({"old.json": text(old), "new.json": text(new), CONFIG: CLIENT})
    assert project.run("diff", "old.json", "new.json", "--format", "markdown").code in (0, 1, 2)
