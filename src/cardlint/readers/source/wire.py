"""An object of a program, as the JSON that would be served."""

import copy
from typing import Literal

from cardlint.model.unknown import OpenObject, Unknown, filled, with_placeholders
from cardlint.model.values import MISSING, Json, Object, Path
from cardlint.model.wording import fold
from cardlint.readers.source.library import CARD, SdkLibrary
from cardlint.readers.source.positions import Place
from cardlint.readers.source.wrappers import Wrappers
from cardlint.spec.table import CURRENT, OLD, any_card_table, table
from cardlint.syntax.code import tree
from cardlint.syntax.code.evaluate import Evaluator
from cardlint.syntax.code.limits import Budget, UnreadableSource
from cardlint.syntax.code.values import Field, ListValue, ObjectValue, Scalar, Unread, Value, known_text, size

Style = Literal["sdk", "literal", "struct"]
"""How a card is written: with the SDK's types, as a plain literal that is served as it is, or as another Go struct."""

MAX_DEPTH = 60
MAX_SIZE = 100_000
"""For all the cards of a file, since a few lines of constants can double a value many times."""
TOO_LARGE = "builds cards that are too large or too deeply nested"


class Serializer:
    """Turns one card into JSON, and notes where each path is written."""

    def __init__(
        self, evaluator: Evaluator, library: SdkLibrary, budget: Budget, *, style: Style, is_old: bool, uses_sdk: bool
    ) -> None:
        self.places: dict[Path, Place] = {}
        self.supplied: list[Path] = []
        """The paths whose values the SDK chose."""
        self._evaluator = evaluator
        self._library = library
        self._budget = budget
        self._style = style
        self._sdk = library.package.old if is_old else library.package.current
        self._omits_empty = self._sdk.omits_empty and uses_sdk
        self._table = table(OLD if is_old else CURRENT)
        self._wrappers = Wrappers(library, self._table, is_typed=style == "sdk")

    def card(self, value: ObjectValue) -> Json:
        self.places[()] = Place(value.place, value.place)
        self.supplied += [(key,) for key in self._sdk.compatibility_fields if key in value.fields]
        return self._json(value, CARD, ())

    def _json(self, value: Value, kind: str, path: Path) -> Json:
        """`kind` is the type that the protocol gives this path, as spec.table writes it."""
        self._budget.spend(size(value))
        if len(path) > MAX_DEPTH:
            raise UnreadableSource(TOO_LARGE)
        value, kind = self._wrappers.normalised(value, kind)
        if isinstance(value, Scalar):
            is_address = isinstance(value.value, str) and str(path[-1]).lower().endswith("url")
            text = with_placeholders(value.value) if is_address else value.value
            return filled(text, self._evaluator.variables) if isinstance(text, Unknown) else text
        if isinstance(value, Unread):
            return value.unknown
        if isinstance(value, ListValue):
            return self._list(value, kind.removesuffix("[]") if kind.endswith("[]") else "any", path)
        if self._is_unreadable_type(value, kind):
            return self._evaluator.containers.unread(value.place).unknown
        if kind in self._table.fields:
            return self._message(value, kind, path)
        return self._map(value, kind.removesuffix("{}") if kind.endswith("{}") else "any", path)

    def _is_unreadable_type(self, value: ObjectValue, kind: str) -> bool:
        """Whether an object is of a type whose JSON we do not know."""
        is_sdk_type = bool(self._library.name(value.type))
        if value.arguments:
            return not is_sdk_type or len(value.arguments) > len(self._sdk.positional.get(kind, ()))
        if self._style == "sdk" and kind == "SecurityScheme" and kind not in self._table.fields:
            return True  # A scheme for 0.3 whose type could not be told.
        if not value.type:
            return False
        if kind in self._table.fields:
            return is_sdk_type != (self._style == "sdk")
        return not (is_sdk_type and kind.endswith("{}"))

    def _list(self, value: ListValue, item_kind: str, path: Path) -> list[Json]:
        items = []
        for index, item in enumerate(value.items):
            self.places[(*path, index)] = Place(item.place, item.place)
            served = self._json(item, item_kind, (*path, index))
            items.append(None if served is MISSING else served)
        return items

    def _member(self, field: Field, kind: str, path: Path) -> Json:
        self.places[path] = Place(field.key, field.value.place)
        return self._json(field.value, kind, path)

    def _map(self, value: ObjectValue, member_kind: str, path: Path) -> Json:
        members: Object = {}
        rest = value.rest
        for written, field in value.fields.items():
            key: str | None = written
            if isinstance(field.key, tree.FieldName):
                key = known_text(self._evaluator.evaluate(field.key.variable))
            if key is None:
                rest = written
            elif (served := self._member(field, member_kind, (*path, key))) is not MISSING:
                members[key] = served
        return members if rest is None else OpenObject(members, rest=rest)

    def _message(self, value: ObjectValue, message: str, path: Path) -> Json:
        members: Object = {}
        kinds = self._table.fields[message]
        positional = zip(self._sdk.positional.get(message, ()), value.arguments, strict=False)
        fields = {key: Field(argument.place, argument) for key, argument in positional}
        for written, field in value.fields.items():
            if (key := self._wire_name(written, value, message, field)) is not None:
                fields[key] = field
        for key, field in fields.items():
            served = self._member(field, kinds.get(key, "any"), (*path, key))
            if not self._is_left_out(served, value, message, key):
                members[key] = served
        if self._style == "struct" and value.type:
            return OpenObject(members, rest=value.type.rpartition(".")[2])
        if self._style == "sdk":
            self._add_defaults(members, value, message, path)
        return members if value.rest is None else OpenObject(members, rest=value.rest)

    def _wire_name(self, written: str, owner: ObjectValue, message: str, field: Field) -> str | None:
        """The key under which a field is served. None when it is not served, or when we cannot tell."""
        if self._style == "literal" or (self._style == "struct" and not owner.type):
            return written
        tag = self._evaluator.program.json_keys.get(owner.type, {}).get(written, "").partition(",")[0]
        if tag:
            return None if tag == "-" else tag
        renames = {fold(name): key for name, key in self._sdk.renames.items()}
        key = renames.get(fold(written)) or self._table.spellings[message].get(fold(written))
        if key is not None or self._sdk.drops_unknown_fields:
            return key
        if self._style == "struct":
            return any_card_table().spellings.get(message, {}).get(fold(written))
        if isinstance(field.value, Unread) and field.key.start == owner.place.start:
            return None  # Other code sets it, perhaps through a method that is no field.
        return any_card_table().spellings.get(message, {}).get(fold(written), written)

    def _is_left_out(self, served: Json, owner: ObjectValue, message: str, key: str) -> bool:
        if served is MISSING or served is None:
            return served is MISSING or self._style == "sdk" or bool(owner.type)
        if isinstance(served, Unknown | OpenObject) or served or not self._omits_empty:
            return False
        kind = self._table.fields[message].get(key, "any")
        has_presence = (
            kind in self._table.fields or kind in ("object", "any") or key in self._table.optional.get(message, ())
        )
        return not has_presence

    def _add_defaults(self, members: Object, value: ObjectValue, message: str, path: Path) -> None:
        defaults = self._sdk.defaults.get(message, {}) | self._library.constructor(value.type).defaults
        if value.rest is not None:
            # Other code may fill in a blank, and a spread may also replace a default.
            has_spread = any(entry.is_spread for entry in tree.entries_of(value.place))
            defaults = {} if has_spread else {key: default for key, default in defaults.items() if default}
        for key, default in defaults.items():
            if key not in members:
                members[key] = copy.deepcopy(default)
                # A blank stands where the author left something out. Any other default is the SDK's choice.
                if default:
                    self.supplied.append((*path, key))
