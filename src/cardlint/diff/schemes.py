"""Changes to the definitions in securitySchemes."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from cardlint.diff.change import Change
from cardlint.diff.checks import Result, Uncompared, run_check
from cardlint.diff.clients import if_it_holds
from cardlint.diff.definitions import OPTIONAL_URLS, PKCE, Facts, facts_of, location_of
from cardlint.diff.excuses import HAD_AN_ERROR, Excuses
from cardlint.diff.fields import Field, differs, expressions, frozen
from cardlint.model.unknown import OpenObject, Undecided, Unknown, member, unknown_paths
from cardlint.model.values import Json, Node, Path, value_at, walk
from cardlint.model.wording import quote, some
from cardlint.spec import schemes


class SchemeUse(NamedTuple):
    """What the comparison of the requirements found out about the schemes."""

    redefined: set[str]
    """The schemes whose definition alone may keep an old client out."""
    required_scopes: dict[str, set[str]]
    """The scopes that the new card asks for under each scheme."""
    is_complete: bool
    """False if a requirement that cannot be read may use any scheme."""


def compare_schemes(field: Field, use: SchemeUse, excuses: Excuses) -> list[Result]:
    return run_check(_check_schemes, field, use, excuses)


def _check_schemes(field: Field, use: SchemeUse, excuses: Excuses) -> Iterator[Result]:
    old_names, new_names = _names(field.old), _names(field.new)
    is_old_open, is_new_open = _rest(field.old) is not None, _rest(field.new) is not None
    is_decided = _rest(field.old) == _rest(field.new)
    for name in {**old_names, **new_names}:
        if (name not in old_names and is_old_open) or (name not in new_names and is_new_open):
            is_decided = False
        else:
            yield from run_check(_check_scheme, field.get(name), name=name, use=use, excuses=excuses)
    if not is_decided:
        yield Uncompared(field)


def _names(declared: Json) -> dict[str, Json]:
    return declared if isinstance(declared, dict) else {}


def _rest(declared: Json) -> str | None:
    """The expression that may declare more schemes, if there is one."""
    if isinstance(declared, Unknown):
        return declared.text
    return declared.rest if isinstance(declared, OpenObject) else None


def _check_scheme(scheme: Field, *, name: str, use: SchemeUse, excuses: Excuses) -> Iterator[Change]:
    change = Change(
        kind="scheme-redefined",
        subject=name,
        message="",
        path=scheme.new_path,
        old_path=scheme.old_path,
        old=scheme.old,
        new=scheme.new,
        touches=if_it_holds(name),
    )
    start = f"The scheme {quote(name)}"
    obstacles = _obstacles(scheme) if name in use.redefined else []
    if scheme.old is None:
        yield change._replace(kind="scheme-added", message=f"{start} is added.", old_path=None)
    elif not use.is_complete and name not in use.redefined and _obstacles(scheme):
        raise Undecided
    elif scheme.new is None and name not in use.redefined:
        yield change._replace(kind="scheme-removed", message=f"{start} is removed.")
    elif scheme.new is None or obstacles:
        keys = some(dict.fromkeys(path[-1] for path in obstacles if path and path[:-1] not in obstacles))
        what = "is no longer declared" if scheme.new is None else f"changes in {keys}"
        message = f"{start} {what}, so credentials that were made for it can fail."
        yield change._replace(message=message, excuse=_excuse(scheme, obstacles, excuses))
    elif lost := _lost_scopes(scheme, use.required_scopes.get(name, set())):
        yield change._replace(message=f"{start} no longer grants {some(lost)}, which a requirement asks for.")
    elif _unknowns(scheme.old) != _unknowns(scheme.new):
        raise Undecided
    elif _meaning(scheme.old) != _meaning(scheme.new):
        yield change._replace(
            kind="scheme-changed", message=f"{start} changes in a way that no requirement depends on."
        )


def _fact(facts: Facts, path: Path) -> Json:
    """None if the scheme lacks it, and an Unknown if it lies in something unknown."""
    if path in facts:
        return True if isinstance(facts[path], OpenObject) else facts[path]
    for length in reversed(range(len(path))):
        if path[:length] in facts:
            return member(facts[path[:length]], str(path[length]))
    return None


def _obstacles(scheme: Field) -> list[Path]:
    """The differences that surely can fail a client of the old definition."""
    old_facts, new_facts = facts_of(scheme.old), facts_of(scheme.new)
    may_be_header = any(isinstance(location_of(side), Unknown) for side in (scheme.old, scheme.new))
    obstacles = []
    for path in filter(None, {**old_facts, **new_facts}):
        old, new = _fact(old_facts, path), _fact(new_facts, path)
        if may_be_header and path[-1] == "name" and isinstance(old, str) and isinstance(new, str):
            old, new = old.lower(), new.lower()
        is_harmless = (old is None and path[-1] in OPTIONAL_URLS) or (new is None and path[-1] == PKCE)
        try:
            if not is_harmless and differs(old, new):
                obstacles.append(path)
        except Undecided:
            continue
    return obstacles


def _excuse(scheme: Field, obstacles: list[Path], excuses: Excuses) -> str:
    """Each difference must be in, or take the place of, something that had an error."""
    old_facts = facts_of(scheme.old)
    if not old_facts:  # The old scheme said nothing that a client could use.
        return HAD_AN_ERROR

    def is_excused(path: Path) -> bool:
        prefixes = [path[:length] for length in range(len(path) + 1)]
        return any(excuses.for_container(scheme.old_path + at, scheme.new_path + at) for at in prefixes)

    lost = [path for path in obstacles if path in old_facts]
    return HAD_AN_ERROR if all(map(is_excused, lost or obstacles)) else ""


def _lost_scopes(scheme: Field, required: set[str]) -> list[str]:
    old, new = _scope_maps(scheme.old), _scope_maps(scheme.new)
    lost = {scope for scopes in old for scope in _names(scopes) if scope in required}
    if any(_rest(scopes) is not None for scopes in new):
        return []
    return sorted(lost.difference(*map(_names, new)))


def _scope_maps(scheme: Json) -> list[Json]:
    flows = member(member(scheme, schemes.OAUTH), "flows")
    maps = [member(flow, "scopes") for flow in _names(flows).values()]
    return maps if _rest(flows) is None else [*maps, member(flows, "scopes")]


def _unknowns(scheme: Json) -> dict[Path, Hashable]:
    """The expressions in a scheme, without the known text around them."""
    values = {path: value_at(scheme, path) for path in unknown_paths(scheme)}
    return {path: expressions(value) or _rest(value) for path, value in values.items()}


def _meaning(scheme: Json) -> dict[Path, Hashable]:
    """All that a scheme says, without its empty values and the case of what is caseless."""
    texts = {}
    for value, path in walk(Node(scheme, ())):
        if isinstance(value, Unknown) or (isinstance(value, str) and (value or "scopes" in path[:-1])):
            texts[path] = value
    return {path: frozen(value) for path, value in {**texts, **facts_of(scheme)}.items()}
