"""Every rule, gathered from the modules that declare them. A new rule needs no entry in any list."""

import importlib
import pkgutil
from functools import cache

from cardlint import rules
from cardlint.model.findings import LAYERS, Rule
from cardlint.rules.explanations import require_rule_id


@cache
def all_rules() -> dict[str, Rule]:
    """The rules by id, in the order of the layers."""
    found: set[Rule] = set()
    for module_info in pkgutil.walk_packages(rules.__path__, prefix=f"{rules.__name__}."):
        module = importlib.import_module(module_info.name)
        found.update(value for value in vars(module).values() if isinstance(value, Rule))
    return {rule.id: rule for rule in sorted(found, key=lambda rule: (LAYERS.index(rule.layer), rule.id))}


def find_rule(rule_id: str) -> Rule:
    require_rule_id(rule_id)
    return all_rules()[rule_id]
