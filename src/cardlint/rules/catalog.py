"""Every rule, gathered from the modules that declare them. A new module needs no entry anywhere."""

import importlib
import pkgutil
from functools import cache

from cardlint import rules
from cardlint.model.findings import LAYERS, Rule
from cardlint.model.values import UsageError
from cardlint.model.wording import did_you_mean, quote


@cache
def all_rules() -> dict[str, Rule]:
    """By id, in the order of the layers."""
    modules = [importlib.import_module(m.name) for m in pkgutil.walk_packages(rules.__path__, f"{rules.__name__}.")]
    found = {value for module in modules for value in vars(module).values() if isinstance(value, Rule)}
    return {rule.id: rule for rule in sorted(found, key=lambda rule: (LAYERS.index(rule.layer), rule.id))}


def find_rule(name: str) -> Rule:
    if name not in all_rules():
        advice = did_you_mean(name, all_rules()) or " `cardlint rules` lists them."
        raise UsageError(f"There is no rule {quote(name)}.{advice}")
    return all_rules()[name]
