"""Checks the shape of any A2A object against the table of fields, and makes a view that later rules can trust."""

from typing import NamedTuple

from cardlint.model.findings import Edit, Finding
from cardlint.model.unknown import Hole, OpenObject, Unknown, with_members
from cardlint.model.values import MISSING, Json, Object, Path
from cardlint.model.wording import listed, quote
from cardlint.rules.shape import keys
from cardlint.rules.shape.required import MISSING_FIELD, Message, check_missing, check_not_empty, check_one_of
from cardlint.rules.shape.values import (
    ENUM_NAME,
    SCHEMA_VIOLATION,
    WRONG_TYPE,
    meant_enum_name,
    subject_of,
    wrong_enum_name,
    wrong_scalar,
    wrong_type,
)
from cardlint.spec import scalars
from cardlint.spec.schema import Schema, SchemaError
from cardlint.spec.strict import fits, keys_that_do_not_fit
from cardlint.spec.table import CURRENT, Table, table


class Inspection(NamedTuple):
    view: Object
    """The known keys whose values have the right type. Unknown values and open objects stay as they are."""
    findings: list[Finding]


def inspect(
    value: Json, definition: str, schema: Schema | None = None, version: str = CURRENT, *, fields: Table | None = None
) -> Inspection:
    """Checks a value whose keys are respelt, and which is not guarded. An unknown value passes as any type.

    The table says all that our own schemas do. `schema` is a user's own, which then decides which keys are unknown.
    `fields` is a table to use in place of the version's.
    """
    inspector = _Inspector(fields or table(version))
    view = inspector.visit(value, definition, ())
    findings = inspector.findings
    if schema:
        findings += _check_own_schema(schema.errors(value, definition), inspector)
    else:
        findings += inspector.unknown_keys.values()
    return Inspection(view={} if view is MISSING else view, findings=findings)


class _Inspector:
    """Walks a value beside its type. Each method returns the view of a value, or MISSING when it cannot be used."""

    def __init__(self, fields: Table) -> None:
        self.table = fields
        self.findings: list[Finding] = []
        self.unknown_keys: dict[Path, Finding] = {}

    def visit(self, value: Json, kind: str, path: Path) -> Json:
        if isinstance(value, Unknown):
            return value
        if kind in self.table.enums:
            return self._enum(value, kind, path)
        if not self.table.has_type(value, kind):
            self.findings.append(wrong_type(value, self.table.json_types(kind)[0], path))
            return MISSING
        if kind in self.table.fields:
            return self._message(value, kind, path)
        if kind.endswith("[]"):
            return [self._item(item, kind[:-2], (*path, index)) for index, item in enumerate(value)]
        if kind.endswith("{}"):
            return with_members(value, {key: self._item(item, kind[:-2], (*path, key)) for key, item in value.items()})
        if kind in self.table.unions:
            return self._union(value, kind, path)
        if kind in scalars.TESTS and not scalars.TESTS[kind](value):
            self.findings.append(wrong_scalar(value, kind, path))
        return value

    def _item(self, value: Json, kind: str, path: Path) -> Json:
        """An item that cannot be used becomes an empty one, so that the others keep their places."""
        if fits(value, kind, self.table):
            return value
        view = self.visit(value, kind, path)
        if view is MISSING:
            usual_type = self.table.json_types(kind)[0]
            return usual_type()
        return view

    def _enum(self, value: Json, kind: str, path: Path) -> Json:
        names = self.table.enums[kind]
        if value in names:
            return value
        meant = meant_enum_name(value, names, is_numbered=not self.table.is_old)
        self.findings.append(wrong_enum_name(value, names, path, meant=meant))
        return meant or MISSING

    def _union(self, value: Object, kind: str, path: Path) -> Json:
        if member := self.table.member(kind, value):
            return self._message(value, member, path)
        key = self.table.unions[kind]["key"]
        if isinstance(value.get(key), Unknown) or (isinstance(value, OpenObject) and key not in value):
            return Unknown(Hole(f"a {kind} whose {key} is unknown"))
        rule = ENUM_NAME if key in value else MISSING_FIELD
        tags = listed(map(quote, self.table.unions[kind]["members"]))
        self.findings.append(rule.at((*path, key), f'In 0.3, a {kind} has a "{key}" of {tags}.'))
        return MISSING

    def _message(self, value: Object, kind: str, path: Path) -> Object:
        fields = self.table.fields[kind]
        message = Message(value=value, kind=kind, path=path, table=self.table)
        view = dict(value)
        mistyped = set()
        for key in keys_that_do_not_fit(value, kind, self.table):
            if key in fields:
                view[key] = self._member(message, key)
            else:
                view[key] = MISSING
                meant = keys.meant_key(key, kind, value, self.table)
                mistyped.add(meant)
                self.unknown_keys[(*path, key)] = keys.unknown_key(message, key, meant=meant)
            if view[key] is MISSING:
                del view[key]
        self.findings += check_missing(message, mistyped=mistyped)
        if kind in self.table.oneofs:
            if "file" in value:  # A 0.3 file part. Its unknown key already says what to write.
                mistyped.add("raw")
            self.findings += check_one_of(message, mistyped=mistyped)
        return with_members(value, view)

    def _member(self, message: Message, key: str) -> Json:
        path = (*message.path, key)
        is_required = key in self.table.required.get(message.kind, ())
        if message.value[key] is None:
            # 0.3 allows null for an optional field, and a required one that is null is reported as missing.
            if not is_required and not self.table.is_old:
                self.findings.append(WRONG_TYPE.at(path, f'"{key}" is null. Leave it out.', Edit("remove", path)))
            return MISSING
        view = self.visit(message.value[key], self.table.fields[message.kind][key], path)
        if is_required and view is not MISSING:
            self.findings += check_not_empty(message, key)
        return view


def _check_own_schema(errors: list[SchemaError], inspector: _Inspector) -> list[Finding]:
    """A finding for each error that the table has not explained already, in the table's words where it has some."""
    explained = {finding.path for finding in inspector.findings}
    findings = []
    for error in errors:
        if error.keyword == "additionalProperties" and error.path in inspector.unknown_keys:
            findings.append(inspector.unknown_keys[error.path])
        elif error.path not in explained:
            findings.append(_violation(error))
    return findings


def _violation(error: SchemaError) -> Finding:
    path = error.path
    if error.keyword == "additionalProperties":
        return keys.UNKNOWN_KEY.at(path, f"Your schema has no key {quote(path[-1])} here. Remove it.")
    if error.keyword == "required":
        return MISSING_FIELD.at(path, f"Your schema requires {quote(path[-1])}. Add it.")
    message = f"{subject_of(path)} must meet your schema's {quote(error.keyword)}: {quote(error.wanted)}."
    return SCHEMA_VIOLATION.at(path, message)
