"""Shares a long list of files among forked processes. multiprocessing takes longer to import than this saves."""

import os
import pickle
import signal
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

from cardlint.model.values import UsageError

T = TypeVar("T")


def in_parallel(work: Callable[[Sequence[str], bool], T], paths: Sequence[str], workers: int) -> list[T]:
    """The result for each share, in order. `work` is told whether it runs in this process, which takes the first."""
    size = -(-len(paths) // workers)
    first, *others = (paths[start : start + size] for start in range(0, len(paths), size))
    children: list[tuple[int, BinaryIO]] = []
    try:
        children.extend(_fork(work, share) for share in others)
        results = [work(first, True)]
        for _, pipe in children:
            try:
                results.append(outcome := pickle.load(pipe))
            except (EOFError, pickle.UnpicklingError):
                raise UsageError("A worker process ended early, perhaps for lack of memory.") from None
            if isinstance(outcome, BaseException):
                raise outcome
        return results
    finally:
        for pid, pipe in children:
            pipe.close()
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _fork(work: Callable[[Sequence[str], bool], object], share: Sequence[str]) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, open(reading, "rb")
    try:
        os.close(reading)
        try:
            outcome = work(share, False)
        except Exception as error:
            outcome = error
        with open(writing, "wb") as pipe:
            pickle.dump(outcome, pipe, pickle.HIGHEST_PROTOCOL)
    finally:
        os._exit(0)
