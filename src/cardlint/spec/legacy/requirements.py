"""The 0.3 `security` arrays of a card and its skills, and bare arrays of scopes, read as securityRequirements."""

import json
from itertools import product
from typing import NamedTuple

from cardlint.model.findings import Edit
from cardlint.model.unknown import OpenObject, Unknown, as_plain_json, member, with_members
from cardlint.model.values import Json, Object, Path
from cardlint.spec import schemes
from cardlint.spec.legacy.draft import Draft, old_key, relation_of, replace_member
from cardlint.spec.legacy.partial import Answer, deep_copy, has_unknown, items
from cardlint.spec.legacy.security_schemes import SplitSchemes
from cardlint.spec.lift import Leftover

_KEY = "securityRequirements"
_MOST_SPLIT_SCHEMES = 4  # Each split scheme that a requirement names multiplies its alternatives.


class _Requirement(NamedTuple):
    """A requirement of the view, and where its parts are written. The keys of `sources` are paths inside it."""

    value: Json
    sources: dict[Path, Path]


def lift_requirements(draft: Draft, split: SplitSchemes) -> None:
    _lift_owner(draft, draft.value, (), split)
    for index, skill in enumerate(items(draft.value.get("skills"))):
        if isinstance(skill, dict):
            _lift_owner(draft, skill, ("skills", index), split)


def _lift_owner(draft: Draft, owner: Object, parent: Path, split: SplitSchemes) -> None:
    """`owner` is the card or one of its skills."""
    new_path, old_path = (*parent, _KEY), (*parent, "security")
    own = owner.get(_KEY)
    if own is not None:
        _find_bare_scopes(draft, own, new_path)
        owner[_KEY] = _place(draft, own, source_path=new_path, view_path=new_path, split=split)
    if "security" not in owner:
        return
    security = owner["security"]
    if own is not None or security is None:
        del owner["security"]
        lifted = [requirement.value for requirement in _lift_entries(security, old_path, split)]
        agrees = isinstance(security, list | Unknown) and _demand_the_same(lifted, owner.get(_KEY))
        draft.add(old_key(old_path, security, relation=relation_of(agrees), counterpart=_KEY))
        return
    lifted = _place(draft, security, source_path=old_path, view_path=new_path, split=split)
    leftover = Leftover(kind="key", path=old_path, value=security, relation="alone", counterpart=_KEY)
    if isinstance(owner, OpenObject) or isinstance(security, Unknown):
        leftover = leftover._replace(relation="unknown")
    elif isinstance(security, list) and not split:
        leftover = leftover._replace(addition=Edit("set", new_path, deep_copy(lifted)))
        if _KEY not in owner:
            leftover = leftover._replace(fix=(Edit("rename", old_path, _KEY), Edit("set", old_path, deep_copy(lifted))))
    draft.add(leftover)
    replace_member(owner, "security", new_key=_KEY, value=lifted)
    draft.moved(new_path, source_path=old_path)


def _place(draft: Draft, entries: Json, *, source_path: Path, view_path: Path, split: SplitSchemes) -> Json:
    """The entries in their 1.0 form, with the origin of each recorded in the draft."""
    if not isinstance(entries, list):
        return entries
    requirements = _lift_entries(entries, source_path, split)
    for index, requirement in enumerate(requirements):
        for inner_path, written_at in requirement.sources.items():
            draft.moved((*view_path, index, *inner_path), source_path=written_at)
    return [requirement.value for requirement in requirements]


def _lift_entries(entries: Json, path: Path, split: SplitSchemes) -> list[_Requirement]:
    return [
        lifted for index, entry in enumerate(items(entries)) for lifted in _lift_entry(entry, (*path, index), split)
    ]


def _is_flat_entry(entry: Json) -> bool:
    """Whether an entry is `{"login": ["scope"]}`, as in 0.3, and not `{"schemes": {…}}`."""
    if not isinstance(entry, dict) or not entry or isinstance(entry.get("schemes"), Unknown):
        return False
    return all(isinstance(scopes, list | Unknown) for scopes in entry.values())


def _lift_entry(entry: Json, path: Path, split: SplitSchemes) -> list[_Requirement]:
    """One requirement for each way to meet the entry. There are several where it names a scheme that was split."""
    is_flat = _is_flat_entry(entry)
    names, names_path = (entry, path) if is_flat else (member(entry, "schemes"), (*path, "schemes"))
    if not isinstance(names, dict):
        return [_Requirement(entry, sources={(): path})]
    requirements = []
    for choice in _alternatives(names, split):
        chosen = with_members(names, {})
        sources: dict[Path, Path] = {(): path, ("schemes",): names_path}
        for new_name, name in choice:
            chosen[new_name] = deep_copy(names[name])
            sources["schemes", new_name] = (*names_path, name)
            if is_flat or isinstance(names[name], list):
                chosen[new_name] = {"list": chosen[new_name]}
                sources["schemes", new_name, "list"] = (*names_path, name)
        value = {"schemes": chosen} if is_flat else with_members(entry, {**entry, "schemes": chosen})
        requirements.append(_Requirement(value, sources))
    return requirements


def _alternatives(names: Object, split: SplitSchemes) -> list[tuple[tuple[str, str], ...]]:
    """Each way to pick one part of every split scheme, as pairs of the name in the view and the name as written."""
    splittable = [name for name in names if name in split][:_MOST_SPLIT_SCHEMES]
    choices = []
    for name, scopes in names.items():
        flows = split[name] if name in splittable else {name: None}
        wanted = scopes.get("list") if isinstance(scopes, dict) else scopes
        granting = [new_name for new_name, flow in flows.items() if _may_grant(flow, wanted)]
        choices.append([(new_name, name) for new_name in granting or flows])
    return list(product(*choices))


def _may_grant(flow: Json, wanted: Json) -> bool:
    declared = member(flow, "scopes")
    if not isinstance(declared, dict) or isinstance(declared, OpenObject):
        return True
    return all(scope in declared for scope in items(wanted) if isinstance(scope, str))


def _find_bare_scopes(draft: Draft, entries: Json, path: Path) -> None:
    """Records each place in securityRequirements where scopes are an array, and not `{"list": […]}`."""
    for index, entry in enumerate(items(entries)):
        wanted: dict[Path, Json] = {}
        if _is_flat_entry(entry):
            if any(isinstance(scopes, list) for scopes in entry.values()):
                lists = {name: {"list": scopes} for name, scopes in entry.items()}
                wanted[(*path, index)] = {"schemes": with_members(entry, lists)}
        elif isinstance(names := member(entry, "schemes"), dict):
            for name, scopes in names.items():
                if isinstance(scopes, list):
                    wanted[(*path, index, "schemes", name)] = {"list": scopes}
        for place, value in wanted.items():
            fix = (Edit("set", place, deep_copy(value)),)
            draft.add(Leftover(kind="scopes", path=place, value=deep_copy(value), relation="alone", fix=fix))


def _demand_the_same(left: Json, right: Json) -> Answer:
    """Whether two lists of 1.0 requirements are the same but for their order."""
    is_same = _unordered(left) == _unordered(right)
    return None if not is_same and (has_unknown(left) or has_unknown(right)) else is_same


def _unordered(requirements: Json) -> list[str]:
    texts = []
    for entry in as_plain_json(schemes.old_requirements(requirements)):
        if isinstance(entry, dict):
            entry = {name: sorted(map(json.dumps, items(scopes))) for name, scopes in entry.items()}
        texts.append(json.dumps(entry, sort_keys=True))
    return sorted(texts)
