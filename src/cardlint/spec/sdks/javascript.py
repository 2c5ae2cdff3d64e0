"""@a2a-js/sdk. Its cards are plain objects: 0.3 serves them as written, and 1.x as `AgentCard.toJSON` gives them."""

from cardlint.spec.sdks.model import Package, Sdk

PACKAGE = Package(
    modules=r"@a2a-js/sdk[\w/@^~-]*",
    old=Sdk(),
    current=Sdk(omits_empty=True),
    constants={"A2A_PROTOCOL_VERSION": "1.0", "A2A_LEGACY_PROTOCOL_VERSION": "0.3"},
    has_literal_cards=True,
)
