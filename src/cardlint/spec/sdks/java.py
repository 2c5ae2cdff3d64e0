"""a2a-java: records, with a builder for most."""

from cardlint.spec.sdks.model import Package, Sdk


def _fields(names: str) -> tuple[str, ...]:
    return tuple(names.split())


_SHARED = {
    "AgentProvider": _fields("organization url"),
    "AgentExtension": _fields("description params required uri"),
    "AgentCardSignature": _fields("header protected signature"),
    "HTTPAuthSecurityScheme": _fields("bearerFormat scheme description type"),
    "OAuth2SecurityScheme": _fields("flows description oauth2MetadataUrl type"),
    "OpenIdConnectSecurityScheme": _fields("openIdConnectUrl description type"),
    "AuthorizationCodeOAuthFlow": _fields("authorizationUrl refreshUrl scopes tokenUrl pkceRequired"),
    "ClientCredentialsOAuthFlow": _fields("refreshUrl scopes tokenUrl"),
}
_SKILL = "id name description tags examples inputModes outputModes"
_CARD_MIDDLE = "provider version documentationUrl capabilities defaultInputModes defaultOutputModes skills"

PACKAGE = Package(
    modules=r"io\.a2a\.spec|org\.a2aproject\.sdk(?:\.compat03)?\.spec",
    old_marker=r"^io\.a2a\.|_v0_3",
    old=Sdk(
        positional={
            **_SHARED,
            "AgentCard": _fields(
                f"name description url {_CARD_MIDDLE} supportsAuthenticatedExtendedCard securitySchemes security "
                "iconUrl additionalInterfaces preferredTransport protocolVersion signatures"
            ),
            "AgentInterface": _fields("transport url"),
            "AgentCapabilities": _fields("streaming pushNotifications stateTransitionHistory extensions"),
            "AgentSkill": _fields(_SKILL + " security"),
            "APIKeySecurityScheme": _fields("in name description type"),
            "MutualTLSSecurityScheme": _fields("description type"),
            "OAuthFlows": _fields("authorizationCode clientCredentials implicit password"),
            "ImplicitOAuthFlow": _fields("authorizationUrl refreshUrl scopes"),
            "PasswordOAuthFlow": _fields("refreshUrl scopes tokenUrl"),
        },
        fewest_card_arguments=17,
        renames={"protectedHeader": "protected"},
        defaults={
            "AgentCard": {
                "protocolVersion": "0.3.0",
                "preferredTransport": "JSONRPC",
                "supportsAuthenticatedExtendedCard": False,
            },
            "AgentCapabilities": {"streaming": False, "pushNotifications": False, "stateTransitionHistory": False},
        },
    ),
    current=Sdk(
        positional={
            **_SHARED,
            "AgentCard": _fields(
                f"name description {_CARD_MIDDLE} securitySchemes securityRequirements iconUrl supportedInterfaces "
                "signatures url preferredTransport additionalInterfaces"
            ),
            "AgentInterface": _fields("protocolBinding url tenant protocolVersion"),
            "AgentCapabilities": _fields("streaming pushNotifications extendedAgentCard extensions"),
            "AgentSkill": _fields(_SKILL + " securityRequirements"),
            "APIKeySecurityScheme": _fields("location name description"),
            "MutualTlsSecurityScheme": _fields("description"),
            "OAuthFlows": _fields("authorizationCode clientCredentials deviceCode"),
            "DeviceCodeOAuthFlow": _fields("deviceAuthorizationUrl tokenUrl refreshUrl scopes"),
            "SecurityRequirement": _fields("schemes"),
        },
        fewest_card_arguments=14,
        renames={"protectedHeader": "protected"},
        compatibility_fields=("url", "preferredTransport", "additionalInterfaces"),
        defaults={
            "AgentInterface": {"protocolVersion": "1.0"},
            "AgentCapabilities": {"streaming": False, "pushNotifications": False, "extendedAgentCard": False},
        },
    ),
    constants={
        "TransportProtocol.JSONRPC": "JSONRPC",
        "TransportProtocol.GRPC": "GRPC",
        "TransportProtocol.HTTP_JSON": "HTTP+JSON",
        "AgentInterface.CURRENT_PROTOCOL_VERSION": "1.0",
        "APIKeySecurityScheme.Location.HEADER": "header",
        "APIKeySecurityScheme.Location.QUERY": "query",
        "APIKeySecurityScheme.Location.COOKIE": "cookie",
        "APIKeySecurityScheme.API_KEY": "apiKey",
        "HTTPAuthSecurityScheme.HTTP": "http",
        "OAuth2SecurityScheme.OAUTH2": "oauth2",
        "OpenIdConnectSecurityScheme.OPENID_CONNECT": "openIdConnect",
        "MutualTLSSecurityScheme.MUTUAL_TLS": "mutualTLS",
    },
)
