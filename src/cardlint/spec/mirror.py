"""The 0.3 fields that a dual-version card carries beside its 1.0 ones, for clients that read only 0.3."""

from cardlint.model.values import MISSING, Json, Node, Object, Path, pointer, value_at
from cardlint.model.wording import quote
from cardlint.spec import schemes, terms
from cardlint.spec.lift import EXTENDED_FLAG, Lift


def old_entries(card: Object) -> list[Object]:
    """The 0.x interfaces of a 1.0 card."""
    entries = Node(card, ()).get("supportedInterfaces").items()
    return [entry.value for entry in entries if terms.is_old(entry.get("protocolVersion").value)]


def mirror_fields(card: Object) -> dict[Path, Json]:
    """What a 0.3 client needs beside the interfaces in order to read a 1.0 card rightly, by path."""
    root = Node(card, ())
    fields: dict[Path, Json] = {}
    if root.get("capabilities").get("extendedAgentCard").value is True:
        fields[EXTENDED_FLAG,] = True
    for _, (scheme, path) in root.get("securitySchemes").members():
        if isinstance(scheme, dict):
            fields |= {(*path, key): value for key, value in schemes.flattened(scheme).items()}
    for owner in (root, *root.get("skills").items()):
        if requirements := schemes.old_requirements(owner.get("securityRequirements").value):
            fields[(*owner.path, "security")] = requirements
    return fields


def reads_as_old(lift: Lift) -> bool:
    """Whether 0.3 clients can read this card, so that taking a 0.3 field away may break one."""
    return "url" in lift.source and (lift.is_old or terms.is_old(lift.source.get("protocolVersion")))


def gap(lift: Lift) -> str | None:
    """Why the 0.3 fields are not a complete mirror that agrees with the 1.0 ones. None when they are."""
    if lift.is_old or not reads_as_old(lift):
        return 'a mirror needs a root "url" and a 0.x "protocolVersion"'
    if lift.undeclared_interfaces():
        return "supportedInterfaces has no entry with the same URL, binding and 0.x version"
    for leftover in lift.leftovers:
        if leftover.kind in ("key", "scheme") and leftover.standing in ("differs", "moved"):
            problem = "differs from" if leftover.standing == "differs" else "lacks"
            return f"{quote(pointer(leftover.path))} {problem} its 1.0 counterpart"
    missing = missing_field(lift)
    return f"{quote(pointer(missing))} is missing from the mirror" if missing else None


def missing_field(lift: Lift) -> Path | None:
    """A field that the mirror needs and lacks. Of a flat scheme only its type is looked for: the rest is compared."""
    needed = (path for path in mirror_fields(lift.value) if path[0] != "securitySchemes" or path[-1] == "type")
    return next((path for path in needed if value_at(lift.source, path) in (MISSING, None)), None)
