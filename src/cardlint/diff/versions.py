"""An agent's own version: what counts as one, which is lower, and which accepts a break."""

import re
from typing import NamedTuple

from cardlint.model.values import Json

# A first number of four or more digits is a date. A suffix with no - or + before it, as in 2.0rc1, must follow a dot
# and a number, so that a commit's hash is no version.
_VERSION = (
    r"[vV]?(?P<major>[0-9]{1,3})"
    r"(?:\.(?P<minor>[0-9]{1,18})(?:\.(?P<patch>[0-9]{1,18}))?(?P<letters>[._]?[A-Za-z][0-9A-Za-z.]*+)?)?"
    r"(?:-(?P<labels>[0-9A-Za-z._-]++))?(?:\+[0-9A-Za-z._-]++)?"
)
_EARLY_RELEASES = ("a", "b", "rc", "dev", "pre")  # As in 2.0a1 and 2.0.dev3. 2.0.post1 comes after 2.0.
_THREE_NUMBERS = r"(?P<major>[0-9]{1,18})\.(?P<minor>[0-9]{1,18})\.(?P<patch>[0-9]{1,18})"


class Version(NamedTuple):
    """The fields are in the order in which SemVer ranks versions."""

    major: int
    minor: int
    patch: int
    is_release: bool = True
    labels: tuple[tuple[bool, int, str], ...] = ()


def parse_version(text: Json) -> Version | None:
    """None for a date, a placeholder or any other text."""
    found = re.fullmatch(_VERSION, text.strip()) if isinstance(text, str) else None
    if not found:
        return None
    suffix = found["labels"] or found["letters"] or ""
    is_early = found["labels"] or suffix.lstrip("._").lower().startswith(_EARLY_RELEASES)
    return Version(
        major=int(found["major"]),
        minor=int(found["minor"] or 0),
        patch=int(found["patch"] or 0),
        is_release=not is_early,
        labels=tuple(_rank(label) for label in suffix.split(".")) if is_early else (),
    )


def _rank(label: str) -> tuple[bool, int, str]:
    """Numbers come before words, and a longer number is a larger one."""
    return (False, len(label), label) if label.isdigit() else (True, 0, label)


def is_lowered(old: Json, new: Json) -> bool:
    """Dates written as three numbers, such as 2027.1.4, have an order too."""
    before, after = parse_version(old), parse_version(new)
    if before and after:
        return after < before
    old_date, new_date = _three_numbers(old), _three_numbers(new)
    return bool(old_date and new_date) and new_date < old_date


def _three_numbers(text: Json) -> list[int]:
    found = re.match(_THREE_NUMBERS, text) if isinstance(text, str) else None
    return [int(number) for number in found.groups()] if found else []


def lowest_accepting(old: Json) -> Version | None:
    """The lowest version that accepts a break: the next major, or the next minor below 1.0."""
    version = parse_version(old)
    if version is None:
        return None
    if version.major == 0:
        return Version(major=0, minor=version.minor + 1, patch=0)
    return Version(major=version.major + 1, minor=0, patch=0)


def accepts_breaks(old: Json, new: Json) -> bool:
    lowest, version = lowest_accepting(old), parse_version(new)
    if lowest is None or version is None:
        return False
    return (version.major, version.minor) >= (lowest.major, lowest.minor)
