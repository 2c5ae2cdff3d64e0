"""Rules, and what they find."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from cardlint.model.values import Json, Path

Level = Literal["error", "warning", "note"]
Layer = Literal["parse", "schema", "spec", "capability", "traffic", "diff"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")
LAYERS: tuple[Layer, ...] = ("parse", "schema", "spec", "capability", "traffic", "diff")


class Edit(NamedTuple):
    """One step of a fix. `value` is the new value for "set", and the new key for "rename"."""

    action: Literal["set", "rename", "remove"]
    path: Path
    value: Json = None


class Rule(NamedTuple):
    """One kind of problem that a user may want to silence. Its explanation is the page rules/pages/<id>.md."""

    id: str
    level: Level
    layer: Layer
    section: str
    """A section of the A2A specification, another standard, or "advice" where the rule is our own."""

    def at(self, path: Path, message: str, *fix: Edit, level: Level | None = None) -> "Finding":
        return Finding(rule=self, path=path, message=message, fix=fix, own_level=level)


class Finding(NamedTuple):
    """What a check says about one place in a document, before the config and positions are applied."""

    rule: Rule
    path: Path
    message: str
    fix: tuple[Edit, ...] = ()
    offset: int | None = None
    """Places a finding that no path can: one in text that does not parse."""
    own_level: Level | None = None
    """Set where this case is more or less serious than its rule. The config's level for the rule still wins."""
    related: tuple[tuple[Path, str], ...] = ()
    """Other places in the document that explain the finding, each with a label."""
    secret: str = ""
    """The secret that was found, or several, one a line. The pipeline hides this text wherever else it appears."""

    @property
    def level(self) -> Level:
        return self.own_level or self.rule.level

    def moved(self, resolve: Callable[[Path], Path]) -> "Finding":
        """The same finding, in the paths of the document that a view was made from."""
        return self._replace(
            path=resolve(self.path),
            fix=tuple(edit._replace(path=resolve(edit.path)) for edit in self.fix),
            related=tuple((resolve(path), label) for path, label in self.related),
        )
