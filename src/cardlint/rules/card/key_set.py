"""The public keys that the user gives. No key is ever fetched.

joserfc and the cryptography package under it are imported only once there is a key set to read.
"""

import warnings
from typing import Any

from cardlint.model.values import Json, Object, UsageError
from cardlint.rules.text import is_private_key
from cardlint.spec.jws import decode, encode, protected_header

_ALGORITHMS = (
    *("ES256", "ES384", "ES512", "ES256K"),
    *("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    *("EdDSA", "Ed25519", "Ed448"),
)


class KeySet:
    """The keys of a JWK Set, or a single JWK. `name` is the file's, for the UsageError that bad content raises."""

    def __init__(self, name: str, content: Json) -> None:
        self._keys = [_import_key(entry, name, number) for number, entry in enumerate(_entries(name, content), 1)]
        self.ids: list[str | None] = [key.kid for key in self._keys]

    def suited_to(self, header: Object) -> list[Any]:
        """The keys that have the header's "kid" and are of the kind that its "alg" needs."""
        from joserfc.errors import JoseError

        if header["alg"] not in _ALGORITHMS:
            return []
        suited = []
        for key in self._keys:
            try:
                if key.kid == header["kid"]:
                    with warnings.catch_warnings(action="ignore"):
                        _algorithm(header["alg"]).check_key(key)
                    suited.append(key)
            except (JoseError, ValueError):
                continue
        return suited

    def verifies(self, signature: Object, payload: bytes) -> bool:
        """Whether a well-formed signature was made over this payload by one of the keys."""
        from joserfc.errors import JoseError

        header = protected_header(signature)
        if header is None or "crit" in header:  # RFC 7515 has a verifier refuse an extension that it does not know.
            return False
        signed = f"{signature['protected']}.{encode(payload)}".encode()
        for key in self.suited_to(header):
            try:
                if _algorithm(header["alg"]).verify(signed, decode(signature["signature"]), key):
                    return True
            except (JoseError, ValueError):
                continue
        return False


def _entries(name: str, content: Json) -> list[Object]:
    entries = content.get("keys", [content]) if isinstance(content, dict) else None
    if not isinstance(entries, list) or not entries or not all(isinstance(entry, dict) for entry in entries):
        raise UsageError(f'{name} is not a JSON Web Key Set. It must look like {{"keys": [{{"kty": …}}]}}.')
    if any(map(is_private_key, entries)):
        raise UsageError(f"{name} holds a private key or a shared secret. Replace that key, and give public keys only.")
    return entries


def _import_key(entry: Object, name: str, number: int) -> Any:
    from joserfc import jwk
    from joserfc.errors import JoseError

    try:
        with warnings.catch_warnings(action="ignore"):
            return jwk.import_key(entry)
    except (JoseError, ValueError, KeyError, TypeError):
        raise UsageError(f"Key {number} in {name} is not a valid EC, RSA or OKP public key.") from None


def _algorithm(name: str) -> Any:
    from joserfc.jws import JWSRegistry

    with warnings.catch_warnings(action="ignore"):  # joserfc calls EdDSA deprecated, and A2A's SDKs use it.
        return JWSRegistry(algorithms=_ALGORITHMS).get_alg(name)
