#!/usr/bin/env python3
"""Measures the manual's figures again, and writes them into its pages.

A table that follows a line `<!-- figures: NAME -->` is made by the function of that name in
quality_figures.py or speed_figures.py. docs/contributing/bench.md says what this needs.
"""

import argparse
import re
import sys
import tempfile
import time
from pathlib import Path

import quality_figures
import speed_figures
from figure_runs import SOURCE, Runs

TABLES = {make.__name__: make for make in [*quality_figures.TABLES, *speed_figures.TABLES]}


def write_table(name: str, table: str) -> None:
    marker = f"<!-- figures: {name} -->\n"
    (page,) = (path for path in SOURCE.glob("docs/method/*.md") if marker in path.read_text(encoding="utf-8"))
    before, after = page.read_text(encoding="utf-8").split(marker)
    after_old_table = re.sub(r"\A(\|.*\n)*", "", after)
    page.write_text(before + marker + table + after_old_table, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("build", type=Path, help="the folder that `./run test` has built")
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("scorers", type=Path, help="the folder of the independent scorers")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES), metavar="TABLE")
    parser.add_argument("--keep", type=Path, help="a folder for the runs, with which a later call goes on")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        runs = Runs(arguments.build, arguments.data, arguments.scorers, arguments.keep or Path(temporary))
        for name in arguments.only:
            start = time.perf_counter()
            write_table(name, TABLES[name](runs))
            print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
