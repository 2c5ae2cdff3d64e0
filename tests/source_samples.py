"""One full card, written for each SDK. The Python and JavaScript ones run as they are."""
# ruff: noqa: E501

PYTHON = """\
from a2a.types import *
from a2a.utils.constants import PROTOCOL_VERSION_CURRENT, TransportProtocol

MODES = ["text/plain"]
login = SecurityRequirement(schemes={"oauth": StringList(list=["read"])})
flow = ClientCredentialsOAuthFlow(token_url="https://tides.example.com/token", scopes={"read": "Read"})
card = AgentCard(
    name="Tides",
    description="Tide times.",
    version="1.2.0",
    provider={"organization": "Harbour", "url": "https://example.com"},
    supported_interfaces=[
        AgentInterface(
            url="https://tides.example.com/a2a",
            protocol_binding=TransportProtocol.JSONRPC.value,
            protocol_version=PROTOCOL_VERSION_CURRENT,
            tenant="",
        )
    ],
    capabilities=AgentCapabilities(streaming=True, push_notifications=False, extensions=[]),
    security_schemes={
        "oauth": SecurityScheme(oauth2_security_scheme=OAuth2SecurityScheme(flows=OAuthFlows(client_credentials=flow))),
        "key": SecurityScheme(api_key_security_scheme={"location": "header", "name": "X-Key"}),
    },
    security_requirements=[login],
    default_input_modes=MODES,
    default_output_modes=MODES,
    icon_url=None,
    skills=[AgentSkill(id="next-tide", name="Next", description="High and low.", tags=["tides"], examples=[])],
)
"""
PYTHON_OLD = """\
from a2a.compat.v0_3.types import *

MODES = ["text/plain"]
flow = ClientCredentialsOAuthFlow(token_url="https://tides.example.com/token", scopes={"read": "Read"})
card = AgentCard(
    name="Tides",
    description="Tide times.",
    version="1.2.0",
    provider={"organization": "Harbour", "url": "https://example.com"},
    url="https://tides.example.com/a2a",
    capabilities=AgentCapabilities(streaming=True, pushNotifications=False),
    security_schemes={
        "oauth": SecurityScheme(root=OAuth2SecurityScheme(flows=OAuthFlows(client_credentials=flow))),
        "key": APIKeySecurityScheme(in_=In.header, name="X-Key"),
    },
    security=[{"oauth": ["read"]}],
    default_input_modes=MODES,
    defaultOutputModes=MODES,
    icon_url=None,
    colour="blue",
    skills=[AgentSkill(id="next-tide", name="Next", description="High and low.", tags=["tides"])],
)
"""
JAVASCRIPT = """\
import { A2A_PROTOCOL_VERSION } from "@a2a-js/sdk";

const modes = ["text/plain"];
const flow = { tokenUrl: "https://tides.example.com/token", refreshUrl: "", scopes: { read: "Read" } };
export const card = {
  name: "Tides",
  description: "Tide times.",
  version: "1.2.0",
  provider: { organization: "Harbour", url: "https://example.com" },
  supportedInterfaces: [
    { url: "https://tides.example.com/a2a", protocolBinding: "JSONRPC", tenant: "", protocolVersion: A2A_PROTOCOL_VERSION },
  ],
  capabilities: { streaming: true, pushNotifications: false, extensions: [] },
  securitySchemes: {
    oauth: {
      scheme: {
        $case: "oauth2SecurityScheme",
        value: { description: "", oauth2MetadataUrl: "", flows: { flow: { $case: "clientCredentials", value: flow } } },
      },
    },
    key: { scheme: { $case: "apiKeySecurityScheme", value: { description: "", location: "header", name: "X-Key" } } },
  },
  securityRequirements: [{ schemes: { oauth: { list: ["read"] } } }],
  defaultInputModes: modes,
  defaultOutputModes: modes,
  iconUrl: undefined,
  skills: [{ id: "next-tide", name: "Next", description: "High and low.", tags: ["tides"], examples: [] }],
  signatures: [],
};
"""
GO = """\
package main

import "github.com/a2aproject/a2a-go/v2/a2a"

const oauth = a2a.SecuritySchemeName("oauth")

var modes = []string{"text/plain"}

var card = &a2a.AgentCard{
	Name:        "Tides",
	Description: "Tide times.",
	Version:     "1.2.0",
	Provider:    &a2a.AgentProvider{Org: "Harbour", URL: "https://example.com"},
	SupportedInterfaces: []*a2a.AgentInterface{
		a2a.NewAgentInterface("https://tides.example.com/a2a", a2a.TransportProtocolJSONRPC),
	},
	Capabilities: a2a.AgentCapabilities{Streaming: true},
	SecuritySchemes: a2a.NamedSecuritySchemes{
		oauth: a2a.OAuth2SecurityScheme{Flows: a2a.ClientCredentialsOAuthFlow{
			TokenURL: "https://tides.example.com/token", Scopes: map[string]string{"read": "Read"},
		}},
		"key": a2a.APIKeySecurityScheme{Location: a2a.APIKeySecuritySchemeLocationHeader, Name: "X-Key"},
	},
	SecurityRequirements: a2a.SecurityRequirementsOptions{{oauth: {"read"}}},
	DefaultInputModes:    modes,
	DefaultOutputModes:   modes,
	Skills: []a2a.AgentSkill{{ID: "next-tide", Name: "Next", Description: "High and low.", Tags: []string{"tides"}}},
}
"""
GO_OLD = """\
package main

import "github.com/a2aproject/a2a-go/a2a"

var modes = []string{"text/plain"}

var card = &a2a.AgentCard{
	Name:               "Tides",
	Description:        "Tide times.",
	Version:            "1.2.0",
	Provider:           &a2a.AgentProvider{Org: "Harbour", URL: "https://example.com"},
	URL:                "https://tides.example.com/a2a",
	ProtocolVersion:    "0.3.0",
	PreferredTransport: a2a.TransportProtocolJSONRPC,
	Capabilities:       a2a.AgentCapabilities{Streaming: true},
	SecuritySchemes: a2a.NamedSecuritySchemes{
		"oauth": a2a.OAuth2SecurityScheme{Flows: a2a.OAuthFlows{ClientCredentials: &a2a.ClientCredentialsOAuthFlow{
			TokenURL: "https://tides.example.com/token", Scopes: map[string]string{"read": "Read"},
		}}},
		"key": a2a.APIKeySecurityScheme{In: a2a.APIKeySecuritySchemeInHeader, Name: "X-Key"},
	},
	Security:           []a2a.SecurityRequirements{{"oauth": a2a.SecuritySchemeScopes{"read"}}},
	DefaultInputModes:  modes,
	DefaultOutputModes: modes,
	Skills: []a2a.AgentSkill{{ID: "next-tide", Name: "Next", Description: "High and low.", Tags: []string{"tides"}}},
}
"""
JAVA = """\
import java.util.*;
import org.a2aproject.sdk.spec.*;

class Cards {
  static final List<String> MODES = List.of("text/plain");

  static AgentCard card() {
    var flow = new ClientCredentialsOAuthFlow(null, Map.of("read", "Read"), "https://tides.example.com/token");
    return AgentCard.builder()
        .name("Tides").description("Tide times.").version("1.2.0")
        .provider(new AgentProvider("Harbour", "https://example.com"))
        .supportedInterfaces(
            List.of(new AgentInterface(TransportProtocol.JSONRPC.asString(), "https://tides.example.com/a2a")))
        .capabilities(AgentCapabilities.builder().streaming(true).build())
        .securitySchemes(Map.of(
            "oauth", OAuth2SecurityScheme.builder().flows(OAuthFlows.builder().clientCredentials(flow).build()).build(),
            "key", new APIKeySecurityScheme(APIKeySecurityScheme.Location.HEADER, "X-Key", null)))
        .securityRequirements(List.of(SecurityRequirement.builder().scheme("oauth", List.of("read")).build()))
        .defaultInputModes(MODES).defaultOutputModes(MODES)
        .skills(List.of(
            AgentSkill.builder().id("next-tide").name("Next").description("High and low.").tags(List.of("tides")).build()))
        .build();
  }
}
"""
JAVA_OLD = """\
import io.a2a.spec.*;
import java.util.*;

class Cards {
  static final List<String> MODES = List.of("text/plain");

  static AgentCard card() {
    var flow = new ClientCredentialsOAuthFlow(null, Map.of("read", "Read"), "https://tides.example.com/token");
    return new AgentCard.Builder()
        .name("Tides").description("Tide times.").version("1.2.0")
        .provider(new AgentProvider("Harbour", "https://example.com"))
        .url("https://tides.example.com/a2a")
        .capabilities(new AgentCapabilities(true, false, false, null))
        .securitySchemes(Map.of(
            "oauth", new OAuth2SecurityScheme.Builder().flows(new OAuthFlows(null, flow, null, null)).build(),
            "key", new APIKeySecurityScheme("header", "X-Key", null)))
        .security(List.of(Map.of("oauth", List.of("read"))))
        .defaultInputModes(MODES).defaultOutputModes(MODES)
        .skills(List.of(new AgentSkill.Builder()
            .id("next-tide").name("Next").description("High and low.").tags(List.of("tides")).build()))
        .build();
  }
}
"""
CSHARP = """\
using A2A;

AgentCard card = new()
{
    Name = "Tides", Description = "Tide times.", Version = "1.2.0",
    Provider = new() { Organization = "Harbour", Url = "https://example.com" },
    SupportedInterfaces = [new() { Url = "https://tides.example.com/a2a", ProtocolBinding = ProtocolBindingNames.JsonRpc }],
    Capabilities = { Streaming = true },
    SecuritySchemes = new Dictionary<string, SecurityScheme>
    {
        ["oauth"] = new() { OAuth2SecurityScheme = new() { Flows = new() { ClientCredentials = new()
        {
            TokenUrl = "https://tides.example.com/token", Scopes = new() { { "read", "Read" } },
        } } } },
        ["key"] = new SecurityScheme { ApiKeySecurityScheme = new ApiKeySecurityScheme { Location = "header", Name = "X-Key" } },
    },
    SecurityRequirements = [new SecurityRequirement { Schemes = new() { ["oauth"] = new StringList { List = ["read"] } } }],
    DefaultInputModes = ["text/plain"], DefaultOutputModes = ["text/plain"],
    Skills = [new AgentSkill { Id = "next-tide", Name = "Next", Description = "High and low.", Tags = ["tides"] }],
};
"""
CSHARP_OLD = """\
using A2A.V0_3;

var scopes = new Dictionary<string, string> { ["read"] = "Read" };
var flow = new ClientCredentialsOAuthFlow(new Uri("https://tides.example.com/token"), scopes);
var card = new AgentCard
{
    Name = "Tides", Description = "Tide times.", Version = "1.2.0",
    Provider = new AgentProvider { Organization = "Harbour", Url = "https://example.com" },
    Url = "https://tides.example.com/a2a",
    Capabilities = new AgentCapabilities { Streaming = true },
    SecuritySchemes = new()
    {
        ["oauth"] = new OAuth2SecurityScheme(new OAuthFlows { ClientCredentials = flow }),
        ["key"] = new ApiKeySecurityScheme("X-Key", keyLocation: "header", description: null),
    },
    Security = [new() { ["oauth"] = ["read"] }],
    DefaultInputModes = ["text/plain"], DefaultOutputModes = ["text/plain"],
    Skills = [new AgentSkill { Id = "next-tide", Name = "Next", Description = "High and low.", Tags = ["tides"] }],
};
"""

CURRENT = {"card.py": PYTHON, "card.mjs": JAVASCRIPT, "card.go": GO, "Cards.java": JAVA, "Card.cs": CSHARP}
OLD = {"old.py": PYTHON_OLD, "old.go": GO_OLD, "Old.java": JAVA_OLD, "Old.cs": CSHARP_OLD}
SAMPLES = CURRENT | OLD
