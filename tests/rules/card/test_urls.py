"""The URLs in a card, and how their verdict depends on where the card is served."""

import json

import pytest

from cardlint.rules.card.check import check_card
from cardlint.rules.settings import RuleSettings
from kit import CARD, DUAL, FIRST, FLOW, URL, card, entry, old_card

INTERNAL = {".cardlint.toml": 'internal-hosts = ["*.svc.cluster.local", "Mesh.example.com", "10.0.*", "0.0.0.0"]\n'}
PUBLIC_ORIGIN = RuleSettings(served_from="https://tides.example.com/.well-known/agent-card.json", is_published=True)
PRIVATE_ORIGIN = RuleSettings(served_from="http://10.0.0.7/.well-known/agent-card.json", is_published=True)


def rules_of(content, settings):
    return [finding.rule.id for finding in check_card(content, settings).findings]


@pytest.mark.parametrize(
    ("url", "rules"),
    [
        (f"{URL}/v1/message:send", ["not-a-base-url"]),
        (f"{URL}/message%3Astream/", ["not-a-base-url"]),
        (f"{URL}/tasks/{{id}}:cancel", ["not-a-base-url"]),
        (f"{URL}/extendedAgentCard", ["not-a-base-url"]),
        ("https://tides.example.com/.well-known/agent-card.json?v=2", ["not-a-base-url"]),
        ("https://tides.example.com/.well-known/agent.json", ["not-a-base-url"]),
        ("http://localhost/message:send", ["loopback-url", "not-a-base-url"]),
        ("/message:send", ["interface-url"]),
        (f"{URL}/tasks", []),
        (f"{URL}/message:sender", []),
        ("https://tides.example.com/.well-known/a2a", []),
    ],
)
def test_an_interface_is_not_at_the_url_of_an_operation_or_of_the_card(project, url, rules):
    project.write({CARD: card({FIRST: entry("HTTP+JSON", url=url)})})
    assert project.found() == [f"{rule} /{FIRST}/url" for rule in rules]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"provider": {"organization": "Harbour", "url": "our website"}}, ["link-url /provider/url"]),
        ({"provider": {"organization": "Harbour", "url": " "}}, ["empty-field /provider/url"]),
        ({"provider": {"organization": "Harbour", "url": "http://127.0.0.1"}}, ["loopback-url /provider/url"]),
        ({"documentationUrl": "example.com:443"}, ["link-url /documentationUrl"]),
        ({"documentationUrl": "data:image/png;base64,aGk="}, ["link-url /documentationUrl"]),
        ({"documentationUrl": "http://wiki.internal/Tides.html#top"}, []),
        ({"documentationUrl": ""}, []),
        ({"iconUrl": "javascript:void(0)"}, ["link-url /iconUrl"]),
        ({"iconUrl": "data:text/html,hi"}, ["link-url /iconUrl"]),
        ({"iconUrl": "data:image/svg+xml;utf8,<svg />"}, []),
    ],
)
def test_links(project, changes, expected):
    assert project.write({CARD: card(changes)}).found() == expected


def open_id(url):
    return {"openIdConnectSecurityScheme": {"openIdConnectUrl": url}}


def oauth(url):
    return {"oauth2SecurityScheme": {"flows": {"clientCredentials": FLOW | {"refreshUrl": url}}}}


@pytest.mark.parametrize(
    ("scheme", "inner_path"),
    [
        (open_id, "openIdConnectSecurityScheme/openIdConnectUrl"),
        (oauth, "oauth2SecurityScheme/flows/clientCredentials/refreshUrl"),
    ],
)
def test_a_login_url_is_https_unless_its_host_is_internal(project, scheme, inner_path):
    project.write({CARD: card({"securitySchemes": {"a": scheme("http://id.svc.cluster.local")}})})
    assert project.found() == [f"auth-url /securitySchemes/a/{inner_path}"]
    assert project.write(INTERNAL).found() == []


@pytest.mark.parametrize(
    ("url", "rules"),
    [
        ("http://tides.prod.svc.cluster.local:8080/a2a", []),
        ("https://tides.prod.svc.cluster.local", []),
        ("http://mesh.example.com", []),
        ("http://10.0.0.7", []),
        ("ftp://10.0.0.7", ["interface-url"]),
        ("http://svc.cluster.local.example.com", ["interface-url"]),
        ("https://10.1.0.7", ["private-url"]),
        ("http://0.0.0.0", ["unreachable-url"]),
        ("http://localhost", ["loopback-url"]),
    ],
)
def test_internal_hosts_may_be_private_and_use_http(project, url, rules):
    project.write({CARD: card({f"{FIRST}/url": url}), **INTERNAL})
    assert project.found() == [f"{rule} /{FIRST}/url" for rule in rules]


@pytest.mark.parametrize(
    ("settings", "url", "rules"),
    [
        (PUBLIC_ORIGIN, "http://localhost:8000", ["unreachable-url"]),
        (PUBLIC_ORIGIN, "https://10.0.0.7", ["unreachable-url"]),
        (PUBLIC_ORIGIN._replace(internal_hosts=["10.*"]), "https://10.0.0.7", []),
        (PRIVATE_ORIGIN, "https://10.0.0.7", ["private-url"]),
        (PRIVATE_ORIGIN, "http://localhost:8000", ["unreachable-url"]),
        (RuleSettings(is_published=True), "https://10.0.0.7", ["private-url"]),
    ],
)
def test_a_host_that_serves_a_card_names_hosts_that_its_readers_can_reach(settings, url, rules):
    assert rules_of(card({f"{FIRST}/url": url}), settings) == rules


@pytest.mark.parametrize(
    ("url", "expected"), [("http://localhost:8000", []), ("http://0.0.0.0:8000", [f"unreachable-url /{FIRST}/url"])]
)
def test_a_card_that_loopback_serves_may_name_loopback(project, serve, url, expected):
    content = json.dumps(card({f"{FIRST}/url": url, "iconUrl": "http://localhost:8000/icon.png"})).encode()
    origin = serve(lambda *_: (200, {"Content-Type": "application/json"}, content))
    assert project.found("check", f"{origin}/.well-known/agent-card.json") == expected


def test_the_old_address_needs_the_new_one_beside_it(project):
    assert project.write({".well-known/agent.json": card()}).found() == ["old-card-address"]
    assert project.write({"other/.well-known/agent-card.json": card()}).found() == ["old-card-address"]
    assert project.write({".well-known/agent-card.json": card(), "agent.json": card()}).found() == []


@pytest.mark.parametrize(
    ("url", "transport", "expected"),
    [
        (URL, "GRPC", ["conflicting-transports /additionalInterfaces/0"]),
        (f"{URL}/", "HTTP+JSON", ["conflicting-transports /additionalInterfaces/0"]),
        (URL, "JSONRPC", []),
        (f"{URL}/rest", "HTTP+JSON", []),
    ],
)
def test_in_0_3_a_url_has_one_transport(project, url, transport, expected):
    project.write({CARD: old_card({"additionalInterfaces": [{"url": url, "transport": transport}]})})
    assert project.found("check", "--protocol", "0.3") == expected


def test_a_1_0_binding_may_share_the_url_of_a_0_3_one(project):
    assert project.write({CARD: card(DUAL | {FIRST: entry("HTTP+JSON")})}).found() == []
