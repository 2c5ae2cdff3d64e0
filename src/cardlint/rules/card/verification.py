"""Verifies a card's signatures against a set of public keys."""

import json
from collections.abc import Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.wording import quote, some
from cardlint.rules.card.key_set import KeySet
from cardlint.spec.canonical import FORMS, Form, canonical_bytes, signed_content
from cardlint.spec.card import Card
from cardlint.spec.jws import protected_header

UNKNOWN_KEY_ID = Rule(id="signature-unknown-key", level="error", layer="spec", section="§8.4.3")
INVALID_SIGNATURE = Rule(id="signature-invalid", level="error", layer="spec", section="§8.4.3")
ESCAPED_FORM = Rule(id="signature-escaped-form", level="error", layer="spec", section="§8.4.1")
FORMS_DIFFER = Rule(id="signature-forms-differ", level="warning", layer="spec", section="§8.4.1")

WHY_FORMS_DIFFER = "the SDKs strip empty strings, lists and objects, and the specification does not"
_ONE_FORM_ONLY: dict[Form, str] = {
    "spec": (
        f"This signs the specification's canonical form, so the SDKs will reject it: {WHY_FORMS_DIFFER}. "
        "Add a signature over `cardlint canonical --form sdk`."
    ),
    "sdk": (
        f"This signs the SDKs' canonical form, so other verifiers will reject it: {WHY_FORMS_DIFFER}. "
        "Add a signature over `cardlint canonical --form spec`."
    ),
}


def check_verification(card: Card, keys: KeySet, indexes: list[int]) -> Iterator[Finding]:
    """Tries the signatures at these indexes. One that verifies is enough, since keys rotate."""
    if not indexes:
        return
    try:
        payloads = {form: canonical_bytes(card, form) for form in FORMS}
    except ValueError:
        message = "No signature can verify: the card has text or a number that RFC 8785 cannot write. Remove it."
        yield INVALID_SIGNATURE.at(("signatures",), message)
        return
    signatures = card.value["signatures"]
    verified = {form: index for form in FORMS for index in indexes if keys.verifies(signatures[index], payloads[form])}
    if not verified:
        yield from (_failure(card, keys, index) for index in indexes)
    elif len(verified) == 1:
        form, index = verified.popitem()
        yield FORMS_DIFFER.at(("signatures", index), _ONE_FORM_ONLY[form])


def _failure(card: Card, keys: KeySet, index: int) -> Finding:
    """Why a well-formed signature did not verify."""
    path = ("signatures", index)
    signature = card.value["signatures"][index]
    header = protected_header(signature) or {}
    key_id = quote(header["kid"])
    if header["kid"] not in keys.ids:
        message = f"The key set has no key {key_id}; it has {some(keys.ids)}. Add the public key to it."
        return UNKNOWN_KEY_ID.at(path, message)
    if not keys.suited_to(header):
        message = f"The key {key_id} cannot verify {quote(header['alg'])}. Sign with the algorithm of that key."
        return UNKNOWN_KEY_ID.at(path, message)
    if "crit" in header:
        return INVALID_SIGNATURE.at(path, 'The header has "crit" extensions, which A2A does not define. Remove them.')
    if keys.verifies(signature, _escaped_form(card)):
        message = (
            "This signs the card with non-ASCII text escaped, as a2a-sdk up to at least 1.1.2 did. That is not "
            "RFC 8785, so other verifiers reject it. Sign again with a current SDK."
        )
        return ESCAPED_FORM.at(path, message)
    message = f"This does not verify with the key {key_id}: the card changed, or another key signed it. Sign it again."
    return INVALID_SIGNATURE.at(path, message)


def _escaped_form(card: Card) -> bytes:
    return json.dumps(signed_content(card, "sdk"), separators=(",", ":"), sort_keys=True).encode()
