"""How much of a large file may stay in memory as parsed values, so that it need not be parsed again."""

import sys

from cardlint.syntax.limits import SizeBudget

_MOST_TIMES_THE_SIZE = 4
"""A run may take eight times a file's size. The rest is for its bytes, and for reporting its findings."""
_BYTES_PER_OBJECT = 100  # The average for parsed JSON, with its strings.
_BYTES_PER_ITEM = 600  # What the rules remember of each call, such as its task and its interface.
_MEASUREMENTS = 100


class Allowance:
    """Counts the objects that the interpreter holds, since the shape of the values decides how much room they take.

    The count decides only how fast a file is checked, and never what is found.
    """

    def __init__(self, text: str, *, item_count: int, budget: SizeBudget | None = None) -> None:
        """`budget` counts what the items unpack to while they are read."""
        self._size = len(text)
        self._budget = budget
        self._room = _MOST_TIMES_THE_SIZE * len(text) - sys.getsizeof(text) - _BYTES_PER_ITEM * item_count
        self._objects_before = sys.getallocatedblocks()
        self._step = item_count // _MEASUREMENTS + 1  # Counting takes longer than reading an item.
        self._is_spent = False

    def has_room_for(self, index: int) -> bool:
        """Whether to keep the item that has just been read. Once the answer is no, it stays so."""
        if not self._is_spent and index % self._step == 0:
            objects = sys.getallocatedblocks() - self._objects_before
            unpacked = self._budget.used - self._size if self._budget else 0
            self._is_spent = objects * _BYTES_PER_OBJECT + unpacked > self._room
        return not self._is_spent
