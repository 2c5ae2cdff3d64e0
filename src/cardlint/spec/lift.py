"""The 1.0 view of a card that has 0.x fields. The rules, the diff and `migrate` all stand on this one mapping."""

import json
from typing import Literal, NamedTuple

from cardlint.model.findings import Edit
from cardlint.model.values import Json, Node, Object, Origins, Path, same
from cardlint.spec import schemes, terms

CONNECTION = ("url", "preferredTransport", "protocolVersion", "additionalInterfaces")
EXTENDED_FLAG = "supportsAuthenticatedExtendedCard"

Standing = Literal["repeats", "moved", "differs", "homeless"]


class Leftover(NamedTuple):
    """A 0.x field or form.

    It "repeats" its 1.0 counterpart, has "moved" there in the view, "differs" from it, or is "homeless" in 1.0.
    The kinds "key" and "scheme" are what a dual-version card's mirror is made of.
    """

    kind: Literal["key", "scheme", "transport", "scopes", "scheme-type"]
    path: Path
    value: Json
    home: str
    standing: Standing
    fix: tuple[Edit, ...] = ()


def _rekey(members: Object, old: str, new: str, value: Json) -> None:
    """Puts a new member where an old one stood."""
    pairs = [(new, value) if key == old else (key, item) for key, item in members.items() if key != new]
    members.clear()
    members.update(pairs)


def _unordered(requirements: Json) -> list[str]:
    entries = schemes.old_requirements(requirements)
    ordered = ({name: sorted(s, key=str) if isinstance(s, list) else s for name, s in e.items()} for e in entries)
    return sorted(json.dumps(entry, sort_keys=True) for entry in ordered)


class Lift:
    """`source` is a card with its keys respelt. `value` is its 1.0 view, with every unknown key still in it."""

    def __init__(self, source: Object, earlier: Origins) -> None:
        self.source = source
        self.value = dict(source)
        self.origins = Origins(earlier)
        self.leftovers: list[Leftover] = []
        self.is_old = "url" in source and source.get("supportedInterfaces") is None
        self.old_interfaces: list[Object] = []
        self._splits: schemes.Splits = {}
        self._connection()
        self._capabilities()
        self._authentication()
        self._schemes()
        self._requirements(self.value, ())
        if isinstance(source.get("skills"), list):
            self.value["skills"] = [dict(skill) if isinstance(skill, dict) else skill for skill in source["skills"]]
            for index, skill in enumerate(self.value["skills"]):
                if isinstance(skill, dict):
                    self._requirements(skill, ("skills", index))

    def _key(self, path: Path, value: Json, home: str, standing: Standing, *fix: Edit) -> None:
        if value is None or standing == "repeats":
            standing, fix = "repeats", (Edit("remove", path),)
        self.leftovers.append(Leftover("key", path, value, home, standing, fix))

    def _connection(self) -> None:
        source = self.source
        version = "0.3" if source.get("protocolVersion") is None else source["protocolVersion"]
        version = terms.major_minor(version) or version
        extras = Node(source, ()).get("additionalInterfaces")
        places: list[dict[str, Path]] = []
        if "url" in source:
            preferred = source.get("preferredTransport") or terms.JSONRPC
            self.old_interfaces.append({"url": source["url"], "protocolBinding": preferred, "protocolVersion": version})
            places.append({"": ("url",), "url": ("url",), "protocolBinding": ("preferredTransport",)})
        seen = {_endpoint(entry) for entry in self.old_interfaces}
        for extra, path in extras.items():
            entry = dict(extra) if isinstance(extra, dict) else {"url": extra}
            key = "protocolBinding" if "protocolBinding" in entry else "transport"
            _rekey(entry, key, "protocolBinding", entry.get(key))
            # 0.3 asks that the main URL be listed again here, so a repeat is no duplicate.
            if _endpoint(entry) not in seen:
                seen.add(_endpoint(entry))
                self.old_interfaces.append({**entry, "protocolVersion": entry.get("protocolVersion", version)})
                places.append({"": path, "protocolBinding": (*path, key)})
        if self.is_old:
            _rekey(self.value, "url", "supportedInterfaces", self.old_interfaces)
            self.origins.moves["supportedInterfaces",] = ("url",)
            for index, place in enumerate(places):
                for key, path in {**place, "protocolVersion": ("protocolVersion",)}.items():
                    self.origins.moves[("supportedInterfaces", index, *filter(None, [key]))] = path
        else:
            self._transports()
        for key in CONNECTION:
            # What is not a list cannot be read as interfaces: it stays, as an unknown key.
            if key in source and (key != "additionalInterfaces" or isinstance(source[key], list | None)):
                self.value.pop(key, None)
                standing: Standing = "moved" if self.is_old else "repeats" if self._is_repeated(key) else "differs"
                self._key((key,), source[key], "supportedInterfaces", standing)

    def _transports(self) -> None:
        entries = Node(self.source, ()).get("supportedInterfaces").items()
        if not any(isinstance(entry, dict) and "transport" in entry for entry, _ in entries):
            return
        self.value["supportedInterfaces"] = [dict(entry) if isinstance(entry, dict) else entry for entry, _ in entries]
        for entry, (_, parent) in zip(self.value["supportedInterfaces"], entries, strict=True):
            if not isinstance(entry, dict) or "transport" not in entry:
                continue
            path, transport = (*parent, "transport"), entry["transport"]
            standing: Standing = "moved"
            fix: tuple[Edit, ...] = (Edit("rename", path, "protocolBinding"),)
            if "protocolBinding" in entry:
                agrees = terms.binding(entry.pop("transport")) == terms.binding(entry["protocolBinding"])
                standing, fix = ("repeats", (Edit("remove", path),)) if agrees else ("differs", ())
            else:
                _rekey(entry, "transport", "protocolBinding", transport)
                self.origins.moves[(*parent, "protocolBinding")] = path
            self.leftovers.append(Leftover("transport", path, transport, "protocolBinding", standing, fix))

    def _is_repeated(self, key: str) -> bool:
        """Whether the 1.0 interfaces already say what a root connection key says."""
        value = self.source[key]
        declared = [e for e, _ in Node(self.value, ()).get("supportedInterfaces").items() if isinstance(e, dict)]
        at_url = [entry for entry in declared if entry.get("url") == self.source.get("url")]
        if key == "url":
            return bool(at_url)
        if key == "additionalInterfaces":
            return set(map(_endpoint, self.old_interfaces["url" in self.source :])) <= set(map(_endpoint, declared))
        if key == "preferredTransport":
            return terms.binding(value) in [terms.binding(e.get("protocolBinding")) for e in at_url or declared[:1]]
        versions = [terms.major_minor(entry.get("protocolVersion")) for entry in at_url or declared]
        return (terms.major_minor(value) or "") in versions

    def undeclared_interfaces(self) -> list[Object]:
        """The interfaces that the 0.x fields describe and the 1.0 list does not."""
        declared = {
            (*_endpoint(entry), terms.major_minor(entry.get("protocolVersion")))
            for entry, _ in Node(self.value, ()).get("supportedInterfaces").items()
            if isinstance(entry, dict)
        }
        return [
            e for e in self.old_interfaces if (*_endpoint(e), terms.major_minor(e["protocolVersion"])) not in declared
        ]

    def _capabilities(self) -> None:
        capabilities = self.value.get("capabilities")
        if not isinstance(capabilities, dict):
            if EXTENDED_FLAG in self.value:
                self._key((EXTENDED_FLAG,), self.value.pop(EXTENDED_FLAG), "capabilities.extendedAgentCard", "differs")
            return
        capabilities = self.value["capabilities"] = dict(capabilities)
        if "stateTransitionHistory" in capabilities:
            path = ("capabilities", "stateTransitionHistory")
            self._key(path, capabilities.pop("stateTransitionHistory"), "", "homeless")
        if EXTENDED_FLAG in self.value:
            flag, old, new = self.value.pop(EXTENDED_FLAG), (EXTENDED_FLAG,), ("capabilities", "extendedAgentCard")
            standing: Standing = "repeats" if same(flag, capabilities.get("extendedAgentCard", False)) else "differs"
            fix: tuple[Edit, ...] = ()
            if flag is not None and standing == "differs" and "extendedAgentCard" not in capabilities:
                capabilities["extendedAgentCard"] = flag
                self.origins.moves[new] = old
                standing, fix = "moved", (Edit("remove", old), Edit("set", new, flag))
            self._key(old, flag, "capabilities.extendedAgentCard", standing, *fix)

    def _authentication(self) -> None:
        """0.1 named HTTP schemes in `authentication`. Only Bearer and Basic say enough to become schemes."""
        if "authentication" not in self.value:
            return
        old = Node(self.value.pop("authentication"), ("authentication",))
        self._key(old.path, old.value, "securitySchemes and securityRequirements", "homeless")
        names = {n.lower(): n for n, _ in old.get("schemes").items() if str(n).lower() in ("bearer", "basic")}
        if names and self.value.keys().isdisjoint(("securitySchemes", "securityRequirements", "security")):
            self.value["securitySchemes"] = {key: {schemes.HTTP: {"scheme": name}} for key, name in names.items()}
            self.value["securityRequirements"] = [{"schemes": {key: {"list": []}}} for key in names]
            self.origins.moves |= {("securitySchemes",): old.path, ("securityRequirements",): old.path}

    def _schemes(self) -> None:
        declared = self.value.get("securitySchemes")
        if not isinstance(declared, dict):
            return
        lifted = self.value["securitySchemes"] = {}
        for name, scheme in declared.items():
            path = ("securitySchemes", name)
            flat = schemes.flat_part(scheme) if isinstance(scheme, dict) else {}
            if not flat:
                lifted[name] = scheme
                continue
            own = lifted[name] = {key: value for key, value in scheme.items() if key not in flat}
            new = schemes.wrapped(flat)
            if new is None:
                self.leftovers.append(Leftover("scheme-type", path, flat, "", "differs"))
            elif own:
                agrees = same(_essence(schemes.flattened(new)), _essence(schemes.flattened(own)))
                fix = (Edit("set", path, own),) if agrees else ()
                standing: Standing = "repeats" if agrees else "differs"
                self.leftovers.append(Leftover("scheme", path, flat, next(iter(new)), standing, fix))
            else:
                lifted |= self._wrap(name, flat, new, declared)

    def _wrap(self, name: str, flat: Object, new: Object, declared: Object) -> dict[str, Object]:
        path, wrapper = ("securitySchemes", name), next(iter(new))
        parts = schemes.split_by_flow(name, new, declared)
        if len(parts) > 1:
            self._splits[name] = {key: next(iter(part[wrapper]["flows"].values())) for key, part in parts.items()}
        for key in parts:
            self.origins.moves |= {("securitySchemes", key): path, ("securitySchemes", key, wrapper): path}
            if "location" not in flat:
                self.origins.moves["securitySchemes", key, wrapper, "location"] = (*path, "in")
        fix = (Edit("set", path, new),) if len(parts) == 1 else ()
        self.leftovers.append(Leftover("scheme", path, flat, wrapper, "moved", fix))
        return parts

    def _requirements(self, owner: Object, parent: Path) -> None:
        new_path, old_path = (*parent, "securityRequirements"), (*parent, "security")
        has_own = owner.get("securityRequirements") is not None
        if has_own:
            owner["securityRequirements"] = self._lift_requirements(owner["securityRequirements"], new_path, new_path)
        if "security" not in owner:
            return
        security = owner["security"]
        if has_own or security is None:
            del owner["security"]
            lifted = self._lift_requirements(security, old_path, old_path)
            agrees = _unordered(lifted) == _unordered(owner.get("securityRequirements"))
            self._key(old_path, security, "securityRequirements", "repeats" if agrees else "differs")
            return
        lifted = self._lift_requirements(security, old_path, new_path)
        fix = Edit("rename", old_path, "securityRequirements"), Edit("set", old_path, lifted)
        is_fixable = not self._splits and "securityRequirements" not in owner
        _rekey(owner, "security", "securityRequirements", lifted)
        self.origins.moves[new_path] = old_path
        self._key(old_path, security, "securityRequirements", "moved", *(fix if is_fixable else ()))

    def _lift_requirements(self, entries: Json, source: Path, target: Path) -> Json:
        if not isinstance(entries, list):
            return entries
        lifted: list[Json] = []
        for entry, path in Node(entries, source).items():
            is_old = schemes.is_old_requirement(entry)
            if not isinstance(entry, dict) or (is_old and not all(isinstance(s, list) for s in entry.values())):
                self.origins.moves[(*target, len(lifted))] = path
                lifted.append(entry)
                continue
            names = Node(entry, path) if is_old else Node(entry, path).get("schemes")
            bare = {name: node for name, node in names.members() if isinstance(node.value, list)}
            scopes = names.value | {name: {"list": node.value} for name, node in bare.items()}
            if source[-1] == "securityRequirements" and bare:
                wrong = (
                    [(Node(entry, path), {"schemes": scopes})] if is_old else [(n, scopes[k]) for k, n in bare.items()]
                )
                for node, right in wrong:
                    fix = (Edit("set", node.path, right),)
                    self.leftovers.append(Leftover("scopes", node.path, right, "list", "moved", fix))
            for choice in schemes.alternatives(scopes, self._splits):
                at = (*target, len(lifted))
                self.origins.moves |= {at: path, (*at, "schemes"): names.path}
                for new_name, name in choice.items():
                    self.origins.moves[(*at, "schemes", new_name)] = (*names.path, name)
                    if name in bare:
                        self.origins.moves[(*at, "schemes", new_name, "list")] = bare[name].path
                chosen = {"schemes": {new_name: scopes[name] for new_name, name in choice.items()}}
                lifted.append((chosen if is_old else entry | chosen) if entry else {})
        return lifted


def _endpoint(entry: Object) -> tuple[str, str]:
    return str(entry.get("url")), terms.binding(entry.get("protocolBinding"))


def _essence(value: Json) -> Json:
    """A flat scheme without its empty strings, which a mirror may leave out."""
    return {key: _essence(item) for key, item in value.items() if item != ""} if isinstance(value, dict) else value
