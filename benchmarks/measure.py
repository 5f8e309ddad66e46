"""Timing a command, and the memory of all its processes together."""

import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

Command = Sequence[str | Path]


def seconds(command: Command, folder: Path | None = None, check: bool = True) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=check, capture_output=True)
    return time.perf_counter() - start


def seconds_and_megabytes(command: Command, every: float) -> tuple[float, float]:
    """The peak of the summed proportional set sizes, which counts shared pages once."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_full_info().pss for one in tree))
            time.sleep(every)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak / 1e6
