"""Changes to what a client must present: alternatives of schemes and scopes, compared by definition."""

from collections.abc import Hashable, Iterator

from cardlint.diff.change import Change, Pair
from cardlint.model.values import Json, Node, Object, Path, walk
from cardlint.model.wording import listed, quote, some
from cardlint.spec import schemes
from cardlint.spec.card import Card

Alternative = dict[str, frozenset[str]]  # The scopes of each scheme that a client must present together.
Definition = dict[Path, Json]

_KEY = "securityRequirements"
_OPTIONAL_URLS = ("refreshUrl", "oauth2MetadataUrl")


def _definition(scheme: Object) -> Definition:
    """What a client's credentials depend on. Descriptions, hints and the list of scopes are not part of it."""
    facts: Definition = {}
    for value, path in walk(Node(scheme, ())):
        if not path or "scopes" in path or path[-1] in ("description", "bearerFormat") or value in ("", False):
            continue
        is_caseless = path[-1] in ("scheme", "location") or (path[-1] == "name" and _is_header(scheme))
        facts[path] = True if isinstance(value, dict) else value.lower() if is_caseless else value
    return facts


def _is_header(scheme: Object) -> bool:
    return str(scheme[schemes.API_KEY].get("location")).lower() == "header"


def _obstacles(old: Definition, new: Definition) -> list[Path]:
    """The differences that can fail a client of the old definition."""
    lost = [path for path in old if old[path] != new.get(path) and path[-1] != "pkceRequired"]
    return lost + [path for path in new if path not in old and path[-1] not in _OPTIONAL_URLS]


class _Side:
    def __init__(self, card: Card) -> None:
        self.root = Node(card.value, ())
        self.schemes: Object = card.value.get("securitySchemes", {})
        self.definitions = {name: _definition(scheme) for name, scheme in self.schemes.items()}
        # Two definitions can serve each other only if they agree on this much.
        self.cores: dict[str, Hashable] = {
            name: frozenset((at, fact) for at, fact in facts.items() if at[-1] not in (*_OPTIONAL_URLS, "pkceRequired"))
            for name, facts in self.definitions.items()
        }

    def scopes(self, name: str) -> set[str]:
        return {scope for flow in schemes.flow_scopes(self.schemes[name]) for scope in flow}

    def alternatives(self, owner: Node) -> list[Alternative]:
        """A skill's own requirements replace the card's. None at all is one alternative that asks for nothing."""
        entries = owner.value.get(_KEY) or self.root.value.get(_KEY) or [{}]
        return [{name: frozenset(s.get("list", ())) for name, s in e.get("schemes", {}).items()} for e in entries]


class _Demand:
    """One side's alternatives, each filed under a scheme of its own so that few need to be tried."""

    def __init__(self, side: _Side, owner: Node) -> None:
        self.side, self.alternatives = side, side.alternatives(owner)
        self._filed: dict[Hashable, list[Alternative]] = {}
        for one in self.alternatives:
            first = next(iter(one), None)
            for key in {first, side.cores.get(first or "", first)}:
                self._filed.setdefault(key, []).append(one)

    def met_by(self, held: Alternative, holder: _Side, by_name: bool = False) -> Alternative | None:
        """An alternative that these credentials meet. With `by_name`, a scheme serves its namesake however defined."""

        def serves(mine: str, name: str, scopes: frozenset[str]) -> bool:
            old, new = holder.definitions.get(mine), self.side.definitions.get(name)
            is_namesake = mine == name and (by_name or old is None)
            is_fit = is_namesake or (old is not None and new is not None and not _obstacles(old, new))
            return is_fit and mine in held and scopes <= held[mine]

        def meets(name: str, scopes: frozenset[str]) -> bool:
            return serves(name, name, scopes) or any(serves(mine, name, scopes) for mine in held)

        keys = dict.fromkeys([None, *held, *map(holder.cores.get, held)])
        candidates = (one for key in keys for one in self._filed.get(key, ()))
        return next((one for one in candidates if all(map(meets, one, one.values()))), None)


def _plain(alternatives: list[Alternative]) -> list[dict[str, list[str]]]:
    return sorted(({name: sorted(one[name]) for name in sorted(one)} for one in alternatives), key=str)


def _words(alternatives: list[Alternative]) -> str:
    def one(alternative: dict[str, list[str]]) -> str:
        named = (quote(name) + (f" with {some(scopes)}" if scopes else "") for name, scopes in alternative.items())
        return " plus ".join(named) or "no credentials"

    return listed([*map(one, _plain(alternatives)[:5]), *["others"] * (len(alternatives) > 5)])


def compare_security(pair: Pair, skills: list[tuple[Node, Node]]) -> Iterator[Change]:
    old, new = _Side(pair.old), _Side(pair.new)
    redefined: set[str] = set()
    required: dict[str, set[str]] = {}
    owners = [(old.root, new.root), *((a, b) for a, b in skills if a.value.get(_KEY) or b.value.get(_KEY))]
    for old_owner, new_owner in owners:
        asked, asks = _Demand(old, old_owner), _Demand(new, new_owner)
        before, after = asked.alternatives, asks.alternatives
        for name, scopes in (item for one in after for item in one.items()):
            required.setdefault(name, set()).update(scopes)
        subject = old_owner.value["id"] if old_owner.path else ""
        owner = f"The skill {quote(subject)}" if subject else "The card"
        failing = []
        for held in (one for one in before if asks.met_by(one, old) is None):
            # Where only a scheme's definition is in the way, that scheme has the change.
            same_names = asks.met_by(held, old, by_name=True)
            redefined.update(same_names or ())
            failing += [held] * (same_names is None)
        gained = [one for one in after if asked.met_by(one, new, by_name=True) is None]
        if failing:
            kind, end = "security-tightened", f" A client that has {_words(failing)} is refused."
        elif gained:
            kind, end = "authentication-dropped" if {} in gained else "security-relaxed", ""
        else:
            continue
        old_path = (*old_owner.path, _KEY)
        inherited = not old_owner.value.get(_KEY) and not new_owner.value.get(_KEY)
        was_faulty = pair.was_faulty(old_path) or (inherited and pair.was_faulty((_KEY,)))
        message = f"{owner} took {_words(before)}, and now takes {_words(after)}.{end}"
        yield Change(
            kind, subject, (*new_owner.path, _KEY), old_path, message, _plain(before), _plain(after), was_faulty
        )
    yield from _compare_schemes(pair, old, new, redefined, required)


def _compare_schemes(
    pair: Pair, old: _Side, new: _Side, redefined: set[str], required: dict[str, set[str]]
) -> Iterator[Change]:
    """`required` has the scopes that the new card asks for under each scheme."""
    for name, before in old.schemes.items():
        path, after = ("securitySchemes", name), new.schemes.get(name)
        obstacles = _obstacles(old.definitions[name], new.definitions.get(name, {}))
        if name in redefined and (obstacles or after is None):
            what = some(dict.fromkeys(at[-1] for at in obstacles if at[:-1] not in obstacles))
            message = f"The scheme {quote(name)} " + (
                "is no longer declared" if after is None else f"changes in {what}"
            )
            was_faulty = _replaces_faults(pair, path, obstacles, old.definitions[name])
            message += ", so credentials made for it can fail."
            yield Change("scheme-redefined", name, path, path, message, before, after, was_faulty)
        elif after is None:
            yield Change("scheme-removed", name, path, path, f"The scheme {quote(name)} is removed.", before)
        elif lost := (old.scopes(name) - new.scopes(name)) & required.get(name, set()):
            message = f"The scheme {quote(name)} no longer grants {some(sorted(lost))}, which a requirement asks for."
            yield Change("scheme-redefined", name, path, path, message, before, after)
        elif _comparable(before) != _comparable(after):
            message = f"The scheme {quote(name)} changes in a way that no requirement depends on."
            yield Change("scheme-changed", name, path, path, message, before, after)
    for name in (name for name in new.schemes if name not in old.schemes):
        message = f"The scheme {quote(name)} is added."
        yield Change("scheme-added", name, ("securitySchemes", name), None, message, None, new.schemes[name])


def _comparable(scheme: Object) -> Definition:
    wording = {path: value for value, path in walk(Node(scheme, ())) if value and isinstance(value, str)}
    scopes = {path: value for value, path in walk(Node(scheme, ())) if "scopes" in path[:-1]}
    return wording | scopes | _definition(scheme)


def _replaces_faults(pair: Pair, scheme: Path, obstacles: list[Path], before: Definition) -> bool:
    """Whether each difference is in, or takes the place of, something that a rule flagged."""

    def is_excused(path: Path) -> bool:
        return any(pair.was_faulty(scheme + path[:length], or_inside=False) for length in range(len(path) + 1))

    lost = [path for path in obstacles if path in before]
    return all(map(is_excused, lost or obstacles))
