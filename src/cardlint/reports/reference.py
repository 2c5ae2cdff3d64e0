"""The rules and the kinds of change, explained: for `cardlint rules` and for docs/rules.md."""

import textwrap
from collections.abc import Iterable, Iterator

from cardlint.diff.kinds import Kind
from cardlint.model.findings import Rule
from cardlint.rules.explanations import explanation

_WIDTH = 100


def listing(rules: Iterable[Rule]) -> Iterator[str]:
    for rule in rules:
        first_sentence = explanation(rule.id).summary.partition(". ")[0].rstrip(".")
        yield f"{rule.id:<28}{rule.level:<9}{rule.layer:<12}{first_sentence}.\n"


def rule_as_text(rule: Rule) -> Iterator[str]:
    page = explanation(rule.id)
    yield f"{rule.id} ({rule.level}, {rule.layer} layer, {rule.section})\n"
    for paragraph in (page.summary, *page.reason.split("\n\n")):
        yield f"\n{textwrap.fill(paragraph, _WIDTH)}\n"
    for title, blocks in (("Before", page.before), ("After", page.after)):
        yield f"\n{title}\n"
        for block in blocks:
            yield f"  {block.caption}:\n{textwrap.indent(block.text, '    ')}"


def rule_as_markdown(rule: Rule) -> Iterator[str]:
    page = explanation(rule.id)
    yield f"\n### {rule.id}\n\n{rule.level.title()}, {rule.section}. {page.summary}\n\n{page.reason}\n"
    for title, blocks in (("Before", page.before), ("After", page.after)):
        for index, block in enumerate(blocks):
            caption = f"**{title}.** {block.caption}" if index == 0 else block.caption
            yield f"\n{caption}:\n\n```{block.language}\n{block.text}```\n"


def kind_of_change(name: str, kind: Kind) -> Iterator[str]:
    yield f"{name} ({kind.impact} change, diff layer)\n\n{kind.summary}\n"
    if kind.impact == "breaking":
        yield "\nAccept it by raising the agent's major version, or with the [[accept]] entry that the error gives.\n"
