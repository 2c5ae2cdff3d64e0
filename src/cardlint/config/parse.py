"""Reads the config's text strictly, because a typo in it would otherwise turn a check off in silence."""

import os
import tomllib
from collections.abc import Collection, Mapping

from cardlint.config.keys import CONFIG, Key, change_kinds
from cardlint.model.values import Json, Object, UsageError
from cardlint.model.wording import did_you_mean, listed, quote
from cardlint.rules.explanations import require_rule_id, rule_ids

_TYPES = {"string": str, "boolean": bool, "list": list, "map": dict, "table": dict}
_TYPE_NAMES = {str: "a string in quotes", bool: "true or false", list: "an array", dict: "a table"}


def parse_table(path: str, data: bytes) -> Object | None:
    """cardlint's table in a TOML file, checked. None for a pyproject.toml with no [tool.cardlint]."""
    try:
        content: Json = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError("It is not UTF-8. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"It is not valid TOML: {error}.") from None
    except ValueError:
        raise UsageError("It has a number that is too long to read.") from None
    tool = content.get("tool")
    if os.path.basename(path) == "pyproject.toml" or (isinstance(tool, dict) and len(content) == 1):
        content = tool.get("cardlint") if isinstance(tool, dict) else None
    if content is None:
        return None
    _check(content, CONFIG, name="cardlint", label="[tool.cardlint]")
    return dict(content)


def _check(value: Json, key: Key, *, name: str, label: str) -> None:
    """`name` is the nearest fixed key, and `label` is what a message calls the value."""
    wanted = _TYPES[key.kind]
    if not isinstance(value, wanted):
        is_list_of_tables = key.kind == "list" and key.item is not None and key.item.kind == "table"
        advice = f" Write [[{name}]], with two brackets." if is_list_of_tables else ""
        raise UsageError(f"{label} must be {_TYPE_NAMES[wanted]}.{advice}")
    if key.choices:
        _check_choice(str(value), key.choices(), label=label)
    if key.keys and isinstance(value, dict):
        _check_table(value, key.keys, where="" if key is CONFIG else f" in {name}")
    elif key.item and isinstance(value, list):
        for item in value:
            _check(item, key.item, name=name, label=f"Each item of {label}")
    elif key.item and isinstance(value, dict):
        for member_name, member in value.items():
            if key.names:
                _check_choice(member_name, key.names(), label=f"A key in {name}")
            _check(member, key.item, name=name, label=f"{quote(member_name)} in {name}")


def _check_table(table: Object, keys: Mapping[str, Key], *, where: str) -> None:
    for name, value in table.items():
        if name not in keys:
            advice = did_you_mean(name, keys) or f" The keys are {listed(keys, 'and')}."
            raise UsageError(f"There is no key {quote(name)}{where}.{advice}")
        _check(value, keys[name], name=name, label=f"{quote(name)}{where}")
    for name, key in keys.items():
        if key.is_required and not str(table.get(name) or "").strip():
            raise UsageError(f"Each entry{where} needs {quote(name)}, and it cannot be blank.")


def _check_choice(value: str, choices: Collection[str], *, label: str) -> None:
    if value in choices:
        return
    if choices == rule_ids():
        if value in change_kinds():
            raise UsageError(
                f"{quote(value)} is a kind of change, not a rule. Accept one change by its id in [[accept]], or set "
                "the level of the whole kind in [changes]."
            )
        require_rule_id(value)
    advice = did_you_mean(value, choices) or f" Write {listed(map(quote, choices))}."
    raise UsageError(f"{label} cannot be {quote(value)}.{advice}")
