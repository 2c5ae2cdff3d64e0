"""The supportedInterfaces of a migrated card. Nothing here is unknown: `migrate` reads placeholders as plain text."""

import json

from cardlint.model.values import Json, Object
from cardlint.spec import terms
from cardlint.spec.legacy.entries import IDENTITY_KEYS, is_old_entry, meaning

_ENDPOINT_KEYS = ("url", "protocolBinding", "tenant")


def _key(entry: Json, keys: tuple[str, ...]) -> str:
    """A text that is the same for entries that agree on these keys."""
    return json.dumps([meaning(entry, key) for key in keys], sort_keys=True)


def _binding(entry: Json) -> str:
    return _key(entry, ("protocolBinding",))


def _bindings_in_1_0(entries: list[Json]) -> set[str]:
    return {_binding(entry) for entry in entries if meaning(entry, "protocolVersion") == "1.0"}


def _take_other_keys(entry: Object, *, donor: Object) -> bool:
    """Gives an entry the keys that only the donor has. False if the donor has a value that is lost all the same."""
    others = {key: value for key, value in donor.items() if key not in IDENTITY_KEYS}
    kept = [entry.setdefault(key, value) == value for key, value in others.items()]
    return all(kept)


def unlisted(old_interfaces: list[Object], *, entries: list[Json]) -> list[Object]:
    """The interfaces of the 0.3 fields that the entries lack. An entry that has one gains its other keys."""
    without_tenant = ("url", "protocolBinding", "protocolVersion")
    objects = [entry for entry in entries if isinstance(entry, dict)]
    listed = {_key(entry, keys): entry for entry in reversed(objects) for keys in (IDENTITY_KEYS, without_tenant)}
    lacking = []
    for interface in old_interfaces:
        entry = listed.get(_key(interface, IDENTITY_KEYS if interface.get("tenant") else without_tenant))
        if entry is None or not _take_other_keys(entry, donor=interface):
            lacking.append(interface)
    return lacking


def for_1_0_only(entries: list[Json], *, outdated: list[Object]) -> tuple[list[Json], list[Object]]:
    """The entries with each outdated one moved to 1.0, and the interfaces that are gone.

    An outdated entry is dropped if its binding has a 1.0 entry already. It is not gone if that entry is at its URL.
    """
    outdated_keys = {_key(entry, IDENTITY_KEYS) for entry in outdated}
    is_outdated = [isinstance(entry, dict) and _key(entry, IDENTITY_KEYS) in outdated_keys for entry in entries]
    current = [entry for entry, is_old in zip(entries, is_outdated, strict=True) if not is_old]
    bindings = _bindings_in_1_0(current)
    by_endpoint = {
        _key(entry, _ENDPOINT_KEYS): entry for entry in current if meaning(entry, "protocolVersion") == "1.0"
    }
    kept, gone = [], []
    for entry, is_old in zip(entries, is_outdated, strict=True):
        if not is_old:
            kept.append(entry)
        elif twin := by_endpoint.get(_key(entry, _ENDPOINT_KEYS)):
            if not _take_other_keys(twin, donor=entry):
                gone.append(entry)
        elif _binding(entry) in bindings:
            gone.append(entry)
        else:
            kept.append({**entry, "protocolVersion": "1.0"})
            by_endpoint[_key(entry, _ENDPOINT_KEYS)] = kept[-1]
    return kept, gone


def for_both_versions(entries: list[Json]) -> list[Json]:
    """The entries and those that the other version lacks, with 1.0 first, since a client takes the first it speaks."""
    old = [entry for entry in entries if is_old_entry(entry)]
    current = [entry for entry in entries if not is_old_entry(entry)]
    if not old:
        return current + _twins([entry for entry in current if _can_be_0_3(entry)], version="0.3")
    bindings = _bindings_in_1_0(current)
    return current + _twins([entry for entry in old if _binding(entry) not in bindings], version="1.0") + old


def _can_be_0_3(entry: Json) -> bool:
    """0.3 has no tenants and no custom bindings."""
    is_core_binding = meaning(entry, "protocolBinding") in terms.BINDINGS
    return is_core_binding and meaning(entry, "protocolVersion") == "1.0" and not meaning(entry, "tenant")


def _twins(entries: list[Object], *, version: str) -> list[Object]:
    """An entry for another version at each of these endpoints."""
    twins = {}
    for entry in entries:
        twin = {key: entry[key] for key in IDENTITY_KEYS if key in entry}
        twins[_key(entry, _ENDPOINT_KEYS)] = {**twin, "protocolVersion": version}
    return list(twins.values())
