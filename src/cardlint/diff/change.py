"""The kinds of change, and the pair of cards that every comparison works on."""

import json
import re
import zlib
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from cardlint.model.results import Impact
from cardlint.model.secrets import mask
from cardlint.model.values import MISSING, Json, Path, value_at
from cardlint.model.wording import closest
from cardlint.spec.card import Card

T = TypeVar("T")


class Kind(NamedTuple):
    """`mirror` is the kind that the same edit gives when it is undone."""

    impact: Impact
    mirror: str
    summary: str


KINDS = {
    "card-removed": Kind("breaking", "card-added", "A card is deleted, or its file holds a card no more."),
    "skill-removed": Kind("breaking", "skill-added", "A skill's id is gone."),
    "interface-removed": Kind("breaking", "interface-added", "No interface has this binding and version any more."),
    "interface-url-changed": Kind("breaking", "interface-url-changed", "An interface has another URL."),
    "interface-tenant-changed": Kind("breaking", "interface-tenant-changed", "An interface's tenant changed."),
    "legacy-fields-removed": Kind("breaking", "legacy-fields-added", "The fields that 0.3 clients read are gone."),
    "client-held": Kind("breaking", "client-served", "A named client has no interface left."),
    "capability-removed": Kind("breaking", "capability-added", "A capability is no longer true."),
    "extension-removed": Kind("breaking", "extension-added", "An extension is gone."),
    "extension-required": Kind("breaking", "extension-optional", "An extension is newly required."),
    "input-mode-removed": Kind("breaking", "input-mode-added", "A media type is no longer taken, after inheritance."),
    "output-mode-removed": Kind("breaking", "output-mode-added", "A media type is no longer returned."),
    "security-tightened": Kind("breaking", "security-relaxed", "Credentials that were enough no longer are."),
    "scheme-redefined": Kind("breaking", "scheme-redefined", "A scheme in use works differently, or is gone."),
    "preferred-interface-changed": Kind("risky", "preferred-interface-changed", "Interfaces are in another order."),
    "client-moved": Kind("risky", "client-moved", "A named client's calls go to another interface."),
    "output-mode-added": Kind("risky", "output-mode-removed", "A new media type may be returned."),
    "authentication-dropped": Kind("risky", "security-tightened", "No credentials are needed any more."),
    "signatures-dropped": Kind("risky", "signatures-added", "The card is no longer signed."),
    "signing-key-changed": Kind("risky", "signing-key-added", "A key that signed the card no longer does."),
    "name-changed": Kind("risky", "name-changed", "The agent has another name."),
    "provider-changed": Kind("risky", "provider-added", "The provider changed, or is gone."),
    "tag-removed": Kind("risky", "tag-added", "A skill lost a tag that searches may use."),
    "extension-params-changed": Kind("risky", "extension-params-changed", "An extension has other params."),
    "leftover-removed": Kind("risky", "", "A stray root url is gone, which lenient 0.3 clients may have used."),
    "version-lowered": Kind("risky", "version-raised", "The agent's version went down."),
    "card-added": Kind("compatible", "card-removed", "A new card."),
    "skill-added": Kind("compatible", "skill-removed", "A new skill."),
    "interface-added": Kind("compatible", "interface-removed", "A new interface."),
    "legacy-fields-added": Kind("compatible", "legacy-fields-removed", "0.3 clients can now read the card."),
    "client-served": Kind("compatible", "client-held", "A named client that was held now has an interface."),
    "capability-added": Kind("compatible", "capability-removed", "A capability is newly true."),
    "extension-added": Kind("compatible", "extension-removed", "A new extension that is not required."),
    "extension-optional": Kind("compatible", "extension-required", "An extension is no longer required."),
    "input-mode-added": Kind("compatible", "input-mode-removed", "A new media type is taken."),
    "security-relaxed": Kind("compatible", "security-tightened", "Fewer scopes, or another way to authenticate."),
    "scheme-added": Kind("compatible", "scheme-removed", "A new scheme is declared."),
    "scheme-removed": Kind("compatible", "scheme-added", "A scheme's name is gone, and no requirement needs it."),
    "scheme-changed": Kind("compatible", "scheme-changed", "A scheme changed in a way that no client depends on."),
    "signatures-added": Kind("compatible", "signatures-dropped", "The card is newly signed."),
    "signing-key-added": Kind("compatible", "signing-key-changed", "One more key signs the card."),
    "provider-added": Kind("compatible", "provider-changed", "The card newly names its provider."),
    "tag-added": Kind("compatible", "tag-removed", "A skill has a new tag."),
    "wording-changed": Kind("compatible", "wording-changed", "A description, example, skill name or link changed."),
    "version-raised": Kind("compatible", "version-lowered", "The agent's version went up, or changed outside SemVer."),
}


class Change(NamedTuple):
    """Paths are those of the two views. `replaces_fault` says that a rule flagged the old value."""

    kind: str
    subject: str
    path: Path
    old_path: Path | None
    message: str
    old: Json = None
    new: Json = None
    replaces_fault: bool = False

    @property
    def impact(self) -> Impact:
        """Following a rule's advice is never a break."""
        impact = KINDS[self.kind].impact
        return "risky" if self.replaces_fault and impact == "breaking" else impact

    @property
    def id(self) -> str:
        """Stable across wording and lines.

        A change from one value to another ends in a digest of both, so that accepting it accepts no later one.
        """
        subject = mask(self.subject)
        slug = re.sub(r"[^A-Za-z0-9.:/@+*_-]+", "-", subject)[:100]
        parts = [self.kind, *filter(None, [slug])]
        if slug != subject or (self.old is not None and self.new is not None):
            content = mask(json.dumps([self.subject, self.old, self.new], sort_keys=True))
            parts.append(f"{zlib.crc32(content.encode()):08x}")
        return ":".join(parts)


class Pair:
    """`faults` are the paths, in the old file, of the values that a rule asks to replace."""

    def __init__(self, old: Card, new: Card, faults: Iterable[Path] = ()) -> None:
        self.old, self.new = old, new
        self._faults = set(faults)
        self._above = {path[:length] for path in self._faults for length in range(len(path) + 1)}
        self._keys: dict[Path, list[str]] = {}
        for path in self._faults:
            if path and isinstance(path[-1], str):
                self._keys.setdefault(path[:-1], []).append(path[-1])

    def was_faulty(self, path: Path, or_inside: bool = True) -> bool:
        """Whether a rule flagged this value of the old view, or a key that was a slip for it."""
        source = self.old.source_path(path)
        if source in (self._above if or_inside else self._faults):
            return True
        owner = self.old.source_path(path[:-1])
        slips = (key for key in self._keys.get(owner, ())[:20] if not self._is_in_view((*path[:-1], key)))
        return isinstance(path[-1], str) and any(closest(key, (path[-1],)) for key in slips)

    def _is_in_view(self, path: Path) -> bool:
        return value_at(self.old.value, path) is not MISSING


def match(olds: list[T], news: list[T], *identities: Callable[[T], Hashable]) -> list[tuple[T, T]]:
    """Pairs items by each identity in turn, and takes them out of both lists. An identity of None matches nothing."""
    pairs: list[tuple[T, T]] = []
    for identity in identities:
        waiting: dict[Hashable, list[int]] = {}
        for index in reversed(range(len(news))):
            waiting.setdefault(identity(news[index]), []).append(index)
        waiting.pop(None, None)
        found = [(old, places.pop() if (places := waiting.get(identity(old))) else None) for old in olds]
        pairs += [(old, news[index]) for old, index in found if index is not None]
        taken = {index for _, index in found}
        olds[:] = [old for old, index in found if index is None]
        news[:] = [new for index, new in enumerate(news) if index not in taken]
    return pairs
