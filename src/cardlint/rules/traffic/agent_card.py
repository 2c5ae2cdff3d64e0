"""A card as the traffic rules use it."""

from cardlint.model.guard import known_members, peek
from cardlint.model.values import Object, UsageError
from cardlint.model.wording import did_you_mean, quote
from cardlint.rules.settings import NamedCard
from cardlint.spec import terms
from cardlint.spec.card import Card, Direction, Interface, Modes
from cardlint.spec.clients import BindingVersion


class AgentCard:
    """The card that a call is checked against, narrowed to one skill if the config names one."""

    def __init__(self, named: NamedCard, *, skill_id: str = "") -> None:
        self.card = named.card
        self.name = named.name
        self._skill_id = skill_id
        self._selected: dict[tuple[BindingVersion, ...], Interface | None] = {}
        self.right_addresses: set[tuple[object, ...]] = set()
        """Each URL, binding, version and tenant that has been found right, so that a repeat needs no check."""
        self._allowed_media: set[tuple[str, Direction]] = set()
        self.extended: Card | None = None
        """The extended card, once a call has fetched it. It may offer more than the public one."""

    @property
    def modes_owner(self) -> str:
        """What a message says that the modes belong to."""
        return f"The skill {quote(self._skill_id)} of {self.name}" if self._skill_id else self.name

    def select(self, supports: tuple[BindingVersion, ...]) -> Interface | None:
        if supports not in self._selected:
            self._selected[supports] = self.card.select(supports)
        return self._selected[supports]

    def _skills(self) -> list[Object] | None:
        if not self._skill_id:
            return None
        if skill := self.card.skill(self._skill_id):
            return [skill]
        advice = did_you_mean(self._skill_id, [skill.get("id", "") for skill in self.card.skills])
        raise UsageError(
            f"The config names the skill {quote(self._skill_id)}, which {self.name} does not have.{advice}"
        )

    def modes(self, direction: Direction) -> Modes:
        return self.card.modes(direction, self._skills())

    def allows_media(self, media_type: str, direction: Direction) -> bool:
        """A card with no modes has its own finding, so it allows anything here."""
        if (media_type, direction) in self._allowed_media:
            return True
        modes = self.modes(direction)
        if not modes or terms.is_covered(media_type, modes):
            self._allowed_media.add((media_type, direction))
            return True
        return self.extended is not None and terms.is_covered(media_type, self.extended.modes(direction))

    def declares_extension(self, uri: str) -> bool:
        return self.card.provides(uri) or (self.extended is not None and self.extended.provides(uri))

    def api_key_names(self) -> set[tuple[str, str]]:
        """The location and the name, in lower case, of each API key that is known."""
        names = set()
        for _, scheme in known_members(peek(self.card.value, "securitySchemes")):
            api_key = peek(scheme, "apiKeySecurityScheme")
            location, name = peek(api_key, "location"), peek(api_key, "name")
            if isinstance(location, str) and isinstance(name, str):
                names.add((location.lower(), name.lower()))
        return names
