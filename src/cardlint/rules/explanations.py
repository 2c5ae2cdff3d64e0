"""Reads the Markdown page that explains each rule.

A page has a title, a summary, and the sections "Why it matters", "Before" and "After". The last two hold fenced
blocks, each labelled with its language and its role, as in ```json card. The tests run them.
"""

import os
import re
from functools import cache
from typing import NamedTuple

from cardlint.model.values import UsageError
from cardlint.model.wording import did_you_mean, quote

_FOLDER = os.path.join(os.path.dirname(__file__), "pages")

ROLES = {
    "previous": "In the previous card",
    "previous-file": "The previous file",
    "card": "In the card",
    "file": "The file",
    "link": "The card is a link to",
    "fixture": "A fixture beside the card",
    "answer": "The running agent answers every call with",
    "config": "In .cardlint.toml",
    "options": "Options",
    "command": "Command",
}
"""What a block can be, with its caption. `card` and `previous` are members that are laid over a correct card."""


class Block(NamedTuple):
    language: str
    role: str
    text: str
    file_name: str = ""
    """A third word in the label names the file, where the name matters."""

    @property
    def caption(self) -> str:
        return f"{ROLES[self.role]} ({self.file_name})" if self.file_name else ROLES[self.role]


class Explanation(NamedTuple):
    summary: str
    reason: str
    before: list[Block]
    after: list[Block]


@cache
def rule_ids() -> list[str]:
    """The id of every rule. Listing the pages is much quicker than importing the rules."""
    return sorted(name.removesuffix(".md") for name in os.listdir(_FOLDER) if name.endswith(".md"))


def require_rule_id(rule_id: str) -> None:
    if rule_id not in rule_ids():
        advice = did_you_mean(rule_id, rule_ids()) or " `cardlint rules` lists them."
        raise UsageError(f"There is no rule {quote(rule_id)}.{advice}")


@cache
def explanation(rule_id: str) -> Explanation:
    with open(os.path.join(_FOLDER, f"{rule_id}.md"), encoding="utf-8") as file:
        _, summary, reason, before, after = re.split(r"(?m)^(?:# .*|## (?:Why it matters|Before|After))\n", file.read())
    return Explanation(
        summary=" ".join(summary.split()), reason=reason.strip(), before=_blocks(before), after=_blocks(after)
    )


def _blocks(section: str) -> list[Block]:
    return [
        Block(language=language, role=role, text=text, file_name=file_name)
        for language, role, file_name, text in re.findall(r"(?ms)^```(\w+) ([\w-]+) ?(\S*)\n(.*?)^```", section)
    ]
