"""An entry of supportedInterfaces as the diff reads it: spelt as --fix would write it, and perhaps partly unknown."""

from collections.abc import Hashable, Sequence

from cardlint.diff.clients import ClientTest, Touch
from cardlint.diff.fields import as_written, frozen, text_of
from cardlint.diff.urls import destination
from cardlint.model.unknown import Undecided, Unknown, member
from cardlint.model.values import Json, Node, Object, Path
from cardlint.model.wording import quote
from cardlint.spec import terms, versions
from cardlint.spec.clients import Client


def binding_and_version(entry: Json) -> tuple[Json, Json]:
    """What identifies an interface. Either may be an Unknown."""
    binding, version = text_of(member(entry, "protocolBinding")), text_of(member(entry, "protocolVersion"))
    if isinstance(binding, str):
        binding = terms.binding(binding)
    if isinstance(version, str):
        version = versions.major_minor(version) or version
    return binding, version


def label(entry: Json) -> str:
    """As in JSONRPC@1.0."""
    return "@".join(as_written(part) for part in binding_and_version(entry))


def described(entry: Json) -> str:
    return f"{quote(label(entry))} at {quote(as_written(text_of(member(entry, 'url'))))}"


def as_json(entry: Json) -> Object:
    binding, version = binding_and_version(entry)
    value = {"url": text_of(member(entry, "url")), "protocolBinding": binding, "protocolVersion": version}
    if tenant := as_written(text_of(member(entry, "tenant"))):
        value["tenant"] = tenant
    return value


def url_identity(entry: Json) -> Hashable:
    return destination(member(entry, "url"))


def whole_identity(entry: Json) -> Hashable:
    """All that decides where a call goes."""
    return frozen(binding_and_version(entry)), url_identity(entry), frozen(text_of(member(entry, "tenant")))


def distinct(entries: list[Node]) -> list[Node]:
    """No client picks an entry that repeats an earlier one."""
    first: dict[Hashable, Node] = {}
    for entry in entries:
        first.setdefault(whole_identity(entry.value), entry)
    return list(first.values())


def selected(entries: Sequence[Node], client: Client) -> Node | None:
    """The first entry that a client speaks (§8.3.2). Raises Undecided where that depends on an unknown value."""
    for entry in entries:
        binding, version = binding_and_version(entry.value)
        for spoken in client.supports:
            pairs = zip(spoken, (binding, version), strict=True)
            if any(not isinstance(theirs, Unknown) and mine != theirs for mine, theirs in pairs):
                continue
            if isinstance(binding, Unknown) or isinstance(version, Unknown):
                raise Undecided
            return entry
    return None


class Selections:
    """The entry of the old card that each client used."""

    def __init__(self, entries: Sequence[Node]) -> None:
        self._entries = entries
        self._paths: dict[Client, Path | None] = {}

    def if_it_used(self, path: Path) -> ClientTest:
        """The test for a change to the entry at this path."""

        def test(client: Client) -> Touch:
            if client not in self._paths:
                try:
                    entry = selected(self._entries, client)
                except Undecided:
                    return "maybe"
                self._paths[client] = entry.path if entry else None
            return "yes" if self._paths[client] == path else "no"

        return test
