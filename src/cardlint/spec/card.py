"""A card as rules and the diff see it, and the choice of an interface (§8.3.2)."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from cardlint.model.values import Json, Object, Path
from cardlint.model.wording import some
from cardlint.spec import terms
from cardlint.spec.clients import BindingVersion
from cardlint.spec.lift import Lift

Direction = Literal["input", "output"]
MODE_KEYS = {"input": ("defaultInputModes", "inputModes"), "output": ("defaultOutputModes", "outputModes")}


class Interface(NamedTuple):
    position: int
    url: str
    binding_version: BindingVersion
    tenant: str

    @property
    def path(self) -> Path:
        return ("supportedInterfaces", self.position)

    def as_json(self) -> Object:
        entry = {"index": self.position, "url": self.url}
        entry |= {"protocolBinding": self.binding_version.binding, "protocolVersion": self.binding_version.version}
        return entry | ({"tenant": self.tenant} if self.tenant else {})


class Card:
    """`value` is the 1.0 view: camelCase keys, known keys only, and each value of the right JSON type.

    Any member may be absent from it, and a list item of the wrong type is there as an empty one.
    """

    def __init__(self, raw: Json, value: Object, lift: Lift | None = None, is_dual: bool = False) -> None:
        self.raw = raw
        self.value = value
        self.lift = lift
        self.is_dual = is_dual
        self.is_old = lift is not None and lift.is_old

    def source_path(self, path: Path) -> Path:
        """Where a path of the view is in the file."""
        return self.lift.origins.resolve(path) if self.lift else path

    @property
    def capabilities(self) -> Object:
        capabilities: Object = self.value.get("capabilities", {})
        return capabilities

    @property
    def skills(self) -> list[Object]:
        skills: list[Object] = self.value.get("skills", [])
        return skills

    @property
    def extensions(self) -> list[Object]:
        extensions: list[Object] = self.capabilities.get("extensions", [])
        return extensions

    @cached_property
    def interfaces(self) -> list[Interface]:
        interfaces = []
        for index, entry in enumerate(self.value.get("supportedInterfaces", ())):
            version = entry.get("protocolVersion", "")
            binding_version = BindingVersion(
                terms.binding(entry.get("protocolBinding")), terms.major_minor(version) or version
            )
            interfaces.append(Interface(index, entry.get("url", ""), binding_version, entry.get("tenant", "")))
        return interfaces

    @property
    def offers_old(self) -> bool:
        return any(terms.is_old(interface.binding_version.version) for interface in self.interfaces)

    def modes(self, direction: Direction, skills: Iterable[Object] | None = None) -> dict[str, None]:
        """The media types of some skills, after inheritance; by default, those of the card and every skill."""
        default_key, key = MODE_KEYS[direction]
        lists = [skill.get(key) or self.value.get(default_key, ()) for skill in skills or [{}, *self.skills]]
        return {terms.meant_media_type(mode): None for modes in lists for mode in modes if mode}

    def select(self, supports: Iterable[BindingVersion]) -> Interface | None:
        """The first interface that a client speaks. The card's order decides, not the client's."""
        spoken = set(supports)
        return next((interface for interface in self.interfaces if interface.binding_version in spoken), None)

    def hold_reason(self, supports: Iterable[BindingVersion]) -> str:
        offered = some(dict.fromkeys(str(interface.binding_version) for interface in self.interfaces))
        return f"the client speaks {some(map(str, supports))}, and the card offers {offered}"

    def provides(self, need: str) -> bool:
        if need in terms.CAPABILITIES:
            return self.capabilities.get(need) is True
        return any(extension.get("uri") == need for extension in self.extensions)
