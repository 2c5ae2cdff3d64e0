"""Compares two cards. One question decides: can a client that worked with the old one fail on the new one?"""

import re
from collections.abc import Iterable, Iterator

from cardlint.diff.change import Change, Pair, match
from cardlint.diff.interfaces import compare_interfaces
from cardlint.diff.security import compare_security
from cardlint.diff.skills import compare_modes, compare_skill, compare_wording, match_skills
from cardlint.model.values import Node, same
from cardlint.model.wording import quote, some
from cardlint.spec import terms
from cardlint.spec.card import Card
from cardlint.spec.clients import Client
from cardlint.spec.jws import protected_header

_SEMVER = r"([0-9]{1,18})\.([0-9]{1,18})\.([0-9]{1,18})(?:-([0-9A-Za-z.-]+))?(?:\+[0-9A-Za-z.-]+)?"


def compare(pair: Pair, clients: Iterable[Client] = ()) -> list[Change]:
    skills, changes = match_skills(pair)
    changes += compare_interfaces(pair, clients)
    changes += _compare_capabilities(pair)
    changes += compare_modes(pair, skills, "input")
    changes += compare_modes(pair, skills, "output")
    changes += compare_security(pair, skills)
    changes += (change for old, new in skills for change in compare_skill(old, new))
    changes += _compare_identity(pair)
    changes += _compare_signers(pair)
    return changes


def _compare_capabilities(pair: Pair) -> Iterator[Change]:
    for flag in terms.CAPABILITIES:
        path = ("capabilities", flag)
        if pair.old.provides(flag) and not pair.new.provides(flag):
            yield Change(
                "capability-removed",
                flag,
                path,
                path,
                f'"{flag}" is no longer offered.',
                True,
                None,
                pair.was_faulty(path),
            )
        elif pair.new.provides(flag) and not pair.old.provides(flag):
            yield Change("capability-added", flag, path, None, f'"{flag}" is now offered.', None, True)
    parent = ("capabilities", "extensions")
    olds, news = (
        list(
            {
                node.value["uri"]: node for node in Node(card.extensions, parent).items() if node.value.get("uri")
            }.values()
        )
        for card in (pair.old, pair.new)
    )
    kept = match(olds, news, lambda node: node.value["uri"])
    for old in olds:
        uri, was_faulty = old.value["uri"], pair.was_faulty((*old.path, "uri"))
        yield Change(
            "extension-removed", uri, parent, old.path, f"The extension {quote(uri)} is removed.", uri, None, was_faulty
        )
    for new in news:
        uri, kind = new.value["uri"], "extension-required" if new.value.get("required") else "extension-added"
        message = f"The extension {quote(uri)} is added" + ", and every client must support it" * (
            kind != "extension-added"
        )
        yield Change(kind, uri, new.path, None, f"{message}.", None, uri)
    for old, new in kept:
        yield from _compare_extension(pair, old, new)


def _compare_extension(pair: Pair, old: Node, new: Node) -> Iterator[Change]:
    uri = old.value["uri"]
    owner = f"extension {quote(uri)}"
    before, after = old.get("required"), new.get("required")
    if after.value and not before.value:
        message = f"Every client must now support the {owner}."
        yield Change(
            "extension-required", uri, after.path, before.path, message, None, True, pair.was_faulty(before.path)
        )
    elif before.value and not after.value:
        yield Change("extension-optional", uri, after.path, before.path, f"The {owner} is no longer required.", True)
    before, after = old.get("params"), new.get("params")
    if not same(before.value or {}, after.value or {}):
        message = f"The params of the {owner} change from {quote(before.value, 80)} to {quote(after.value, 80)}."
        yield Change(
            "extension-params-changed", uri, after.path, before.path, message, before.value or {}, after.value or {}
        )
    yield from compare_wording(old, new, "description", uri, f"the {owner}")


def _compare_identity(pair: Pair) -> Iterator[Change]:
    old, new = Node(pair.old.value, ()), Node(pair.new.value, ())
    for key in ("description", "documentationUrl", "iconUrl"):
        yield from compare_wording(old, new, key, "", "the card")
    for key in ("name", "provider", "version"):
        before, after = old.value.get(key), new.value.get(key)
        if before == after:
            continue
        if key == "version":
            kind = "version-lowered" if _is_lower(after or "", before or "") else "version-raised"
        else:
            kind = f"{key}-changed" if before else "provider-added" if key == "provider" else "wording-changed"
        yield Change(
            kind, "", (key,), (key,), f"The {key} changes from {quote(before)} to {quote(after)}.", before, after
        )


def _signers(card: Card) -> set[str]:
    headers = (protected_header(signature) or {} for signature in card.value.get("signatures", ()))
    return {" ".join(str(header[key]) for key in ("kid", "alg", "jku") if key in header) for header in headers}


def _compare_signers(pair: Pair) -> Iterator[Change]:
    before, after, path = _signers(pair.old), _signers(pair.new), ("signatures",)
    old, new = sorted(before) or None, sorted(after) or None
    if before and not after:
        yield Change("signatures-dropped", "", path, path, "The card is no longer signed.", old)
    elif after and not before:
        yield Change("signatures-added", "", path, None, f"The card is now signed by {some(sorted(after))}.", None, new)
    elif before != after:
        message = f"The card was signed by {some(sorted(before))}, and is now signed by {some(sorted(after))}."
        yield Change(
            "signing-key-added" if before < after else "signing-key-changed", "", path, path, message, old, new
        )


def _precedence(version: str) -> tuple[object, ...] | None:
    """SemVer's order."""
    found = re.fullmatch(_SEMVER, version)
    if not found:
        return None
    labels = [(0, len(label), label) if label.isdigit() else (1, 0, label) for label in (found[4] or "").split(".")]
    return int(found[1]), int(found[2]), int(found[3]), not found[4], labels


def _is_lower(version: str, other: str) -> bool:
    left, right = _precedence(version), _precedence(other)
    return left is not None and right is not None and left < right


def breaking_version(old: Card) -> str | None:
    """The lowest version that accepts a break. None where the old one is not SemVer, and any change does."""
    found = re.fullmatch(_SEMVER, old.value.get("version", ""))
    if not found:
        return None
    return f"{int(found[1]) + 1}.0.0" if int(found[1]) else f"0.{int(found[2]) + 1}.0"


def version_accepts(pair: Pair) -> bool:
    before, after = (card.value.get("version", "").strip() for card in (pair.old, pair.new))
    lowest, now = _precedence(breaking_version(pair.old) or ""), _precedence(after)
    if lowest is None or now is None:
        return bool(before and after) and before != after
    return now[:2] >= lowest[:2]
