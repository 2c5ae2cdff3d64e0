"""Rules, and what they find."""

from collections.abc import Callable
from typing import Literal, NamedTuple, get_args

from cardlint.model.values import Json, Path

Level = Literal["error", "warning", "note"]
Layer = Literal["parse", "schema", "spec", "capability", "traffic", "diff"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
LAYERS: tuple[Layer, ...] = get_args(Layer)


class Edit(NamedTuple):
    """One step of a fix. `value` is the new value for "set", and the new key for "rename"."""

    action: Literal["set", "rename", "remove"]
    path: Path
    value: Json = None


class Example(NamedTuple):
    """The input of one run, which the tests make and the rule reference shows.

    `card` and `old` (its previous version) are JSON members laid over a correct card; `text` is a whole card
    file instead. `fixture` is a file beside the card, `config` is .cardlint.toml, and `options` go to `check`.
    """

    card: str = ""
    fixture: str = ""
    text: str = ""
    old: str = ""
    config: str = ""
    options: str = ""


class Rule(NamedTuple):
    """`section` is that of the A2A specification, or another standard, or "advice" where the rule is ours."""

    id: str
    level: Level
    layer: Layer
    section: str
    summary: str
    failing: Example
    passing: Example

    def at(self, path: Path, message: str, *fix: Edit) -> "Finding":
        return Finding(self, path, message, fix)


class Finding(NamedTuple):
    """`offset` places a finding that no path can: one in text that does not parse."""

    rule: Rule
    path: Path
    message: str
    fix: tuple[Edit, ...] = ()
    offset: int | None = None

    def moved(self, resolve: Callable[[Path], Path]) -> "Finding":
        """The same finding, in the paths of the document that a view was made from."""
        fix = tuple(edit._replace(path=resolve(edit.path)) for edit in self.fix)
        return Finding(self.rule, resolve(self.path), self.message, fix, self.offset)
