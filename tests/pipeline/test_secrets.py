"""A planted secret, of any spelling and in any place, appears in no output of any command."""

import json
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlint.model.values import Node, walk
from cardlint.reports.formats import FORMATS
from kit import CARD, FLOW, GONE, PASSWORD, URL, Project, call, card, changed, full_card, old_card, rpc, text

CORE = PASSWORD + "Ty82KpWs05NdR3hj"  # Every spelling holds this, so that one search finds any leak.
ODD_CHARACTERS = st.text("\"\\/'é<%&`", max_size=3)
BY_SHAPE = st.sampled_from(
    [
        "gh" + f"p_{CORE}",
        "sk" + f"-{CORE}",
        f"Bearer {CORE}",
        f"https://ops:{CORE}@tides.example.com/a2a",
        f"http://tides.example.com/a2a?api_key={CORE}",
        "-----BEGIN " + f"PRIVATE KEY-----\n{CORE}\n{CORE}\n-----END PRIVATE KEY-----",
        json.dumps({"kty": "AKP", "priv": CORE}),
    ]
)
BY_NAME = st.one_of(
    st.builds(
        lambda name, before, after: {name: f"{before}{CORE}{after}"},
        st.sampled_from(["password", "apiKey", "client_secret", "credentials", "X-Api-Key", "accessToken"]),
        ODD_CHARACTERS,
        ODD_CHARACTERS,
    ),
    st.sampled_from(["d", "k", "priv"]).map(lambda name: {"kty": "EC", name: CORE}),
    st.just({"kty": "RSA", "d": "AQAB" * 6, "qi": CORE}),
    st.sampled_from(["apiKeys", "tokens", "password"]).map(lambda name: {name: ["test-key", CORE]}),
    st.just({"name": "Authorization", "value": CORE}),
)
CARDS = [full_card(), old_card({"authentication": {"schemes": ["OAuth2"]}})]


def string_paths(value):
    return ["/".join(map(str, node.path)) for node in walk(Node(value, ())) if isinstance(node.value, str)]


@st.composite
def cards_with_a_secret(draw):
    """A card without the secret, and the same card with it."""
    clean = draw(st.sampled_from(CARDS))
    if draw(st.booleans()):
        path = draw(st.sampled_from(string_paths(clean)))
        secret = draw(BY_SHAPE)
        if "/" not in secret and draw(st.booleans()):
            return clean, changed(clean, {f"skills/0/{secret}": "as a key"})
        return clean, changed(clean, {path: draw(st.sampled_from(["", "Use ", "y" * 80 + " "])) + secret})
    place = draw(st.sampled_from(["capabilities/extensions", "authentication", "skills/0/extra", "version"]))
    value = draw(BY_NAME)
    if place == "capabilities/extensions":
        return changed(clean, {place: [{"uri": "urn:a"}]}), changed(clean, {place: [{"uri": "urn:a", "params": value}]})
    return clean, changed(clean, {place: value})


SPELLINGS = {
    "a.json": text,
    "minified.json": json.dumps,
    "escaped.json": lambda value: text(value).replace("password", "pass\\u0077ord").replace("/", "\\/"),
    "a.yaml": lambda value: yaml.safe_dump(value, sort_keys=False),
    "a.py": lambda value: f"CARD = {value!r}\n",
    "a.ts": lambda value: f"export const card = {text(value)};\n",
}


def leaking(project, commands):
    """Those of the commands that print the secret, in any case."""
    outcomes = {words: project.run(*words) for words in commands}
    return [words for words, outcome in outcomes.items() if PASSWORD.lower() in (outcome.out + outcome.err).lower()]


@settings(max_examples=max(60, settings().max_examples // 10))
@given(cards_with_a_secret(), st.sampled_from(list(SPELLINGS)), st.sampled_from(FORMATS), st.booleans())
def test_a_secret_in_a_card_is_in_no_output(cards, name, report_format, has_fault):
    clean, leaky = (changed(one, {"colour": 1, "defaultInputModes": ["text"]} if has_fault else {}) for one in cards)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder).resolve())
        other = f"old/{name}"
        project.write(
            {name: SPELLINGS[name](leaky), other: SPELLINGS[name](clean), "call.json": call(rpc(), url=URL + "/x")}
        )
        reporting = [
            ("check", "--card", name, "--verbose"),
            ("check", "--dry-run"),
            ("diff", other, name),
            ("diff", name, other),
            ("migrate", name, "--dry-run"),
            ("migrate", name, "--dry-run", "--to", "1.0"),
        ]
        commands = [(*words, "--format", report_format) for words in reporting]
        commands += [("show", name), ("select", name, "--client", "JSONRPC@1.0"), ("canonical", name)]
        assert leaking(project, commands) == []


def request(url, *, before=""):
    return f"{before}POST {url}\nA2A-Version: 1.0\n\n{json.dumps(rpc())}\n"


QUERY_KEY = {"securitySchemes": {"key": {"apiKeySecurityScheme": {"location": "query", "name": "code"}}}}
FETCH = {"method": "GET", "url": "https://tides.example.com/.well-known/agent-card.json"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.http", request(URL + "/{{apiKey}}", before=f"@apiKey = {PASSWORD}\n")),
        ("a.http", request("https://{{token}}.example.com/" + "y" * 50 + "{{token}}", before=f"@token = {PASSWORD}\n")),
        ("a.http", request(f"{URL}/x?code={PASSWORD}")),
        ("a.json", [{"request": FETCH | {"headers": {"Authorization": f"Bearer {PASSWORD}"}}}, call(rpc())]),
        ("a.json", call(rpc(), url=f"{URL}/{PASSWORD}", headers={"X-Api-Key": PASSWORD})),
    ],
    ids=["variable in a path", "variable in a host", "the card's query key", "card fetch", "header and path"],
)
def test_a_secret_in_a_fixture_is_found_and_is_in_no_output(project, name, content):
    project.write({CARD: card(QUERY_KEY), name: content})
    assert "secret" in [finding["rule"] for finding in project.findings("check", "--card", CARD)]
    assert leaking(project, [("check", "--card", CARD, "--format", one) for one in FORMATS]) == []


@pytest.mark.parametrize("beside", ['; key = "{}"', "; connect('db', '{}')", " # the password is {}"])
def test_an_excerpt_shows_no_code_beside_the_card_that_may_hold_a_secret(project, beside):
    project.write({"a.py": f"CARD = {card({'skills': []})!r}{beside.format('swordfish')}\n"})
    out = project.run("check").out
    assert ("'skills': []" in out, "swordfish" in out) == (True, False)


def test_a_secret_far_into_a_large_file_is_hidden_wherever_a_block_ends(project):
    for padding in range(256 * 1024 - 80, 256 * 1024, 20):
        content = {"description": "y" * padding, "colour": "Bearer test-" + PASSWORD} | card({"description": GONE})
        out = project.write({CARD: json.dumps(content)}).run("check").out
        assert ('"colour"' in out, PASSWORD[-6:] in out) == (True, False)


@pytest.mark.parametrize("password", [None, PASSWORD])
def test_a_patch_applies_only_if_nothing_in_it_is_masked(project, password):
    login = {"type": "oauth2", "flows": {"clientCredentials": FLOW}, "description": f"https://a:{password}@b.example"}
    login = {key: value for key, value in login.items() if password or key != "description"}
    project.commit({CARD: old_card({"securitySchemes": {"api_key": login}, "security": [{"api_key": ["write"]}]})})
    patch = project.run("migrate", CARD, "--dry-run").out
    applied = subprocess.run(["git", "apply", "-"], cwd=project.folder, input=patch.encode(), capture_output=True)
    assert (applied.returncode == 0, "***" in project.read()) == (password is None, False)


def test_a_secret_from_the_configs_vars_is_in_no_output(project):
    leaky = card({"supportedInterfaces/0/url": "http://tides.example.com/${API_TOKEN}/a2a"})
    project.write({CARD: leaky, "old.txt": card(), ".cardlint.toml": f'[vars]\nAPI_TOKEN = "{PASSWORD}"'})
    commands = [("show",), ("select", CARD, "--client", "JSONRPC@1.0")]
    commands += [(*words, "--format", one) for words in (("check",), ("diff", "old.txt", CARD)) for one in FORMATS]
    assert (project.found(), leaking(project, commands)) == (["interface-url /supportedInterfaces/0/url"], [])


@pytest.mark.parametrize("comment", ["password: swordfish", f"log in with {PASSWORD}"])
def test_a_secret_in_a_yaml_comment_is_in_no_diff(project, comment):
    source = yaml.safe_dump(card()).replace("1.4.0", f"1.4.0 # {comment}")
    project.write({"a.yaml": source, "b.yaml": source.replace("1.4.0", "1.5.0")})
    out = project.run("diff", "a.yaml", "b.yaml", "--format", "markdown").out
    assert ("1.5.0 #" in out, comment.split()[-1] in out) == (True, False)
