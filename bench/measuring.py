"""Runs commands for the benchmarks beside this file, and measures them from outside."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

Argument = str | int | Path


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of resident memory
    output: str


def run(*command: Argument) -> Run:
    """GNU time measures the memory, as a direct child of this process would inherit its peak."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out:
        timed = ["/usr/bin/time", "--format", "\\n%M", *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(timed, stdout=out, stderr=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        kibibytes = int(done.stderr.split()[-1])
        out.seek(0)
        return Run(seconds, kibibytes * 1024 / 1e6, out.read())


def median_seconds(runs: int, action: Callable[[], object]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return statistics.median(seconds() for _ in range(runs))


def markdown(header: Iterable[str], rows: Iterable[Iterable[object]], grouped: bool = False) -> str:
    """In a grouped table, a first cell that repeats the one above it is left blank."""
    titles = list(header)
    lines = [f"| {' | '.join(titles)} |", "|---" * len(titles) + "|"]
    above = None
    for first, *others in rows:
        shown = "" if grouped and first == above else first
        lines.append(f"| {' | '.join(map(str, [shown, *others]))} |")
        above = first
    return "".join(line + "\n" for line in lines)


@contextmanager
def serving(search: Path, model: Path) -> Iterator[Callable[[Mapping[str, object]], dict[str, Any]]]:
    """Starts `carl_search --serve`, and gives a function from a request to its reply."""
    pipe = subprocess.PIPE
    with subprocess.Popen([search, model, "--serve"], stdin=pipe, stdout=pipe, encoding="utf-8") as server:

        def reply_to(request: Mapping[str, object]) -> dict[str, Any]:
            assert server.stdin and server.stdout
            print(json.dumps(request), file=server.stdin, flush=True)
            reply: dict[str, Any] = json.loads(server.stdout.readline())
            return reply

        yield reply_to
