"""Runs commands for the benchmarks beside this file, and measures them from outside."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Argument = str | int | Path


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory
    output: str


def run(*command: Argument) -> Run:
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        out.seek(0)
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, out.read())


def median_run(runs: int, *command: Argument) -> Run:
    return sorted((run(*command) for _ in range(runs)), key=lambda one: one.seconds)[runs // 2]


def median_seconds(runs: int, action: Callable[[], object]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return statistics.median(seconds() for _ in range(runs))


def private_megabytes(*command: Argument) -> float:
    """The peak of the memory that is no file's, which is looked at as often as possible."""
    peak = 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("RssAnon:"):
                    peak = max(peak, int(line.split()[1]))
    return peak * 1024 / 1e6
