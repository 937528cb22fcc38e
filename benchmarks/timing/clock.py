"""What a command costs in a fresh process."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

# In CPU seconds.
_LONGEST_REPEATED = 12


class Command(NamedTuple):
    words: Sequence[str | Path]
    folder: Path
    # A linter's status says whether it found something. Any other means that it gave up.
    statuses: Collection[int] = (0,)
    # Runs before the clock starts.
    prepare: Callable[[], object] | None = None
    # The last line of its standard error is the CPU time that counts.
    times_itself: bool = False


class Cost(NamedTuple):
    """Seconds, with the CPU time of child processes, and the peak of the largest process."""

    wall: float
    cpu: float
    megabytes: float


class CommandFailed(Exception):
    pass


def cost_of(command: Command) -> Cost:
    if command.prepare:
        command.prepare()
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.words,
            cwd=command.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace").strip()
    last_line = said.rpartition("\n")[2]
    if process.returncode not in command.statuses or "Traceback (most recent call last)" in said:
        name = Path(command.words[0]).name
        raise CommandFailed(f"{name} ended with status {process.returncode}: {last_line}")
    cpu = float(last_line) if command.times_itself else usage.ru_utime + usage.ru_stime
    return Cost(wall, cpu, usage.ru_maxrss / 1024)


def best_costs(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """The commands take turns, so that all meet the same load."""
    runs = [[cost_of(command)] for command in commands]
    for _ in range(rounds - 1):
        for command, costs in zip(commands, runs, strict=True):
            if costs[0].cpu < _LONGEST_REPEATED:
                costs.append(cost_of(command))
    return [Cost(*map(min, zip(*costs, strict=True))) for costs in runs]


def best_cpu_times(actions: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The same for functions, in this process."""

    def seconds(action: Callable[[], object]) -> float:
        # Whichever follows a smaller task would otherwise pay for fresh pages of memory.
        action()
        start = time.process_time()
        action()
        return time.process_time() - start

    runs = [[seconds(action) for action in actions] for _ in range(rounds)]
    return [min(times) for times in zip(*runs, strict=True)]
