"""Every key of the config. The parser and the JSON Schema for editors are both made from this one definition."""

from collections.abc import Callable, Collection, Mapping
from typing import Literal, NamedTuple

from cardlint.model.findings import LEVELS
from cardlint.rules.explanations import rule_ids

PROTOCOLS = ("1.0", "0.3")


class Key(NamedTuple):
    """A key and the value that it takes.

    A "table" has fixed `keys`. A "list" has any number of `item`, and so has a "map", under names that the user
    chooses. `names` limits those names, as `choices` limits a string.
    """

    kind: Literal["string", "boolean", "list", "map", "table"]
    description: str = ""
    is_required: bool = False
    choices: Callable[[], Collection[str]] | None = None
    names: Callable[[], Collection[str]] | None = None
    item: "Key | None" = None
    keys: "Mapping[str, Key] | None" = None


def change_kinds() -> Collection[str]:
    from cardlint.diff.kinds import KINDS

    return KINDS.keys()


def _strings(description: str, *, is_required: bool = False) -> Key:
    return Key("list", description, is_required=is_required, item=Key("string"))


def _entries(description: str, keys: Mapping[str, Key]) -> Key:
    return Key("list", description, item=Key("table", keys=keys))


_LEVEL = Key("string", choices=lambda: (*LEVELS, "off"))
_PROTOCOL = Key("string", 'The A2A version to check against. "0.3" is for staying on 0.3.', choices=lambda: PROTOCOLS)
_RULE = Key("string", "A rule's id.", is_required=True, choices=rule_ids)
_FILE = Key("string", "A pattern, as in .gitignore, of the files that this entry is for.")
_POINTER = Key("string", "A JSON Pointer. It covers what lies under it, and * stands for any one step.")
_REASON = Key("string", "Why, for the next reader.", is_required=True)

_CLIENT = {
    "supports": _strings("The bindings and versions that it speaks, such as JSONRPC@1.0.", is_required=True),
    "needs": _strings("Capability flags and extension URIs that it cannot do without."),
    "skills": _strings("The ids of the skills that it calls."),
    "schemes": _strings("The security schemes that it holds credentials for."),
    "cards": _strings("Patterns of the cards that must serve it. The default is all of the repository's own."),
}
_FILES = {
    "paths": _strings("Patterns, as in .gitignore.", is_required=True),
    "protocol": _PROTOCOL,
    "source": Key("boolean", "Whether to read cards from these source files, test code included."),
    "card": Key("string", "The card that these fixtures are checked against."),
    "skill": Key("string", "The skill whose modes these fixtures are checked against."),
    "client": Key("string", "The client that made the calls in these fixtures."),
}
_DEPENDS = {
    "url": Key("string", "The agent's origin, or the URL of its card.", is_required=True),
    "file": Key("string", "The pinned copy of its card, inside the repository.", is_required=True),
    "client": Key("string", "The client under [clients] that calls it. Without one, every break counts."),
}

CONFIG = Key(
    "table",
    "The config of cardlint: .cardlint.toml, or [tool.cardlint] in pyproject.toml.",
    keys={
        "exclude": _strings("Patterns, as in .gitignore, of files that are never read."),
        "source": Key("boolean", "Whether to read cards from source code. The default is true."),
        "fail-on": Key("string", "The lowest level that fails a run.", choices=lambda: LEVELS),
        "protocol": _PROTOCOL,
        "schema": Key("string", "Your own pinned A2A JSON Schema."),
        "jwks": Key("string", "A file of public keys to verify signatures with."),
        "require-signature": Key("boolean", "A card with no signature is an error."),
        "only-new": Key("boolean", "Hide the findings that the previous version has too."),
        "internal-hosts": _strings("Hosts that may be private and use http, such as *.svc.cluster.local."),
        "vars": Key("map", "Values for placeholders and environment variables.", item=Key("string")),
        "rules": Key("map", "A level for each rule.", names=rule_ids, item=_LEVEL),
        "changes": Key("map", "A level for each kind of change.", names=change_kinds, item=_LEVEL),
        "clients": Key("map", "Clients that the cards must serve, by name.", item=Key("table", keys=_CLIENT)),
        "ignore": _entries("Findings to hide.", {"rule": _RULE, "file": _FILE, "pointer": _POINTER, "reason": _REASON}),
        "expect": _entries(
            "Findings that a file is expected to have. The run fails when one stops appearing.",
            {
                "rule": _RULE,
                "file": _FILE._replace(is_required=True),
                "pointer": _POINTER,
                "reason": _REASON._replace(is_required=False),
            },
        ),
        "accept": _entries(
            "Changes that are meant.",
            {"id": Key("string", "The change's id.", is_required=True), "file": _FILE, "reason": _REASON},
        ),
        "files": _entries("Settings for some files. For each key, the last entry that matches wins.", _FILES),
        "depends": _entries("Other teams' agents that we call.", _DEPENDS),
    },
)
