"""Reads the config strictly: a slip in it would otherwise turn a check off in silence."""

import os
import tomllib
from collections.abc import Iterable, Sequence

from cardlint.config.model import Acceptance, Config, FileSettings, Globs, Selector
from cardlint.model.findings import LEVELS
from cardlint.model.values import Json, Object, UsageError
from cardlint.model.wording import did_you_mean, listed, quote
from cardlint.spec.card import Client, parse_binding_version, parse_need

PROTOCOLS = ("1.0", "0.3")

# For each table: its keys with their types, and the keys that it requires.
TABLES: dict[str, tuple[dict[str, type], tuple[str, ...]]] = {
    "": (
        {
            "exclude": list,
            "fail-on": str,
            "protocol": str,
            "schema": str,
            "jwks": str,
            "require-signature": bool,
            "only-new": bool,
            "rules": dict,
            "clients": dict,
            "ignore": list,
            "expect": list,
            "accept": list,
            "files": list,
        },
        (),
    ),
    "ignore": ({"rule": str, "file": str, "pointer": str, "reason": str}, ("rule", "reason")),
    "expect": ({"rule": str, "file": str, "pointer": str, "reason": str}, ("rule", "file")),
    "accept": ({"id": str, "file": str, "reason": str}, ("id", "reason")),
    "files": ({"paths": list, "protocol": str, "card": str, "skill": str, "client": str}, ("paths",)),
    "clients": ({"supports": list, "needs": list, "cards": list}, ("supports",)),
}
_TYPE_NAMES = {str: "a string in quotes", bool: "true or false", list: "an array", dict: "a table"}


def parse_config(path: str, data: bytes, must_be_there: bool) -> Config | None:
    """None for a pyproject.toml with no [tool.cardlint]."""
    try:
        content: Json = tomllib.loads(data.decode("utf-8-sig"))
        tool = content.get("tool")
        if os.path.basename(path) == "pyproject.toml" or (isinstance(tool, dict) and len(content) == 1):
            content = tool.get("cardlint") if isinstance(tool, dict) else None
        if content is None and must_be_there:
            raise UsageError("It has no [tool.cardlint] table.")
        return None if content is None else _config(path, _checked(content, ""))
    except UnicodeDecodeError:
        problem = "It is not UTF-8. Save it as UTF-8."
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problem = f"It is not valid TOML: {error}."
    except UsageError as error:
        problem = str(error)
    raise UsageError(f"{os.path.relpath(path)}: {problem}")


def _checked(content: Json, name: str) -> Object:
    types, required = TABLES[name]
    where = f" in {name}" if name else ""
    if not isinstance(content, dict):
        raise UsageError(f"Each entry{where} must be a table.")
    for key, value in content.items():
        if key not in types:
            advice = did_you_mean(key, types) or f" The keys are {listed(types, 'and')}."
            raise UsageError(f"There is no key {quote(key)}{where}.{advice}")
        if not isinstance(value, types[key]):
            advice = f" Write [[{key}]], with two brackets." if key in TABLES and types[key] is list else ""
            raise UsageError(f"{quote(key)}{where} must be {_TYPE_NAMES[types[key]]}.{advice}")
        if isinstance(value, list) and key not in TABLES and not all(isinstance(item, str) for item in value):
            raise UsageError(f"{quote(key)}{where} must be an array of strings.")
    for key in required:
        if not content.get(key) or not str(content[key]).strip():
            raise UsageError(f"Each entry{where} needs {quote(key)}, and it cannot be blank.")
    return content


def _choice(value: Json, key: str, choices: Iterable[str]) -> Json:
    if value is not None and value not in (allowed := tuple(choices)):
        advice = did_you_mean(str(value), allowed) or f" Write {listed(map(quote, allowed))}." * bool(allowed)
        raise UsageError(f"{key} cannot be {quote(str(value))}.{advice}")
    return value


def _rule(name: str) -> str:
    from cardlint.diff.change import KINDS
    from cardlint.rules.catalog import find_rule

    if name in KINDS:
        raise UsageError(f"{quote(name)} is a kind of change, not a rule. Accept one change by its id in [[accept]].")
    return find_rule(name).id


def _config(path: str, content: Object) -> Config:
    folder = os.path.dirname(path)

    def entries(name: str) -> list[Object]:
        return [_checked(entry, name) for entry in content.get(name, ())]

    def globs(patterns: Sequence[str] | str | None) -> Globs | None:
        return Globs([patterns] if isinstance(patterns, str) else patterns, folder) if patterns else None

    def file(name: str | None) -> str | None:
        return os.path.normpath(os.path.join(folder, name)) if name else None

    def selector(entry: Object) -> Selector:
        if not entry.get("pointer", "/").startswith("/") and entry["pointer"]:
            raise UsageError(f'The pointer {quote(entry["pointer"])} must start with "/", as in "/skills/0/tags".')
        return Selector(_rule(entry["rule"]), globs(entry.get("file")), entry.get("pointer"))

    clients = {name: _checked(entry, "clients") for name, entry in content.get("clients", {}).items()}
    levels = {_rule(rule): _choice(level, rule, (*LEVELS, "off")) for rule, level in content.get("rules", {}).items()}
    return Config(
        path=path,
        folder=folder,
        exclude=globs(content.get("exclude")),
        fail_on=_choice(content.get("fail-on", "error"), "fail-on", LEVELS),
        protocol=_choice(content.get("protocol", "1.0"), "protocol", PROTOCOLS),
        schema=file(content.get("schema")),
        jwks=file(content.get("jwks")),
        require_signature=content.get("require-signature", False),
        only_new=content.get("only-new", False),
        levels={rule: None if level == "off" else level for rule, level in levels.items()},
        ignores=[selector(entry) for entry in entries("ignore")],
        expectations=[selector(entry) for entry in entries("expect")],
        acceptances=[Acceptance(entry["id"], globs(entry.get("file")), entry["reason"]) for entry in entries("accept")],
        clients=[
            (
                Client(
                    name, tuple(map(parse_binding_version, e["supports"])), tuple(map(parse_need, e.get("needs", ())))
                ),
                globs(e.get("cards")),
            )
            for name, e in clients.items()
        ],
        files=[
            FileSettings(
                Globs(entry["paths"], folder),
                _choice(entry.get("protocol"), "protocol", PROTOCOLS),
                file(entry.get("card")),
                entry.get("skill"),
                _choice(entry.get("client"), "client", clients),
            )
            for entry in entries("files")
        ],
    )
