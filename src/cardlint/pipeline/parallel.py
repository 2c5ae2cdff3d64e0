"""Shares a long list of files among forked processes.

`concurrent.futures` would add about 15 ms to a run of 200, and it needs semaphores that some containers lack.
"""

import math
import os
import pickle
import signal
from collections.abc import Callable, Sequence
from typing import BinaryIO, NamedTuple, NoReturn, TypeVar

from cardlint.model.values import UsageError

T = TypeVar("T")


class _Worker(NamedTuple):
    process_id: int
    answers: BinaryIO


def in_parallel(
    paths: Sequence[str],
    *,
    workers: int,
    here: Callable[[Sequence[str]], T],
    elsewhere: Callable[[Sequence[str]], T],
) -> list[T]:
    """The result for each share of the paths, in order. This process takes the first share, and others the rest."""
    size = math.ceil(len(paths) / workers)
    first, *others = (paths[start : start + size] for start in range(0, len(paths), size))
    started: list[_Worker] = []
    try:
        for share in others:
            started.append(_start(elsewhere, share))
        results = [here(first)]
        for worker in started:
            try:
                outcome = pickle.load(worker.answers)
            except (EOFError, pickle.UnpicklingError):
                raise UsageError("A worker process ended early, perhaps for lack of memory.") from None
            if isinstance(outcome, BaseException):
                raise outcome
            results.append(outcome)
        return results
    finally:
        for worker in started:
            worker.answers.close()
            os.kill(worker.process_id, signal.SIGKILL)
            os.waitpid(worker.process_id, 0)


def _start(work: Callable[[Sequence[str]], object], share: Sequence[str]) -> _Worker:
    reading_end, writing_end = os.pipe()
    process_id = os.fork()
    if process_id == 0:
        os.close(reading_end)
        _answer_and_exit(work, share, writing_end)
    os.close(writing_end)
    return _Worker(process_id=process_id, answers=open(reading_end, "rb"))


def _answer_and_exit(work: Callable[[Sequence[str]], object], share: Sequence[str], writing_end: int) -> NoReturn:
    """Runs in the worker, which must never return into the code of the process that it was forked from."""
    try:
        try:
            outcome = work(share)
        except Exception as error:
            outcome = error
        with open(writing_end, "wb") as pipe:
            pickle.dump(outcome, pipe, pickle.HIGHEST_PROTOCOL)
    finally:
        os._exit(0)
