"""Which lines of two texts are the same, and the patch between them."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import chain

_SHORT = 500  # Lines that difflib can take as they are.


class LineMatcher(SequenceMatcher[Hashable]):
    """difflib scans all that is left for each block that it finds, so many small edits take quadratic time.

    This halves a long range first, at a line that each text has exactly once.
    """

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, old, new, autojunk=len(new) > _SHORT)
        before, after = Counter(old), Counter(new)
        places = {line: index for index, line in enumerate(new) if before[line] == after[line] == 1}
        self._twins = [places.get(line, -1) for line in old]
        self._new_length = len(new)

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        ahi, bhi = len(self._twins) if ahi is None else ahi, self._new_length if bhi is None else bhi
        middle = (alo + ahi) // 2
        for index in chain(range(middle, ahi), range(middle, alo, -1)) if ahi - alo > _SHORT else ():
            if blo <= (twin := self._twins[index]) < bhi:
                # The best block near that line will do.
                reach = min(index - alo, twin - blo, 20), min(ahi - index, bhi - twin, 20)
                return super().find_longest_match(index - reach[0], index + reach[1], twin - reach[0], twin + reach[1])
        return super().find_longest_match(alo, ahi, blo, bhi)


def patch(old_name: str, old: str, new_name: str, new: str) -> str:
    """A unified diff, or nothing if the texts are the same."""
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    rows = (row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in _hunks(before, after))
    return "".join([f"--- a/{old_name}\n+++ b/{new_name}\n", *rows]) if old != new else ""


def _hunks(before: list[str], after: list[str]) -> Iterator[str]:
    for group in LineMatcher(before, after).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start} @@\n"
        for action, start, end, first, last in group:
            yield from ((" " if action == "equal" else "-") + line for line in before[start:end])
            yield from ("+" + line for line in after[first:last] if action != "equal")
