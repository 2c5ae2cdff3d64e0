"""The earlier names of spec/schema.py and spec/strict.py, until no package imports them."""

from cardlint.model.values import Json
from cardlint.spec.schema import Schema as Bundle
from cardlint.spec.schema import SchemaError
from cardlint.spec.schema import own_schema as own_bundle
from cardlint.spec.schema import pinned_schema as pinned
from cardlint.spec.strict import fits_strict_schema

__all__ = ["Bundle", "SchemaError", "own_bundle", "pinned", "strict"]


class strict:
    def passes(self, value: Json, definition: str) -> bool:
        return fits_strict_schema(value, definition)
