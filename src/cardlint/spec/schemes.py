"""Security schemes and requirements in their two forms: flat with a `type` in 0.3, and inside a wrapper in 1.0."""

from cardlint.model.unknown import OpenObject, Unknown, member, with_members
from cardlint.model.values import Json, Object
from cardlint.model.wording import fold
from cardlint.spec.legacy.partial import items, without

API_KEY = "apiKeySecurityScheme"
HTTP = "httpAuthSecurityScheme"
OAUTH = "oauth2SecurityScheme"
OPEN_ID = "openIdConnectSecurityScheme"
MUTUAL_TLS = "mtlsSecurityScheme"
WRAPPERS = {"apiKey": API_KEY, "http": HTTP, "oauth2": OAUTH, "openIdConnect": OPEN_ID, "mutualTLS": MUTUAL_TLS}
"""The 1.0 wrapper for each 0.3 `type`."""

_WRAPPER_BY_KEY = {"in": API_KEY, "location": API_KEY, "scheme": HTTP, "flows": OAUTH, "openIdConnectUrl": OPEN_ID}


def flat_part(scheme: Object) -> Object:
    """The flat 0.3 members of a scheme. A scheme that is only wrapped has none, even with an unknown key."""
    flat = without(scheme, *WRAPPERS.values())
    if "type" in flat or isinstance(scheme, OpenObject):
        return flat
    has_wrapper = len(flat) < len(scheme)
    return {} if has_wrapper or _WRAPPER_BY_KEY.keys().isdisjoint(flat) else flat


def wrapper_for(flat: Object) -> str | Unknown | None:
    """The wrapper that a flat scheme belongs in. None if its `type` is not one of A2A's."""
    kind = member(flat, "type")
    if isinstance(kind, Unknown):
        return kind
    if "type" not in flat:
        key = next(key for key in flat if key in _WRAPPER_BY_KEY)
        # An unknown `scheme` may also be the JS SDK's wrapper around a scheme of any type.
        return flat[key] if key == "scheme" and isinstance(flat[key], Unknown) else _WRAPPER_BY_KEY[key]
    for type_name, wrapper in WRAPPERS.items():
        spellings = (type_name, wrapper, wrapper.removesuffix("SecurityScheme"))
        if isinstance(kind, str) and fold(kind) in map(fold, spellings):
            return wrapper
    return None


def wrapped(flat: Object, wrapper: str) -> Object:
    """The 1.0 form of a flat scheme."""
    members = _without_nulls(without(flat, "type"))
    if wrapper == API_KEY and "location" not in members:
        members = _renamed(members, "in", "location")
    return {wrapper: members}


def flattened(scheme: Json) -> Json:
    """The 0.3 form of a wrapped scheme, which is empty if it has no wrapper. 0.3 has no device flow or PKCE flag."""
    if isinstance(scheme, Unknown):
        return scheme
    for type_name, wrapper in WRAPPERS.items():
        members = scheme.get(wrapper) if isinstance(scheme, dict) else None
        if isinstance(members, Unknown):
            return members
        if isinstance(members, dict):
            flat = _renamed(_without_nulls(members), "location", "in")
            if isinstance(flat.get("flows"), dict):
                flat["flows"] = _old_flows(flat["flows"])
            return with_members(members, {"type": type_name, **without(flat, "type")})
    return with_members(scheme, {})


def _old_flows(flows: Object) -> Object:
    old_flows = without(flows, "deviceCode")
    for name, flow in old_flows.items():
        if isinstance(flow, dict):
            old_flows[name] = without(flow, "pkceRequired")
    return old_flows


def _renamed(members: Object, old_key: str, new_key: str) -> Object:
    return with_members(members, {new_key if key == old_key else key: value for key, value in members.items()})


def _without_nulls(value: Json) -> Json:
    """0.3 serialisers write null for a member that is not set."""
    if not isinstance(value, dict):
        return value
    return with_members(value, {key: _without_nulls(item) for key, item in value.items() if item is not None})


def old_requirements(requirements: Json) -> list[Json]:
    """1.0 requirements as a 0.3 `security` array."""
    return [_old_requirement(member(entry, "schemes")) for entry in items(requirements)]


def _old_requirement(names: Json) -> Json:
    if not isinstance(names, dict):
        return names if isinstance(names, Unknown) else {}
    scopes_by_name = {name: member(scopes, "list") for name, scopes in names.items()}
    return with_members(names, {name: [] if scopes is None else scopes for name, scopes in scopes_by_name.items()})
