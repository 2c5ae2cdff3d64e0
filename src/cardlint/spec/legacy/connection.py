"""The root keys of a 0.x card that say how it is called, read as entries of supportedInterfaces."""

from typing import NamedTuple

from cardlint.model.findings import Edit
from cardlint.model.unknown import OpenObject, Unknown, member, with_members
from cardlint.model.values import Json, Object, Path
from cardlint.spec import terms
from cardlint.spec.legacy.draft import Draft, old_key, relation_of, replace_member
from cardlint.spec.legacy.entries import agree, entries_of, has_old_entry, is_old_entry, meaning
from cardlint.spec.legacy.partial import Answer, all_of, any_of, deep_copy, equal, items, unknown_made_of
from cardlint.spec.lift import CONNECTION_KEYS, Leftover, Relation

_ROOT_KEYS = {"url": "url", "preferredTransport": "protocolBinding", "protocolVersion": "protocolVersion"}
"""The key of an entry that each root key stands for."""


class _Interface(NamedTuple):
    """An interface that the connection keys describe."""

    entry: Json
    path: Path
    member_paths: dict[str, Path]
    """Where the members of the entry are written, for those that are not under `path` by the same name."""


def lift_connection(draft: Draft, *, is_old: bool) -> list[Json]:
    """Takes the connection keys out of the view, and returns the entries that they describe."""
    main = _main_interface(draft.source)
    additional = _additional_interfaces(draft.source, version=main.entry["protocolVersion"])
    interfaces = _without_repeats([main, *additional] if "url" in draft.source else additional)
    entries = [interface.entry for interface in interfaces]
    relations: dict[str, Relation]
    if is_old:
        _declare(draft, interfaces)
        relations = dict.fromkeys(CONNECTION_KEYS, "alone")
    else:
        _rename_transports(draft)
        relations = _compare(draft, main=main, additional=additional)
    _take_connection_keys(draft, relations)
    return entries


def _take_connection_keys(draft: Draft, relations: dict[str, Relation]) -> None:
    written = {key: draft.source[key] for key in CONNECTION_KEYS if key in draft.source}
    if not isinstance(written.get("additionalInterfaces"), list | Unknown | None):
        del written["additionalInterfaces"]  # It cannot be read as interfaces, so it stays, as an unknown key.
    # The keys describe an interface together. Removing one that repeats would change what the others say.
    all_repeat = all(value is None or relations[key] == "repeats" for key, value in written.items())
    for key, value in written.items():
        draft.value.pop(key, None)
        leftover = old_key((key,), value, relation=relations[key], counterpart="supportedInterfaces")
        draft.add(leftover if all_repeat or value is None else leftover._replace(fix=()))


def _main_interface(source: Object) -> _Interface:
    binding = member(source, "preferredTransport")
    if binding is None or equal(binding, ""):
        binding = terms.JSONRPC
    version = meaning(source, "protocolVersion")
    entry = {
        "url": source.get("url"),
        "protocolBinding": binding,
        "protocolVersion": "0.3" if version is None else version,
    }
    return _Interface(entry=entry, path=("url",), member_paths={new: (old,) for old, new in _ROOT_KEYS.items()})


def _additional_interfaces(source: Object, *, version: Json) -> list[_Interface]:
    return [
        _additional_interface(written, path=("additionalInterfaces", index), version=version)
        for index, written in enumerate(items(member(source, "additionalInterfaces")))
    ]


def _additional_interface(written: Json, *, path: Path, version: Json) -> _Interface:
    if isinstance(written, Unknown):
        return _Interface(entry=written, path=path, member_paths={})
    member_paths: dict[str, Path] = {}
    if isinstance(written, dict):
        entry = deep_copy(written)
    else:
        entry = {"url": written}
        member_paths["url"] = path
    if "protocolBinding" not in entry:
        member_paths["protocolBinding"] = (*path, "transport")
        if "transport" in entry:
            replace_member(entry, "transport", new_key="protocolBinding", value=entry["transport"])
    if entry.get("protocolVersion") is None:
        entry["protocolVersion"] = version
        member_paths["protocolVersion"] = ("protocolVersion",)
    else:
        entry["protocolVersion"] = meaning(entry, "protocolVersion")
    return _Interface(entry=entry, path=path, member_paths=member_paths)


def _without_repeats(interfaces: list[_Interface]) -> list[_Interface]:
    """0.3 asks that the main URL be listed again in additionalInterfaces, so that entry is no interface of its own."""
    if not interfaces or interfaces[0].path != ("url",):
        return interfaces
    main = _Interface(dict(interfaces[0].entry), interfaces[0].path, dict(interfaces[0].member_paths))
    others = []
    for interface in interfaces[1:]:
        is_repeat = _repeats(interface.entry, main.entry)
        if is_repeat:
            for key in [key for key in interface.entry if key not in main.entry]:
                main.entry[key] = interface.entry[key]
                main.member_paths[key] = (*interface.path, key)
        elif is_repeat is None and not isinstance(interface.entry, Unknown):
            others.append(interface._replace(entry=unknown_made_of(interface.entry), member_paths={}))
        else:
            others.append(interface)
    return [main, *others]


def _repeats(entry: Json, main: Object) -> Answer:
    """Whether an additional entry is the main interface again. It may add keys, but not a tenant or other values."""
    if isinstance(entry, Unknown):
        return None
    has_no_tenant = equal(meaning(dict(entry), "tenant"), None)
    return all_of([has_no_tenant, agree(entry, main, [key for key in main if key in (*entry, *_ROOT_KEYS.values())])])


def _declare(draft: Draft, interfaces: list[_Interface]) -> None:
    entries = [deep_copy(interface.entry) for interface in interfaces]
    replace_member(draft.value, "url", new_key="supportedInterfaces", value=entries)
    if isinstance(draft.source, OpenObject) and not isinstance(entries[-1], Unknown):
        entries.append(member(draft.source, "supportedInterfaces"))
    draft.moved(("supportedInterfaces",), source_path=("url",))
    for index, interface in enumerate(interfaces):
        draft.moved(("supportedInterfaces", index), source_path=interface.path)
        for key, path in interface.member_paths.items():
            draft.moved(("supportedInterfaces", index, key), source_path=path)


def _rename_transports(draft: Draft) -> None:
    """Reads `transport` in an entry of supportedInterfaces as `protocolBinding`."""
    for index, entry in enumerate(items(draft.value.get("supportedInterfaces"))):
        if not isinstance(entry, dict) or "transport" not in entry:
            continue
        path, transport = ("supportedInterfaces", index, "transport"), entry["transport"]
        relation: Relation
        fix: tuple[Edit, ...]
        if "protocolBinding" in entry:
            del entry["transport"]
            relation = relation_of(agree(entry, {"protocolBinding": transport}, ["protocolBinding"]))
            fix = (Edit("remove", path),) if relation == "repeats" else ()
        else:
            replace_member(entry, "transport", new_key="protocolBinding", value=transport)
            draft.moved(("supportedInterfaces", index, "protocolBinding"), source_path=path)
            if isinstance(entry, OpenObject):
                relation, fix = "unknown", ()
            else:
                relation, fix = "alone", (Edit("rename", path, "protocolBinding"),)
        leftover = Leftover(kind="transport", path=path, value=transport, relation=relation, fix=fix)
        draft.add(leftover._replace(counterpart="protocolBinding"))


def _compare(draft: Draft, *, main: _Interface, additional: list[_Interface]) -> dict[str, Relation]:
    """How each connection key stands to supportedInterfaces: to its 0.x entries, where it has any."""
    declared = [_with_version(entry, main.entry["protocolVersion"]) for entry in entries_of(draft.value)]
    candidates = declared
    if has_old_entry(draft.value):
        candidates = [entry for entry in declared if is_old_entry(entry) is not False]
    relations = {"additionalInterfaces": relation_of(_are_declared(additional, declared, candidates))}
    for root_key, key in _ROOT_KEYS.items():
        answers = [agree(entry, main.entry, [key]) for entry in candidates]
        relations[root_key] = relation_of(any_of(answers))
        if any(answers):
            # The next key must be met by the same entry.
            candidates = [entry for entry, answer in zip(candidates, answers, strict=True) if answer is not False]
    return relations


def _with_version(entry: Json, version: Json) -> Json:
    """An entry that names no version has a finding for that, and is taken to be for the card's version."""
    if meaning(entry, "protocolVersion") is None:
        return with_members(entry, {**entry, "protocolVersion": version})
    return entry


def _are_declared(additional: list[_Interface], declared: list[Json], candidates: list[Json]) -> Answer:
    """Whether supportedInterfaces has each additional interface, with all of its members.

    One that names a version of its own may be any of the `declared` entries. Any other must be one of the `candidates`.
    """
    declared_by_url, candidates_by_url = _by_url(declared), _by_url(candidates)
    answers: list[Answer] = []
    for interface in additional:
        if isinstance(interface.entry, Unknown):
            answers.append(None)
            continue
        keys = {"url", "protocolBinding", *interface.entry}
        entries_by_url = declared_by_url
        if "protocolVersion" in interface.member_paths:
            keys.remove("protocolVersion")
            entries_by_url = candidates_by_url
        url = _url_text(interface.entry)
        answer = any_of(agree(entry, interface.entry, keys) for entry in entries_by_url.get(url, []))
        may_be_another = url is None or None in entries_by_url
        answers.append(None if may_be_another and not answer else answer)
    return all_of(answers)


def _by_url(entries: list[Json]) -> dict[str | None, list[Json]]:
    entries_by_url: dict[str | None, list[Json]] = {}
    for entry in entries:
        entries_by_url.setdefault(_url_text(entry), []).append(entry)
    return entries_by_url


def _url_text(entry: Json) -> str | None:
    """None for a URL that is unknown."""
    url = member(entry, "url")
    return None if isinstance(url, Unknown) else repr(url)
