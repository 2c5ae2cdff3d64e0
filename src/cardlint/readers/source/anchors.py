"""The names that tell the cards of one file apart."""

import re
from collections import Counter

from cardlint.readers.source import recognise
from cardlint.readers.source.find import Candidate
from cardlint.syntax.code.tree import Site
from cardlint.syntax.code.values import known_text


def short_anchor(site: Site) -> str:
    """The variable that holds a card, or else the function that it stands in."""
    names = [name for name in site.names if name not in ("builder", "_")]
    return names[-1] if names else "card"


def anchors(cards: list[Candidate]) -> list[str]:
    """A name for each card that is unique in its file.

    It is the card's variable or function. Cards that share one get what stands around it, then their own names, and
    last a number.
    """
    chosen = [short_anchor(card.site) for card in cards]
    qualified = [".".join(card.site.names) or "card" for card in cards]
    named = [f"{anchor}[{_card_name(card)}]" for anchor, card in zip(qualified, cards, strict=True)]
    for longer in (qualified, named):
        counts = Counter(chosen)
        chosen = [anchor if counts[anchor] == 1 else longer[index] for index, anchor in enumerate(chosen)]
    seen: Counter[str] = Counter()
    for index, anchor in enumerate(chosen):
        seen[anchor] += 1
        chosen[index] = anchor.removesuffix("[]") + (f"#{seen[anchor]}" if seen[anchor] > 1 else "")
    return chosen


def _card_name(card: Candidate) -> str:
    name = known_text(recognise.members(card.value).get("name")) or ""
    return " ".join(re.findall(r"\w+", name))[:40]
