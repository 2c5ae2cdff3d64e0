"""The versions of the A2A protocol. To support a new one, add a row to VERSIONS and generate its schemas."""

import re
from typing import Literal, NamedTuple

from cardlint.model.values import Json

Dialect = Literal["0.x", "1.x"]

_NUMBER = "(?:0|[1-9][0-9]{0,8})"
_VERSION = rf"({_NUMBER}\.{_NUMBER})(?:\.{_NUMBER})?"


class ProtocolVersion(NamedTuple):
    name: str
    """Major.Minor, as a card and the A2A-Version header write it."""
    dialect: Dialect
    """Versions of one dialect share their method names and the layout of their cards."""
    schema: str
    """The release whose files in schemas/ describe this version."""


VERSIONS = (
    ProtocolVersion(name="0.1", dialect="0.x", schema="0.3"),
    ProtocolVersion(name="0.2", dialect="0.x", schema="0.3"),
    ProtocolVersion(name="0.3", dialect="0.x", schema="0.3"),
    ProtocolVersion(name="1.0", dialect="1.x", schema="1.0.1"),
)
"""Oldest first."""

NAMES = tuple(version.name for version in VERSIONS)


def newest(dialect: Dialect) -> ProtocolVersion:
    return next(version for version in reversed(VERSIONS) if version.dialect == dialect)


def major_minor(text: Json) -> str | None:
    """The part of a protocol version that counts (§3.6), or None when it is not Major.Minor[.Patch]."""
    if text in NAMES:
        return str(text)
    match = re.fullmatch(_VERSION, text) if isinstance(text, str) else None
    return match[1] if match else None


def is_old(version: Json) -> bool:
    """Whether a version is of the 0.x dialect."""
    return (major_minor(version) or "").startswith("0.")


def version_order(version: str) -> tuple[int, ...]:
    """A sort key for a Major.Minor version."""
    return tuple(map(int, version.split(".")))
