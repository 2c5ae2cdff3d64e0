"""Says which fields an unknown value kept from being compared, so that they do not pass in silence."""

from collections.abc import Iterable, Iterator

from cardlint.diff.checks import Uncompared
from cardlint.diff.comparison import Comparison
from cardlint.diff.fields import Field, items
from cardlint.model.findings import Finding
from cardlint.model.unknown import OpenObject, Unknown, member
from cardlint.model.values import Json, Path, existing_part
from cardlint.model.wording import some
from cardlint.rules.policy import NOT_COMPARED

_GUARDED_AREAS = ("skills", "supportedInterfaces", "url", "capabilities", "securitySchemes", "securityRequirements")
_WORDING = ("name", "description", "examples")
_FILL_IT = "give its variable a value under [vars] in the config"
_CALLERS_ADVICE = "Ask the agent's owner what the value is."


def findings_for(
    uncompared: Iterable[Uncompared], comparison: Comparison, *, is_caller: bool = False
) -> Iterator[Finding]:
    """One finding for each place in the new file, since one unknown object hides all the fields in it."""
    by_place: dict[Path, list[Field]] = {}
    for (field,) in uncompared:
        place = comparison.new.source_path(existing_part(comparison.root.new, field.new_path))
        by_place.setdefault(place, []).append(field)
    for place, fields in by_place.items():
        hidden = [field for field in fields if _is_newly_hidden(field.old, field.new)]
        if guarded := [field for field in hidden if _is_guarded(field.new_path)]:
            names = _names(guarded, comparison)
            problem = f"Part or all of {names} can no longer be read, so a break there would not be seen."
            advice = _CALLERS_ADVICE if is_caller else f"Write the value in this file, or {_FILL_IT}."
            yield NOT_COMPARED.at(place, f"{problem} {advice}", level="warning")
        else:
            names = _names(fields, comparison)
            problem = f"The change to {names} involves a value that cannot be read, so it was not compared."
            advice = _CALLERS_ADVICE if is_caller else f"Check it yourself, or {_FILL_IT}."
            yield NOT_COMPARED.at(place, f"{problem} {advice}")


def _names(fields: list[Field], comparison: Comparison) -> str:
    """The keys as the file has them, which in a 0.x card are not those of its view."""
    return some(dict.fromkeys(comparison.new.source_path(field.new_path)[-1] for field in fields))


def _is_guarded(path: Path) -> bool:
    return path[0] in _GUARDED_AREAS and (path[0] == "securitySchemes" or path[-1] not in _WORDING)


def _is_newly_hidden(old: Json, new: Json) -> bool:
    """Whether something that could be read before cannot be now."""
    if isinstance(old, list) or isinstance(new, list):
        return _has_newly_hidden_items([item.value for item in items(old, ())], [item.value for item in items(new, ())])
    if isinstance(old, Unknown):
        return False
    if isinstance(new, Unknown) or (isinstance(new, OpenObject) and not isinstance(old, OpenObject)):
        return True
    return isinstance(new, dict) and any(_is_newly_hidden(member(old, key), child) for key, child in new.items())


def _has_newly_hidden_items(old: list[Json], new: list[Json]) -> bool:
    old_known = [item for item in old if not isinstance(item, Unknown)]
    new_known = [item for item in new if not isinstance(item, Unknown)]
    if len(new_known) < len(new) and (len(old_known) == len(old) or len(new_known) < len(old_known)):
        return True
    return any(map(_is_newly_hidden, old_known, new_known))
