"""Changes to who the agent is: its name, provider, version, wording and signing keys."""

from collections.abc import Iterator

from cardlint.diff.change import Change
from cardlint.diff.checks import Result, run_check
from cardlint.diff.comparison import Comparison
from cardlint.diff.fields import Field, is_blank
from cardlint.diff.versions import is_lowered
from cardlint.diff.wording import check_wording, from_and_to
from cardlint.model.unknown import member
from cardlint.model.values import Node
from cardlint.model.wording import some
from cardlint.spec.jws import protected_header


def compare_identity(comparison: Comparison) -> Iterator[Result]:
    card = comparison.root
    for key in ("description", "documentationUrl", "iconUrl"):
        yield from run_check(check_wording, card.get(key), owner="the card")
    yield from run_check(_check_name, card.get("name"))
    yield from run_check(_check_provider, card.get("provider"))
    yield from run_check(_check_version, card.get("version"))
    yield from run_check(_check_signers, card.get("signatures"))


def _replaced(field: Field, kind: str) -> Change:
    return Change(
        kind=kind,
        message=f"The {field.new_path[-1]} {from_and_to(field.old, field.new)}.",
        path=field.new_path,
        old_path=field.old_path,
        old=field.old,
        new=field.new,
    )


def _check_name(field: Field) -> Iterator[Change]:
    if field.differs():
        yield _replaced(field, "wording-changed" if is_blank(field.old) else "name-changed")


def _check_provider(field: Field) -> Iterator[Change]:
    if field.differs():
        yield _replaced(field, "provider-changed" if field.old else "provider-added")


def _check_version(field: Field) -> Iterator[Change]:
    if field.differs():
        yield _replaced(field, "version-lowered" if is_lowered(field.old, field.new) else "version-raised")


def _signers(signatures: list[Node]) -> list[str]:
    """Each key that signed, as its id, algorithm and key set."""
    signers = set()
    for signature in signatures:
        header = protected_header({"protected": member(signature.value, "protected") or ""}) or {}
        signers.add(" ".join(str(header[key]) for key in ("kid", "alg", "jku") if key in header))
    return sorted(signers)


def _check_signers(field: Field) -> Iterator[Change]:
    old, new = _signers(field.old_items), _signers(field.new_items)
    if old == new:
        return
    if not new:
        kind, message = "signatures-dropped", "The card is no longer signed."
    elif not old:
        kind, message = "signatures-added", f"The card is now signed by {some(new)}."
    else:
        kind = "signing-key-added" if set(old) < set(new) else "signing-key-changed"
        message = f"The card was signed by {some(old)}, and is now signed by {some(new)}."
    yield Change(
        kind=kind,
        message=message,
        path=field.new_path,
        old_path=field.old_path if old else None,
        old=old or None,
        new=new or None,
    )
