"""The entry point, and the one place where exceptions become exit codes."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from cardlint.cli.arguments import parse_arguments
from cardlint.model.values import UsageError

PASSED, FINDINGS, COULD_NOT_RUN, OUR_BUG = range(4)
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # As a shell reports SIGINT and SIGPIPE.


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parse_arguments(argv)
        from cardlint.cli import commands

        has_passed = getattr(commands, arguments.command)(arguments)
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
        import traceback

        # The exception's own text could quote a secret from a file, so only its type and place are shown.
        frames = [
            f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)
        ]
        _complain(
            f"This is a bug in cardlint: {type(error).__name__} at {' < '.join(frames[:-7:-1])}. Please report it."
        )
        return OUR_BUG
    return PASSED if has_passed else FINDINGS


def _complain(message: str) -> None:
    from cardlint.reports.escape import plain

    print(f"cardlint: {plain(message)}", file=sys.stderr)


def run() -> NoReturn:
    """The process is short and its data has few cycles, so it skips both garbage collection and teardown."""
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    code = main()
    sys.stderr.flush()
    os._exit(code)
