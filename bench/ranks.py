#!/usr/bin/env python3
"""Runs carl_train with several numbers of ranks, and prints each run's seconds and peak memory as JSON.

usage: ranks.py BIN_DIR RANKS... -- FLAGS FOR carl_train

One rank is a single process, with no launcher. A rank's private memory is its anonymous memory, which the
system cannot take back without swapping. Its resident memory also counts the cached pages of mapped files.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIELDS = {"RssAnon": "private_megabytes", "VmRSS": "resident_megabytes"}


def sample(process: int, peaks: dict[str, dict[int, int]], launched: bool) -> None:
    try:
        ranks = (
            Path(f"/proc/{process}/task/{process}/children").read_text().split() if launched else [process]
        )
        for rank in ranks:
            for field, size in re.findall(
                r"^(\w+):\s*(\d+) kB", Path(f"/proc/{rank}/status").read_text(), re.M
            ):
                if field in peaks:
                    peaks[field][int(rank)] = max(peaks[field].get(int(rank), 0), round(int(size) * 1.024e-3))
    except OSError:
        return  # it has just ended


def measure(train: list[str], ranks: int) -> dict[str, object]:
    crowded = ["--oversubscribe"] if ranks > len(os.sched_getaffinity(0)) else []
    launcher = ["mpirun", *crowded, "-n", str(ranks)] if ranks > 1 else []
    peaks: dict[str, dict[int, int]] = {field: {} for field in FIELDS}
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        job = subprocess.Popen([*launcher, *train], stdout=log)
        while job.poll() is None:
            sample(job.pid, peaks, ranks > 1)
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        log.seek(0)
        trained = re.search(r"^Trained (\d+) steps in ([\d.]+) s", log.read(), re.M)
    if job.returncode != 0 or not trained:
        sys.exit(f"carl_train failed with {ranks} ranks")
    times = {"seconds": round(seconds, 1), "steps": int(trained[1]), "training_seconds": float(trained[2])}
    return {"ranks": ranks} | times | {name: list(peaks[field].values()) for field, name in FIELDS.items()}


if __name__ == "__main__":
    if "--" not in sys.argv[3:]:
        sys.exit(__doc__)
    split = sys.argv.index("--")
    command = [str(Path(sys.argv[1], "carl_train").resolve()), *sys.argv[split + 1 :]]
    for count in sys.argv[2:split]:
        print(json.dumps(measure(command, int(count))), flush=True)
