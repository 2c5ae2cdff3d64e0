"""Cards with 0.x fields: old ones, mixed ones and dual-version ones."""

from kit import API_KEY, BEARER, DUAL, FIRST, FLOW, GONE, URL, card, changed, entry, full_card, old_card, requires

FLAT_BEARER = {"type": "http", "scheme": "Bearer"}
FLAT_KEY = {"type": "apiKey", "in": "header", "name": "X-Tide-Pass"}
CODE_FLOW = {**FLOW, "authorizationUrl": "https://id.example.com/auth"}
WITH_0_3 = {"supportedInterfaces/+": entry(version="0.3")}
REST = {"url": f"{URL}/rest", "transport": "HTTP+JSON"}


def dual_card(changes=None):
    return changed(card(DUAL), changes or {})


RICH = old_card(
    {
        "preferredTransport": "JSONRPC",
        "additionalInterfaces": [{"url": URL, "transport": "JSONRPC"}, REST],
        "capabilities/stateTransitionHistory": True,
        "supportsAuthenticatedExtendedCard": True,
        "securitySchemes": {
            "key": FLAT_KEY,
            "login": {"type": "oauth2", "flows": {"clientCredentials": FLOW, "authorizationCode": CODE_FLOW}},
        },
        "security": [{"login": ["read"]}, {"key": []}],
        "skills/0/security": [{"login": ["write"]}],
    }
)

FULL_DUAL = changed(
    full_card(),
    DUAL
    | {
        "preferredTransport": "JSONRPC",
        "supportsAuthenticatedExtendedCard": True,
        "securitySchemes/device": GONE,
        "securitySchemes/oidc": GONE,
        "securitySchemes/bearer/type": "http",
        "securitySchemes/bearer/scheme": "Bearer",
        "securitySchemes/bearer/description": "d",
        "securitySchemes/key": API_KEY | FLAT_KEY,
        "securitySchemes/machine/type": "oauth2",
        "securitySchemes/machine/flows": {"clientCredentials": FLOW},
        "securitySchemes/code/type": "oauth2",
        "securitySchemes/code/flows": {"authorizationCode": CODE_FLOW | {"refreshUrl": "https://id.example.com/r"}},
        "securitySchemes/tls/type": "mutualTLS",
        "security": [{"machine": ["read"]}, {"key": [], "tls": []}],
        "skills/0/security": [{"code": ["read", "write"]}],
    },
)

SERVED_TO_0_3 = old_card(
    {
        "protocolVersion": "0.3",
        "preferredTransport": "JSONRPC",
        "additionalInterfaces": [REST],
        "supportsAuthenticatedExtendedCard": True,
        "securitySchemes": {"login": FLAT_BEARER},
        "security": [{"login": []}],
        "supportedInterfaces": [
            entry(binding, version, url, tenant="")
            for version in ("1.0", "0.3")
            for binding, url in (("JSONRPC", URL), ("HTTP+JSON", REST["url"]))
        ],
    }
)
"""What the JS SDK serves to a request that names no version: a 0.3 card with supportedInterfaces added."""


def case(name, value):
    return {"$case": name, "value": value}


CASE_SCHEMES = {
    "key": {"scheme": case("apiKeySecurityScheme", API_KEY["apiKeySecurityScheme"])},
    "login": {"scheme": case("oauth2SecurityScheme", {"flows": {"flow": case("clientCredentials", FLOW)}})},
}

OLD_CARDS = [
    old_card(),
    old_card({"protocolVersion": GONE}),
    old_card({"protocolVersion": "0.2.5", "preferredTransport": "GRPC", "url": "tides.example.com:443"}),
    old_card({"authentication": {"schemes": ["Bearer"]}, "supportsAuthenticatedExtendedCard": True}),
    RICH,
]

MIXED_CARDS = [
    card(WITH_0_3 | {"url": URL}),
    card({"supportedInterfaces/+": entry("GRPC", "0.3", f"{URL}/grpc"), "supportsAuthenticatedExtendedCard": False}),
    card(WITH_0_3 | {"securitySchemes": {"a": FLAT_BEARER}, "security": [{"a": []}]}),
    card({"url": URL, "protocolVersion": "0.3.0", "additionalInterfaces": [REST]}),
    card({"url": URL, "securitySchemes": RICH["securitySchemes"], "security": RICH["security"]}),
    card({f"{FIRST}/protocolBinding": GONE, f"{FIRST}/transport": "JSONRPC"}),
    card({"securitySchemes": CASE_SCHEMES, "securityRequirements": [{"schemes": {"key": []}}, {"login": ["read"]}]}),
    dual_card({"securitySchemes": {"a": BEARER}, "securityRequirements": [requires(a=[])]}),
    SERVED_TO_0_3,
]
