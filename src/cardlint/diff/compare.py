"""Compares two cards. One question decides: can a client that worked with the old one fail on the new one?"""

import importlib
from collections.abc import Callable
from typing import NamedTuple

from cardlint.diff.checks import Result
from cardlint.diff.comparison import Comparison
from cardlint.model.unknown import member


class _Area(NamedTuple):
    """A module beside this one, with the function `compare_<name>`. It is imported only if it may find something."""

    name: str
    may_have_changed: Callable[[Comparison], bool]


def _if_written_differently(*keys: str) -> Callable[[Comparison], bool]:
    return lambda comparison: not all(comparison.root.get(key).is_same for key in keys)


def _has_0_3_fields(comparison: Comparison) -> bool:
    return comparison.old.lift is not None or comparison.new.lift is not None


def _has_security(comparison: Comparison) -> bool:
    skills = comparison.root.get("skills")
    owners = [comparison.root.old, comparison.root.new, *(skill.value for skill in skills.old_items + skills.new_items)]
    return any(
        member(owner, key) is not None for owner in owners for key in ("securitySchemes", "securityRequirements")
    )


def _security_may_have_changed(comparison: Comparison) -> bool:
    is_edited = _if_written_differently("securitySchemes", "securityRequirements", "skills")
    return _has_security(comparison) and is_edited(comparison)


_AREAS = (
    _Area("skills", _if_written_differently("skills")),
    _Area("interfaces", _if_written_differently("supportedInterfaces")),
    _Area("legacy", _has_0_3_fields),
    _Area("capabilities", _if_written_differently("capabilities")),
    _Area("modes", _if_written_differently("defaultInputModes", "defaultOutputModes", "skills")),
    _Area("security", _security_may_have_changed),
    _Area(
        "identity",
        _if_written_differently(
            "name", "description", "version", "provider", "documentationUrl", "iconUrl", "signatures"
        ),
    ),
)


def compare(comparison: Comparison) -> list[Result]:
    """Every change, and every field that an unknown value kept from being compared."""
    results: list[Result] = []
    for area in _AREAS:
        if area.may_have_changed(comparison):
            module = importlib.import_module(f"cardlint.diff.{area.name}")
            results += getattr(module, f"compare_{area.name}")(comparison)
    return results
