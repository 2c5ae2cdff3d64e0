"""The kinds of change, and the pair of cards that every comparison works on."""

import json
import re
import zlib
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple, TypeVar

from cardlint.diff.kinds import KINDS
from cardlint.model.diagnostics import Impact
from cardlint.model.masking import mask
from cardlint.model.values import MISSING, Json, Path, value_at
from cardlint.model.wording import closest
from cardlint.spec.card import Card

T = TypeVar("T")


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
