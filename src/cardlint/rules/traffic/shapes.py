"""Checks the shape of one payload at its own definition, in the dialect of its call."""

from collections.abc import Callable
from typing import Literal

from cardlint.model.findings import Finding
from cardlint.model.guard import guarded
from cardlint.model.values import Json, Node, Path
from cardlint.model.wording import quote
from cardlint.readers.traffic import objects
from cardlint.readers.traffic.call import Call
from cardlint.rules.settings import RuleSettings
from cardlint.rules.shape import keys
from cardlint.rules.shape.inspect import inspect
from cardlint.rules.traffic.payload import Payload
from cardlint.rules.traffic.variables import with_variables
from cardlint.spec import terms
from cardlint.spec.old_proto import old_proto_table
from cardlint.spec.operations import Messages, Operation
from cardlint.spec.schema import SchemaError, pinned_schema
from cardlint.spec.spelling import respell
from cardlint.spec.strict import fits
from cardlint.spec.table import CURRENT, OLD, table

Form = Literal["1.0", "0.3", "0.3 ProtoJSON"]


def form_of(call: Call, value: Json) -> Form:
    """0.3's prose gives HTTP+JSON the objects of JSON-RPC, and its proto gives it others. SDKs have used both."""
    if not call.is_old:
        return "1.0"
    if call.binding not in (terms.REST, terms.GRPC):
        return "0.3"
    wrapped = next(iter(value.values())) if objects.wrapper_key(value) else value
    is_old_config = isinstance(value, dict) and "pushNotificationConfig" in value
    if is_old_config:
        return "0.3" if "taskId" in value else "0.3 ProtoJSON"
    return "0.3" if objects.is_old_object(wrapped) else "0.3 ProtoJSON"


def messages_of(operation: Operation, form: Form) -> Messages:
    if form == "1.0":
        return operation.messages
    return operation.old_messages if form == "0.3" else operation.old_proto_messages


class Shapes:
    """Checks the payloads of one fixture, and keeps what its report says about the schema."""

    def __init__(self, settings: RuleSettings, *, has_variables: bool) -> None:
        self._settings = settings
        self.has_variables = has_variables
        """Whether the call that is being checked may hold a variable. One that does not is checked much faster."""
        self.schema_errors: list[SchemaError] = []
        self.first_definition = ""
        self.first_is_old = settings.checks_as_0_3

    def note_definition(self, definition: str, *, is_old: bool) -> None:
        if not self.first_definition:
            self.first_definition, self.first_is_old = definition, is_old

    def check(
        self, node: Node, definition: str, form: Form, *, locate: Callable[[Path], Path] | None = None
    ) -> tuple[Payload, list[Finding]]:
        """`locate` gives the file's path for a path in the value, where that is not simply under the node."""
        self.note_definition(definition, is_old=form != "1.0")
        value = with_variables(node.value) if self.has_variables else node.value
        own_schema = self._settings.schema if form == "1.0" else None
        release = CURRENT if form == "1.0" else OLD
        is_old_proto = form == "0.3 ProtoJSON"
        fields = old_proto_table() if is_old_proto else table(release)
        if not own_schema and fits(value, definition, fields):
            return Payload(definition, value, () if locate else node.path, locate), []

        def in_file(path: Path) -> Path:
            return locate(path) if locate else node.path + path

        if self._settings.wants_schema_errors and not is_old_proto:
            errors = (own_schema or pinned_schema(release)).errors(value, definition)
            self.schema_errors += [error._replace(path=in_file(error.path)) for error in errors]
        respelt = respell(value, definition, fields)
        view, on_view = inspect(respelt.value, definition, own_schema, release, fields=fields)

        def resolve(path: Path) -> Path:
            return in_file(respelt.origins.resolve(path))

        findings = [finding.moved(resolve) for finding in on_view]
        if is_old_proto:
            findings = [_for_old_proto(finding) for finding in findings]
        else:
            findings += [finding.moved(in_file) for finding in keys.check_spelling(respelt.misspelt_keys)]
        return Payload(definition, guarded(view) if self.has_variables else view, (), resolve), findings


def _for_old_proto(finding: Finding) -> Finding:
    """A ProtoJSON parser refuses a key that it does not know, where 0.3's JSON-RPC peers ignore it."""
    if finding.rule is not keys.IGNORED_KEY:
        return finding
    key = finding.path[-1]
    advice = 'A message has "content" there.' if key == "parts" else "Remove it, or check its spelling."
    message = f"Over HTTP+JSON and gRPC, 0.3 has no key {quote(key)} here, and parsers refuse it. {advice}"
    return keys.UNKNOWN_KEY.at(finding.path, message)
