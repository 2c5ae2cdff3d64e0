"""A card as the rules and the diff see it, and the choice of an interface (§8.3.2).

A card may have unknown values. Its methods answer wherever the known values settle the question, and raise Undecided
where they do not. The `known_…` attributes never raise.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from cardlint.model.guard import GuardedList, GuardedOpenObject, guarded, known_items, peek
from cardlint.model.unknown import Hole, OpenObject, Unknown
from cardlint.model.values import Json, Object, Path
from cardlint.model.wording import some
from cardlint.spec import terms, versions
from cardlint.spec.clients import BindingVersion

if TYPE_CHECKING:
    from cardlint.spec.lift import Lift

Direction = Literal["input", "output"]
MODE_KEYS = {"input": ("defaultInputModes", "inputModes"), "output": ("defaultOutputModes", "outputModes")}
Modes = dict[str, None]
"""Media types in the order of the card. It is an open object where some of them are unknown."""


class Interface(NamedTuple):
    """An entry of supportedInterfaces. The URL, the binding, the version and the tenant may each be an Unknown."""

    position: int
    url: str
    binding_version: BindingVersion
    tenant: str

    @property
    def path(self) -> Path:
        return ("supportedInterfaces", self.position)

    @property
    def is_known(self) -> bool:
        return not any(isinstance(part, Unknown) for part in (self.url, *self.binding_version, self.tenant))

    def is_spoken_by(self, supports: Iterable[BindingVersion]) -> bool:
        binding, version = self.binding_version
        if isinstance(binding, Unknown):  # A version that no client speaks still settles it.
            return any(spoken.version == version and spoken.binding == binding for spoken in supports)
        return any(spoken.binding == binding and spoken.version == version for spoken in supports)

    def as_json(self) -> Object:
        entry = {
            "index": self.position,
            "url": self.url,
            "protocolBinding": self.binding_version.binding,
            "protocolVersion": self.binding_version.version,
        }
        if isinstance(self.tenant, Unknown) or self.tenant:
            entry["tenant"] = self.tenant
        return entry


class Card:
    def __init__(self, raw: Json, value: Object, lift: "Lift | None" = None, is_dual: bool = False) -> None:
        self.raw = raw
        """The card as it is written."""
        self.value = value
        """The 1.0 view: camelCase keys, known keys only, and each value of the right JSON type.

        Any member may be absent from it, and a list item of the wrong type is there as an empty one.
        """
        self.view = value
        """The same as `value`, but never guarded: an Unknown can be taken out of it."""
        self.lift = lift
        self.is_dual = is_dual
        self.is_old = lift is not None and lift.is_old
        self.has_unknowns = False
        self.known_skills: list[tuple[int, Object]] = known_items(peek(value, "skills"))

    def guarding_unknowns(self) -> "Card":
        """The same card, whose `value` raises Undecided when a check reads an unknown value from it."""
        card = Card(self.raw, guarded(self.view), lift=self.lift, is_dual=self.is_dual)
        card.view = self.view
        card.has_unknowns = True
        return card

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

    @property
    def known_extensions(self) -> list[tuple[int, Object]]:
        return known_items(peek(peek(self.value, "capabilities"), "extensions"))

    @cached_property
    def skill_positions(self) -> dict[str, int]:
        """The index of the first skill with each id. It is an open object where a skill or an id is unknown."""
        ids = [(index, member_of(skill, "id", "")) for index, skill in self.known_skills]
        known_ids = [(index, skill_id) for index, skill_id in ids if isinstance(skill_id, str)]
        positions: dict[str, int] = {}
        for index, skill_id in known_ids:
            positions.setdefault(skill_id, index)
        skills = member_of(self.view, "skills", [])
        is_complete = isinstance(skills, list) and len(known_ids) == len(skills)
        return positions if is_complete else GuardedOpenObject(positions)

    def skill(self, skill_id: str) -> Object | None:
        """The first skill with this id, or None when the card has none."""
        index = self.skill_positions.get(skill_id)
        return None if index is None else self.skills[index]

    def provides(self, need: str) -> bool:
        """Whether the card declares a capability flag, or the extension with this URI."""
        if need in terms.CAPABILITIES:
            return self.capabilities.get(need) is True
        known_uris = (peek(extension, "uri") for _, extension in self.known_extensions)
        if any(isinstance(uri, str) and uri == need for uri in known_uris):
            return True
        return any(extension.get("uri") == need for extension in self.extensions)

    @cached_property
    def known_interfaces(self) -> list[Interface]:
        return [_interface(index, entry) for index, entry in known_items(peek(self.value, "supportedInterfaces"))]

    @cached_property
    def interfaces(self) -> list[Interface]:
        entries = self.value.get("supportedInterfaces", [])
        if not isinstance(entries, GuardedList):
            return self.known_interfaces
        known = {interface.position: interface for interface in self.known_interfaces}
        return GuardedList(known.get(index, entry) for index, entry in enumerate(self.view["supportedInterfaces"]))

    @property
    def offers_old(self) -> bool:
        """Whether the card has an interface of the 0.x dialect."""
        known = (interface.binding_version.version for interface in self.known_interfaces)
        if any(isinstance(version, str) and versions.is_old(version) for version in known):
            return True
        return any(versions.is_old(interface.binding_version.version) for interface in self.interfaces)

    def select(self, supports: Iterable[BindingVersion]) -> Interface | None:
        """The first interface that a client speaks. The card's order decides, not the client's."""
        spoken = list(supports)
        return next((interface for interface in self.interfaces if interface.is_spoken_by(spoken)), None)

    def why_no_interface(self, supports: Iterable[BindingVersion], *, client: str = "the client") -> str:
        """Why `select` finds no compatible interface, as a clause."""
        offered = some(dict.fromkeys(str(interface.binding_version) for interface in self.interfaces))
        return f"{client} speaks {some(map(str, supports))}, and the card offers {offered}"

    def modes(self, direction: Direction, skills: Sequence[Object] | None = None) -> Modes:
        """The media types of some skills, after inheritance; by default, those of the card and every skill.

        Do not change the result. Every skill that inherits the card's defaults gets the very same object.
        """
        if not skills:
            return self._all_modes[direction]
        return self._modes_of(direction, skills)

    @cached_property
    def _default_modes(self) -> dict[str, Modes]:
        return {direction: _media_types(member_of(self.value, key, [])) for direction, (key, _) in MODE_KEYS.items()}

    @cached_property
    def _all_modes(self) -> dict[str, Modes]:
        skills = member_of(self.view, "skills", [])
        inheriting: Object = {}
        every = [inheriting, skills] if isinstance(skills, Unknown) else [inheriting, *skills]
        return {direction: self._modes_of(direction, every) for direction in MODE_KEYS}

    def _modes_of(self, direction: str, skills: Sequence[Json]) -> Modes:
        _, key = MODE_KEYS[direction]
        own_lists = [member_of(skill, key, []) for skill in skills]
        groups = [_media_types(modes) for modes in own_lists if _may_have_items(modes)]
        if len(groups) < len(own_lists):
            groups.insert(0, self._default_modes[direction])
        if len(groups) == 1:
            return groups[0]
        merged: Modes = {mode: None for group in groups for mode in dict.keys(group)}
        return GuardedOpenObject(merged) if any(isinstance(group, OpenObject) for group in groups) else merged


def member_of(container: Json, key: str, default: Json = None) -> Json:
    """A member of an object of the view. Where reading it would raise Undecided, this gives an Unknown."""
    if isinstance(container, Unknown):
        return container
    if isinstance(container, OpenObject) and not dict.__contains__(container, key):
        return Unknown(Hole(f"{key} of {container.rest}"))
    return dict.get(container, key, default)


def flow_scopes(scheme: Object) -> list[Object]:
    """The scopes of each OAuth flow of a scheme of the view. Any other scheme has no flows."""
    flows = scheme.get("oauth2SecurityScheme", {}).get("flows", {})
    return [flow.get("scopes", {}) for flow in flows.values()]


def _interface(position: int, entry: Object) -> Interface:
    binding = member_of(entry, "protocolBinding", "")
    if isinstance(binding, str):
        binding = terms.binding(binding)
    version = member_of(entry, "protocolVersion", "")
    if isinstance(version, str):
        version = versions.major_minor(version) or version
    return Interface(
        position=position,
        url=member_of(entry, "url", ""),
        binding_version=BindingVersion(binding=binding, version=version),
        tenant=member_of(entry, "tenant", ""),
    )


def _may_have_items(modes: Json) -> bool:
    return isinstance(modes, Unknown | GuardedList) or bool(modes)


def _media_types(modes: Json) -> Modes:
    known = known_items(modes)
    media_types: Modes = {terms.meant_media_type(mode): None for _, mode in known if mode}
    is_complete = isinstance(modes, list) and len(known) == list.__len__(modes)
    return media_types if is_complete else GuardedOpenObject(media_types)
