"""Times whole commands, for the benchmark. Unix only."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

# A small process of its own does the timing, because a child's peak memory counts that of the process that forked it.
LAUNCHER = """
import os, sys, time
if os.environ.get("ONE_CORE"):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, os.waitstatus_to_exitcode(status), usage.ru_maxrss)
"""


class Command(NamedTuple):
    words: list[str]
    folder: Path
    exit: int = 0
    """The exit code that it must give, so that a run that fails early is never timed."""
    before: Callable[[], object] | None = None
    environment: dict[str, str] | None = None

    def on_one_core(self) -> "Command":
        return self._replace(environment={**(self.environment or {}), "ONE_CORE": "1"})


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def run_once(command: Command) -> Timing:
    if command.before:
        command.before()
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", LAUNCHER, *command.words],
        cwd=command.folder,
        env=os.environ | (command.environment or {}),
    )
    seconds, status, peak = map(float, output.split())
    if status != command.exit:
        sys.exit(f"{' '.join(command.words[:6])} in {command.folder} gave exit {status:g}, not {command.exit}")
    return Timing(seconds=seconds, megabytes=peak / (1e6 if sys.platform == "darwin" else 1e3))


def measure(*commands: Command, runs: int) -> list[Timing]:
    """The median of each command. They take turns, so a busy machine slows all. The first round is not counted."""
    rounds = [[run_once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Timing(
            seconds=statistics.median(timing.seconds for timing in timings),
            megabytes=statistics.median(timing.megabytes for timing in timings),
        )
        for timings in zip(*rounds, strict=True)
    ]
