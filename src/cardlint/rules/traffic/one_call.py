"""Takes one call through the checks: its request, each result of its response, and then the response as a whole."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from cardlint.model.findings import Finding
from cardlint.model.traffic import Side
from cardlint.rules.runner import attempt
from cardlint.rules.traffic import (
    capabilities,
    extensions,
    lifecycle,
    media,
    names,
    parts,  # noqa: F401 (it adds to RESULT_CHECKS)
    push_configs,
    requests,
    selection,
    task_lists,  # noqa: F401 (it adds to RESULT_CHECKS)
    tasks,
    transport,
    versions,
    webhooks,
)
from cardlint.rules.traffic.context import (
    RESPONSE_CHECKS,
    RESULT_CHECKS,
    CallContext,
    RequestCheck,
    RequestFault,
    Result,
)
from cardlint.rules.traffic.payload import Payload
from cardlint.rules.traffic.refusal_tests import unexcused
from cardlint.rules.traffic.replies import ReplyReader
from cardlint.rules.traffic.shapes import Shapes
from cardlint.rules.traffic.streams import Stream
from cardlint.rules.traffic.variables import has_unknown
from cardlint.spec import errors

# The checks of a request are listed here, and not in a `Checks`, because it matters whether each ran to its end: a
# refusal is held against the agent only when the request is known to be sound.
_CONTENT_CHECKS: tuple[RequestCheck, ...] = (
    names.check_name,
    names.check_verb,
    requests.check_envelope,
    requests.check_ranges,
    requests.check_body_on_get,
    requests.check_ids_in_path,
    tasks.check_sent_role,
    webhooks.check_webhook_url,
    webhooks.check_sent_file_urls,
    capabilities.check_flags,
    extensions.check_header_name,
    extensions.check_extensions,
    media.check_sent_parts,
    media.check_accepted_modes,
)
_ADDRESS_CHECKS: tuple[RequestCheck, ...] = (
    versions.check_version_header,
    selection.check_interface,
    selection.check_url,
    selection.check_tenant,
    selection.check_tenant_of_bare_request,
)


class CallChecker:
    def __init__(self, context: CallContext, shapes: Shapes) -> None:
        self._context = context
        self._shapes = shapes
        self._faults: list[RequestFault] = []
        self._findings: list[Finding] = []
        self._is_decided = True
        """No unknown value has hidden a fault of the request, or the error of the response."""

    def check(self, *, after: versions.RefusedVersion | None, follows_redirect: bool) -> list[Finding]:
        """`after` is the call before this one, if that was refused for its version."""
        context = self._context
        response = context.call.response
        if context.call.is_old and (legacy := attempt(versions.check_dialect, context)[0]):
            self._faults = self._retries(after) or legacy
            if response:
                self._read_outcome_only(response)
            return self._unexcused_faults()
        self._read_request()
        retries = self._retries(after)
        self._faults += retries
        if context.call.request:
            has_sound_shape = not any(finding.level == "error" for finding in context.request_findings)
            context.is_allowed_by_card = self._run(_CONTENT_CHECKS) and has_sound_shape and self._is_request_known()
            if not retries and not follows_redirect:
                context.is_addressed_rightly = self._check_address()
        if response:
            self._check_response(response)
        else:
            self._check_against_memory(first_result=None)
        return [*self._unexcused_faults(), *self._findings]

    @property
    def may_be_refused_as_malformed(self) -> bool:
        """Ask this after `check`."""
        context = self._context
        if context.refusal:
            return not {errors.PARSE_ERROR, *errors.MALFORMED}.isdisjoint(context.refusal.errors)
        return context.call.response is not None and not context.succeeded and not self._is_decided

    def _retries(self, after: versions.RefusedVersion | None) -> list[RequestFault]:
        return attempt(versions.check_fallback, self._context, after)[0] if after else []

    def _read_request(self) -> None:
        context = self._context
        readings, self._is_decided = attempt(lambda: [requests.read_request(context.call, self._shapes)])
        if readings:
            context.set_request(*readings[0])
        self._faults += [RequestFault(finding, errors.MALFORMED) for finding in context.request_findings]

    def _is_request_known(self) -> bool:
        call = self._context.call
        if self._shapes.has_variables and call.request and call.request.body and has_unknown(call.request.body.value):
            self._is_decided = False
            return False
        return True

    def _check_address(self) -> bool:
        context = self._context
        call, card = context.call, context.card
        if not card or not call.operation or not call.request or not context.request or self._shapes.has_variables:
            return self._run(_ADDRESS_CHECKS)
        version = call.version.value if call.version else None
        has_headers = call.request.headers is not None
        address = (call.base, call.binding, call.is_old, version, has_headers, context.request.text("tenant"))
        if address in card.right_addresses:
            return True
        earlier_faults = len(self._faults)
        is_right = self._run(_ADDRESS_CHECKS)
        if is_right and len(self._faults) == earlier_faults:
            card.right_addresses.add(address)
        return is_right

    def _run(self, checks: Sequence[RequestCheck]) -> bool:
        """Returns whether the request is known to have no error that these checks look for."""
        if attempt(_faults_of, checks, self._context) == ([], True):
            return True  # This is the usual case, and it is quicker than one attempt for each check.
        is_sound = True
        for check in checks:
            faults, ran_to_end = attempt(check, self._context)
            if faults or not ran_to_end:
                self._faults += faults
                self._is_decided &= ran_to_end
                is_sound &= ran_to_end and not any(fault.finding.level == "error" for fault in faults)
        return is_sound

    def _read_outcome_only(self, response: Side) -> None:
        """For a call whose dialect is its one finding."""
        context = self._context
        unreported = Shapes(context.settings._replace(wants_schema_errors=False), has_variables=True)
        reader = ReplyReader(context, response, unreported)
        next(reader.results(), None)
        self._is_decided = not reader.is_undecided

    def _check_response(self, response: Side) -> None:
        context = self._context
        wrong_type, is_type_known = attempt(transport.check_content_type, context.call)
        self._findings += wrong_type
        if (wrong_type or not is_type_known) and response.body and isinstance(response.body.value, str):
            return  # A page of HTML, say. That it is no result is the same mistake.
        reader = ReplyReader(context, response, self._shapes)
        results = reader.results()
        first = list(islice(results, 1))
        self._check_against_memory(first_result=first[0] if first else None)
        stream = Stream(context) if reader.is_stream else None
        self._check_results(chain(first, results), stream)
        has_errors = any(finding.level == "error" for finding in (*self._findings, *reader.findings))
        if stream and not has_errors and not reader.is_undecided:
            self._findings += attempt(stream.check_end)[0]
        self._findings += map(_as_invalid_response, reader.findings)
        if context.refusal:
            self._findings += RESPONSE_CHECKS.run(context)
            self._remember(attempt(lifecycle.remember_missing_task, context))
        if reader.is_undecided:
            self._is_decided = False
            context.memory.forget()

    def _check_against_memory(self, *, first_result: Payload | None) -> None:
        context = self._context
        faults, ran_to_end = attempt(lifecycle.check_task_is_open, context, first_result)
        self._faults += faults
        self._is_decided &= ran_to_end
        if not ran_to_end or (context.operation is None and context.call.binding and context.call.request):
            context.memory.forget()
        if context.memory.push_configs or (context.operation and context.operation.capability == "pushNotifications"):
            self._remember(attempt(push_configs.check_push_config_call, context, first_result))

    def _check_results(self, results: Iterable[Payload | None], stream: Stream | None) -> None:
        context = self._context
        tracker = lifecycle.TaskTracker(context, is_stream=stream is not None)
        for result in results:
            if result is None:
                if stream:
                    stream.skip_event()
                continue
            if checks := RESULT_CHECKS.get(result.definition):
                self._findings += checks.run(Result(result, context))
            self._remember(attempt(tracker.check_result, result))
            if stream:
                findings, ran_to_end = attempt(stream.check_event, result)
                self._findings += findings
                if not ran_to_end:
                    stream.skip_event()

    def _remember(self, outcome: tuple[list[Finding], bool]) -> None:
        """Takes the outcome of a check that also adds to the memory, which is of no use once one has been abandoned."""
        findings, ran_to_end = outcome
        self._findings += findings
        if not ran_to_end:
            self._context.memory.forget()

    def _unexcused_faults(self) -> list[Finding]:
        return list(unexcused(self._faults, self._context, is_decided=self._is_decided)) if self._faults else []


def _faults_of(checks: Sequence[RequestCheck], context: CallContext) -> list[RequestFault]:
    return [fault for check in checks for fault in check(context)]


def _as_invalid_response(finding: Finding) -> Finding:
    if finding.level != "error":
        return finding
    return finding._replace(message=f"{finding.message} ({errors.INVALID_AGENT_RESPONSE.name})")
