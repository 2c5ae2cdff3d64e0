"""Security schemes and requirements, between their 0.x and 1.0 forms."""

from itertools import product

from cardlint.model.values import Json, Object
from cardlint.model.wording import fold

WRAPPERS = {
    "apiKey": "apiKeySecurityScheme",
    "http": "httpAuthSecurityScheme",
    "oauth2": "oauth2SecurityScheme",
    "openIdConnect": "openIdConnectSecurityScheme",
    "mutualTLS": "mtlsSecurityScheme",
}
API_KEY, HTTP, OAUTH, OPEN_ID, _ = WRAPPERS.values()

_BY_TYPE = {
    fold(name): wrapper
    for kind, wrapper in WRAPPERS.items()
    for name in (kind, wrapper, wrapper.removesuffix("SecurityScheme"))
}
_BY_CONTENT = {"in": API_KEY, "location": API_KEY, "scheme": HTTP, "flows": OAUTH, "openIdConnectUrl": OPEN_ID}
_MOST_SPLIT = 4  # Each split scheme of a requirement multiplies its alternatives.

Splits = dict[str, dict[str, Json]]  # For a scheme with several flows: the flow that each new name stands for.


def flat_part(scheme: Object) -> Object:
    """The members that make a scheme a flat one; none for a scheme that is only wrapped."""
    flat = {key: value for key, value in scheme.items() if key not in WRAPPERS.values()}
    is_flat = "type" in flat or (len(flat) == len(scheme) and not _BY_CONTENT.keys().isdisjoint(flat))
    return flat if is_flat else {}


def wrapped(flat: Object) -> Object | None:
    """The 1.0 form of a flat scheme, or None when its type is unknown."""
    if "type" in flat:
        wrapper = _BY_TYPE.get(fold(flat["type"])) if isinstance(flat["type"], str) else None
    else:
        wrapper = next(_BY_CONTENT[key] for key in flat if key in _BY_CONTENT)
    if wrapper is None:
        return None
    renames = {"in": "location"} if wrapper == API_KEY and "location" not in flat else {}
    return {wrapper: {renames.get(key, key): value for key, value in _without(flat, "type").items()}}


def flattened(scheme: Object) -> Object:
    """The 0.3 form of a wrapped scheme. 0.3 has no device flow and no PKCE flag."""
    kind = next((kind for kind, wrapper in WRAPPERS.items() if isinstance(scheme.get(wrapper), dict)), None)
    if kind is None:
        return {}
    flat = {"in" if key == "location" else key: value for key, value in _without(scheme[WRAPPERS[kind]]).items()}
    if isinstance(flat.get("flows"), dict):
        flows = _without(flat["flows"], "deviceCode")
        flat["flows"] = {name: _without(flow, "pkceRequired") for name, flow in flows.items()}
    return {"type": kind, **flat}


def _without(members: Json, *keys: str) -> Json:
    """An object without some keys, and without the nulls that 0.3 serialisers write for absent members."""
    if not isinstance(members, dict):
        return members
    return {key: _without(value) for key, value in members.items() if key not in keys and value is not None}


def split_by_flow(name: str, scheme: Object, taken: Object) -> dict[str, Object]:
    """One scheme a flow, as 1.0 wants. The first keeps the name, since clients store credentials under it."""
    flows = scheme.get(OAUTH, {}).get("flows")
    if not isinstance(flows, dict) or len(flows) < 2:
        return {name: scheme}
    schemes: dict[str, Object] = {}
    for flow_name, flow in flows.items():
        new_name = f"{name}_{flow_name}" if schemes else name
        while schemes and new_name in taken:
            new_name += "_"
        schemes[new_name] = {OAUTH: {**scheme[OAUTH], "flows": {flow_name: flow}}}
    return schemes


def is_old_requirement(entry: Json) -> bool:
    """Whether an entry is `{"login": ["scope"]}`, and not `{"schemes": {…}}`."""
    return isinstance(entry, dict) and not isinstance(entry.get("schemes"), dict)


def alternatives(scopes_by_name: Object, splits: Splits) -> list[dict[str, str]]:
    """The requirements that one becomes when schemes are split, each as {new name: name it comes from}."""
    choices = []
    splittable = [name for name in scopes_by_name if name in splits][:_MOST_SPLIT]
    for name, scopes in scopes_by_name.items():
        flows = splits[name] if name in splittable else {name: None}
        wanted = scopes.get("list") if isinstance(scopes, dict) else scopes
        granting = [new_name for new_name, flow in flows.items() if _grants(flow, wanted)]
        choices.append([(new_name, name) for new_name in granting or flows])
    return [dict(choice) for choice in product(*choices)]


def _grants(flow: Json, wanted: Json) -> bool:
    declared = flow.get("scopes") if isinstance(flow, dict) else None
    if not isinstance(declared, dict) or not isinstance(wanted, list):
        return True
    return all(isinstance(scope, str) and scope in declared for scope in wanted)


def old_requirements(requirements: Json) -> list[Object]:
    """1.0 requirements as a 0.3 `security` array."""
    entries = [entry.get("schemes") if isinstance(entry, dict) else None for entry in _items(requirements)]
    return [
        {name: scopes.get("list") or [] if isinstance(scopes, dict) else scopes for name, scopes in entry.items()}
        if isinstance(entry, dict)
        else {}
        for entry in entries
    ]


def _items(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []


def flow_scopes(scheme: Object) -> list[Object]:
    """The scopes of each OAuth flow of a scheme in a card's view. Any other scheme has no flows."""
    return [flow.get("scopes", {}) for flow in scheme.get(OAUTH, {}).get("flows", {}).values()]
