"""Flat 0.3 security schemes, and the JS SDK's `$case` form, read as wrapped 1.0 schemes."""

from cardlint.model.findings import Edit
from cardlint.model.guard import peek
from cardlint.model.unknown import OpenObject, Unknown, member, with_members
from cardlint.model.values import Json, Object, Path
from cardlint.spec import schemes
from cardlint.spec.legacy.draft import Draft, relation_of
from cardlint.spec.legacy.partial import Answer, all_of, deep_copy, equal, unknown_made_of, without
from cardlint.spec.lift import Leftover, Relation

_MOST_FLOWS = 5  # A2A has no more kinds of flow, and each one multiplies the requirements that name its scheme.

SplitSchemes = dict[str, dict[str, Json]]
"""For each scheme that had several OAuth flows: the names of the schemes that it became, each with its flow."""


def lift_schemes(draft: Draft) -> SplitSchemes:
    declared = draft.value.get("securitySchemes")
    split: SplitSchemes = {}
    if not isinstance(declared, dict):
        return split
    lifted = draft.value["securitySchemes"] = with_members(declared, {})
    taken_names = set(declared)
    for name, scheme in declared.items():
        if not isinstance(scheme, dict):
            lifted[name] = scheme
            continue
        scheme = _unwrap_cases(draft, name, scheme)
        parts = _lift_scheme(draft, name, scheme, taken_names) if isinstance(scheme, dict) else {name: scheme}
        lifted.update(parts)
        taken_names.update(parts)
        if len(parts) > 1:
            split[name] = {key: next(iter(part[schemes.OAUTH]["flows"].values())) for key, part in parts.items()}
    return split


def _unwrap_cases(draft: Draft, name: str, scheme: Object) -> Json:
    """Reads `{"scheme": {"$case": K, "value": V}}` as `{K: V}`, and the `flow` of an OAuth scheme likewise."""
    path = ("securitySchemes", name)
    source_path: Path = (*path, schemes.OAUTH, "flows")
    found = _holds_case(scheme, "scheme")
    if found:
        scheme = _unwrapped(draft, scheme, "scheme", view_path=path, source_path=path)
        source_path = (*path, "scheme", "value", "flows")
    oauth = member(scheme, schemes.OAUTH)
    flows = member(oauth, "flows")
    if _holds_case(flows, "flow"):
        found = True
        view_path = (*path, schemes.OAUTH, "flows")
        oauth["flows"] = _unwrapped(draft, flows, "flow", view_path=view_path, source_path=source_path)
    elif isinstance(peek(flows, "flow"), Unknown):
        oauth["flows"] = unknown_made_of(flows)
    if found:
        fix = (Edit("set", path, deep_copy(scheme)),)
        draft.add(Leftover(kind="case", path=path, value=deep_copy(scheme), relation="alone", fix=fix))
    return scheme


def _holds_case(owner: Json, key: str) -> bool:
    """Whether a member is, or may be, the JS SDK's wrapper. One whose case the owner has too is only an unknown key."""
    wrapper = peek(owner, key)
    if not isinstance(wrapper, dict):
        return False
    case = member(wrapper, "$case")
    return isinstance(case, Unknown) or (isinstance(case, str) and case not in owner)


def _unwrapped(draft: Draft, owner: Object, key: str, *, view_path: Path, source_path: Path) -> Json:
    case = member(owner[key], "$case")
    if isinstance(case, Unknown):
        return unknown_made_of(owner)
    draft.moved((*view_path, case), source_path=(*source_path, key, "value"))
    return with_members(owner, {case: member(owner[key], "value"), **without(owner, key)})


def _lift_scheme(draft: Draft, name: str, scheme: Object, taken_names: set[str]) -> Object:
    """The schemes of the view that one scheme of the card stands for, by name."""
    path = ("securitySchemes", name)
    flat = schemes.flat_part(scheme)
    if not flat:
        return {name: scheme}
    own = without(scheme, *flat)
    wrapper = schemes.wrapper_for(flat)
    if isinstance(wrapper, Unknown):
        draft.add(Leftover(kind="scheme", path=path, value=flat, relation="unknown"))
        return {name: own or unknown_made_of(flat)}
    if wrapper is None:
        draft.add(Leftover(kind="scheme-type", path=path, value=flat, relation="differs"))
        return {name: own}
    wrapped = schemes.wrapped(flat, wrapper)
    if not own:
        return _wrap(draft, name, flat=flat, wrapped=wrapped, taken_names=taken_names)
    relation = relation_of(_says_no_more(schemes.flattened(wrapped), schemes.flattened(own)))
    fix = (Edit("set", path, deep_copy(own)),) if relation == "repeats" else ()
    draft.add(Leftover(kind="scheme", path=path, value=flat, relation=relation, counterpart=wrapper, fix=fix))
    return {name: own}


def _says_no_more(flat: Object, own: Json) -> Answer:
    """Whether the 1.0 wrapper has all that the flat members beside it say. Both are in the flat form."""
    flat, own = _without_blanks(flat), _without_blanks(own)
    return all_of(equal(value, member(own, key)) for key, value in flat.items())


def _without_blanks(value: Json) -> Json:
    """SDKs write an empty string for a member that is not set."""
    if not isinstance(value, dict):
        return value
    return with_members(value, {key: _without_blanks(item) for key, item in value.items() if not equal(item, "")})


def _wrap(draft: Draft, name: str, *, flat: Object, wrapped: Object, taken_names: set[str]) -> Object:
    path = ("securitySchemes", name)
    ((wrapper, members),) = wrapped.items()
    parts = _split_by_flow(name, wrapped, taken_names)
    for part_name in parts:
        draft.moved(("securitySchemes", part_name), source_path=path)
        draft.moved(("securitySchemes", part_name, wrapper), source_path=path)
        if "location" not in flat:
            draft.moved(("securitySchemes", part_name, wrapper, "location"), source_path=(*path, "in"))
    relation: Relation = "unknown" if isinstance(flat, OpenObject) else "alone"
    leftover = Leftover(kind="scheme", path=path, value=flat, relation=relation, counterpart=wrapper)
    if len(parts) == 1:
        addition = Edit("set", (*path, wrapper), deep_copy(members))
        leftover = leftover._replace(fix=(Edit("set", path, deep_copy(wrapped)),), addition=addition)
    draft.add(leftover)
    return parts


def _split_by_flow(name: str, scheme: Object, taken_names: set[str]) -> Object:
    """One scheme for each flow, as 1.0 wants.

    The first keeps the name, since clients store credentials under it. That is clientCredentials, which agents use
    most, and the rest follow in alphabetical order. So reordering the flows in the file is no change.
    """
    oauth = scheme.get(schemes.OAUTH, {})
    flows = oauth.get("flows")
    if not isinstance(flows, dict) or not 2 <= len(flows) <= _MOST_FLOWS:
        return {name: scheme}
    parts: Object = {}
    for flow_name in sorted(flows, key=lambda key: (key != "clientCredentials", key)):
        part_name = f"{name}_{flow_name}" if parts else name
        while parts and (part_name in taken_names or part_name in parts):
            part_name += "_"
        parts[part_name] = {
            schemes.OAUTH: with_members(oauth, {**deep_copy(oauth), "flows": {flow_name: flows[flow_name]}})
        }
    return parts
