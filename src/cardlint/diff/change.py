"""One change between two versions of a card, and the id by which a user accepts it."""

import json
import re
import zlib
from typing import NamedTuple

from cardlint.diff.clients import ClientTest, touches_no_client
from cardlint.diff.fields import as_written
from cardlint.diff.kinds import KINDS
from cardlint.model.diagnostics import Impact
from cardlint.model.masking import STARS, mask, masked
from cardlint.model.values import Json, Path

_LONGEST_SUBJECT = 100
_SHORTEST_SECRET_NUMBER = 6


class Change(NamedTuple):
    """The paths are in the 1.0 views of the two cards. `kind`, `subject`, `old` and `new` make the id."""

    kind: str
    message: str
    path: Path
    old_path: Path | None = None
    subject: str = ""
    """What changed, among others of its kind: a skill's id, say."""
    old: Json = None
    new: Json = None
    excuse: str = ""
    """A sentence that says why the old value had to be replaced, if it had to."""
    touches: ClientTest = touches_no_client

    @property
    def is_excused(self) -> bool:
        return bool(self.excuse) and KINDS[self.kind].impact == "breaking"

    @property
    def impact(self) -> Impact:
        return "risky" if self.is_excused else KINDS[self.kind].impact

    @property
    def id(self) -> str:
        """Users store ids in their config, so the way that one is made must never change.

        A change from one value to another ends in a digest of both, so that accepting it accepts no later one.
        """
        subject = mask(self.subject)
        short_subject = re.sub(r"[^A-Za-z0-9.:/@+*_-]+", "-", subject)[:_LONGEST_SUBJECT]
        parts = [self.kind, short_subject] if short_subject else [self.kind]
        if short_subject != subject or (self.old is not None and self.new is not None):
            parts.append(_digest([self.subject, as_written(self.old), as_written(self.new)]))
        return ":".join(parts)


def _digest(content: Json) -> str:
    """A guess at a secret could be tested against a digest of it, so only a secret's length goes in."""
    text = mask(json.dumps(_starred(content, masked(content)), sort_keys=True))
    return f"{zlib.crc32(text.encode()):08x}"


def _starred(value: Json, safe: Json) -> Json:
    """`safe` is the masked copy of `value`. This gives it one star for each character of a secret, not three in all."""
    if isinstance(safe, list):
        return [_starred(item, safe_item) for item, safe_item in zip(value, safe, strict=True)]
    if isinstance(safe, dict) and len(safe) == len(value):
        members = dict(zip(safe, value.values(), strict=True))
        # The scopes of a clientCredentials flow only seem to be credentials.
        return {key: child if key == "scopes" else _starred(child, safe[key]) for key, child in members.items()}
    if safe != STARS:
        return safe
    written = json.dumps(value)
    if isinstance(value, str):
        return "*" * (len(written) - len('""'))
    return value if len(written) < _SHORTEST_SECRET_NUMBER else safe
