"""The record of each call's choice of interface. It quotes no message content and no credential."""

import os
import time
from functools import cache

from cardlint.model.diagnostics import Evidence
from cardlint.model.masking import masked
from cardlint.model.values import Object, UsageError
from cardlint.pipeline.locate import Locator
from cardlint.rules.traffic.check import CheckedTraffic
from cardlint.rules.traffic.selection import Members


def checked_at() -> str:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(epoch) if epoch else None))
    except (ValueError, OverflowError, OSError):
        raise UsageError("SOURCE_DATE_EPOCH must be a whole number of seconds since 1970.") from None


def evidence(traffic: CheckedTraffic, locator: Locator) -> list[Evidence]:
    """Call this inside `masking.hiding` of the document's secrets."""

    @cache  # A long recording repeats the same few values.
    def masked_object(members: Members) -> Object:
        members_masked: Object = masked(dict(members))
        return members_masked

    moment = checked_at()
    interfaces: dict[tuple[str, int], Object] = {}
    rows = []
    for choice in traffic.choices:
        selected = None
        if choice.selected:
            key = (choice.card_name, choice.selected.position)
            if key not in interfaces:
                interfaces[key] = masked(choice.selected.as_json())
            selected = interfaces[key]
        row = Evidence(
            line=locator.line(choice.named_by),
            operation=choice.operation,
            card=choice.card_name,
            checked_at=moment,
            selected=selected,
            observed=masked_object(choice.observed),
            headers=masked_object(choice.headers),
            hold=choice.hold,
        )
        rows.append(row)
    return rows
