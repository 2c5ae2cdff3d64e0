"""Values of the wrong type, and scalars that are not written as the protocol wants."""

from cardlint.model.findings import Edit, Finding, Rule
from cardlint.model.values import Json, Path
from cardlint.model.wording import closest, fold, listed, quote, type_name
from cardlint.spec.scalars import instant
from cardlint.spec.table import UNSPECIFIED

WRONG_TYPE = Rule(id="wrong-type", level="error", layer="schema", section="§4")
SCHEMA_VIOLATION = Rule(id="schema-violation", level="error", layer="schema", section="§4")
ENUM_NAME = Rule(id="enum-name", level="error", layer="spec", section="§5.5")
TIMESTAMP = Rule(id="timestamp", level="error", layer="spec", section="§5.6.1")

_TYPE_NAMES = {list: "an array", dict: "an object", bool: "true or false", int: "an integer", str: "a string"}


def subject_of(path: Path) -> str:
    """How a message names the value at a path."""
    if len(path) > 1 and isinstance(path[-1], int):
        return f"Each item of {quote(path[-2])}"
    return quote(path[-1]) if path else "This value"


def wrong_type(value: Json, wanted: type, path: Path) -> Finding:
    found = "an object" if isinstance(value, dict) else type_name(value)
    message = f"{subject_of(path)} must be {_TYPE_NAMES[wanted]}, not {found}."
    if wanted is bool and isinstance(value, str) and value.lower() in ("true", "false"):
        message += f" Write {value.lower()}, without quotes."
    elif wanted is str and isinstance(value, int | float):
        message += " Put it in quotes."
    elif wanted is list and value is not None:
        message += " Put its items between [ and ]."
    return WRONG_TYPE.at(path, message)


def wrong_scalar(value: Json, kind: str, path: Path) -> Finding:
    """For an integer, bytes or a timestamp that has the right JSON type and is not written as the protocol wants."""
    if kind == "integer":
        return WRONG_TYPE.at(path, f"{subject_of(path)} must be a whole number that fits in 32 bits.")
    if kind == "bytes":
        message = f"{subject_of(path)} is not base64. Encode it with A-Z, a-z, 0-9, + and /, on one line."
        return SCHEMA_VIOLATION.at(path, message)
    moment = instant(value)
    right = moment.isoformat().replace("+00:00", "Z") if moment else "YYYY-MM-DDThh:mm:ssZ"
    return TIMESTAMP.at(path, f'{quote(value)} is not a UTC timestamp with a Z. Write "{right}".')


def enum_choices(names: list[str]) -> list[str]:
    """The names of an enum that a user may write."""
    return [name for name in names if name not in UNSPECIFIED]


def meant_enum_name(value: Json, names: list[str], *, is_numbered: bool) -> str | None:
    """The name that a value is another spelling of. `is_numbered` says that a name's index is its proto number."""
    if isinstance(value, str):
        return next((name for name in enum_choices(names) if _core(name) == _core(value)), None)
    if is_numbered and type(value) is int and 0 < value < len(names):
        return names[value]
    return None


def wrong_enum_name(value: Json, names: list[str], path: Path, *, meant: str | None) -> Finding:
    if meant:
        message = f'{subject_of(path)} takes the name "{meant}", not {quote(value)}.'
        return ENUM_NAME.at(path, message, Edit("set", path, meant))
    choices = enum_choices(names)
    if isinstance(value, str) and (near := closest(_core(value), tuple(map(_core, choices)))):
        choices = [name for name in choices if _core(name) == near]
    return ENUM_NAME.at(path, f"{subject_of(path)} cannot be {quote(value)}. Write {listed(map(quote, choices))}.")


def _core(name: str) -> str:
    """What all the spellings of an enum's name have in common."""
    return fold(name).removeprefix("taskstate").removeprefix("role").replace("cancelled", "canceled")
