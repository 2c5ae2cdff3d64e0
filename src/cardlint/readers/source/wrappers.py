"""The layers that an SDK's types add or leave out, compared with the JSON: mostly around security."""

from cardlint.model.wording import fold
from cardlint.readers.source.library import SdkLibrary
from cardlint.spec.table import Table
from cardlint.syntax.code.values import Field, ListValue, ObjectValue, Scalar, Unread, Value, is_empty, known_text

_SCHEME = "SecurityScheme"


class Wrappers:
    """`is_typed` says that the card is made of the SDK's types, and is not a plain literal."""

    def __init__(self, library: SdkLibrary, table: Table, *, is_typed: bool) -> None:
        self._library = library
        self._table = table
        self._is_typed = is_typed

    def normalised(self, value: Value, kind: str) -> tuple[Value, str]:
        """The value with the layers that the JSON has, and the message that it is."""
        if not self._is_typed:
            return (_without_case(value) if kind in (_SCHEME, "OAuthFlows") else value), kind
        if kind == "StringList" and (isinstance(value, ListValue) or self._is_empty_collection(value)):
            return _wrapped("list", value), kind
        if not isinstance(value, ObjectValue):
            return value, kind
        if kind.endswith("[]") and self._is_empty_collection(value):
            return ListValue(value.place, []), kind
        if kind == _SCHEME and self._table.is_old:
            return self._flat_scheme(value)
        if kind in (_SCHEME, "OAuthFlows"):
            return self._one_of(value, kind), kind
        if kind == "SecurityRequirement":
            return self._requirement(value), kind
        return value, kind

    def _is_empty_collection(self, value: Value) -> bool:
        """Go's `{}` and C#'s `new()` do not say whether they are lists."""
        return isinstance(value, ObjectValue) and is_empty(value) and self._library.name(value.type) != "StringList"

    def _flat_scheme(self, value: ObjectValue) -> tuple[Value, str]:
        """In 0.3 a scheme says its `type`, which the SDKs take from its class."""
        if self._library.name(value.type) == _SCHEME:
            inner = value.fields["root"].value if "root" in value.fields else next(iter(value.arguments), value)
            if not isinstance(inner, ObjectValue):
                return inner, _SCHEME
            value = inner
        written_type = known_text(value.fields["type"].value) if "type" in value.fields else None
        for type_name, message in self._table.unions[_SCHEME]["members"].items():
            if fold(message) == fold(self._library.name(value.type)) or (not value.type and type_name == written_type):
                tag = Field(value.place, Scalar(value.place, type_name))
                return value._replace(fields={"type": tag, **value.fields}), message
        return value, _SCHEME

    def _one_of(self, value: ObjectValue, kind: str) -> Value:
        """Go and Java give a scheme or a flow by itself, and its type picks the field that it is served under."""
        for key, message in self._table.fields[kind].items():
            if fold(message) == fold(self._library.name(value.type)):
                return _wrapped(key, value)
        return value

    def _requirement(self, value: ObjectValue) -> Value:
        """Go gives a requirement as the bare map of its schemes, and Java's builder takes one name and its scopes."""
        if self._library.name(value.type) == "SecurityRequirement" and "scheme" in value.fields:
            return _from_builder(value, value.fields["scheme"])
        if value.arguments or any(fold(key) == "schemes" for key in value.fields):
            return value
        if self._library.name(value.type) == "SecurityRequirement":
            return value
        return _wrapped("schemes", value)


def _wrapped(key: str, value: Value) -> ObjectValue:
    return ObjectValue(value.place, {key: Field(value.place, value)})


def _from_builder(requirement: ObjectValue, call: Field) -> Value:
    name, scopes = (
        call.value.items if isinstance(call.value, ListValue) and len(call.value.items) == 2 else (None, None)
    )
    key = known_text(name)
    if name is None or scopes is None or key is None:
        rest = call.value.unknown.text if isinstance(call.value, Unread) else "scheme"
        return _wrapped("schemes", ObjectValue(requirement.place, rest=rest))
    return _wrapped("schemes", ObjectValue(requirement.place, {key: Field(name.place, scopes)}, rest=requirement.rest))


def _without_case(value: Value) -> Value:
    """JavaScript's `{scheme: {$case: "x", value}}` is served as `{x: value}`."""
    if not isinstance(value, ObjectValue) or len(value.fields) != 1:
        return value
    ((key, field),) = value.fields.items()
    if key not in ("scheme", "flow"):
        return value
    if isinstance(field.value, Unread):
        return field.value
    if not isinstance(field.value, ObjectValue) or not {"$case", "value"} <= field.value.fields.keys():
        return value
    case = field.value.fields["$case"].value
    name = known_text(case)
    if name is None:
        return case
    return ObjectValue(value.place, {name: Field(case.place, field.value.fields["value"].value)})
