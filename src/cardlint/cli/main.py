"""The entry point, and the one place where exceptions become exit codes."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from cardlint.cli.arguments import parse_arguments
from cardlint.cli.progress import clear_progress
from cardlint.model.values import UsageError

PASSED = 0
FINDINGS = 1
COULD_NOT_RUN = 2
OUR_BUG = 3
_INTERRUPTED = 130  # As a shell reports SIGINT.
_PIPE_CLOSED = 141  # As a shell reports SIGPIPE.
_FRAMES_SHOWN = 6


def main(words: Sequence[str] | None = None) -> int:
    try:
        command, arguments = parse_arguments(sys.argv[1:] if words is None else words)
        has_passed = command.run(arguments)
        sys.stdout.flush()
    except UsageError as error:
        _complain(str(error))
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        _complain("Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except MemoryError:
        _complain("Out of memory. Check fewer or smaller files at a time.")
        return COULD_NOT_RUN
    except OSError as error:
        _complain(f"{error.filename or 'Input or output'}: {error.strerror or error}.")
        return COULD_NOT_RUN
    except Exception as error:
        _complain(f"This is a bug in cardlint: {_describe_bug(error)}. Please report it.")
        return OUR_BUG
    return PASSED if has_passed else FINDINGS


def _describe_bug(error: Exception) -> str:
    """The exception's own text could quote a secret from a file, so only its type and place are shown."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-_FRAMES_SHOWN:]
    places = [f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in reversed(frames)]
    return f"{type(error).__name__} at {' < '.join(places)}"


def _complain(message: str) -> None:
    from cardlint.reports.escape import plain

    with suppress(OSError):
        clear_progress()
        print(f"cardlint: {plain(message)}", file=sys.stderr)


def run() -> NoReturn:
    """The process is short and its data has few cycles, so it skips both garbage collection and teardown."""
    gc.disable()
    sys.stdout = _as_utf8(sys.stdout)
    sys.stderr = _as_utf8(sys.stderr)
    code = main()
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(code)


def _as_utf8(stream: object) -> io.TextIOWrapper:
    """A stream that was closed before we started is None. What is written to it goes nowhere."""
    if not isinstance(stream, io.TextIOWrapper):
        stream = open(os.devnull, "w")  # noqa: SIM115
    stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    return stream
