#!/usr/bin/env python3
"""Times this build from the file to the last answer, beside an earlier build and its peers, as one table.

docs/contributing/bench.md gives the method, and the packages that it needs.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import recommending
from measuring import Argument, Run, median_run, median_seconds, private_megabytes, run, serving

Request = dict[str, Any]


def print_row(work: str, ours: float, theirs: float, unit: str, other: str = "the earlier build") -> None:
    print(f"| {work} | {ours:.4g} {unit} | {other}, {theirs:.4g} {unit} | {ours / theirs:.2f} |", flush=True)


def stage_seconds(training: Run, stage: str) -> float:
    return sum(map(float, re.findall(rf"^  {stage} +([\d.]+) s$", training.output, re.MULTILINE)))


def served(binaries: Path, model: Path, requests: list[Request]) -> float:
    """The median seconds of a request to a loaded model, through the pipe of --serve."""
    with serving(binaries / "carl_search", model) as reply_to:
        waiting = iter(requests)

        def ask() -> None:
            if "results" not in (reply := reply_to(next(waiting))):
                sys.exit(f"a request got {reply}")

        ask()
        return median_seconds(len(requests) - 1, ask)


class Suite:
    def __init__(self, arguments: argparse.Namespace, work: Path) -> None:
        self.arguments = arguments
        self.work = work
        self.ours: Path = arguments.build / "bin"
        self.builds: list[Path] = [self.ours, arguments.earlier / "bin"]
        self.models = [work / "ours", work / "earlier"]

    @cached_property
    def large_runs(self) -> list[Run]:
        papers = self.work / "synthetic.jsonl"
        with papers.open("w") as out:
            command: list[str | Path] = [
                self.ours / "carl_synth",
                "--preset",
                "aminer-2",
                "--papers",
                str(self.arguments.papers),
            ]
            subprocess.run(command, stdout=out, check=True)
        return [
            run(binaries / "carl_train", "--papers", papers, "--preset", "fast", "--out", model)
            for binaries, model in zip(self.builds, self.models, strict=True)
        ]

    @cached_property
    def requests(self) -> list[Request]:
        """A paper's papers, an author's authors and a title's papers in turn."""
        assert self.large_runs
        files = ("paper.ids", "author.ids", "state/paper.names")
        papers, authors, titles = ((self.models[0] / name).read_text().splitlines() for name in files)
        pick = random.Random(0).choice
        kinds = [("node", "paper:", papers), ("node", "author:", authors), ("text", "", titles)]
        return [{key: prefix + pick(values)} for _ in range(100) for key, prefix, values in kinds]

    def large(self) -> None:
        ours, theirs = self.large_runs
        size = f"{self.arguments.papers:,} synthetic papers"
        print_row(f"reading {size}", stage_seconds(ours, "reading"), stage_seconds(theirs, "reading"), "s")
        print_row("the same, from the file to a model of `fast`", ours.seconds, theirs.seconds, "s")
        print_row("its peak of memory", ours.megabytes, theirs.megabytes, "MB")
        others = [one.seconds - stage_seconds(one, "training") for one in (ours, theirs)]
        print_row("its stages other than training", others[0], others[1], "s")

    def searches(self) -> None:
        text = self.requests[2]["text"]
        pairs = list(zip(self.builds, self.models, strict=True))
        commands: list[list[Argument]] = [
            [path / "carl_search", model, "--text", text] for path, model in pairs
        ]
        cold = [median_run(5, *command).seconds for command in commands]
        print_row("a cold search there", cold[0], cold[1], "s")
        print_row(
            "its private memory", private_megabytes(*commands[0]), private_megabytes(*commands[1]), "MB"
        )
        loaded = [1000 * served(binaries, model, self.requests) for binaries, model in pairs]
        print_row("a loaded query there", loaded[0], loaded[1], "ms")

    def threads(self) -> None:
        requests = self.requests
        sys.path.insert(0, str(self.arguments.build / "python"))
        import carl

        model = carl.load(self.models[0])

        def rate(threads: int) -> float:
            with ThreadPoolExecutor(threads) as pool:
                seconds = median_seconds(3, lambda: list(pool.map(lambda one: model.search(**one), requests)))
            return len(requests) / seconds

        rate(2)  # so that the files are checked
        print_row("queries a second from two threads of Python", rate(2), rate(1), "", "one thread")

    def wos(self) -> None:
        files = sorted(self.arguments.wos.glob("*.txt*"))
        ours, theirs = (
            median_run(3, binaries / "carl_train", "--papers", *files, "--out", self.work / f"wos-{place}")
            for place, binaries in enumerate(self.builds)
        )
        print_row("a Web of Science export, from its files to a model", ours.seconds, theirs.seconds, "s")
        print_row("its peak of memory", ours.megabytes, theirs.megabytes, "MB")

    def steps(self) -> None:
        peers = ("--peers", "--python", self.arguments.pytorch)
        bench = run(self.ours / "carl_bench", "--device", "cpu", "--only", "gru", "step", "--json", *peers)
        for result in json.loads(bench.output)["results"]:
            for peer in result.get("peers", []):
                work = f"{result['name']}: {result['shape']}"
                print_row(work, 1000 * result["seconds"], 1000 * peer["seconds"], "ms", "PyTorch")

    def busy(self) -> None:
        def training(threads: int) -> float:
            flags = ("--preset", "fast", "--threads", threads, "--out", self.work / "busy")
            return median_run(3, self.ours / "carl_train", "--papers", self.arguments.hepth, *flags).seconds

        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                print_row("training beside a busy process", training(2), training(1), "s", "one thread")
            finally:
                busy.kill()

    def maps(self) -> None:
        def seconds(points: int) -> float:
            flags = ("--map", self.work / "map.html", "--max-points", points)
            return run(self.ours / "carl_export", self.work / "mapped", *flags).seconds

        # Each map has all nodes of its model, so that no time goes to a larger model's other nodes.
        times = []
        for papers in (60_000, 6_000):
            records = self.work / "for-map.jsonl"
            records.write_text(
                run(self.ours / "carl_synth", "--preset", "aminer-2", "--papers", papers).output
            )
            flags = ("--preset", "fast", "--out", self.work / "mapped", "--force")
            run(self.ours / "carl_train", "--papers", records, *flags)
            times.append(seconds(200_000))
        print_row("a map of 60,000 papers and their authors", times[0], times[1], "s", "a tenth of those")

    def gowalla(self) -> None:
        task = recommending.items_task("Gowalla", self.arguments.gowalla, self.work)
        ours = recommending.time_carl(self.ours, "fast", task, self.work)
        theirs = recommending.time_peer("GF-CF", task, self.work)
        print_row(
            "Gowalla with `fast`, from its file to every user's list",
            ours.seconds,
            theirs.seconds,
            "s",
            "GF-CF",
        )
        print_row("their nDCG@20", ours.ndcg, theirs.ndcg, "", "GF-CF")

    def picture(self) -> None:
        results = []
        for task in (
            recommending.collaborators_task("hep-th", self.arguments.hepth, 2001, self.work),
            recommending.items_task("Gowalla", self.arguments.gowalla, self.work),
        ):
            presets = ("fast", "default", "deepwalk", "line")
            points = [recommending.time_carl(self.ours, preset, task, self.work) for preset in presets]
            points += [recommending.time_peer(method, task, self.work) for method in recommending.PEERS]
            for method, seconds, ndcg in points:
                print(f"{task.title}, {method}: {seconds:.1f} s, nDCG@{task.k} {ndcg:.4f}", file=sys.stderr)
            results.append((task, points))
        recommending.draw(results, self.arguments.picture)


PARTS: dict[str, tuple[Callable[[Suite], None], list[str]]] = {
    "large": (Suite.large, []),
    "searches": (Suite.searches, []),
    "threads": (Suite.threads, []),
    "gowalla": (Suite.gowalla, ["gowalla"]),
    "wos": (Suite.wos, ["wos"]),
    "steps": (Suite.steps, ["pytorch"]),
    "busy": (Suite.busy, ["hepth"]),
    "maps": (Suite.maps, []),
    "picture": (Suite.picture, ["hepth", "gowalla", "picture"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, with Python's package")
    parser.add_argument("earlier", type=Path, help="the build folder of an earlier commit")
    parser.add_argument("--papers", type=int, default=483_449, help="of the synthetic network")
    parser.add_argument("--hepth", type=Path, help="hep-th's papers, as gzipped lines of JSON")
    parser.add_argument("--gowalla", type=Path, help="a folder with carl.yaml, train.tsv.gz and test.tsv.gz")
    parser.add_argument("--wos", type=Path, help="a folder of exports from Web of Science")
    parser.add_argument("--pytorch", type=Path, help="a Python that has PyTorch")
    parser.add_argument("--picture", type=Path, help="where to draw the scores against the times")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    print("| work | CARL | beside | ratio |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as work:
        suite = Suite(arguments, Path(work))
        for name in arguments.only:
            measure, needs = PARTS[name]
            if missing := [f"--{need}" for need in needs if getattr(arguments, need) is None]:
                print(f"The part '{name}' is left out, as it needs {' and '.join(missing)}.", file=sys.stderr)
            else:
                measure(suite)


if __name__ == "__main__":
    main()
