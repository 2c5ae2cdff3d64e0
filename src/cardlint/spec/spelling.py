"""Reads keys in any spelling as the keys that they stand for."""

from typing import NamedTuple

from cardlint.model.unknown import unknown_paths, with_members
from cardlint.model.values import Json, Object, Origins, Path, same
from cardlint.model.wording import fold
from cardlint.spec.strict import fits
from cardlint.spec.table import Table


class MisspeltKey(NamedTuple):
    """A known key that is not in camelCase."""

    path: Path
    key: str
    """The right spelling."""
    is_repeat: bool = False
    """The object has the same key in another spelling too."""
    repeats_value: bool = False
    """Both spellings are known to have the same value."""


class Respelt(NamedTuple):
    value: Json
    origins: Origins
    misspelt_keys: list[MisspeltKey]

    @property
    def slips(self) -> list[MisspeltKey]:
        return self.misspelt_keys


def respell(value: Json, kind: str, table: Table) -> Respelt:
    """A copy with every known key in camelCase. Free-form objects and the keys of maps are left as they are."""
    speller = _Speller(table)
    copy = speller.copy(value, kind, source=(), path=())
    return Respelt(value=copy, origins=speller.origins, misspelt_keys=speller.misspelt_keys)


class _Speller:
    """In each method, `source` is a value's path in the original, and `path` its path in the copy."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.origins = Origins()
        self.misspelt_keys: list[MisspeltKey] = []

    def copy(self, value: Json, kind: str, source: Path, path: Path) -> Json:
        if path and fits(value, kind, self.table):
            return value
        if isinstance(value, list) and kind.endswith("[]"):
            return [self.copy(item, kind[:-2], (*source, index), (*path, index)) for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        if kind.endswith("{}"):
            members = {key: self.copy(item, kind[:-2], (*source, key), (*path, key)) for key, item in value.items()}
            return with_members(value, members)
        if kind in self.table.unions:
            kind = self.table.member(kind, value) or kind
        if kind not in self.table.fields:
            return value
        return self._copy_message(value, kind, source, path)

    def _copy_message(self, value: Object, kind: str, source: Path, path: Path) -> Object:
        fields = self.table.fields[kind]
        members: Object = {}
        first_spellings: dict[str, str] = {}
        for written, member in value.items():
            key = written if written in fields else self.table.spellings[kind].get(fold(written), written)
            if key != written:
                other_spelling = key if key in value else first_spellings.get(key)
                if other_spelling is not None:
                    is_equal = _is_known_to_equal(member, value[other_spelling])
                    self.misspelt_keys.append(
                        MisspeltKey((*source, written), key, is_repeat=True, repeats_value=is_equal)
                    )
                    continue
                self.misspelt_keys.append(MisspeltKey((*source, written), key))
                first_spellings[key] = written
                self.origins.moves[(*path, key)] = (*source, written)
            if isinstance(member, (dict, list)) and key in fields:
                member = self.copy(member, fields[key], (*source, written), (*path, key))
            members[key] = member
        return with_members(value, members)


def _is_known_to_equal(left: Json, right: Json) -> bool:
    return not any(unknown_paths([left, right])) and same(left, right)
