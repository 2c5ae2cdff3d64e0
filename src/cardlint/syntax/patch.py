"""Which lines of two texts differ, and the patch between them."""

import operator
import re
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from typing import Literal

Opcode = tuple[Literal["replace", "delete", "insert", "equal"], int, int, int, int]

_MOST_LINES = 3000  # difflib takes quadratic time: 0.1 s for this many lines with many small edits, 9 s for 30,000.


def line_changes(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Opcode]:
    """difflib's opcodes.

    If the part that differs is too long for difflib, it is compared line by line where both texts have as many lines,
    as after most fixes, and is otherwise replaced as one block.
    """
    head = _common_length(iter(old), iter(new))
    tail = _common_length(reversed(old[head:]), reversed(new[head:]))
    old_end, new_end = len(old) - tail, len(new) - tail
    changes: list[Opcode] = [("equal", 0, head, 0, head)] if head else []
    for action, old_from, old_to, new_from, new_to in _opcodes(old[head:old_end], new[head:new_end]):
        changes.append((action, head + old_from, head + old_to, head + new_from, head + new_to))
    if tail:
        changes.append(("equal", old_end, len(old), new_end, len(new)))
    return changes


def _opcodes(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Opcode]:
    if max(len(old), len(new)) <= _MOST_LINES:
        yield from SequenceMatcher(a=old, b=new).get_opcodes()
    elif len(old) != len(new):
        yield "replace", 0, len(old), 0, len(new)
    else:
        start = 0
        for is_equal, run in groupby(map(operator.eq, old, new)):
            end = start + len(list(run))
            yield "equal" if is_equal else "replace", start, end, start, end
            start = end


def _common_length(old: Iterator[Hashable], new: Iterator[Hashable]) -> int:
    return sum(1 for _ in takewhile(bool, map(operator.eq, old, new)))


class _CappedMatcher(SequenceMatcher[str]):
    """Lets difflib group the result of `line_changes` into hunks."""

    a: Sequence[str]
    b: Sequence[str]

    def get_opcodes(self) -> list[Opcode]:
        return line_changes(self.a, self.b)


def patch(old_name: str, old: str, new_name: str, new: str) -> str:
    """A unified diff that git can apply, or nothing if the texts are the same."""
    if old == new:
        return ""
    rows = [f"--- a/{old_name}\n", f"+++ b/{new_name}\n"]
    for row in _hunks(_lines(old), _lines(new)):
        rows.append(row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n")
    return "".join(rows)


def _lines(text: str) -> list[str]:
    """Lines as git counts them: only LF ends one."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    for group in _CappedMatcher(a=old, b=new).get_grouped_opcodes():
        _, old_start, _, new_start, _ = group[0]
        _, _, old_end, _, new_end = group[-1]
        yield f"@@ -{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start} @@\n"
        for action, old_from, old_to, new_from, new_to in group:
            if action == "equal":
                yield from (" " + line for line in old[old_from:old_to])
            else:
                yield from ("-" + line for line in old[old_from:old_to])
                yield from ("+" + line for line in new[new_from:new_to])
