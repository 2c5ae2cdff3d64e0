"""What credentials for a security scheme depend on. Descriptions, hints and the list of scopes are no part of it."""

from collections.abc import Hashable
from typing import NamedTuple

from cardlint.diff.fields import frozen
from cardlint.model.unknown import OpenObject, Unknown, member
from cardlint.model.values import Json, Path
from cardlint.spec import schemes

Facts = dict[Path, Json]
"""The values in a scheme, by their paths in it. An object is there as True, unless it is open."""

OPTIONAL_URLS = ("refreshUrl", "oauth2MetadataUrl")
PKCE = "pkceRequired"
_NOT_FACTS = ("description", "bearerFormat", "scopes")

_FrozenFacts = frozenset[tuple[Path, Hashable]]


class Definition(NamedTuple):
    core: Hashable
    """Two definitions can serve each other only if they agree on this much."""
    optional_urls: _FrozenFacts = frozenset()
    demands: _FrozenFacts = frozenset()
    shape: frozenset[Path] | None = None
    """Which facts it has, whatever their values. None if even that is unknown."""
    has_unknown: bool = False

    def serves(self, other: "Definition") -> bool:
        """Whether credentials made for this definition work under the other."""
        return self.core == other.core and self.optional_urls <= other.optional_urls and other.demands <= self.demands


def undeclared(name: str, *, may_be_declared: bool) -> Definition:
    """For a name that a requirement uses and securitySchemes is not known to have."""
    return Definition(core=name, shape=None if may_be_declared else frozenset(), has_unknown=may_be_declared)


def location_of(scheme: Json) -> Json:
    """Where an API key is sent. The case of its name counts everywhere but in a header."""
    return member(member(scheme, schemes.API_KEY), "location")


def facts_of(scheme: Json) -> Facts:
    facts: Facts = {}
    _collect(scheme, (), facts)
    location = location_of(scheme)
    is_header = isinstance(location, str) and location.strip().lower() == "header"
    for path, value in facts.items():
        if isinstance(value, str) and (path[-1] in ("scheme", "location") or (path[-1] == "name" and is_header)):
            facts[path] = value.strip().lower()
    return facts


def _collect(value: Json, path: Path, facts: Facts) -> None:
    if isinstance(value, OpenObject):
        facts[path] = OpenObject(rest=value.rest)
    elif isinstance(value, dict) and path:
        facts[path] = True
    elif not isinstance(value, dict) and (isinstance(value, Unknown) or value):
        facts[path] = value
    if isinstance(value, dict):
        for key, child in value.items():
            if key not in _NOT_FACTS:
                _collect(child, (*path, key), facts)


def definition_of(scheme: Json) -> Definition:
    facts = facts_of(scheme)
    core, optional_urls, demands = set(), set(), set()
    for path, value in facts.items():
        if path and path[-1] in OPTIONAL_URLS:
            optional_urls.add((path, frozen(value)))
        elif path and path[-1] == PKCE:
            demands.add((path, frozen(value)))
        else:
            core.add((path, frozen(value)))
    hidden = [path for path, value in facts.items() if isinstance(value, Unknown | OpenObject)]
    is_shape_known = all(isinstance(facts[path], Unknown) and _is_text(path) for path in hidden)
    return Definition(
        core=frozenset(core),
        optional_urls=frozenset(optional_urls),
        demands=frozenset(demands),
        shape=frozenset(path for path, _ in core) if is_shape_known else None,
        has_unknown=bool(hidden),
    )


def _is_text(path: Path) -> bool:
    return bool(path) and (str(path[-1]).endswith("Url") or path[-1] in ("scheme", "location", "name", PKCE))
