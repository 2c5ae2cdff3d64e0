"""A card's signatures as a whole: whether it has any, whether they were verified, and whether they are stale."""

from collections.abc import Iterable, Iterator

from cardlint.model.findings import Finding, Rule
from cardlint.model.values import same
from cardlint.rules.card.signature_shape import SIGNATURE_CHECKS
from cardlint.rules.card.subjects import Subject, signatures, whole_card
from cardlint.rules.card.verification import FORMS_DIFFER, WHY_FORMS_DIFFER, check_verification
from cardlint.rules.policy import NOT_CHECKED
from cardlint.spec.canonical import FORMS, forms_differ, signed_content
from cardlint.spec.card import Card

SIGNATURE_REQUIRED = Rule(id="signature-required", level="error", layer="spec", section="advice")
STALE_SIGNATURE = Rule(id="stale-signature", level="error", layer="diff", section="§8.4")


def check_signatures(root: Subject) -> list[Finding]:
    """Checks the shape of each signature, and then what it signs, if the content can be known."""
    findings = SIGNATURE_CHECKS.run(root)
    card, settings = root.card, root.settings
    if settings.is_code or card.has_unknowns:
        return findings
    well_formed = _well_formed(root, findings)
    if settings.keys:
        findings += check_verification(card, settings.keys, well_formed)
    elif well_formed and len(card.value["signatures"]) == 1 and forms_differ(card):
        # One signature cannot cover two different texts, so this needs no key.
        message = (
            "This card has two canonical forms and one signature, so some verifiers will reject it: "
            f"{WHY_FORMS_DIFFER}. Sign both `cardlint canonical --form spec` and `--form sdk`."
        )
        findings.append(FORMS_DIFFER.at(("signatures", 0), message))
    return findings


def _well_formed(root: Subject, findings: Iterable[Finding]) -> list[int]:
    """The indexes of the signatures that have both parts and no error."""
    faulty = {finding.path[:2] for finding in findings if finding.level == "error"}
    return [
        index
        for index, signature in enumerate(signatures(root))
        if signature.path not in faulty
        and all(signature.value.get(key, "").strip() for key in ("protected", "signature"))
    ]


@SIGNATURE_CHECKS.check(each=whole_card)
def check_card_is_signed(root: Subject) -> Iterator[Finding]:
    """Code usually signs its card at run time."""
    if root.settings.require_signature and not root.settings.is_code and not root.value.get("signatures"):
        message = "This card has no signature, and one is required. Sign what `cardlint canonical` prints."
        yield SIGNATURE_REQUIRED.at(("signatures",), message)


@SIGNATURE_CHECKS.check(each=whole_card)
def say_what_was_not_verified(root: Subject) -> Iterator[Finding]:
    settings = root.settings
    if not (settings.keys or settings.require_signature):
        return
    if settings.is_code:
        reason = "this card is in code, and only the card that is served can be verified. Check its URL or a snapshot"
    elif root.card.has_unknowns:
        reason = "the card has placeholders. Fill them under [vars] in the config, or check the rendered card"
    elif not settings.keys and root.value.get("signatures"):
        reason = "no keys were given, so only the shape was checked. Give the public keys with --jwks"
    else:
        return
    yield NOT_CHECKED.at(("signatures",), f"No signature was verified: {reason}.")


def check_stale_signatures(old: Card, new: Card) -> Iterator[Finding]:
    """The signatures that stayed the same over changed content, in the paths of the new card's view."""
    if old.has_unknowns or new.has_unknowns:
        return
    earlier = set(_signature_parts(old).values())
    kept = [index for index, parts in _signature_parts(new).items() if parts in earlier]
    if not kept or any(same(signed_content(old, form), signed_content(new, form)) for form in FORMS):
        return
    for index in kept:
        message = "The card changed and this signature did not, so it cannot verify. Sign the card again, or remove it."
        yield STALE_SIGNATURE.at(("signatures", index), message)


def _signature_parts(card: Card) -> dict[int, tuple[str, str]]:
    entries = enumerate(card.value.get("signatures", []))
    return {
        index: (entry.get("protected", ""), entry["signature"]) for index, entry in entries if entry.get("signature")
    }
