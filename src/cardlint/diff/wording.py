"""Changes to text that is written for people: descriptions, examples, a skill's name, links."""

from collections.abc import Iterator

from cardlint.diff.change import Change
from cardlint.diff.fields import Field, differs
from cardlint.model.unknown import Unknown
from cardlint.model.values import Json
from cardlint.model.wording import quote

_LONGEST_QUOTE = 60


def check_wording(field: Field, *, subject: str = "", owner: str) -> Iterator[Change]:
    """`subject` is the id of the skill or extension that has the text, and `owner` is what a message calls it."""
    old, new = _in_any_order(field.old), _in_any_order(field.new)
    if differs(old, new):
        key = field.new_path[-1]
        yield Change(
            kind="wording-changed",
            subject=f"{subject}/{key}".lstrip("/"),
            message=f'"{key}" of {owner} {from_and_to(old, new, limit=_LONGEST_QUOTE)}.',
            path=field.new_path,
            old_path=field.old_path,
            old=old,
            new=new,
        )


def from_and_to(old: Json, new: Json, *, limit: int = 100) -> str:
    """The end of a sentence about a value that may have been absent, or may be absent now."""
    if old is None or (isinstance(old, str) and not old):
        return f"is now {quote(new, limit)}"
    if new is None or (isinstance(new, str) and not new):
        return f"was {quote(old, limit)}, and is removed"
    return f"changes from {quote(old, limit)} to {quote(new, limit)}"


def _in_any_order(value: Json) -> Json:
    """A list sorted and without repeats. An empty value is the same as none."""
    if isinstance(value, Unknown):
        return value
    if isinstance(value, list):
        by_text = {item.written if isinstance(item, Unknown) else item: item for item in value}
        return [by_text[text] for text in sorted(by_text)] or None
    return value or None
