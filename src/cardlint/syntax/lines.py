"""Lines and columns."""

import re
from collections.abc import Iterator

_BLOCK = 4096


class Lines:
    """Turns offsets into lines and columns, both counted from 1. CR, LF and CRLF each end a line.

    It remembers one position for each block of the text, so its size does not depend on the number of lines.
    """

    def __init__(self, text: str) -> None:
        if "\r" in text:
            text = text.replace("\r\n", " \n").replace("\r", "\n")
        self._text = text
        self._block_positions = [(1, 1)]
        for block in range(len(text) // _BLOCK):
            self._block_positions.append(self._count_from(block, (block + 1) * _BLOCK))

    def position(self, offset: int) -> tuple[int, int]:
        return self._count_from(min(offset, len(self._text)) // _BLOCK, offset)

    def _count_from(self, block: int, offset: int) -> tuple[int, int]:
        line, column = self._block_positions[block]
        start = block * _BLOCK
        last_break = self._text.rfind("\n", start, offset)
        if last_break < 0:
            return line, column + offset - start
        return line + self._text.count("\n", start, offset), offset - last_break


def lines_starting_with(mark: str, text: str) -> Iterator[int]:
    """The offset of each mark that has only spaces and tabs before it on its line.

    A pattern that starts with the mark is searched for many times faster than one that starts with a line break.
    """
    previous_end = 0
    for match in re.finditer(rf"{re.escape(mark)}[^\r\n]*+", text):
        before = text[previous_end : match.start()].rstrip(" \t")
        if not before or before.endswith(("\r", "\n")):
            yield match.start()
        previous_end = match.end()
