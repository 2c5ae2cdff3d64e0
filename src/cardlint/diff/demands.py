"""What one version of a card demands of its callers: its schemes, and the requirements of the card and each skill."""

from collections.abc import Collection, Hashable, Mapping
from functools import cached_property

from cardlint.diff.definitions import Definition, definition_of, undeclared
from cardlint.diff.fields import as_written, expressions, items
from cardlint.diff.requirements import Alternative, Requirement, RequirementIndex
from cardlint.model.unknown import OpenObject, Unknown, member
from cardlint.model.values import Json, Node, Object, Path

Scopes = Mapping[str, frozenset[str]]


class Schemes:
    """The securitySchemes of one card."""

    def __init__(self, value: Json) -> None:
        self.declared: Object = value if isinstance(value, dict) else {}
        self._is_open = isinstance(value, Unknown | OpenObject)
        self._definitions = {name: definition_of(scheme) for name, scheme in self.declared.items()}

    def definition(self, name: str) -> Definition:
        return self._definitions.get(name) or undeclared(name, may_be_declared=self._is_open)

    def credentials(self, scopes: Scopes) -> Requirement:
        return frozenset((self.definition(name), wanted) for name, wanted in scopes.items())


class Demand:
    """One securityRequirements list. With no entries, it has one alternative that asks for nothing."""

    def __init__(self, value: Json, path: Path, schemes: Schemes) -> None:
        self.schemes = schemes
        self.alternatives: list[Alternative] = []
        self.has_unknown_alternative = False
        self.unknown_scopes: dict[str, set[tuple[str, ...]]] = {}
        """The unknown expressions in the scopes of each scheme."""
        for entry in items(value, path) or [Node({}, path)]:
            names = member(entry.value, "schemes")
            if isinstance(names, Unknown | OpenObject):
                self.has_unknown_alternative = True
            else:
                scopes = {name: self._read_scopes(name, wanted) for name, wanted in (names or {}).items()}
                self.alternatives.append(Alternative(scopes=scopes, path=entry.path))

    def _read_scopes(self, name: str, wanted: Json) -> frozenset[str]:
        scopes = [scope.value for scope in items(member(wanted, "list"), ())]
        for scope in scopes:
            if isinstance(scope, Unknown):
                self.unknown_scopes.setdefault(name, set()).add(expressions(scope))
        return frozenset(as_written(scope) for scope in scopes)

    @cached_property
    def index(self) -> RequirementIndex:
        return RequirementIndex(self.schemes.credentials(alternative.scopes) for alternative in self.alternatives)

    @cached_property
    def scopes_by_scheme(self) -> dict[str, frozenset[str]]:
        """All that any alternative asks for under each scheme."""
        every: dict[str, set[str]] = {}
        for alternative in self.alternatives:
            for name, scopes in alternative.scopes.items():
                every.setdefault(name, set()).update(scopes)
        return {name: frozenset(scopes) for name, scopes in every.items()}

    @cached_property
    def as_json(self) -> list[dict[str, list[str]]]:
        return as_json(self.alternatives)

    def met_by(self, held: Scopes, holder: Schemes, *, trusts_names: bool = False) -> Requirement | None:
        """The requirement that these credentials meet, if any. They were made for the schemes of `holder`.

        With `trusts_names`, credentials also serve the scheme of the same name, however it is defined here.
        """
        namesakes = {name: scopes for name, scopes in held.items() if trusts_names or name not in holder.declared}
        return self.index.met_by(holder.credentials(held) | self.schemes.credentials(namesakes))

    @cached_property
    def asks_for_nothing(self) -> bool:
        return any(not alternative.scopes for alternative in self.alternatives)

    def surely_unmet(self, unmet: list[Alternative], *, holder: "Demand") -> list[Alternative]:
        """Those of the holder's unmet alternatives that no unknown value could make enough."""
        if self.has_unknown_alternative:
            return []
        return [one for one in unmet if not any(self._may_be_served_by(name, holder) for name in one.scopes)]

    def _may_be_served_by(self, name: str, holder: "Demand") -> bool:
        """Whether the scopes of the holder's scheme are unknown, or it may be one of ours under another name."""
        if name in self.scopes_by_scheme and holder.unknown_scopes.get(name) != self.unknown_scopes.get(name):
            return True
        definition = holder.schemes.definition(name)
        if definition.shape is None:
            return not self.scopes_by_scheme.keys() <= {name}
        # Two definitions that are both known have been compared already.
        sorts = [True, False] if definition.has_unknown else [True]
        alike = [self._names_by_sort.get((shape, sort), set()) for shape in (definition.shape, None) for sort in sorts]
        return any(not names <= {name} for names in alike)

    @cached_property
    def _names_by_sort(self) -> dict[tuple[Hashable, bool], set[str]]:
        """The schemes that are asked for, by their shape and by whether they have an unknown value."""
        names: dict[tuple[Hashable, bool], set[str]] = {}
        for name in self.scopes_by_scheme:
            definition = self.schemes.definition(name)
            names.setdefault((definition.shape, definition.has_unknown), set()).add(name)
        return names


def as_json(alternatives: Collection[Alternative]) -> list[dict[str, list[str]]]:
    """In an order that does not depend on the card's, since it goes into a change's id."""
    entries = ({name: sorted(one.scopes[name]) for name in sorted(one.scopes)} for one in alternatives)
    return sorted(entries, key=str)
