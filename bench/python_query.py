"""Times the same searches from Python and from C++, in alternate rounds, and keeps each query's best time.

usage: python_query.py MODEL [--threads N] [--rounds N] [--program build/bin/carl_bench_query]
"""

import argparse
import multiprocessing
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
from measuring import markdown

import carl

Query = tuple[str, str, str]  # text or node, the type of the results, the query
EACH = 100


def queries_of(model: carl.Model) -> dict[str, list[Query]]:
    random = np.random.default_rng(0)
    titles = [" ".join(title.split()) for title in random.choice(model.names("paper"), EACH)]
    papers, authors = (
        [f"{of}:{one}" for one in random.choice(model.ids(of), EACH)] for of in ("paper", "author")
    )
    return {
        "a title's papers": [("text", "paper", title) for title in titles],
        "a title's authors": [("text", "author", title) for title in titles],
        "a paper's papers": [("node", "paper", paper) for paper in papers],
        "an author's authors": [("node", "author", author) for author in authors],
    }


def in_python(folder: str, threads: int, queries: list[Query], read: bool) -> list[float]:
    model = carl.load(folder, threads=threads)
    seconds = []
    for kind, of, query in queries * 2:
        start = time.perf_counter()
        rows = model.search(query, type=of) if kind == "text" else model.search(node=query, type=of)
        if read:
            [(row["name"], row["score"], row["reason"]) for row in rows]
        del rows
        seconds.append(time.perf_counter() - start)
    return seconds[len(queries) :]


def in_new_python(*arguments: Any) -> list[float]:  # noqa: ANN401
    """As C++ does, each round gets a process, and so its own luck in where the memory lies."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(in_python, arguments)


def in_cpp(command: list[str], queries: list[Query]) -> list[float]:
    lines = "".join("\t".join(one) + "\n" for one in queries)
    return [float(line) for line in subprocess.check_output(command, input=lines, encoding="utf-8").split()]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("model")
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--program", default=str(Path(__file__).parents[1] / "build/bin/carl_bench_query"))
    arguments = parser.parse_args()
    model = carl.load(arguments.model, threads=arguments.threads)
    command = [arguments.program, arguments.model, str(arguments.threads)]
    rows = []
    for name, queries in queries_of(model).items():
        rounds = [
            (
                in_cpp(command, queries),
                *(in_new_python(arguments.model, arguments.threads, queries, read) for read in (False, True)),
            )
            for _ in range(arguments.rounds)
        ]
        cpp, python, read = 1e6 * np.min(rounds, axis=0).mean(axis=1)
        rows.append([name, f"{cpp:.0f}", f"{python:.0f}", f"{python / cpp:.2f}", f"{read / cpp:.2f}"])
    print(markdown(["microseconds a query", "C++", "Python", "ratio", "reading the rows too"], rows), end="")


if __name__ == "__main__":
    main()
