"""The shape of signatures[], down to the decoded header, and signatures that their content has left behind."""

import re
from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import Object, Path, same
from cardlint.model.wording import listed, quote
from cardlint.rules.card.security import is_https
from cardlint.rules.text import SECRET, is_private_key
from cardlint.spec.canonical import FORMS, signed_content
from cardlint.spec.card import Card
from cardlint.spec.jws import decode, protected_header

SIGNATURE_ENCODING = Rule(id="signature-encoding", level="error", layer="spec", section="§8.4.2")
SIGNATURE_HEADER = Rule(id="signature-header", level="error", layer="spec", section="§8.4.2")
SIGNATURE_LENGTH = Rule(id="signature-length", level="error", layer="spec", section="RFC 7518")
SIGNATURE_TYP = Rule(id="signature-typ", level="warning", layer="spec", section="§8.4.2")
SHARED_SECRET = Rule(id="signature-shared-secret", level="warning", layer="spec", section="§8.4.3")
SIGNATURE_REQUIRED = Rule(id="signature-required", level="error", layer="spec", section="advice")
STALE_SIGNATURE = Rule(id="stale-signature", level="error", layer="diff", section="§8.4")

_LENGTHS = {
    "ES256": (64,),
    "ES256K": (64,),
    "ES384": (96,),
    "ES512": (132,),
    "EdDSA": (64, 114),
    "Ed25519": (64,),
    "Ed448": (114,),
}


def check_signatures(card: Card, required: bool) -> Iterator[Finding]:
    signatures = card.value.get("signatures", ())
    if required and not signatures:
        yield SIGNATURE_REQUIRED.at(("signatures",), "This card must be signed. Sign what `cardlint canonical` prints.")
    for index, signature in enumerate(signatures):
        path = ("signatures", index)
        for key in ("protected", "signature"):
            if signature.get(key, "").strip() and decode(signature[key]) is None:
                message = f'"{key}" is not unpadded base64url. Encode it with A-Z, a-z, 0-9, - and _, and no "=".'
                yield SIGNATURE_ENCODING.at((*path, key), message)
        if "jku" in signature.get("header", ()) and not is_https(signature["header"]["jku"]):
            yield SIGNATURE_HEADER.at((*path, "header", "jku"), _INSECURE_JKU)
        if header := protected_header(signature):
            yield from _check_header(header, (*path, "protected"))
            yield from _check_length(header.get("alg"), decode(signature.get("signature", "")), (*path, "signature"))
        elif decode(signature.get("protected", "")):
            message = 'This does not decode to a JSON object such as {"alg": "ES256", "typ": "JOSE", "kid": "…"}.'
            yield SIGNATURE_HEADER.at((*path, "protected"), message)


_INSECURE_JKU = 'The header\'s "jku" is not HTTPS, so anyone on the path can swap the key. Write an https:// URL.'


def _check_header(header: Object, path: Path) -> Iterator[Finding]:
    algorithm = str(header.get("alg"))
    if lacking := [
        f'"{key}"' for key in ("alg", "kid") if not isinstance(header.get(key), str) or not header[key].strip()
    ]:
        yield SIGNATURE_HEADER.at(path, f"The protected header lacks {listed(lacking, 'and')}. Add it, and sign again.")
    elif algorithm.lower() == "none":
        yield SIGNATURE_HEADER.at(path, 'The header\'s "alg" is none, which signs nothing. Sign with ES256 or EdDSA.')
    elif algorithm.startswith("HS"):
        yield SHARED_SECRET.at(path, f"{quote(algorithm)} needs a shared secret to verify. Sign with ES256 or EdDSA.")
    if "jku" in header and not is_https(header["jku"]):
        yield SIGNATURE_HEADER.at(path, _INSECURE_JKU)
    if str(header.get("typ")).lower() not in ("jose", "application/jose"):
        found = quote(header["typ"]) if "typ" in header else "absent"
        yield SIGNATURE_TYP.at(path, f'The header\'s "typ" is {found}. Set it to "JOSE", and sign again.')
    if is_private_key(header.get("jwk")):
        yield SECRET.at(
            path, 'The header\'s "jwk" is a private key. Replace the key, and publish only its public half.'
        )


def _check_length(algorithm: object, data: bytes | None, path: Path) -> Iterator[Finding]:
    if not data or not isinstance(algorithm, str):
        return
    start = f"The signature is {len(data)} bytes, and {algorithm} gives"
    if algorithm in _LENGTHS and len(data) not in _LENGTHS[algorithm]:
        is_der = data[0] == 0x30 and algorithm.startswith("ES")
        advice = "It looks like DER: convert it to raw r and s." if is_der else "Sign again."
        yield SIGNATURE_LENGTH.at(path, f"{start} {listed(map(str, _LENGTHS[algorithm]))}. {advice}")
    elif re.fullmatch(r"[RP]S(256|384|512)", algorithm) and len(data) < 256:
        yield SIGNATURE_LENGTH.at(path, f"{start} 256 or more. Sign with a key of at least 2048 bits.")


def check_stale_signatures(old: Card, new: Card) -> Iterator[Finding]:
    """In the paths of the new card's view."""
    before = {(one.get("protected"), one.get("signature")) for one in old.value.get("signatures", ())}
    signatures = enumerate(new.value.get("signatures", ()))
    kept = [i for i, one in signatures if one.get("signature") and (one.get("protected"), one["signature"]) in before]
    if kept and not any(same(signed_content(old, form), signed_content(new, form)) for form in FORMS):
        message = "The card changed and this signature did not, so it cannot verify. Sign the card again, or remove it."
        yield from (STALE_SIGNATURE.at(("signatures", index), message) for index in kept)
