"""Reads keys in any spelling as the keys that they stand for."""

from typing import NamedTuple

from cardlint.model.values import Json, Origins, Path, same
from cardlint.model.wording import fold
from cardlint.spec.bundle import strict
from cardlint.spec.table import Table


class Slip(NamedTuple):
    """A misspelt key. When the right key is there too, `twin_agrees` says whether their values are equal."""

    path: Path
    key: str
    twin_agrees: bool | None


class Respelt(NamedTuple):
    value: Json
    origins: Origins
    slips: list[Slip]


def respell(value: Json, kind: str, table: Table) -> Respelt:
    """A copy with every known key in camelCase. Free-form objects and the keys of maps are left as they are."""
    origins = Origins()
    slips: list[Slip] = []

    def visit(value: Json, kind: str, source: Path, path: Path) -> Json:
        if isinstance(value, list) and kind.endswith("[]"):
            return [visit(item, kind[:-2], (*source, i), (*path, i)) for i, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        if kind.endswith("{}"):
            return {key: visit(item, kind[:-2], (*source, key), (*path, key)) for key, item in value.items()}
        if kind in table.unions:
            kind = table.member(kind, value) or kind
        if kind not in table.fields or (path and not table.is_old and strict().passes(value, kind)):
            return value
        fields, copy = table.fields[kind], {}
        first: dict[str, str] = {}
        for key, item in value.items():
            right: str = key if key in fields else table.spellings[kind].get(fold(key)) or key
            if right != key:
                twin = right if right in value else first.get(right)
                slips.append(Slip((*source, key), right, None if twin is None else same(item, value[twin])))
                if twin is not None:
                    continue
                first[right] = key
                origins.moves[(*path, right)] = (*source, key)
            nested = right in fields and isinstance(item, (dict, list))
            copy[right] = visit(item, fields[right], (*source, key), (*path, right)) if nested else item
        return copy

    return Respelt(visit(value, kind, (), ()), origins, slips)
