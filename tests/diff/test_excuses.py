"""Following our own advice never blocks, and nothing else is excused."""

import pytest

from diff_kit import CONFIG, loud, secured
from kit import API_KEY, BEARER, CARD, DUAL, FIRST, FLOW, GONE, OAUTH, URL, card, changed, entry, old_card, requires

HTTP = "http://tides.example.com/a2a"
PRIVATE = "https://tides.corp.internal/a2a"
TLS = {"mtlsSecurityScheme": {}}
LOGIN = {"securitySchemes": {"login": BEARER}}
LOGGED_IN = {**LOGIN, "securityRequirements": [requires(login=[])]}
OLD_LOGIN = {"securitySchemes": {"login": {"type": "oauth2", "flows": {"clientCredentials": FLOW}}}}
TWO_FLOWS = {"oauth2SecurityScheme": {"flows": {"clientCredentials": FLOW, "password": FLOW}}}


def at(url):
    return card({f"{FIRST}/url": url})


def oauth(token_url):
    flows = {"clientCredentials": {**FLOW, "tokenUrl": token_url}}
    return secured({"a": {"oauth2SecurityScheme": {"flows": flows}}}, requires(a=[]))


def extensions(*listed):
    return card({"capabilities/extensions": list(listed)})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (at(HTTP), card()),
        (at("http://localhost:9999"), card()),
        (at("https://0.0.0.0/a2a"), card()),
        (at("https://tides.example.com/.well-known/agent-card.json"), card()),
        (at("http://localhost:${PORT}/a2a"), at("http://localhost:${PORT}/v2")),
        (at("http://${HOST}/a2a"), at("https://${HOST}/a2a")),
        (card({f"{FIRST}/protocolBinding": "JSONRCP"}), card()),
        (card({f"{FIRST}/protocolVersion": "v1"}), card()),
        (card({"url": "https://old.example.com"}), card()),
        (card({"skills/1/id": "high"}), card()),
        (card({"securityRequirements": [requires(nobody=[])]}), card(LOGGED_IN)),
        (card({**LOGIN, "securityRequirments": [requires(login=[])]}), card(LOGGED_IN)),
        (card({"skills/0/inputModes": "image/png"}), card({"skills/0/inputModes": ["image/png"]})),
        (extensions({"uri": "urn:a", "required": "true"}), extensions({"uri": "urn:a", "required": True})),
        (
            extensions({"uri": "urn:a", "required": True}, {"uri": "urn:a"}),
            extensions({"uri": "urn:a", "required": True}),
        ),
        (oauth("http://id.example.com/token"), oauth("https://id.example.com/token")),
        (secured({"a": TWO_FLOWS}, requires(a=[])), secured({"a": OAUTH}, requires(a=[]))),
        (old_card({"authentication": {"schemes": ["OAuth2"]}}), old_card({**OLD_LOGIN, "security": [{"login": []}]})),
        (old_card({"additionalInterfaces": [{"url": URL, "transport": "GRPC"}]}), old_card()),
        (
            old_card({"additionalInterfaces": [{"url": URL, "transport": "GRPC"}]}),
            old_card({"additionalInterfaces": [{"url": f"{URL}/grpc", "transport": "GRPC"}]}),
        ),
        (card({"supportedInterfaces/+": entry("GRPC", url="")}), card()),
    ],
)
def test_putting_an_error_right_does_not_block(project, old, new):
    assert [found for found in loud(project, old, new) if found.startswith("error")] == []


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        (at(PRIVATE), at(f"{PRIVATE}/v2"), "interface-url-changed"),
        (at(HTTP), at(f"{HTTP}/v2"), "interface-url-changed"),
        (at("http://${HOST}/a2a"), at("https://${HOST}/v2"), "interface-url-changed"),
        (old_card(), old_card({"url": f"{URL}/v2"}), "interface-url-changed"),
        (
            old_card({"protocolVersion": "0.2.9"}),
            old_card({"protocolVersion": "0.2.9", "url": f"{URL}/v2"}),
            "interface-url-changed",
        ),
        (card({"supportedInterfaces/+": entry("WEBSOCKET", url="wss://a.example")}), card(), "interface-removed"),
        (card({"supportedInterfaces/+": entry("GRPC", url=HTTP)}), card(), "interface-removed"),
        (card({"supportedInterfaces/+": entry("grpc")}), card(), "interface-removed"),
        (card({"skills/1/tags": GONE}), card({"skills/1": GONE}), "skill-removed"),
        (card({"defaultInputModes": ["text/plain", "json"]}), card(), "input-mode-removed"),
        (card({"capabilities/extendedAgentCard": True}), card(), "capability-removed"),
        (card({"capabilities/push_notifications": True}), card(), "capability-removed"),
        (extensions({"uri": "urn:a"}, {"uri": "urn:a"}), card(), "extension-removed"),
        (oauth("http://id.example.com/token"), oauth("http://id.example.com/other"), "scheme-redefined"),
        (
            secured({"a": OAUTH, "tls": TLS}, requires(a=["openid"])),
            secured({"a": OAUTH, "tls": TLS}, requires(a=["openid"], tls=[])),
            "security-tightened",
        ),
        (
            secured({"a": BEARER, "b": API_KEY}, requires(a=[]), requires(nobody=[])),
            secured({"a": BEARER, "b": API_KEY}, requires(b=[])),
            "security-tightened",
        ),
    ],
)
def test_a_warning_or_an_error_elsewhere_excuses_nothing(project, old, new, kind):
    assert loud(project, old, new) == [f"error {kind}"]


def test_migrating_is_no_excuse_for_moving(project):
    moved = changed(card(DUAL), {"url": f"{HTTP}/v2", "supportedInterfaces/1/url": f"{HTTP}/v2"})
    assert "error interface-url-changed" in loud(project, old_card({"url": HTTP}), moved)


@pytest.mark.parametrize(
    ("config", "old", "new", "level"),
    [
        ('[rules]\ninterface-url = "off"', HTTP, URL, "error"),
        ('[rules]\ninterface-url = "warning"', HTTP, URL, "error"),
        ('internal-hosts = ["*.example.com"]', HTTP, URL, "error"),
        ('[rules]\nprivate-url = "error"', PRIVATE, URL, "warning"),
        ('[[ignore]]\nrule = "interface-url"\nfile = "new.json"\nreason = "Ours."', HTTP, f"{HTTP}/v2", "error"),
        ('[changes]\ninterface-url-changed = "error"', HTTP, URL, "warning"),
    ],
)
def test_the_config_in_force_says_what_an_error_is(project, config, old, new, level):
    project.write({CONFIG: config})
    assert loud(project, at(old), at(new)) == [f"{level} interface-url-changed"]


FIXABLE = [
    card({f"{FIRST}/protocolBinding": "jsonrpc", f"{FIRST}/protocolVersion": "1.0.0", "defaultInputModes": ["text"]}),
    card({"capabilities/push_notifications": True, "skills/0/input_modes": ["text", "text/plain"]}),
    card({**LOGIN, "security": [{"login": []}]}),
    card({**LOGIN, "securityRequirements": [{"schemes": {"login": ["read"]}}]}),
    card({**OLD_LOGIN, "securityRequirements": [requires(login=["read"])]}),
    secured({"a": {"apiKeySecurityScheme": {"location": "Header", "name": "X-Pass"}}}, requires(a=[])),
    secured({"a": {"scheme": {"$case": "httpAuthSecurityScheme", "value": {"scheme": "Bearer"}}}}, requires(a=[])),
    card({"supportedInterfaces/+": entry(version="0.3"), "url": URL}),
]
MIGRATABLE = [
    old_card({**OLD_LOGIN, "security": [{"login": ["read"]}], "supportsAuthenticatedExtendedCard": True}),
    old_card({"protocolVersion": "0.2.9", "authentication": {"schemes": ["Bearer"]}}),
    old_card({"additionalInterfaces": [{"url": f"{URL}/grpc", "transport": "GRPC"}]}),
]


@pytest.mark.parametrize(
    ("content", "command"),
    [
        *((content, ("check", "--fix")) for content in FIXABLE),
        *((content, ("migrate", CARD)) for content in MIGRATABLE),
        *((content, ("migrate", CARD, "--to", "both")) for content in MIGRATABLE),
    ],
)
def test_a_fix_or_a_migration_never_blocks(project, content, command):
    project.commit({CARD: content})
    before = project.read()
    project.run(*command)
    assert project.read() != before
    assert [change["id"] for change in project.changes("check", "--base", "HEAD") if change["level"] == "error"] == []
