"""The choices that change how a report reads."""

from typing import NamedTuple


class Style(NamedTuple):
    """How a report for people should read. The formats for machines take no notice of it."""

    colour: bool = False
    verbose: bool = False
    """Show every finding by itself, and fold no repeats."""
    statistics: bool = False
    """Count the findings by rule."""
    offers_init: bool = False
    """The project has no config yet, so `cardlint init` may be the next step."""
