"""The earlier names of spec/schema.py, until no package imports them."""

from cardlint.spec.schema import Schema as Bundle
from cardlint.spec.schema import SchemaError
from cardlint.spec.schema import own_schema as own_bundle

__all__ = ["Bundle", "SchemaError", "own_bundle"]
