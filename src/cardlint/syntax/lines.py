"""Lines and columns."""

import re
from collections.abc import Iterator
from functools import cache

_BLOCK = 4096

REST_OF_LINE = r"[^\r\n]*+"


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


def line_pattern(pattern: str, text: str) -> re.Pattern[str]:
    """Compiles a pattern that has REST_OF_LINE in it, for one text.

    Looking for one character is several times faster than looking for either of two. One is enough when all the
    text's lines end in the same way.
    """
    if "\r" not in text:
        return _compile_with(pattern, rest_of_line=r"[^\n]*+")
    if text.count("\r\n") == text.count("\n"):
        return _compile_with(pattern, rest_of_line=r"[^\r]*+")
    return _compile_with(pattern, rest_of_line=REST_OF_LINE)


@cache
def _compile_with(pattern: str, *, rest_of_line: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(REST_OF_LINE, rest_of_line))


def lines_starting_with(mark: str, text: str) -> Iterator[int]:
    """The offset of each mark that has only spaces and tabs before it on its line.

    A pattern that starts with the mark is searched for many times faster than one that starts with a line break.
    """
    for match in re.finditer(re.escape(mark) + REST_OF_LINE, text):
        line_start = match.start()
        while line_start and text[line_start - 1] in " \t":
            line_start -= 1
        if line_start == 0 or text[line_start - 1] in "\r\n":
            yield match.start()
