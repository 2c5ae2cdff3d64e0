"""a2a-go. A required field that is not set is served as its zero value."""

from cardlint.model.values import Object
from cardlint.spec.sdks.model import Constructor, Package, Sdk

_CARD: Object = {
    "name": "",
    "description": "",
    "version": "",
    "capabilities": {},
    "defaultInputModes": None,
    "defaultOutputModes": None,
    "skills": None,
}
_SHARED: dict[str, Object] = {
    "AgentSkill": {"id": "", "name": "", "description": "", "tags": None},
    "AgentProvider": {"organization": "", "url": ""},
}

PACKAGE = Package(
    modules=r"github\.com/a2aproject/a2a-go(?:/v\d+)?/a2a",
    old_marker=r"a2a-go/a2a\.",
    old=Sdk(
        renames={"Org": "organization"},
        defaults={
            **_SHARED,
            "AgentCard": {**_CARD, "url": "", "protocolVersion": ""},
            "AgentInterface": {"url": "", "transport": ""},
        },
    ),
    current=Sdk(
        positional={"AgentInterface": ("url", "protocolBinding")},
        renames={"Org": "organization"},
        defaults={
            **_SHARED,
            "AgentCard": {**_CARD, "supportedInterfaces": None},
            "AgentInterface": {"url": "", "protocolBinding": "", "protocolVersion": ""},
        },
    ),
    constants={
        "TransportProtocolJSONRPC": "JSONRPC",
        "TransportProtocolGRPC": "GRPC",
        "TransportProtocolHTTPJSON": "HTTP+JSON",
        "APIKeySecuritySchemeLocationHeader": "header",
        "APIKeySecuritySchemeLocationQuery": "query",
        "APIKeySecuritySchemeLocationCookie": "cookie",
        "APIKeySecuritySchemeInHeader": "header",
        "APIKeySecuritySchemeInQuery": "query",
        "APIKeySecuritySchemeInCookie": "cookie",
        # Before v2, the same name stood for another version.
        "github.com/a2aproject/a2a-go/v2/a2a.Version": "1.0",
    },
    constructors={"NewAgentInterface": Constructor("AgentInterface", {"protocolVersion": "1.0"})},
    text_types=("TransportProtocol", "ProtocolVersion", "SecuritySchemeName"),
    has_literal_cards=True,
)
