"""An unknown value hides itself and nothing else, and never causes a finding but the one that says so."""

import copy

import pytest
import yaml
from hypothesis import assume, given
from hypothesis import strategies as st

from cardlint.model.unknown import Hole, OpenObject, Undecided, Unknown
from cardlint.model.values import Node, value_at, walk
from cardlint.rules.card.check import check_card
from cardlint.rules.card.signatures import check_stale_signatures
from cardlint.rules.settings import RuleSettings
from cardlint.spec.clients import BindingVersion, Client
from cardlint.spec.schema import own_schema
from cardlint.spec.table import read_schema
from cardlint.spec.terms import is_covered
from kit import CARD, DUAL, FIRST, TOKEN, URL, card, changed, entry, full_card, old_card, requires, signature, skill
from strategies import damaged

HIDDEN = Unknown(Hole("hidden"))
JSONRPC, GRPC = BindingVersion("JSONRPC", "1.0"), BindingVersion("GRPC", "1.0")
CLIENTS = (
    Client("new", supports=(JSONRPC,), needs=("streaming", "urn:units"), skills=("high", "low"), schemes=("machine",)),
    Client("old", supports=(BindingVersion("JSONRPC", "0.3"),), schemes=()),
)
SETTINGS = {
    "plain": RuleSettings(wants_schema_errors=True),
    "clients": RuleSettings(clients=CLIENTS, require_signature=True, is_published=True),
    "0.3": RuleSettings(checks_as_0_3=True, wants_schema_errors=True),
    "own schema": RuleSettings(schema=own_schema("own", read_schema("a2a-1.0.1.strict.json"))),
}
SIGNED = changed(full_card(), {"signatures": [signature() | {"header": {"jku": URL}}, signature()]})
FAULTY = card(
    {
        "supportedInterfaces/+": entry("rest", "1.0.1", url="http://localhost/message:send"),
        "defaultInputModes": ["text", "json", "text/plain"],
        "skills/+": skill(
            "high", tags=[" "], input_modes=["text"], outputModes=["a/b"], output_modes=["a/b"], colour=1
        ),
        "securityRequirements": [requires(nobody=[])],
    }
)
CARDS = (SIGNED, FAULTY, card(DUAL), old_card({"additionalInterfaces": [{"url": URL, "transport": "GRPC"}]}))


def hide(content, path, *, opens=False):
    """A copy with one value unknown. With `opens`, the member is left out of an object that may have more."""
    root = {"card": copy.deepcopy(content)}
    *parent, last = ("card", *path)
    owner = value_at(root, tuple(parent))
    if opens and isinstance(owner, dict):
        del owner[last]
        value_at(root, tuple(parent[:-1]))[parent[-1]] = OpenObject(owner)
    else:
        owner[last] = HIDDEN
    return root["card"]


def results(content, settings):
    checked = check_card(content, settings)
    findings = {(finding.rule.id, finding.path) for finding in checked.findings}
    return findings | {(error.keyword, error.path) for error in checked.schema_errors}


def added_by_hiding(content, path, settings, *, opens):
    added = results(hide(content, path, opens=opens), settings) - results(content, settings)
    return {(rule, place) for rule, place in added if rule not in ("template-value", "not-checked")}


def paths_in(content):
    return [node.path for node in walk(Node(content, ())) if node.path]


@pytest.mark.parametrize("opens", [False, True])
@pytest.mark.parametrize(
    ("content", "name"),
    [(content, name) for content in CARDS for name in SETTINGS if name != "0.3" or "url" in content],
)
def test_hiding_each_value_in_turn_adds_no_finding(content, name, opens):
    for path in paths_in(content):
        assert added_by_hiding(content, path, SETTINGS[name], opens=opens) == set(), path


@given(content=damaged(SIGNED, FAULTY), name=st.sampled_from(["plain", "clients"]), opens=st.booleans(), data=st.data())
def test_hiding_a_value_of_a_damaged_card_adds_no_finding(content, name, opens, data):
    path = data.draw(st.sampled_from(paths_in(content)))
    # There are two exceptions. In each, a key that is an error already is taken for a 0.x form, and is still an error.
    stray_keys = [place for rule, place in results(content, SETTINGS[name]) if rule == "unknown-key"]
    assume(path != ("additionalInterfaces",) or path not in stray_keys)
    assume("securityRequirements" not in path or path[:-1] not in [place[:-1] for place in stray_keys])
    assert added_by_hiding(content, path, SETTINGS[name], opens=opens) == set()


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({FIRST: entry("jsonrpc", url="${URL}")}, [f"binding-spelling /{FIRST}/protocolBinding"]),
        ({FIRST: entry("${BINDING}", url="http://a.example")}, [f"interface-url /{FIRST}/url"]),
        ({"skills": ["${SKILL}", skill("a"), skill("a")]}, ["duplicate-skill-id /skills/2/id"]),
        ({"skills": [skill("a"), skill("b", id="${ID}"), skill("a")]}, ["duplicate-skill-id /skills/2/id"]),
        ({"defaultInputModes": ["${MODE}", "text"]}, ["media-type /defaultInputModes/1"]),
        ({"supportedInterfaces": ["{{first}}", entry(), entry()]}, ["duplicate-interface /supportedInterfaces/2"]),
        ({"capabilities": "__CAPABILITIES__", "name": " "}, ["empty-field /name"]),
        ({f"{FIRST}/url": "${URL}/a2a?token=" + TOKEN}, [f"secret /{FIRST}/url"]),
    ],
)
def test_a_placeholder_gets_one_warning_and_hides_no_other_fault(project, changes, expected):
    found = project.write({CARD: card(changes)}).found()
    assert [one for one in found if not one.startswith("template-value")] == expected
    assert len(found) == len(expected) + 1
    assert TOKEN not in project.run("check").out


@pytest.mark.parametrize(
    ("changes", "is_placeholder"),
    [
        ({"skills/0/examples": ["When is high tide in {{city}}?"]}, False),
        ({"skills/0/examples": ["{{city}}の満潮"]}, False),
        ({"description": "Expands ${HOME} and calls __INIT__."}, False),
        ({"capabilities/extensions": [{"uri": "urn:a", "params": {"greeting": "Hello, {{name}}"}}]}, False),
        ({"signatures": [signature() | {"signature": "A" * 40 + "__AB__" + "A" * 40}]}, False),
        ({"description": "${DESCRIPTION}"}, True),
        ({"name": "Tides (${STAGE}, ${REGION})"}, True),
    ],
)
def test_prose_may_show_a_placeholder(project, changes, is_placeholder):
    rules = [finding["rule"] for finding in project.write({CARD: card(changes)}).findings()]
    assert rules == (["template-value"] if is_placeholder else [])


def test_vars_fill_what_they_name(project):
    project.write({CARD: card({f"{FIRST}/url": "${SCHEME}://{{host}}/a2a"})})
    (finding,) = project.write({".cardlint.toml": '[vars]\nSCHEME = "http"\n'}).findings()
    assert finding["rule"] == "template-value"
    assert 'Set "host" under [vars]' in finding["message"]
    project.write({".cardlint.toml": '[vars]\nSCHEME = "http"\nhost = "tides.example.com"\n'})
    assert project.found() == [f"interface-url /{FIRST}/url"]


@pytest.mark.parametrize(("written", "expected"), [("${ON}", []), ("'${ON}'", ["wrong-type /capabilities/streaming"])])
def test_a_filled_flag_in_yaml_is_a_boolean_unless_it_is_quoted(project, written, expected):
    content = yaml.safe_dump(card()).replace("streaming: true", f"streaming: {written}")
    assert project.write({"card.yaml": content, ".cardlint.toml": '[vars]\nON = "true"\n'}).found() == expected


@pytest.mark.parametrize(
    ("expression", "is_warned"),
    [
        ('os.getenv("PUBLIC", "http://0.0.0.0:8000") + "/a2a"', True),
        ("f\"http://{os.getenv('PUBLIC', '0.0.0.0')}:{port()}\"", True),
        ('os.getenv("PUBLIC", "http://[::]:8000")', True),
        ('os.getenv("PUBLIC", "http://localhost:8000")', False),
        ('os.getenv("PUBLIC", "http://10.0.0.0")', False),
        ("public_url()", False),
    ],
)
def test_in_code_only_a_default_that_can_never_work_is_a_warning(project, expression, is_warned):
    source = f"import os\nCARD = {card()!r}\n".replace(repr(URL), expression)
    findings = project.write({"card.py": source}).findings()
    found = [(finding["rule"], finding["level"], '"PUBLIC"' in finding["message"]) for finding in findings]
    assert found == ([("unreachable-url", "warning", True)] if is_warned else [])


def test_a_placeholder_with_such_a_default_gets_that_warning_alone(project):
    project.write({CARD: card({f"{FIRST}/url": "${PUBLIC:-http://0.0.0.0}/a2a"})})
    assert (project.found(), project.run("check").code) == ([f"unreachable-url /{FIRST}/url"], 0)


def card_with_hidden(*path, content=None):
    return check_card(hide(content or full_card(), path), RuleSettings()).card


def test_an_unknown_url_hides_no_choice_of_interface():
    known = card_with_hidden("supportedInterfaces", 0, "url")
    assert known.select([JSONRPC]).position == 0
    assert known.select([GRPC]) is None
    assert not known.offers_old


def test_an_unknown_interface_leaves_open_only_what_it_could_change():
    known = card_with_hidden("supportedInterfaces", 1)
    assert known.select([JSONRPC]).position == 0
    with pytest.raises(Undecided):
        known.select([GRPC])


def test_an_unknown_skill_hides_neither_the_others_nor_their_modes():
    known = card_with_hidden("skills", 0, content=card({"skills/1/inputModes": ["image/*"]}))
    assert known.skill("low")["name"] == "Low"
    assert is_covered("image/png", known.modes("input"))
    assert list(known.modes("output", [known.skill("low")])) == ["text/plain"]
    with pytest.raises(Undecided):
        is_covered("audio/wav", known.modes("input"))
    with pytest.raises(Undecided):
        known.skill("high")


def test_skills_that_inherit_share_one_set_of_modes():
    """Otherwise the work would grow with the number of skills times the number of default modes."""
    known = check_card(card(), RuleSettings()).card
    assert known.modes("input", [known.skills[0]]) is known.modes("input", [known.skills[1]])


def test_no_signature_is_stale_over_unknown_content():
    old = check_card(SIGNED, RuleSettings()).card
    edited = changed(SIGNED, {"name": "Other"})
    assert len(list(check_stale_signatures(old, check_card(edited, RuleSettings()).card))) == 2
    assert list(check_stale_signatures(old, card_with_hidden("name", content=edited))) == []
