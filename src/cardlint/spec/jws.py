"""The encoding of a JWS's parts (RFC 7515)."""

import binascii
import re

from cardlint.model.values import Object
from cardlint.syntax.json.parse import parse


def encode(data: bytes) -> str:
    """Unpadded base64url."""
    return binascii.b2a_base64(data, newline=False).decode().rstrip("=").replace("+", "-").replace("/", "_")


def decode(text: str) -> bytes | None:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", text) or len(text) % 4 == 1:
        return None
    return binascii.a2b_base64(text.replace("-", "+").replace("_", "/") + "==")


def protected_header(signature: Object) -> Object | None:
    try:
        value, faults = parse((decode(signature.get("protected", "")) or b"").decode())
    except UnicodeDecodeError:
        return None
    return value if isinstance(value, dict) and not faults else None
