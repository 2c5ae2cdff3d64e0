"""Reads keys in any spelling as the keys that they stand for."""

from typing import NamedTuple

from cardlint.model.unknown import unknown_paths, with_members
from cardlint.model.values import Json, Object, Origins, Path, same
from cardlint.model.wording import fold
from cardlint.spec.strict import fits, keys_that_do_not_fit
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
        if isinstance(value, list) and kind.endswith("[]"):
            return [self._copy_item(item, kind[:-2], source, path, step=index) for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return value
        if kind.endswith("{}"):
            members = {key: self._copy_item(item, kind[:-2], source, path, step=key) for key, item in value.items()}
            return with_members(value, members)
        if kind in self.table.unions:
            kind = self.table.member(kind, value) or kind
        if kind not in self.table.fields:
            return value
        return self._copy_message(value, kind, source, path)

    def _copy_item(self, item: Json, kind: str, source: Path, path: Path, *, step: str | int) -> Json:
        if fits(item, kind, self.table):
            return item
        return self.copy(item, kind, (*source, step), (*path, step))

    def _copy_message(self, value: Object, kind: str, source: Path, path: Path) -> Object:
        fields = self.table.fields[kind]
        members = dict(value)
        spellings: dict[str, str] = {}  # For each key that the object has only misspelt: how it is written.
        for written in keys_that_do_not_fit(value, kind, self.table):
            key = written if written in fields else self.table.spellings[kind].get(fold(written))
            if key is None:
                continue
            if key != written:
                other_spelling = key if key in value else spellings.get(key)
                if other_spelling is not None:
                    is_equal = _is_known_to_equal(members.pop(written), value[other_spelling])
                    repeat = MisspeltKey((*source, written), key, is_repeat=True, repeats_value=is_equal)
                    self.misspelt_keys.append(repeat)
                    continue
                spellings[key] = written
                self.misspelt_keys.append(MisspeltKey((*source, written), key))
                self.origins.moves[(*path, key)] = (*source, written)
            members[written] = self.copy(value[written], fields[key], (*source, written), (*path, key))
        if spellings:
            right_keys = {written: key for key, written in spellings.items()}
            members = {right_keys.get(written, written): member for written, member in members.items()}
        return with_members(value, members)


def _is_known_to_equal(left: Json, right: Json) -> bool:
    return not any(unknown_paths([left, right])) and same(left, right)
