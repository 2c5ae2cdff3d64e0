"""a2a-dotnet: classes whose properties start as empty strings and lists."""

from cardlint.model.values import Object
from cardlint.spec.sdks.model import Package, Sdk

_CARD: Object = {"name": "", "description": "", "version": "", "capabilities": {}, "skills": []}
_SHARED: dict[str, Object] = {
    "AgentSkill": {"id": "", "name": "", "description": "", "tags": []},
    "AgentProvider": {"organization": "", "url": ""},
}

PACKAGE = Package(
    modules=r"A2A(?:\.V0_3)?",
    old_marker=r"\.V0_3\.",
    old=Sdk(
        positional={
            "APIKeySecurityScheme": ("name", "in", "description"),
            "HTTPAuthSecurityScheme": ("scheme", "bearerFormat", "description"),
            "OAuth2SecurityScheme": ("flows", "description"),
            "OpenIdConnectSecurityScheme": ("openIdConnectUrl", "description"),
            "MutualTLSSecurityScheme": ("description",),
            "AuthorizationCodeOAuthFlow": ("authorizationUrl", "tokenUrl", "scopes", "refreshUrl"),
            "ClientCredentialsOAuthFlow": ("tokenUrl", "scopes", "refreshUrl"),
            "PasswordOAuthFlow": ("tokenUrl", "scopes", "refreshUrl"),
            "ImplicitOAuthFlow": ("authorizationUrl", "scopes", "refreshUrl"),
        },
        renames={"KeyLocation": "in"},
        defaults={
            **_SHARED,
            "AgentCard": {
                **_CARD,
                "url": "",
                "protocolVersion": "0.3.0",
                "preferredTransport": "JSONRPC",
                "defaultInputModes": ["text"],
                "defaultOutputModes": ["text"],
                "additionalInterfaces": [],
                "supportsAuthenticatedExtendedCard": False,
            },
            "AgentCapabilities": {
                "streaming": False,
                "pushNotifications": False,
                "stateTransitionHistory": False,
                "extensions": [],
            },
        },
    ),
    current=Sdk(
        defaults={
            **_SHARED,
            "AgentCard": {**_CARD, "supportedInterfaces": [], "defaultInputModes": [], "defaultOutputModes": []},
            "AgentInterface": {"url": "", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"},
            "StringList": {"list": []},
            "AuthorizationCodeOAuthFlow": {"scopes": {}},
            "ClientCredentialsOAuthFlow": {"scopes": {}},
            "DeviceCodeOAuthFlow": {"scopes": {}},
        },
    ),
    constants={
        "ProtocolBindingNames.JsonRpc": "JSONRPC",
        "ProtocolBindingNames.HttpJson": "HTTP+JSON",
        "ProtocolBindingNames.Grpc": "GRPC",
        "AgentTransport.JsonRpc": "JSONRPC",
    },
    text_types=("AgentTransport",),
)
