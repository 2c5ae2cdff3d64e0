"""The rules, explained: for `cardlint rules` and for docs/rules.md."""

from collections.abc import Iterable, Iterator

from cardlint.diff.change import Kind
from cardlint.model.findings import Example, Rule

_PARTS = {
    "old": "previous card",
    "card": "card",
    "text": "card file",
    "fixture": "fixture",
    "config": "config",
    "options": "options",
}


def listing(rules: Iterable[Rule]) -> Iterator[str]:
    for rule in rules:
        yield f"{rule.id:<26}{rule.level:<9}{rule.layer:<12}{rule.summary.partition('. ')[0].rstrip('.')}.\n"


def example_lines(example: Example) -> list[str]:
    return [
        f"{label}: {getattr(example, key).replace(chr(10), '; ')}"
        for key, label in _PARTS.items()
        if getattr(example, key)
    ]


def explanation(rule: Rule) -> Iterator[str]:
    yield f"{rule.id} ({rule.level}, {rule.layer} layer, {rule.section})\n\n{rule.summary}\n"
    for title, example in (("Fails", rule.failing), ("Passes", rule.passing)):
        yield f"\n{title}:\n" + "".join(f"  {line}\n" for line in example_lines(example))


def kind_of_change(name: str, kind: Kind) -> Iterator[str]:
    yield f"{name} ({kind.impact} change, diff layer)\n\n{kind.summary}\n"
    if kind.impact == "breaking":
        yield "\nAccept it by raising the agent's major version, or with the [[accept]] entry that the error gives.\n"
