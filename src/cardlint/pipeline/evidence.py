"""The record of each call's choice of interface. It quotes no message content and no credential."""

import os
import time

from cardlint.model.diagnostics import Evidence
from cardlint.model.masking import mask
from cardlint.model.values import Object, UsageError
from cardlint.pipeline.locate import Locator
from cardlint.rules.traffic.check import CheckedTraffic

_OPEN_HEADERS = ("a2a-version", "a2a-extensions", "x-a2a-extensions", "accept", "content-type")


def checked_at() -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(epoch) if epoch else None))
    except (ValueError, OverflowError, OSError):
        raise UsageError("SOURCE_DATE_EPOCH must be a whole number of seconds since 1970.") from None


def masked(members: Object) -> Object:
    return {key: mask(value) if isinstance(value, str) else value for key, value in members.items()}


def evidence(traffic: CheckedTraffic, places: Locator) -> list[Evidence]:
    moment, rows = checked_at(), []
    seen: dict[tuple[object, ...], Object] = {}  # A long recording repeats the same few values.

    def once(members: Object) -> Object:
        key = tuple(members.items())
        return seen.get(key) or seen.setdefault(key, masked(members))

    for call, selected, observed, hold in traffic.choices:
        recorded = (call.request.headers if call.request else None) or ()
        # Any header may be a credential under a card's own name for it, so only known ones show their value.
        headers = once({name: node.value if name in _OPEN_HEADERS else "***" for name, node in recorded})
        operation, entry = call.operation.name if call.operation else "", once(selected.as_json()) if selected else None
        line = places.line(call.named_by)
        rows.append(Evidence(line, operation, traffic.cards_used[0].name, moment, entry, once(observed), headers, hold))
    return rows
