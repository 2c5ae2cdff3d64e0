"""a2a-sdk: pydantic models in 0.3, and protobuf messages in 1.x."""

from cardlint.spec.sdks.model import Package, Sdk

PACKAGE = Package(
    modules=r"a2a(?:\.compat\.v0_3)?(?:\.types|\.grpc|\.utils|\.client)?(?:\.a2a_pb2|\.constants)?",
    old_marker=r"\.v0_3\.",
    old=Sdk(
        positional={"SecurityScheme": ("root",)},
        defaults={"AgentCard": {"protocolVersion": "0.3.0", "preferredTransport": "JSONRPC"}},
        drops_unknown_fields=True,
    ),
    current=Sdk(omits_empty=True),
    constants={
        "TransportProtocol.JSONRPC": "JSONRPC",
        "TransportProtocol.HTTP_JSON": "HTTP+JSON",
        "TransportProtocol.GRPC": "GRPC",
        "TransportProtocol.jsonrpc": "JSONRPC",
        "TransportProtocol.http_json": "HTTP+JSON",
        "TransportProtocol.grpc": "GRPC",
        "PROTOCOL_VERSION_1_0": "1.0",
        "PROTOCOL_VERSION_0_3": "0.3",
        "PROTOCOL_VERSION_CURRENT": "1.0",
        "DEFAULT_RPC_URL": "/",
        "In.header": "header",
        "In.query": "query",
        "In.cookie": "cookie",
    },
    text_types=("In", "TransportProtocol"),
    has_literal_cards=True,
    adds_mirror=True,
)
