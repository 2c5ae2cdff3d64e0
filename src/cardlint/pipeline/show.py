"""Each card as cardlint reads it, so that people can see what is guarded and what was not read."""

from collections.abc import Sequence
from typing import NamedTuple

from cardlint.config.settings import Settings
from cardlint.model.document import ReadOptions
from cardlint.model.masking import hiding, masked
from cardlint.model.values import Json
from cardlint.pipeline.analyse import Analyser, Analysis
from cardlint.pipeline.collect import collect, read_given
from cardlint.pipeline.locate import Locator, safe_pointer
from cardlint.pipeline.request import Request
from cardlint.pipeline.run import NOTHING_PROTECTED


class ShownCard(NamedTuple):
    target: str
    anchor: str
    line: int
    card: Json
    """With each unknown value as a `${…}` string, and secrets masked."""
    unknown: Sequence[str]


class Survey(NamedTuple):
    cards: list[ShownCard]
    notices: list[str]
    """A sentence for each file whose card could not be read."""
    loaded: list[str]
    """The places in code that get a card from somewhere else. Most are clients, which have nothing to guard."""


def survey(settings: Settings, request: Request) -> Survey:
    options = ReadOptions(variables=settings.reading.variables)
    entries = [entry for given in request.given for entry in read_given(given, options) if entry.is_card]
    notices = []
    loaded = []
    imports_a2a = False
    for file in collect(request.tree, request.files, settings.reading):
        entries += file.cards
        imports_a2a = imports_a2a or file.reading.imports_a2a
        if file.reading.problem:
            notices.append(f"{file.name}: {file.reading.problem}")
        loaded += [f"{file.name}#{anchor}" for anchor in file.reading.unreadable_anchors]
    analyser = Analyser(request.tree, settings)
    cards = []
    for analysis in map(analyser.analyse, entries):
        if analysis.card:
            cards.append(_shown(analysis))
        else:
            notices.append(f"{analysis.entry.document.name}: {analysis.findings[0].message}")
    if imports_a2a and not cards:
        notices.append(NOTHING_PROTECTED)
    return Survey(cards=cards, notices=notices, loaded=loaded)


def _shown(analysis: Analysis) -> ShownCard:
    document = analysis.entry.document
    with hiding(analysis.secrets):
        return ShownCard(
            target=document.name,
            anchor=document.anchor,
            line=Locator(document, analysis.findings).line(()),
            card=masked(document.value),
            unknown=[safe_pointer(path) for path in document.unknown],
        )
