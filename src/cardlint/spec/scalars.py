"""How the protocol writes integers, bytes and timestamps in JSON."""

import re
from datetime import UTC, datetime

from cardlint.model.values import Json

_BASE64 = re.compile(r"[A-Za-z0-9+/]*={0,2}")
_UTC_TIMESTAMP = re.compile(r"[1-9]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?Z", re.ASCII)


def is_integer(value: Json) -> bool:
    """A whole number that fits in 32 bits. ProtoJSON also reads 2.0 and "2"."""
    if isinstance(value, str):
        return re.fullmatch(r"-?[0-9]+", value) is not None
    return type(value) in (int, float) and -(2**31) <= value < 2**31 and value == int(value)


def is_base64(value: Json) -> bool:
    return isinstance(value, str) and _BASE64.fullmatch(value) is not None


def is_timestamp(value: Json) -> bool:
    """ISO 8601 in UTC with a Z (§5.6.1)."""
    return isinstance(value, str) and _UTC_TIMESTAMP.fullmatch(value) is not None and instant(value) is not None


def instant(value: Json) -> datetime | None:
    """A timestamp in UTC, if it parses and names its zone."""
    try:
        moment = datetime.fromisoformat(value)
        return moment.astimezone(UTC) if moment.tzinfo else None
    except (TypeError, ValueError, OverflowError):
        return None


TESTS = {"integer": is_integer, "bytes": is_base64, "timestamp": is_timestamp}
