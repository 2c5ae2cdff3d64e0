"""The policy: at which level a change is shown, whether it is accepted, and how a user can accept it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardlint.diff import versions
from cardlint.diff.change import Change
from cardlint.model.diagnostics import Impact
from cardlint.model.findings import Level
from cardlint.model.values import Json
from cardlint.model.wording import listed, quote
from cardlint.spec.clients import Client

REASON_PROMPT = "Say why clients can take this."

_NO_REASON = "The config's entry for this change has no reason yet, so it accepts nothing. Write your own reason in it."
_LEVELS: dict[Impact, Level] = {"breaking": "error", "risky": "warning", "compatible": "note"}


class Judgement(NamedTuple):
    level: Level
    remark: str = ""
    """A sentence to add to the change's message."""
    accepted_because: str = ""
    remedy: str = ""
    """How to accept the change, up to the words that introduce the config entry."""


class Policy(NamedTuple):
    """How the changes of one card are judged."""

    levels: Mapping[str, Level | None]
    """From [changes] in the config. None turns a kind of change off."""
    clients: Sequence[Client] = ()
    is_caller: bool = False
    """The card is someone else's. Only what touches `clients` counts, and with none, every break does."""
    old_version: Json = None
    new_version: Json = None

    def judge(self, change: Change, *, reasons: Sequence[str] = ()) -> Judgement | None:
        """None for a change that the config turns off. `reasons` are those of the [[accept]] entries that name it."""
        level = self.levels.get(change.kind, _LEVELS[change.impact])
        if level is None:
            return None
        if self.is_caller and self.clients and all(change.touches(client) == "no" for client in self.clients):
            remark = "" if change.impact == "compatible" else f"This does not affect {_names(self.clients)}."
            return Judgement(level="note", remark=remark)
        remark = ""
        if change.is_excused:
            level, remark = _at_most_warning(level), change.excuse
        is_harmless = change.impact == "compatible" and level == "note"
        if not is_harmless and (reason := self._why_accepted(change, reasons)):
            return Judgement(level="note", remark=remark, accepted_because=reason)
        if not is_harmless and reasons:
            return Judgement(level=level, remark=f"{remark} {_NO_REASON}".strip())
        return Judgement(level=level, remark=remark, remedy=self._remedy(change) if level == "error" else "")

    def _why_accepted(self, change: Change, reasons: Sequence[str]) -> str:
        for reason in reasons:
            if is_a_reason(reason):
                return reason
        if self._may_version_accept(change) and versions.accepts_breaks(self.old_version, self.new_version):
            return f"the version goes from {quote(self.old_version)} to {quote(self.new_version)}."
        return ""

    def _broken_clients(self, change: Change) -> list[Client]:
        return [client for client in self.clients if change.touches(client) == "yes"]

    def _may_version_accept(self, change: Change) -> bool:
        """A version is the provider's word, so it does not speak for a caller or for a named client."""
        return change.impact == "breaking" and not self.is_caller and not self._broken_clients(change)

    def _remedy(self, change: Change) -> str:
        if self.is_caller:
            caller = _names(self.clients) if self.clients else "your code"
            return f"Ask the agent's owner about it, or adapt {caller}. Once you have,"
        if broken := self._broken_clients(change):
            return f"This breaks {_names(broken)}, so no version accepts it. If it is meant,"
        lowest = versions.lowest_accepting(self.old_version)
        if lowest and self._may_version_accept(change) and isinstance(self.new_version, str):
            return f'If that is meant, raise "version" to {lowest.major}.{lowest.minor}.0, or'
        return "If that is meant,"


def is_a_reason(text: str) -> bool:
    """Our own prompt is none, however it is spaced or punctuated."""
    return _letters(text) not in ("", _letters(REASON_PROMPT))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _at_most_warning(level: Level) -> Level:
    return "warning" if level == "error" else level


def _names(clients: Sequence[Client]) -> str:
    return listed([client.label for client in clients], "and")
