"""The parts of a card that checks are run on, and the group that every card goes through.

To add a rule, write a check with `@CARD_CHECKS.check(each=interfaces)` or another function of this module, and a page
in rules/pages. These functions list the parts that can be read, and the runner abandons a check that reads an unknown
value, so a check is written as if every value were known.
"""

from collections.abc import Iterator

from cardlint.model.findings import Finding
from cardlint.model.guard import known_items, known_members, peek
from cardlint.model.values import Json, Path
from cardlint.rules.runner import Checks
from cardlint.rules.settings import RuleSettings
from cardlint.spec.card import Card


class Subject:
    """A value in a card's 1.0 view. Its members have the right types, but any of them may be absent."""

    __slots__ = ("card", "path", "settings", "value")

    def __init__(self, value: Json, path: Path, card: Card, settings: RuleSettings) -> None:
        self.value = value
        self.path = path
        self.card = card
        self.settings = settings

    def at(self, *steps: str | int) -> Path:
        """The path of something inside this value."""
        return self.path + steps

    def inside(self, value: Json, *steps: str | int) -> "Subject":
        return Subject(value, self.path + steps, self.card, self.settings)

    def items_of(self, key: str) -> "list[Subject]":
        """The known items of the list under a key."""
        items = known_items(peek(self.value, key))
        return [Subject(item, (*self.path, key, index), self.card, self.settings) for index, item in items]

    def members_of(self, key: str) -> "list[Subject]":
        """The known members of the object under a key."""
        return [self.inside(member, key, name) for name, member in known_members(peek(self.value, key))]


CARD_CHECKS: Checks[Subject, Finding] = Checks()


def whole_card(root: Subject) -> list[Subject]:
    return [root]


def interfaces(root: Subject) -> list[Subject]:
    return root.items_of("supportedInterfaces")


def signatures(root: Subject) -> list[Subject]:
    return root.items_of("signatures")


def security_schemes(root: Subject) -> Iterator[Subject]:
    """What stands inside each scheme's wrapper, such as the object under "httpAuthSecurityScheme"."""
    for name, scheme in known_members(peek(root.value, "securitySchemes")):
        for wrapper, members in known_members(scheme):
            yield root.inside(members, "securitySchemes", name, wrapper)


def required_schemes(root: Subject) -> Iterator[Subject]:
    """Each scheme that a requirement of the card or of a skill names. The last step of its path is the name."""
    requirements = root.items_of("securityRequirements")
    for index, skill in root.card.known_skills:
        if peek(skill, "securityRequirements") is not None:
            requirements += root.inside(skill, "skills", index).items_of("securityRequirements")
    for requirement in requirements:
        yield from requirement.members_of("schemes")


def repeats(items: list[tuple[int, Json]], key: str) -> Iterator[tuple[int, str]]:
    """The index and the text of each object that has the same text under a key as an earlier one."""
    seen = set()
    for index, item in items:
        text = peek(item, key)
        if isinstance(text, str):
            if text in seen and text.strip():
                yield index, text
            seen.add(text)
