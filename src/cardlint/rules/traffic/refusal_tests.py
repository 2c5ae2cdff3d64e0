"""Tells a test of a refusal from a request that is simply wrong."""

from collections.abc import Iterator, Sequence

from cardlint.model.findings import Finding
from cardlint.rules.traffic.context import CallContext, RequestFault
from cardlint.spec import errors


def unexcused(faults: Sequence[RequestFault], context: CallContext, *, is_decided: bool) -> Iterator[Finding]:
    """A faulty request that gets the right error is a test of the refusal, and passes.

    An agent can give only one error, so a refusal for one fault also excuses whatever else the card forbids.
    `is_decided` is False when an unknown value may hide the error, or the fault that the error is for.
    """
    refusal = context.refusal
    given = set(refusal.errors) if refusal else set()
    may_be_refused = context.call.response is not None and not context.succeeded and not is_decided
    is_test = any(given.intersection(fault.right_errors) for fault in faults)
    for finding, right_errors, predicts_refusal in faults:
        is_forbidden = bool(right_errors) and right_errors[0].is_a2a
        takes_any_refusal = refusal is not None and right_errors == errors.ERRORS
        if given.intersection(right_errors) or takes_any_refusal or (is_forbidden and is_test):
            continue
        if right_errors and may_be_refused:
            continue
        if is_forbidden and predicts_refusal and finding.level == "error" and (refusal or context.succeeded):
            outcome = f"is refused with {refusal.label}" if refusal else "succeeds"
            finding = finding._replace(message=f"{finding.message} The recorded call {outcome} instead.")
        yield finding
