"""The limits on what a file may unpack or expand to."""

from cardlint.model.document import ReadError
from cardlint.model.values import MAX_BYTES, MAX_DEPTH

MAX_DIGITS = 308  # The most that a double holds, and protobuf reads every JSON number as one.
MOST_STREAM_ERRORS = 1000  # A text that is no stream at all has an error on every line.

TOO_DEEP = f"Nesting goes deeper than the limit of {MAX_DEPTH} levels. Flatten this value."
NUMBER_TOO_LARGE = "This number is too large for a double, which is how clients read it. Write it as a string."
FILE_TOO_LARGE = f"The file is larger than the limit of {MAX_BYTES >> 20} MiB. Split it, or exclude it in the config."
_EXPANDS_TOO_FAR = (
    f"With all that it unpacks or expands to, the file is larger than the limit of {MAX_BYTES >> 20} MiB. "
    "Split it, or exclude it in the config."
)


class ReadingStopped(Exception):
    """The rest of a file cannot be read, for the reason in `error`."""

    def __init__(self, error: ReadError) -> None:
        super().__init__(error.message)
        self.error = error


class SizeBudget:
    """Counts a file's own size together with all that it unpacks or expands to."""

    def __init__(self, used: int = 0) -> None:
        self.used = used

    @property
    def left(self) -> int:
        return MAX_BYTES - self.used

    def spend(self, size: int) -> None:
        self.used += size
        if self.left < 0:
            raise ReadingStopped(ReadError(kind="limit", message=_EXPANDS_TOO_FAR, offset=0))
