"""Compares two cards. One question decides: can a client that worked with the old one fail on the new one?"""

from cardlint.diff.capabilities import compare_capabilities
from cardlint.diff.checks import Result
from cardlint.diff.comparison import Comparison
from cardlint.diff.identity import compare_identity
from cardlint.diff.interfaces import compare_interfaces
from cardlint.diff.legacy import compare_legacy_fields
from cardlint.diff.modes import compare_modes
from cardlint.diff.security import compare_security
from cardlint.diff.skills import compare_skills, match_skills


def compare(comparison: Comparison) -> list[Result]:
    """Every change, and every field that an unknown value kept from being compared."""
    skills = match_skills(comparison)
    return [
        *compare_skills(comparison, skills),
        *compare_interfaces(comparison),
        *compare_legacy_fields(comparison),
        *compare_capabilities(comparison),
        *compare_modes(comparison, skills, "input"),
        *compare_modes(comparison, skills, "output"),
        *compare_security(comparison, skills),
        *compare_identity(comparison),
    ]
