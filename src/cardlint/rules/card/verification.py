"""Offline verification against a set of public keys. No key is ever fetched."""

import json
import warnings
from collections.abc import Iterator
from typing import Any

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Json, Object, UsageError
from cardlint.model.wording import quote, some
from cardlint.rules.text import is_private_key
from cardlint.spec.canonical import FORMS, canonical_bytes, signed_content
from cardlint.spec.card import Card
from cardlint.spec.jws import decode, encode, protected_header

# The tests sign these examples with the key that they put in keys.json.

UNKNOWN_KEY_ID = Rule(id="signature-unknown-key", level="error", layer="spec", section="§8.4.3")
INVALID_SIGNATURE = Rule(id="signature-invalid", level="error", layer="spec", section="§8.4.3")
ESCAPED_FORM = Rule(id="signature-escaped-form", level="error", layer="spec", section="§8.4.1")
FORMS_DIFFER = Rule(id="signature-forms-differ", level="warning", layer="spec", section="§8.4.1")

_SIDES = {"spec": ("the specification's", "the SDKs", "sdk"), "sdk": ("the SDKs'", "§8.4.1 verifiers", "spec")}
_ALGORITHMS = (
    *(f"{family}{bits}" for family in ("ES", "RS", "PS") for bits in (256, 384, 512)),
    *("ES256K", "EdDSA", "Ed25519", "Ed448"),
)


class KeySet:
    """The public keys of a JWKS, or of a single JWK."""

    def __init__(self, name: str, content: Json) -> None:
        from joserfc import jwk
        from joserfc.errors import JoseError

        members = content.get("keys", [content]) if isinstance(content, dict) else None
        if not isinstance(members, list) or not members or not all(isinstance(key, dict) for key in members):
            raise UsageError(f'{name} is not a JSON Web Key Set. It must look like {{"keys": [{{"kty": …}}]}}.')
        if any(map(is_private_key, members)):
            raise UsageError(f"{name} holds a private key or a shared secret. Give public keys only, and replace it.")
        self.keys: list[Any] = []
        for number, member in enumerate(members, 1):
            try:
                with warnings.catch_warnings(action="ignore"):
                    self.keys.append(jwk.import_key(member))
            except (JoseError, ValueError, KeyError, TypeError):
                raise UsageError(f"Key {number} in {name} is not a valid EC, RSA or OKP public key.") from None

    def verifies(self, header: Object, signature: Object, payload: bytes) -> bool | None:
        """None when no key has the header's kid and suits its algorithm."""
        from joserfc.errors import JoseError
        from joserfc.jws import JWSRegistry

        message, outcome = f"{signature['protected']}.{encode(payload)}".encode(), None
        for key in self.keys if header["alg"] in _ALGORITHMS else ():
            if key.kid != header["kid"]:
                continue
            try:
                with warnings.catch_warnings(action="ignore"):
                    algorithm = JWSRegistry(algorithms=_ALGORITHMS).get_alg(header["alg"])
                    algorithm.check_key(key)
                    outcome = algorithm.verify(message, decode(signature["signature"]) or b"", key) or outcome or False
            except (JoseError, ValueError):
                continue
        return outcome


def check_verification(card: Card, keys: KeySet, malformed: set[int]) -> Iterator[Finding]:
    """`malformed` are the signatures that already have an error, and so cannot be tried."""
    if not card.value.get("signatures"):
        return
    try:
        payloads = {form: canonical_bytes(card, form) for form in FORMS}
    except ValueError:
        yield INVALID_SIGNATURE.at(("signatures",), "The card has no canonical form: RFC 8785 cannot write its text.")
        return
    verified: dict[str, int] = {}
    failures = []
    for index, signature in enumerate(card.value["signatures"]):
        header = protected_header(signature)
        if index in malformed or not header:
            continue
        outcomes = {form: keys.verifies(header, signature, payload) for form, payload in payloads.items()}
        if any(outcomes.values()) and "crit" not in header:
            verified |= {form: index for form, outcome in outcomes.items() if outcome}
        else:
            failures.append(_failure(card, keys, header, index, is_known=outcomes["spec"] is not None))
    if len(verified) == 1:
        ((form, index),) = verified.items()
        signed, refused, other = _SIDES[form]
        message = (
            f"This signs {signed} canonical form, and {refused} will reject it: SDKs strip the card's empty strings, "
            f"lists and objects. Add a signature over `cardlint canonical --form {other}`."
        )
        yield FORMS_DIFFER.at(("signatures", index), message)
    elif not verified:
        yield from failures


def _failure(card: Card, keys: KeySet, header: Object, index: int, is_known: bool) -> Finding:
    path, kid = ("signatures", index), quote(header["kid"])
    if not is_known:
        known = [key.kid for key in keys.keys]
        if header["kid"] in known:
            return UNKNOWN_KEY_ID.at(
                path, f"The key {kid} cannot verify {quote(header['alg'])}. Sign with its own alg."
            )
        return UNKNOWN_KEY_ID.at(path, f"The key set has no key {kid}; it has {some(known)}. Add the public key to it.")
    if "crit" in header:
        return INVALID_SIGNATURE.at(path, 'The header has "crit" extensions, which A2A does not define. Remove them.')
    escaped = json.dumps(signed_content(card, "sdk"), separators=(",", ":"), sort_keys=True).encode()
    if keys.verifies(header, card.value["signatures"][index], escaped):
        message = (
            "This signs the card with non-ASCII text escaped, as a2a-sdk up to at least 1.1.2 did. That is not "
            "RFC 8785, so other verifiers reject it. Sign again with a current SDK."
        )
        return ESCAPED_FORM.at(path, message)
    message = f"This does not verify with the key {kid}: the card changed after it was signed. Sign it again."
    return INVALID_SIGNATURE.at(path, message)
