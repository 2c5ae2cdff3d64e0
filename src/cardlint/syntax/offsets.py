"""Maps offsets in a text that was taken out of another back to the text that it came from."""

from array import array
from bisect import bisect_right
from collections.abc import Callable

from cardlint.model.document import Span

OffsetMap = Callable[[int], int]


class Pieces:
    """An OffsetMap for a text that is made of pieces, each of which comes from one place in the source."""

    def __init__(self) -> None:
        self._own_starts = array("q")
        self._source_starts = array("q")

    def add(self, *, own_start: int, source_start: int) -> None:
        self._own_starts.append(own_start)
        self._source_starts.append(source_start)

    def __call__(self, offset: int) -> int:
        index = bisect_right(self._own_starts, offset) - 1
        in_source = self._source_starts[index] + offset - self._own_starts[index]
        if index + 1 == len(self._source_starts):
            return in_source
        # A piece may be longer than its source, as a variable's value is longer than its name.
        return min(in_source, self._source_starts[index + 1])


def shifted(span: Span, to_source: OffsetMap) -> Span:
    return Span(
        start=to_source(span.start),
        end=to_source(span.end),
        value_start=to_source(span.value_start),
        value_end=to_source(span.value_end),
        exact=span.exact,
    )
