"""The shape of each entry of signatures[], down to its decoded header. None of this needs a key."""

import re
from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.guard import known_members
from cardlint.model.values import Json, Object, Path
from cardlint.model.wording import listed, quote
from cardlint.rules.card.subjects import Subject, signatures
from cardlint.rules.runner import Checks
from cardlint.rules.text import SECRET, is_private_key
from cardlint.spec.addresses import address
from cardlint.spec.jws import decode, protected_header

SIGNATURE_ENCODING = Rule(id="signature-encoding", level="error", layer="spec", section="§8.4.2")
SIGNATURE_HEADER = Rule(id="signature-header", level="error", layer="spec", section="§8.4.2")
SIGNATURE_LENGTH = Rule(id="signature-length", level="error", layer="spec", section="RFC 7518")
SIGNATURE_TYP = Rule(id="signature-typ", level="warning", layer="spec", section="§8.4.2")
SHARED_SECRET = Rule(id="signature-shared-secret", level="warning", layer="spec", section="§8.4.3")

SIGNATURE_CHECKS: Checks[Subject, Finding] = Checks()

_LENGTHS_IN_BYTES = {
    "ES256": (64,),
    "ES256K": (64,),
    "ES384": (96,),
    "ES512": (132,),
    "EdDSA": (64, 114),
    "Ed25519": (64,),
    "Ed448": (114,),
}
_SHORTEST_RSA_SIGNATURE = 256
_DER_SEQUENCE = 0x30


@SIGNATURE_CHECKS.check(each=signatures)
def check_encoding(signature: Subject) -> Iterator[Finding]:
    for key, text in known_members(signature.value):
        if key in ("protected", "signature") and text.strip() and decode(text) is None:
            message = f'"{key}" is not unpadded base64url. Encode it with A-Z, a-z, 0-9, - and _, and no "=".'
            yield SIGNATURE_ENCODING.at(signature.at(key), message)


@SIGNATURE_CHECKS.check(each=signatures)
def check_unprotected_header(signature: Subject) -> Iterator[Finding]:
    yield from _check_key_set_url(signature.value.get("header", {}), signature.at("header", "jku"))


@SIGNATURE_CHECKS.check(each=signatures)
def check_protected_header(signature: Subject) -> Iterator[Finding]:
    path = signature.at("protected")
    header = protected_header(signature.value)
    if header:
        yield from _check_algorithm(header, path)
        yield from _check_key_set_url(header, path)
        yield from _check_type(header, path)
        if is_private_key(header.get("jwk")):
            message = 'The header\'s "jwk" is a private key. Replace the key, and publish only its public half.'
            yield SECRET.at(path, message)
    elif decode(signature.value.get("protected", "")):
        message = 'This does not decode to a JSON object such as {"alg": "ES256", "typ": "JOSE", "kid": "…"}.'
        yield SIGNATURE_HEADER.at(path, message)


def _check_algorithm(header: Object, path: Path) -> Iterator[Finding]:
    lacking = [quote(key) for key in ("alg", "kid") if not _is_filled(header.get(key))]
    if lacking:
        message = f"The protected header lacks {listed(lacking, 'and')}, which verifiers need. Add it, and sign again."
        yield SIGNATURE_HEADER.at(path, message)
    elif header["alg"].lower() == "none":
        yield SIGNATURE_HEADER.at(path, 'The header\'s "alg" is none, which signs nothing. Sign with ES256 or EdDSA.')
    elif header["alg"].startswith("HS"):
        message = (
            f"{quote(header['alg'])} uses a shared secret, so whoever can verify this can also forge it. "
            "Sign with ES256 or EdDSA."
        )
        yield SHARED_SECRET.at(path, message)


def _is_filled(value: Json) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _check_key_set_url(header: Object, path: Path) -> Iterator[Finding]:
    if "jku" not in header:
        return
    found = address(header["jku"]) if isinstance(header["jku"], str) else None
    if found is None or found.scheme != "https":
        message = 'The header\'s "jku" is not HTTPS, so anyone on the network can swap the key. Write an https:// URL.'
        yield SIGNATURE_HEADER.at(path, message)


def _check_type(header: Object, path: Path) -> Iterator[Finding]:
    if str(header.get("typ")).lower() not in ("jose", "application/jose"):
        found = quote(header["typ"]) if "typ" in header else "absent"
        yield SIGNATURE_TYP.at(path, f'The header\'s "typ" is {found}. Set it to "JOSE", and sign again.')


@SIGNATURE_CHECKS.check(each=signatures)
def check_length(signature: Subject) -> Iterator[Finding]:
    algorithm = (protected_header(signature.value) or {}).get("alg")
    data = decode(signature.value.get("signature", ""))
    if not data or not isinstance(algorithm, str):
        return
    problem = f"The signature is {len(data)} bytes, and {algorithm} gives"
    if algorithm in _LENGTHS_IN_BYTES and len(data) not in _LENGTHS_IN_BYTES[algorithm]:
        is_der = data[0] == _DER_SEQUENCE and algorithm.startswith("ES")
        advice = "It looks like DER: convert it to raw r and s." if is_der else "Sign again."
        lengths = listed(map(str, _LENGTHS_IN_BYTES[algorithm]))
        yield SIGNATURE_LENGTH.at(signature.at("signature"), f"{problem} {lengths}. {advice}")
    elif re.fullmatch(r"[RP]S(256|384|512)", algorithm) and len(data) < _SHORTEST_RSA_SIGNATURE:
        message = f"{problem} {_SHORTEST_RSA_SIGNATURE} or more. Sign with a key of at least 2048 bits."
        yield SIGNATURE_LENGTH.at(signature.at("signature"), message)
