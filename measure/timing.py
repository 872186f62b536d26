"""Whole-process wall time and peak memory, with rivals run in turns."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

# sem would otherwise look for updates and report its use.
ENVIRONMENT = {**os.environ, "SEM_NO_NETWORK": "1", "DO_NOT_TRACK": "1"}


@dataclass
class Command:
    arguments: Sequence[str | Path]
    cwd: Path
    stdin: str = ""
    statuses: Sequence[int] = (0, 1)
    # Runs before each timing, outside it.
    prepare: Callable[[], object] = lambda: None

    def run(self, *wrapper: str) -> subprocess.CompletedProcess[bytes]:
        done = subprocess.run(
            [*wrapper, *self.arguments],
            cwd=self.cwd,
            env=ENVIRONMENT,
            input=self.stdin.encode(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        if done.returncode not in self.statuses:
            raise RuntimeError(f"{self.arguments} exited with {done.returncode}: {done.stderr.decode()}")
        return done

    def milliseconds(self) -> float:
        self.prepare()
        start = time.perf_counter()
        self.run()
        return (time.perf_counter() - start) * 1000

    def megabytes(self) -> float:
        """GNU time is asked, because a child of this process would count this process's memory."""
        self.prepare()
        return int(self.run("/usr/bin/time", "--format=%M").stderr.split()[-1]) / 1024


def race(commands: Sequence[Command], rounds: int) -> list[float]:
    """The median time of each command, after a round that warms the caches."""
    laps = [[command.milliseconds() for command in commands] for _ in range(rounds + 1)]
    return [statistics.median(times) for times in zip(*laps[1:], strict=True)]
