"""Loads carl_serve with wrk, on loopback, beside the rate of the library on the same searches.

usage: serving.py BUILD MODEL [--seconds N] [--connections N]

The searches are 1,000 titles of the model's papers, for papers and for authors in turn. The library runs them
in one process on each core. In the second load, two models take turns at the served path, five seconds each.
"""

import argparse
import csv
import itertools
import json
import os
import random
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import run

SEARCHES = 1000
SECONDS_BETWEEN_MODELS = 5

WRK_SCRIPT = """
local requests, next_one = {}, 0
function init(arguments)
  for line in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", "/api/search", nil, line)
  end
end
function request()
  next_one = next_one % #requests + 1
  return requests[next_one]
end
function done(summary, latency)
  local errors = summary.errors
  print(summary.requests / summary.duration * 1e6,
        latency:percentile(50) / 1000, latency:percentile(99) / 1000,
        errors.connect + errors.read + errors.write + errors.status + errors.timeout)
end
"""


def searches_of(programs: Path, model: Path, work: Path) -> list[dict[str, str]]:
    run(programs / "carl_export", model, "--topics", work / "topics")
    with (work / "topics/members.csv").open(encoding="utf-8") as members:
        titles = [" ".join(row["name"].split()) for row in csv.DictReader(members) if row["name"]]
    chosen = random.Random(0).choices(titles, k=SEARCHES)
    return [{"text": title, "type": ("paper", "author")[i % 2]} for i, title in enumerate(chosen)]


def library_rate(programs: Path, model: Path, searches: list[dict[str, str]]) -> float:
    lines = "".join(f"text\t{search['type']}\t{search['text']}\n" for search in searches) * 5

    def rate_on_one_core(_: int) -> float:
        printed = subprocess.check_output([programs / "carl_bench_query", model, "1"], input=lines, text=True)
        seconds = [float(line) for line in printed.split()]
        return len(seconds) / sum(seconds)

    cores = len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as pool:
        return sum(pool.map(rate_on_one_core, range(cores)))


def resident_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6


def two_models(programs: Path, model: Path, work: Path) -> list[Path]:
    """They are made beforehand, so that no other program takes the cores during a load."""
    models = [work / "first", work / "second"]
    for folder in models:
        run(programs / "carl_edit", model, "--name-topic", f"1={folder.name}", "--out", folder)
    return models


def point_at(link: Path, model: Path) -> None:
    fresh = link.with_name("next")
    fresh.symlink_to(model)
    fresh.replace(link)


def load(programs: Path, models: list[Path], wrk: list[str]) -> tuple[list[float], list[float], int]:
    """wrk's figures, the server's memory in each second, and how many times it moved to another model."""
    link = models[0].with_name("served")
    turns = itertools.cycle(models)
    point_at(link, next(turns))
    pipe = subprocess.PIPE
    command = [str(programs / "carl_serve"), str(link), "--port", "0"]
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as server:
        assert server.stdout
        url = server.stdout.readline().split()[-1]
        memory: list[float] = []
        with subprocess.Popen([wrk[0], url, *wrk[1:]], stdout=pipe, text=True) as client:
            while client.poll() is None:
                time.sleep(1)
                memory.append(resident_megabytes(server.pid))
                if len(memory) % SECONDS_BETWEEN_MODELS == 1:
                    point_at(link, next(turns))
            figures = [float(cell) for cell in client.communicate()[0].splitlines()[-1].split()]
        server.terminate()
        return figures, memory, server.communicate()[1].count("Moved to the new model")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--connections", type=int, default=64)
    arguments = parser.parse_args()
    programs = arguments.build / "bin"
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        models = two_models(programs, arguments.model, work)
        model = models[0]
        searches = searches_of(programs, model, work)
        (work / "requests").write_text("".join(json.dumps(search) + "\n" for search in searches))
        (work / "load.lua").write_text(WRK_SCRIPT)
        wrk = ["wrk", "-t1", f"-c{arguments.connections}", f"-d{arguments.seconds}", "--timeout", "20"]
        wrk += ["-s", str(work / "load.lua"), "--", str(work / "requests")]
        print(
            "| model | a second | of the library's | median | 99th percentile | errors | memory by quarter |"
        )
        print("|---|---|---|---|---|---|---|")
        for replacing in (False, True):
            before = library_rate(programs, model, searches)
            (rate, median, tail, errors), memory, moves = load(
                programs, models if replacing else [model], wrk
            )
            library = (before + library_rate(programs, model, searches)) / 2
            peaks = [max(memory[len(memory) * i // 4 : len(memory) * (i + 1) // 4]) for i in range(4)]
            print(
                f"| {f'replaced {moves} times' if replacing else 'unchanged'} | {rate:,.0f} "
                f"| {rate / library:.2f} of {library:,.0f} | {median:.0f} ms | {tail:.0f} ms | {errors:.0f} "
                f"| {', '.join(f'{peak:.0f}' for peak in peaks)} MB |",
                flush=True,
            )


if __name__ == "__main__":
    main()
