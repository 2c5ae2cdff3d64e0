"""Lines and columns."""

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
